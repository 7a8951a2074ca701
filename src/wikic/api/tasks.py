"""Letting an agent or a batch service be the model."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from wikic.api.base import Base
from wikic.errors import UsageError

if TYPE_CHECKING:
    from wikic.pipeline.task_files import TaskFiles
    from wikic.pipeline.tasks import Submission, Tasks


class Tasking(Base):
    def next_tasks(self, limit: int | None = None, *, upgrade: bool = False) -> "Tasks":
        """The compiler's open requests: all work that no model has done, and with `upgrade` all that is stale.

        Answers are credited to the wiki's `model`, or else to the one last named here, or else to "agent".
        """
        from wikic.pipeline import tasks

        if limit is not None and limit < 1:
            raise UsageError("`limit` must be 1 or more.")
        return tasks.hand_out(self.path, self._options, limit, upgrade)

    def submit(self, answers: Mapping[str, object], *, review: bool = False) -> "Submission":
        """Take answers by task id, as JSON data or text. The last one that is needed compiles the wiki."""
        from wikic.models.batch import answered
        from wikic.pipeline import tasks

        return tasks.take_back(self.path, self._options, [answered(*item) for item in answers.items()], review)

    def export_tasks(
        self,
        file: str | os.PathLike[str] = "tasks.jsonl",
        *,
        limit: int | None = None,
        upgrade: bool = False,
        max_requests: int | None = None,
        max_bytes: int | None = None,
    ) -> "TaskFiles":
        """Write `next_tasks` in OpenAI's Batch format. Past its limits, `tasks-2.jsonl` and so on follow."""
        from wikic.models import batch
        from wikic.pipeline import task_files

        tasks = self.next_tasks(limit, upgrade=upgrade)
        if tasks.ready:
            self.submit({})
        return task_files.write(
            tasks, os.fspath(file), max_requests or batch.MAX_REQUESTS, max_bytes or batch.MAX_BYTES
        )

    def import_tasks(self, *files: str | os.PathLike[str]) -> "Submission":
        """Take a batch's output and error files. They may be partial, in any order, and given twice."""
        from wikic.pipeline import task_files, tasks

        results, unreadable = task_files.read([os.fspath(file) for file in files])
        submission = tasks.take_back(self.path, self._options, results)
        submission.refused += unreadable
        return submission
