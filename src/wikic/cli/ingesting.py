"""Commands that bring sources in and keep them current."""

from contextlib import suppress
from typing import Any

import click

from wikic.cli.common import (
    MODEL,
    as_json,
    command,
    dry_run_option,
    open_wiki,
    plural,
    review_option,
    say,
    setting,
    stacked,
)
from wikic.cli.reports import finish, print_report

_POSITIVE = click.FloatRange(0, min_open=True)
_COUNT = click.IntRange(1)
_reading = stacked(
    click.option("--no-compile", is_flag=True, help="Only store the sources. `wikic compile` does the rest."),
    dry_run_option,
    review_option,
    click.option("--password", envvar="WIKIC_PDF_PASSWORD", help="Opens locked PDFs. Default: WIKIC_PDF_PASSWORD."),
    click.option("--encoding", metavar="NAME", help="The text's encoding, such as big5. Default: detected."),
    click.option("--force", is_flag=True, help="Take a page even if it looks like a login wall or an error."),
    click.option("--max-megabytes", type=_POSITIVE, metavar="N", help="A source's size, unpacked. Default: 200."),
    click.option("--max-chars", type=click.IntRange(1), metavar="N", help="A source's text. Default: 50000000."),
    click.option("--max-redirects", type=click.IntRange(0), metavar="N", help="Redirects to follow. Default: 10."),
    click.option("--timeout", type=_POSITIVE, metavar="SECONDS", help="For a download or a scan. Default: 120."),
    click.option("--max-pages", type=_COUNT, metavar="N", help="New entries of each feed or sitemap. Default: 50."),
    click.option("--ocr-language", metavar="NAMES", help="Tesseract's, such as deu+eng. Default: those that fit."),
    click.option("--max-scans", type=_COUNT, metavar="N", help="A source's scanned pages. Default: 500."),
    click.option("--vision", is_flag=True, help="Have the model transcribe scans and describe figures."),
    click.option("--max-pictures", type=_COUNT, metavar="N", help="A source's pictures for --vision. Default: 50."),
)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


@command(*MODEL, "verify")
@click.argument(
    "sources", metavar="SOURCE...", nargs=-1, required=True, type=click.Path(allow_dash=True, readable=False)
)
@_reading
def ingest(sources: tuple[str, ...], no_compile: bool, **options: Any) -> None:
    """Store sources in raw/ and compile them into pages.

    A SOURCE is a URL, a file, a folder, a file that lists URLs, or - for stdin. Web pages, feeds, sitemaps,
    PDF, Markdown and other markups, text, mail, chats, captions and tables are read, with the `office` extra
    DOCX, PPTX, XLSX and EPUB, and with Tesseract or --vision scans and pictures.

    \b
      wikic ingest notes/ paper.pdf https://example.org/post
    """
    wiki = open_wiki()
    existed = wiki.path.exists()
    report = wiki.ingest(*sources, compile=not no_compile, **_given(options))
    if report.ok and not existed and wiki.path.exists():
        say(f"Created a wiki at {wiki.path}.", err=True)
    finish(report, builtin=not wiki.model)


@command(*MODEL, "verify")
@click.argument("sources", metavar="[URL]...", nargs=-1)
@_reading
def refresh(sources: tuple[str, ...], no_compile: bool, **options: Any) -> None:
    """Fetch URL sources again, and compile those that changed and the new entries of feeds.

    A new advert or timestamp is no change. A page that is gone keeps its stored copy.

    \b
      wikic refresh --dry-run
      wikic refresh https://example.org/post
    """
    wiki = open_wiki()
    report = wiki.refresh(*sources, compile=not no_compile, **_given(options))
    for drift in report.drift if not setting("json") else ():
        counts = f"  ({plural(drift.added, 'line')} added, {drift.removed:,} removed)" * (drift.status == "changed")
        say(f"{drift.status:10}{drift.url}{counts}")
    finish(report, builtin=not wiki.model)


@command(*MODEL, "verify")
@click.option("--interval", type=_POSITIVE, default=1.0, metavar="SECONDS", help="How often to look. Default: 1.")
def watch(interval: float) -> None:
    """Compile files as they are dropped into raw/.

    It runs until Ctrl-C. With --json, each compile prints one line.

    \b
      wikic watch --wiki ~/notes/wiki
    """
    wiki = open_wiki()
    reports = wiki.watch(interval=interval)
    say(f"Watching {wiki.path / 'raw'}. Ctrl-C stops it.", err=True)
    with suppress(KeyboardInterrupt):
        for report in reports:
            if setting("json"):
                say(as_json(report, indent=None))
            else:
                print_report(report)


COMMANDS = [ingest, refresh, watch]
