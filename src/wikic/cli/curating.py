"""Commands that change a wiki by decision."""

from typing import TYPE_CHECKING

import click

from wikic.cli import completion
from wikic.cli.common import (
    MODEL,
    command,
    confirm_purge,
    dry_run_option,
    open_wiki,
    purge_options,
    review_option,
    say,
    show,
)
from wikic.cli.reports import finish
from wikic.errors import ConflictError, UsageError

if TYPE_CHECKING:
    from wikic.results import Review


@command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, shell_complete=completion.files)
@dry_run_option
@review_option
@purge_options
def rm(sources: tuple[str, ...], dry_run: bool, review: bool, purge: bool, yes: bool) -> None:
    """Take a source's facts out of the wiki, with no model call.

    A SOURCE is the URL, file or folder that was ingested, or a file in raw/. Its raw files stay, unless
    you add --purge.

    \b
      wikic rm notes/rumour.md
      wikic rm --purge notes/passwords.md
    """
    wiki = open_wiki()
    if purge and not (yes or dry_run):
        planned = wiki.rm(*sources, dry_run=True, review=review, purge=True)
        confirm_purge([source.raw for source in planned.sources if source.raw] + planned.removed)
    finish(wiki.rm(*sources, dry_run=dry_run, review=review, purge=purge))


@command()
@click.argument("page", shell_complete=completion.pages)
@click.argument("destination")
def mv(page: str, destination: str) -> None:
    """Give a page a new title or path. Links follow.

    \b
      wikic mv tarn-bridge "Old Tarn Bridge"
      wikic mv tidal-ledger concepts/tidal-ledger.md
    """
    finish(open_wiki().mv(page, destination))


@command()
@click.argument("page", shell_complete=completion.pages)
@click.argument("into", shell_complete=completion.pages)
def merge(page: str, into: str) -> None:
    """Join PAGE into INTO, for this and every later compile.

    \b
      wikic merge "Old Crossing" "Tarn Bridge"
    """
    finish(open_wiki().merge(page, into))


@command()
@click.argument("page", shell_complete=completion.pages)
def archive(page: str) -> None:
    """Retire a page to _archive/. `wikic mv` brings it back.

    \b
      wikic archive "Orvik ferry"
      wikic mv "Orvik ferry" entities/
    """
    finish(open_wiki().archive(page))


@command(*MODEL)
@click.argument("pages", metavar="A B...", nargs=-1, required=True, shell_complete=completion.pages)
def compare(pages: tuple[str, ...]) -> None:
    """Make a comparison page with a cited table.

    \b
      wikic compare "Tarn Bridge" "Orvik ferry"
    """
    finish(open_wiki().compare(*pages))


def _describe_reviews(reviews: "list[Review]") -> None:
    for held in reviews:
        say(f"Review {held.id}: {held.action} | {held.subject} ({held.date})\n\n{held.diff}")
    say("Decide with `wikic review ID --approve` or `--reject`." if reviews else "Nothing is waiting for review.")


@command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--approve", is_flag=True, help="Apply the held changes.")
@click.option("--reject", is_flag=True, help="Discard them.")
@click.option("--all", "every", is_flag=True, help="Every review that is waiting, the oldest first.")
def review(ids: tuple[str, ...], approve: bool, reject: bool, every: bool) -> None:
    """Show held changes as a diff, and approve or reject them.

    The ID can be left out when only one review is waiting.

    \b
      wikic ingest --review rumour.md
      wikic review
      wikic review --approve
      wikic review --approve --all
    """
    if (approve and reject) or (ids and every):
        raise click.UsageError(f"Give {'IDs or --all' if ids and every else '--approve or --reject'}, not both.")
    wiki = open_wiki()
    waiting = [held for name in dict.fromkeys(ids or [None]) for held in wiki.review(name)]
    if not (approve or reject):
        return show(waiting, _describe_reviews, key="reviews")
    if not waiting:
        raise UsageError("Nothing is waiting for review. `--review` holds an operation.")
    if len(waiting) > 1 and not (ids or every):
        raise UsageError(f"{len(waiting)} reviews are waiting. Give the IDs that `wikic review` lists, or --all.")
    decide, decided = (wiki.approve, "Approved") if approve else (wiki.reject, "Rejected")
    from wikic.results import Report

    total, lines = Report(), []
    for held in waiting:
        try:
            total.add(decide(held.id))
            lines.append(f"{decided} {held.action} | {held.subject}")
        except ConflictError as error:
            if len(waiting) == 1:
                raise
            total.errors.append(str(error))
    return finish(total, lead="\n".join(lines))


@command()
def undo() -> None:
    """Reverse the last operation.

    It refuses if a file has been edited since. Run it again to go further back.

    \b
      wikic rm notes/rumour.md
      wikic undo
    """
    undone = open_wiki().undo()
    finish(undone, lead=f"Undid {undone.operation}")


COMMANDS = [rm, mv, merge, archive, compare, review, undo]
