"""Commands that search a wiki and ask it questions."""

import re
import sys
import textwrap
from typing import TYPE_CHECKING, Any

import click

from wikic.cli import completion
from wikic.cli.common import as_json, command, open_wiki, place, say, setting, show, warn
from wikic.errors import UsageError

if TYPE_CHECKING:
    from wikic.query.chat import Chat
    from wikic.search.results import Answer, Excerpt, Hit, Support

_embeddings = click.option(
    "--embeddings", metavar="MODEL", help="Search by meaning too, with this model. Default: WIKIC_EMBEDDINGS."
)


def _notes(*notes: str | None) -> str:
    return f"  ({'; '.join(filter(None, notes))})" if any(notes) else ""


def _print_hits(hits: "list[Hit]") -> None:
    for at, hit in enumerate(hits):
        status = hit.status if hit.status != "active" else None
        derived = {"answer": "saved answer, derived", "derived": "derived"}.get(hit.kind)
        notes = _notes(derived, status, hit.layer and f"base: {hit.layer}", hit.origin)
        say(("\n" if at else "") + " > ".join(filter(None, [hit.title, hit.section])))
        say(f"  {hit.path}:{hit.line}{notes}")
        score = f"score {hit.score:.2f}" if hit.why else ""
        for line in filter(None, [hit.snippet, score, *(f"  {w}" for w in hit.why)]):
            say(f"  {line}")
    if not hits:
        say("Nothing found.", err=True)


@command("base")
@click.argument("text", nargs=-1, required=True)
@click.option("-k", type=click.IntRange(1), default=10, show_default=True, metavar="N", help="The most hits to show.")
@click.option(
    "--scope", type=click.Choice(["all", "pages", "raw"]), default="all", help="What to search. Default: all."
)
@click.option("--type", metavar="TYPE", help="Only this page type or memory category.")
@click.option("--tag", metavar="TAG", multiple=True, help="Only pages with this tag. May be repeated.")
@click.option("--status", metavar="STATUS", help="Only pages with this status.")
@click.option("--archived", is_flag=True, help="Also archived pages, removed sources, old versions and stale answers.")
@click.option("--explain", is_flag=True, help="Say why each hit ranked.")
@_embeddings
def search(text: tuple[str, ...], **options: Any) -> None:
    """Find the sections of pages and sources that fit some words or a question.

    \b
      wikic search "when did the bridge open"
      wikic search KX-204 --scope raw --explain
    """
    show(open_wiki().search(" ".join(text), **options), _print_hits, "results")


@command("base")
@click.argument("text", nargs=-1, required=True)
@click.option("--max-items", type=click.IntRange(1), default=3, metavar="N", help="The most items. Default: 3.")
@click.option(
    "--max-chars", type=click.IntRange(1), default=1200, metavar="N", help="The most characters in all. Default: 1200."
)
@_embeddings
def context(text: tuple[str, ...], **options: Any) -> None:
    """Print the sentences that bear on TEXT, for another program's prompt.

    Prints nothing when nothing is relevant. With `-`, TEXT is read from standard input.

    \b
      wikic context "plan the inspection of Tarn Bridge" --max-chars 600
    """
    given = sys.stdin.buffer.read().decode(errors="replace") if text == ("-",) else " ".join(text)
    show(open_wiki().context(given, **options), lambda pack: say(pack.text) if pack.text else None)


def _print_excerpt(excerpt: "Excerpt") -> None:
    if excerpt.layer:
        say(f"From the base wiki {excerpt.layer}", err=True)
    say(excerpt.text.removesuffix("\n"))
    if (end := excerpt.next_offset) is not None:
        say(f"\n[Cut at character {end:,} of {excerpt.total:,}. Read on with --offset {end}]")


@command("base")
@click.argument("page", metavar="PAGE[#SECTION]", shell_complete=completion.pages)
@click.option("--offset", type=click.IntRange(0), default=0, metavar="N", help="Start at this character.")
@click.option(
    "--limit", type=click.IntRange(0), default=8000, metavar="N", help="The most characters; 0 for all. Default: 8000."
)
def read(page: str, offset: int, limit: int) -> None:
    """Print a page or a source, or one section of it.

    PAGE is a path, file name, title or alias.

    \b
      wikic read "Fenwick Lock#Dues"
    """
    show(open_wiki().read(page, offset=offset, limit=limit or None), _print_excerpt)


def _citation(number: int, cited: "Support") -> str:
    from wikic.search.results import AUTHORS

    scan = cited.picture and f"machine-read from {cited.picture}"
    notes = _notes(AUTHORS.get(cited.by), cited.layer and f"base: {cited.layer}", cited.origin, scan)
    return f"[{number}] {place(cited.raw or cited.page, cited.lines)}{notes}"


def _print_saved(answer: "Answer") -> None:
    if answer.saved:
        say(f"{'Reused from' if answer.reused else 'Saved as'} {answer.saved}", err=True)


def _print_answer(answer: "Answer") -> None:
    say(answer.answer)
    if answer.citations:
        say("\n" + "\n".join(_citation(number, cited) for number, cited in enumerate(answer.citations, 1)))
    _print_saved(answer)


_budget = click.option(
    "--budget", type=click.IntRange(100), metavar="TOKENS", help="The most evidence that a model reads. Default: 12000."
)


@command("base", "model", "judge", "context-window")
@click.argument("question", nargs=-1, required=True)
@click.option("--save", is_flag=True, help="File the answer in queries/.")
@_budget
@_embeddings
def query(question: tuple[str, ...], **options: Any) -> None:
    """Answer a question with citations, or say that the wiki does not know and exit 1.

    \b
      wikic query "When did Tarn Bridge open?" --save
      wikic query "What changed since Monday?"
    """
    answer = open_wiki().query(" ".join(question), **options)
    for warning in answer.warnings:
        warn(warning)
    show(answer, _print_answer)
    sys.exit(0 if answer.answered else 1)


def _print_sources(citations: "list[Support]") -> None:
    for number, cited in enumerate(citations, 1):
        say(_citation(number, cited))
        say(textwrap.indent(cited.quote, "    "))
    if not citations:
        say("There is no answer with sources yet.", err=True)


def _reply(conversation: "Chat", line: str) -> None:
    """Act on one line of a chat. With --json, each result is one line."""
    if line == "/sources" and setting("json"):
        say(as_json({"citations": conversation.sources}, indent=None))
    elif line == "/sources":
        _print_sources(conversation.sources)
    elif re.fullmatch(r"/\w*", line) and line != "/save":
        say("Ask a question, or type /save, /sources or /quit.", err=True)
    else:
        answer = conversation.save() if line == "/save" else conversation.ask(line)
        for warning in answer.warnings:
            warn(warning)
        if setting("json"):
            say(as_json(answer, indent=None))
        elif line == "/save":
            _print_saved(answer)
        else:
            _print_answer(answer)
            say()


@command("base", "model", "judge", "context-window")
@_budget
@_embeddings
def chat(**options: Any) -> None:
    """Ask questions, a line each, that may refer to the ones before.

    /save files the last answer, /sources prints the words that it cites, and /quit or the end of input stops.

    \b
      wikic chat
      printf 'What is Tarn Bridge?\\nWho designed it?\\n/save\\n' | wikic chat
    """
    conversation = open_wiki().chat(**options)
    while True:
        if sys.stdin.isatty():
            click.echo("> ", nl=False, err=True)
        data = sys.stdin.buffer.readline()
        line = data.decode("utf-8-sig", errors="replace").strip()
        if not data or line in ("/quit", "/exit"):
            return
        try:
            if line:
                _reply(conversation, line)
        except UsageError as error:
            if not conversation.history and line != "/save":
                raise  # There is no wiki to talk to.
            warn(str(error))


COMMANDS = [search, context, read, query, chat]
