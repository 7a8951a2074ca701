"""`llms.txt`, the pages that it lists, and `llms-full.txt` with all of them in one file."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from urllib.parse import quote

from wikic.export.contents import Contents
from wikic.export.documents import Page, printable
from wikic.export.portable import Portable, link_to
from wikic.markdown.inline import escape, shorten

_FOLDER = attrgetter("folder")


def _listing(heading: str, pages: list[Page], base_url: str) -> str:
    entries = (
        f"- {link_to(p.title, base_url + quote(p.path))}{f': {p.summary}' if p.summary else ''}\n" for p in pages
    )
    return f"\n## {escape(heading)}\n\n{''.join(entries)}"


def llms_txt(contents: Contents, base_url: str) -> Iterator[tuple[str, bytes]]:
    raws = {path: contents.raw(path) for path in contents.raw_paths if contents.with_raw}
    portable = Portable(contents, lambda path: path if path in contents.pages or path in raws else None)
    summary = contents.overview.summary if contents.overview and contents.overview.field("summary") else ""
    about = shorten(contents.domain, 400) or summary or f"A wiki of {len(contents.pages):,} pages."
    opening = f"# {escape(contents.title)}\n\n> {about}\n"
    index, whole = [opening, "\nEach page is Markdown. Its footnotes, where it has any, name its sources.\n"], [opening]
    for folder, group in groupby(sorted(contents.pages.values(), key=_FOLDER), _FOLDER):
        pages = list(group)
        index.append(_listing(folder.capitalize() or "Pages", pages, base_url))
        for page in pages:
            body = portable.body(page)
            text = body if body.startswith("# ") else f"# {escape(page.title)}\n\n{body}"
            whole.append(f"\n---\n\nSource: {base_url}{quote(page.path)}\n\n{text}")
            yield page.path, text.encode()
    if raws:
        index.append(_listing("Optional", list(raws.values()), base_url))
        yield from ((path, printable(raw.text).encode()) for path, raw in raws.items())
    yield from portable.images()
    yield "llms.txt", printable("".join(index)).encode()
    yield "llms-full.txt", printable("".join(whole)).encode()
