"""Having a model transcribe the scans of a source and describe its figures."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from wikic.data import layout, machine_read
from wikic.errors import SourceError
from wikic.llm.requests import Kind, Replies, Request
from wikic.markdown.blocks import blocks
from wikic.markdown.inline import plain, without_terminal_codes
from wikic.markdown.links import find_links
from wikic.markdown.spans import FENCE
from wikic.results import SourceResult
from wikic.sources import images, markup
from wikic.sources.formats.pictures import from_raw_file
from wikic.stages.ingest.intake import Incoming


@dataclass
class Seen:
    text: str = ""
    description: str = ""


LOOK = Kind("look", 1, Seen, lambda payload: 1500 if payload["is_scan"] else 400)


@dataclass(frozen=True)
class Look:
    """A picture to ask about. The reply takes the place of the body from `start` to `end`."""

    request: Request[Seen]
    picture: str
    start: int
    end: int


def _places(body: str) -> Iterator[tuple[str, str, int, int]]:
    """The picture, caption and span of each scan, and then of each figure. A figure's span is empty, below it."""
    for scan in machine_read.parts(body):
        yield scan.picture, "", scan.start, scan.end
    for block in blocks(body) if "![" in body else ():
        for link in find_links(body[block.start : block.end]) if block.kind != "code" else ():
            if link.embed:
                yield layout.RAW + link.target.removeprefix("../"), plain(link.label), block.end, block.end


def looks(incoming: Incoming, most: int) -> tuple[list[Look], int]:
    """The first `most` pictures that a model can be shown, each once, and how many more there are."""
    places = {place[0]: place for place in reversed(list(_places(incoming.body))) if place[0] in incoming.assets}
    ordered = sorted(places.values(), key=lambda place: (place[2] == place[3], place[2]))
    found = []
    for picture, caption, start, end in ordered[:most]:
        with suppress(SourceError):  # A drawing in SVG, say.
            payload = {"title": incoming.title, "caption": caption, "is_scan": start < end}
            request = Request(LOOK, payload, incoming.input, images=[images.for_a_model(incoming.assets[picture])])
            found.append(Look(request, picture, start, end))
    return found, len(ordered[most:])


def _inert(markdown: str) -> str:
    """A model's Markdown with no tag, link or comment, and no open fence that would swallow what follows."""
    text = without_terminal_codes(markdown).replace("\r", "").strip()
    text = re.sub(r"<(?=[A-Za-z/!?%])", "&lt;", re.sub(r"\[(?=[\[^])|(?<=\])[(:]|%(?=%)", r"\\\g<0>", text))
    fences = FENCE.findall(text)
    return f"{text}\n{fences[-1]}" if len(fences) % 2 else text


def with_replies(
    incoming: Incoming, asked: list[Look], skipped: int, replies: Replies, failures: Mapping[str, str]
) -> Incoming | SourceResult:
    """The source with what the model saw. Where it gave no reply, Tesseract's text stays."""
    body, reasons, readers, figures = incoming.body, [], [], []
    for look in sorted(asked, key=lambda look: -look.start):
        reply = replies.get(look.request)
        if reply is None or reply.content is None:
            reasons.append(failures.get(look.request.key, "The picture was too large for the model."))
            continue
        readers.append(reply.by)
        figures += [from_raw_file(look.picture)] if reply.content.description else []
        is_scan = look.start < look.end
        if said := "\n\n".join(map(_inert, [reply.content.text, reply.content.description])).strip():
            part = machine_read.marked(said, reply.by, look.picture, is_scan)
            body = body[: look.start] + (part if is_scan else f"\n\n{part}\n") + body[look.end :]
    for link in figures:  # Only a picture with a caption is a passage, and can be shown on a page.
        body = body.replace(markup.image("", link), markup.image(incoming.title, link))
    warnings = []
    if reasons:
        warnings.append(f"the model read {len(readers)} of its {len(asked)} pictures. {reasons[0]} Ingest it again.")
    if skipped:
        warnings.append(f"{skipped:,} of its pictures were not shown to the model. Raise --max-pictures.")
    if not re.search(r"\w", re.sub(r"<!--.*?-->", "", machine_read.without_figures(body))):
        return SourceResult(incoming.input, None, "failed", f"No text could be read from it. {''.join(reasons[:1])}")
    named = ", ".join(dict.fromkeys([*(part.by for part in machine_read.parts(body) if part.text), *readers]))
    meta = {**incoming.meta, "machine_read": named, "unread_pictures": str(len(reasons) + skipped or "")}
    notes = tuple(f"{incoming.input}: {warning}" for warning in warnings)
    return replace(incoming, body=body, meta=meta, warnings=incoming.warnings + notes)
