"""An Evernote export: each note under its title, with its date."""

import base64
import hashlib
import re

from lxml import etree

from wikic.errors import SourceError
from wikic.markdown.inline import one_line
from wikic.sources import markup
from wikic.sources.dates import iso_date
from wikic.sources.formats import html
from wikic.sources.formats.pictures import Pictures, decoded


def _content(note: etree._Element) -> str:
    """A note's XHTML, with each attached picture in the place that names it by its hash."""
    files = (decoded(data.text or "") for data in note.iterfind("resource/data"))
    by_hash = {hashlib.md5(data, usedforsecurity=False).hexdigest(): data for data in files}

    def picture(media: re.Match[str]) -> str:
        return f'<img src="data:image/png;base64,{base64.b64encode(by_hash.get(media[1], b"")).decode()}">'

    content = re.sub(r'<en-media\b[^<>]*\bhash="(\w+)"[^<>]*>', picture, note.findtext("content") or "")
    return re.sub(r"(?s)<\?xml.*?>|<!DOCTYPE.*?>|<en-crypt\b.*?</en-crypt>", "", content)


def convert(text: str, pictures: Pictures) -> tuple[str, dict[str, str]]:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, huge_tree=True)
    try:
        notes = etree.fromstring(text.strip().encode(), parser).findall("note")
    except etree.XMLSyntaxError as error:
        raise SourceError(f"The export is damaged or cut short at line {error.lineno}. Export it again.") from None
    parts, stated = [], {}
    for note in notes:
        title, day = one_line(note.findtext("title") or "Untitled"), iso_date((note.findtext("created") or "")[:8])
        if len(notes) == 1:
            stated = {"title": title, "date": day, "author": one_line(note.findtext("note-attributes/author") or "")}
        heading = markup.heading(title, 1 if stated else 2)
        parts += [heading, html.convert(_content(note), pictures, depth=1 if stated else 2)]
        tasks = ((task.findtext("taskStatus"), task.findtext("title") or "") for task in note.iterfind("task"))
        parts += [f"- [{'x' if status == 'completed' else ' '}] {markup.prose(task)}" for status, task in tasks]
        parts.append(f"Created: {day}" if day and not stated else "")
    return "\n\n".join(filter(None, parts)), stated
