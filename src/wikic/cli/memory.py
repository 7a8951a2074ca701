"""Commands that keep an agent's long-term memory."""

import json
import sys
from typing import IO, TYPE_CHECKING, Any

import click

from wikic.cli.common import (
    MODEL,
    as_json,
    command,
    confirm_purge,
    open_wiki,
    plural,
    purge_options,
    review_option,
    say,
    show,
    stacked,
    warn,
)
from wikic.cli.reports import held, print_listing
from wikic.errors import UsageError

if TYPE_CHECKING:
    from wikic.memory.conventions import AgentsFile
    from wikic.memory.distilling import Distilled, Withheld
    from wikic.memory.importing import Imported
    from wikic.memory.remembering import Forgotten, Remembered


_signed = stacked(
    click.option("--owner", envvar="WIKIC_OWNER", metavar="NAME", help="Who asks. Default: WIKIC_OWNER, or user."),
    click.option("--reason", metavar="TEXT", help="Why, for the log."),
)


def _after(done: "Remembered | Forgotten | Imported") -> None:
    if done.review:
        say(held(done.review), err=True)
    for warning in done.warnings:
        warn(warning)


def _warn_of(withheld: "list[Withheld]") -> None:
    for item in withheld:
        warn(f"{item.input} is held back: {item.reason}.")


def _describe_entry(done: "Remembered") -> None:
    say(
        f"{'held' if done.review else done.status:10}{done.path}"
        + (f"  (until {done.expires})" if done.expires else "")
    )
    for fact in done.facts[:10]:
        say(f"  - {fact}")
    for fact in done.replaced:
        say(f"  replaced: {fact}")
    for fact in done.unsettled:
        say(f"  unsettled: {fact}")
    if done.unsettled:
        say("Does it replace that? Run this again with --replaces WORDS if so, or with --keep if both hold.")


@command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--topic", help="The topic, if TEXT does not begin with it.")
@click.option("--category", help="convention, preference, lesson, decision, fact or your own. Default: from the text.")
@click.option("--tag", "tags", multiple=True, help="A tag for the topic. May be given again.")
@click.option("--expires", metavar="WHEN", help="For the whole topic: YYYY-MM-DD, a span such as 30d, or never.")
@click.option("--replace", is_flag=True, help="Replace all older facts on the topic.")
@click.option("--replaces", metavar="WORDS", help="Replace the older facts, of any topic, that have these words.")
@click.option("--keep", is_flag=True, help="Replace nothing: the older facts hold too.")
@click.option("--keyword", "keywords", multiple=True, help="Other words that the fact answers to. May be given again.")
@review_option
@_signed
def remember(
    words: tuple[str, ...], replace: bool, replaces: str | None, owner: str | None, reason: str | None, **more: Any
) -> None:
    """Keep a fact in memory/, with no model. - reads it from stdin.

    \b
      wikic remember "Release process: canary on Wednesday, everyone on Friday"
      wikic remember "Release process: canary on Tuesday" --replaces Wednesday
      wikic remember "编译：发布流程：周三灰度，周五全量"
    """
    text = sys.stdin.buffer.read().decode(errors="replace") if words == ("-",) else " ".join(words)
    done = open_wiki().acting_as(owner, reason).remember(text, replaces=replaces or replace, **more)
    show(done, _describe_entry)
    _after(done)


def _describe_forgotten(done: "Forgotten") -> None:
    lines = [f"{'held' if done.review else 'forgotten':10}{item}" for item in done.forgotten + done.facts]
    say("\n".join(lines) or "Nothing to forget: memory has no such entry or fact.")


@command()
@click.argument("entry", required=False)
@click.option("--fact", metavar="WORDS", help="Only the facts that have these words.")
@click.option("--all", is_flag=True, help="Reset memory. Compiled pages stay.")
@click.option("--expired", is_flag=True, help="Every entry that has expired.")
@review_option
@_signed
@purge_options
def forget(entry: str | None, owner: str | None, reason: str | None, yes: bool, **more: Any) -> None:
    """Move a memory to _archive/. ENTRY is its topic, path or id, or words of a fact.

    \b
      wikic forget "Release process"
      wikic forget "Release process" --fact Friday
      wikic forget "Door code" --purge
      wikic forget --all
    """
    wiki = open_wiki().acting_as(owner, reason)
    if more["purge"] and not yes:
        planned = wiki.forget(entry, dry_run=True, **more)
        confirm_purge(planned.forgotten + planned.facts)
    done = wiki.forget(entry, **more)
    show(done, _describe_forgotten)
    _after(done)


@command("base")
@click.option("--max-chars", default=2000, metavar="N", show_default=True, help="The most to print.")
def orient(max_chars: int) -> None:
    """Print what an agent needs at the start of a conversation.

    \b
      wikic orient
      wikic orient --max-chars 500
    """
    show(open_wiki().orient(max_chars=max_chars), lambda done: say(done.text))


def _describe_drafts(done: "Distilled") -> None:
    if done.tasks:
        say(as_json({"tasks": done.tasks}))
        say("Run this again with --answers, until no task is left.", err=True)
        return
    for draft in done.drafts:
        say(f"{draft.review}  {draft.category:11}{draft.text}  (line {draft.line})")
    say(
        f"{plural(len(done.drafts), 'draft')} held. See `wikic review`, then add --approve with some IDs or --all."
        if done.drafts
        else "Found nothing new to remember."
    )
    if done.known or done.rejected:
        say(f"{done.known:,} known already, {done.rejected:,} refused by the checks.")


def _answers(file: IO[bytes]) -> dict[str, object]:
    try:
        return dict(json.load(file))
    except (ValueError, TypeError):
        raise UsageError("--answers takes one JSON object, with each task's id and its answer.") from None


@command(*MODEL)
@click.argument("transcript")
@click.option("--new", "only_new", is_flag=True, help="Only the turns that no hook or --new has read before.")
@click.option("--tasks", is_flag=True, help="Be the model: print its tasks as JSON.")
@click.option("--answers", type=click.File("rb"), metavar="FILE", help="A JSON object of answers, by task id.")
@_signed
def distill(
    transcript: str, only_new: bool, tasks: bool, answers: IO[bytes] | None, owner: str | None, reason: str | None
) -> None:
    """Draft memories from a conversation, for `wikic review`.

    TRANSCRIPT is a log of Claude Code or Codex, ChatGPT's export, JSON messages, plain text, or - for stdin.

    \b
      wikic distill chat.jsonl
      wikic distill chatgpt-export.zip --model cli:claude
    """
    given = _answers(answers) if answers else {} if tasks else None
    done = open_wiki().acting_as(owner, reason).distill(transcript, only_new=only_new, answers=given)
    show(done, _describe_drafts)
    _warn_of(done.withheld)
    for error in done.errors:
        say(f"error: {error}", err=True)
    sys.exit(1 if done.errors else 0)


def _describe_import(done: "Imported") -> None:
    print_listing([f"created   {path}" for path in done.created] + [f"updated   {path}" for path in done.updated])
    counts = (len(done.created), len(done.updated), len(done.unchanged), len(done.withheld))
    words = ("created", "updated", "unchanged", "held back")
    say(", ".join(f"{count:,} {word}" for count, word in zip(counts, words, strict=True) if count) + ".")


@command(name="import")
@click.argument("folder", metavar="DIR")
@review_option
@_signed
def import_notes(folder: str, review: bool, owner: str | None, reason: str | None) -> None:
    """Copy existing notes into memory/, as they are.

    DIR is a folder of notes, an Obsidian vault, or an INDEX.md with data/. It is only read.

    \b
      wikic import ~/vault
    """
    done = open_wiki().acting_as(owner, reason).import_notes(folder, review=review)
    show(done, _describe_import)
    _warn_of(done.withheld)
    _after(done)


def _describe_block(done: "AgentsFile") -> None:
    files = " and ".join(done.paths)
    if done.status == "stale":
        say(f"The block in {files} is stale. Run `wikic export agents` without --check.")
    else:
        state = "Wrote" if done.status == "written" else "Up to date:"
        say(f"{state} {plural(done.facts, 'fact')} for {files}.")
    if done.unsettled:
        warn(f"Left out {plural(done.unsettled, 'fact')} that a later one may replace. `wikic lint` shows the pairs.")
    if done.omitted:
        warn(f"{plural(done.omitted, 'fact')} did not fit. Raise --max-chars, or forget some.")


@command("base", name="agents")
@click.argument("file", required=False)
@click.option("--max-chars", default=4000, metavar="N", show_default=True, help="The block's budget.")
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if the block is stale.")
def export_agents(file: str | None, max_chars: int, check: bool) -> None:
    """Standing conventions, as a block of AGENTS.md or CLAUDE.md.

    The rest of FILE is left alone. By default the block goes where the project's agents read it: into
    AGENTS.md, and into a CLAUDE.md that does not import that.

    \b
      wikic export agents
      wikic export agents --check
    """
    done = open_wiki().export_agents(file, max_chars=max_chars, check=check)
    show(done, _describe_block)
    sys.exit(1 if done.status == "stale" else 0)


COMMANDS = [remember, forget, orient, distill, import_notes]
