"""Creating a wiki, compiling it, and asking what state it is in."""

from wikic import clock, disk
from wikic.api.base import Base
from wikic.results import Explanation, Rejected, Report, Status


class Compiling(Base):
    def init(self, *, domain: str = "", language: str = "", template: str = "general", git: bool = True) -> Report:
        """Create the wiki, or add only what an existing one lacks.

        With `git`, a new wiki that is in no repository becomes one, and each operation is a commit.
        """
        from wikic.pipeline.setup import initialise

        return initialise(self.path, template, domain, language, git)

    def compile(self, *, dry_run: bool = False, review: bool = False, upgrade: bool = False) -> Report:
        """Build whatever is pending or stale. `upgrade` also redoes what an older schema, prompt or model made."""
        from wikic.catalog import is_settled

        disk.require_wiki(self.path)
        options = self._compiling()
        if not (upgrade or dry_run) and is_settled(self.path):
            return Report()
        from wikic.pipeline.driver import Mode, run
        from wikic.pipeline.plan import COMPILE

        mode = Mode(dry_run, review, "stale" if upgrade else "")
        return run(self.path, COMPILE, options, mode)

    def status(self) -> Status:
        """The wiki's size, and what is pending or stale and why. It never calls a model."""
        from wikic.pipeline import driver, inspect

        with driver.viewing(self.path) as workspace:
            return inspect.status(self.path, workspace, self.model, clock.today())

    def why(self, page: str) -> Explanation:
        """Each sentence of a page with the quoted lines that it rests on."""
        from wikic.pipeline import driver, inspect
        from wikic.stages.curate import find_page

        with driver.viewing(self.path) as workspace:
            return inspect.explain(workspace, find_page(workspace, page))

    def rejections(self) -> list[Rejected]:
        """What models wrote that the checks refused, and why."""
        from wikic.pipeline import driver, inspect

        with driver.viewing(self.path) as workspace:
            return inspect.rejections(workspace)
