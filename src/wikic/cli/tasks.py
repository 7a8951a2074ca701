"""Commands that hand the compiler's requests to an agent or a batch service, and take the answers."""

import sys
from typing import TYPE_CHECKING

import click

from wikic.cli import completion
from wikic.cli.common import SAMPLING, command, open_wiki, plural, say, setting, shared_options, show, upgrade_option
from wikic.cli.reports import print_report

if TYPE_CHECKING:
    from wikic.pipeline.task_files import TaskFiles
    from wikic.pipeline.tasks import Submission

_LISTED = 20


@click.group()
@shared_options("wiki", "model", "json")
def tasks() -> None:
    """Let an agent or a batch service be the model.

    \b
      wikic tasks export tasks.jsonl --model gpt-6-luna
      wikic tasks import results.jsonl

    Repeat both until no task is left.
    """


@command("model", "judge", "context-window", *SAMPLING, "verify", name="export")
@click.argument("out", metavar="[FILE]", default="tasks.jsonl", shell_complete=completion.files)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Export the first N tasks only.")
@upgrade_option
@click.option("--max-requests", type=click.IntRange(1), metavar="N", help="Tasks in one file. Default: 50,000.")
@click.option("--max-bytes", type=click.IntRange(1), metavar="N", help="The size of one file. Default: 200 MB.")
def export_tasks(out: str, limit: int | None, upgrade: bool, max_requests: int | None, max_bytes: int | None) -> None:
    """Write the open requests in OpenAI's Batch JSONL format.

    FILE is tasks.jsonl by default, and - is stdout. It is left empty when no task is open.

    \b
      wikic tasks export tasks.jsonl --model gpt-6-luna
      wikic tasks export - --limit 3
    """

    def describe(done: "TaskFiles") -> None:
        share = f" of {done.pending:,}" * (done.exported < done.pending)
        wrote = f"Wrote {plural(done.exported, 'task')}{share} for {done.model} to {', '.join(done.files) or 'stdout'}."
        say(wrote if done.pending else "No task is open.", err=out == "-")

    done = open_wiki().export_tasks(out, limit=limit, upgrade=upgrade, max_requests=max_requests, max_bytes=max_bytes)
    describe(done) if out == "-" else show(done, describe)


def _describe(done: "Submission") -> None:
    say(f"{plural(done.accepted, 'answer')} accepted, {len(done.refused):,} refused, {done.ignored:,} not needed.")
    if done.pending:
        say(f"{plural(done.pending, 'task')} open: run `wikic tasks export` again.")


@command("model", "judge", "context-window", "verify", name="import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, shell_complete=completion.files)
def import_tasks(files: tuple[str, ...]) -> None:
    """Take the answers, and compile once the last is in.

    A FILE is a batch's output or error file, a folder of them, or - for stdin. A line may also be
    {"custom_id": "...", "answer": {...}}.

    \b
      wikic tasks import output.jsonl errors.jsonl
    """
    done = open_wiki().import_tasks(*files)
    show(done, _describe)
    if done.report and not setting("json"):
        print_report(done.report)
    for refusal in done.refused[:_LISTED]:
        say(f"refused: {refusal.id}: {refusal.reason}.", err=True)
    if len(done.refused) > _LISTED:
        say(f"and {len(done.refused) - _LISTED:,} more, which --json lists.", err=True)
    sys.exit(0 if done.ok else 1)


tasks.add_command(export_tasks)
tasks.add_command(import_tasks)
