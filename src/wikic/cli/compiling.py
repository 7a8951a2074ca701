"""Commands that create a wiki, compile it and report on it."""

from typing import TYPE_CHECKING

import click

from wikic.cli import completion
from wikic.cli.common import (
    MODEL,
    command,
    dry_run_option,
    open_wiki,
    place,
    plural,
    review_option,
    say,
    show,
    upgrade_option,
    warn,
)
from wikic.cli.reports import finish

if TYPE_CHECKING:
    from wikic.results import Explanation, Rejected, Report, Status


@command()
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False))
@click.option("--domain", default="", help="What the wiki is about, in a sentence.")
@click.option("--language", default="", help="The language of pages, such as en or zh. Default: each source's own.")
@click.option(
    "--template",
    default="general",
    metavar="NAME",
    shell_complete=completion.templates,
    help="general (the default), research, operations or project.",
)
@click.option("--no-git", is_flag=True, help="Do not make a git repository.")
def init(directory: str | None, domain: str, language: str, template: str, no_git: bool) -> None:
    """Create a wiki, or add only what an existing one lacks.

    \b
      wikic init notes --template research --domain "Papers on battery chemistry"
    """
    from wikic.storage import disk

    wiki = open_wiki(directory)

    def describe(report: "Report") -> None:
        added = ", ".join(report.created + report.updated)
        say(f"Wrote {added} in {wiki.path}." if added else f"The wiki at {wiki.path} lacks nothing.")

    report = wiki.init(domain=domain, language=language, template=template, git=not no_git)
    show(report, describe)
    for warning in report.warnings:
        warn(warning)
    if wiki.path != disk.find_wiki():
        say("To use it, work inside that folder, or name it with --wiki or WIKI_PATH.", err=True)


@command(*MODEL, "verify", name="compile")
@dry_run_option
@review_option
@upgrade_option
def compile_wiki(dry_run: bool, review: bool, upgrade: bool) -> None:
    """Build whatever is pending or stale.

    \b
      wikic compile
      wikic compile --upgrade --model gpt-6.2-sol --dry-run
    """
    wiki = open_wiki()
    report = wiki.compile(dry_run=dry_run, review=review, upgrade=upgrade)
    if upgrade and not wiki.model:
        warn("No model is named, so only what the built-in compiler made is redone. Name one with --model.")
    finish(report, builtin=not (wiki.model or upgrade))


def _describe_status(status: "Status") -> None:
    say(f"{plural(status.sources, 'source')}, {plural(status.pages, 'page')}, {plural(status.claims, 'passage')}.")
    if status.waiting:
        say(f"{plural(status.waiting, 'passage')} on subjects that have no page yet.")
    if status.rejected:
        say(f"{plural(status.rejected, 'statement')} refused by the checks: `wikic status --rejected`.")
    groups = {"Pending, run `wikic compile`": status.pending, "Held, see `wikic review`": status.reviews}
    for stale in status.stale:
        groups.setdefault(f"Stale ({stale.reason}), run `{stale.remedy}`", []).append(stale.path)
    for heading, paths in groups.items():
        if paths:
            more = [f"and {len(paths) - 10:,} more"] if len(paths) > 10 else []
            say("\n  ".join([f"{heading}:", *paths[:10], *more]))
    if not any(groups.values()):
        say("Up to date.")


def _describe_rejections(rejections: "list[Rejected]") -> None:
    listed = (f"{r.path}: {r.text}\n  refused by {r.verifier or 'code'}: {r.reason}" for r in rejections)
    say("\n".join(listed) or "Nothing was refused.")


@command("model")
@click.option("--rejected", is_flag=True, help="List what models wrote that the checks refused.")
def status(rejected: bool) -> None:
    """Say what is pending or stale, and why.

    \b
      wikic status
      wikic status --rejected
    """
    if rejected:
        show(open_wiki().rejections(), _describe_rejections, key="rejections")
    else:
        show(open_wiki().status(), _describe_status)


def _describe_evidence(explanation: "Explanation") -> None:
    say(explanation.page)
    for sentence in explanation.sentences:
        say(f"\n{sentence.text}")
        if sentence.by == "person":
            say("    typed by a person" + (f", overruling: {sentence.overrules}" if sentence.overrules else ""))
        elif sentence.by == "agent" and not sentence.citations:
            say("    written by an agent")
        elif sentence.verifier:
            say(f"    written by {sentence.by}, verified by {sentence.verifier}")
        elif sentence.checked == "compared":
            say(f"    written by {sentence.by}, and only compared with its source's words")
        elif sentence.checked:
            say("    quoted")
        for citation in sentence.citations:
            say(f"    {place(citation.raw, citation.lines)}")
            if citation.picture:
                say(f"    machine-read from {citation.picture}")
            say("\n".join(f"    > {line}" for line in citation.quote.splitlines()))


@command()
@click.argument("page", shell_complete=completion.pages)
def why(page: str) -> None:
    """Show each sentence of a page beside its source's lines.

    \b
      wikic why "Tarn Bridge"
    """
    show(open_wiki().why(page), _describe_evidence)


COMMANDS = [init, compile_wiki, status, why]
