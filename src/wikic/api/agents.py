"""Memory, guarded file access, and letting an agent or a batch service be the model."""

from typing import TYPE_CHECKING

from wikic.api.files import Files
from wikic.api.reading import Reading
from wikic.api.remembering import Remembering
from wikic.api.tasks import Tasking

if TYPE_CHECKING:
    from wikic.search.results import Answer


class Agents(Remembering, Files, Tasking, Reading):
    def query(self, question: str, *, save: bool = False, embeddings: str | None = None) -> "Answer":
        """A cited answer, or one with `answered` false. `save` files it in `queries/`.

        `编译：主题：内容` is no question: it is remembered, and the answer says where.
        """
        from wikic.memory.phrasing import is_command
        from wikic.search.results import Answer

        if not is_command(question):
            return super().query(question, save=save, embeddings=embeddings)
        done = self.remember(question)
        return Answer(True, f"已记住「{done.title}」：{done.path}", [], saved=done.path, warnings=done.warnings)
