"""A raw file as the compiler reads it, and its division into pieces for a model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from wikic.data import layout, machine_read
from wikic.data.passages import Passage
from wikic.language.sentences import read_sentences
from wikic.language.words import estimate_tokens, language_of
from wikic.markdown import frontmatter
from wikic.markdown.inline import one_line, shorten
from wikic.stages.compile.cutting import cut
from wikic.stages.compile.procedures import with_procedures

PIECE_TOKENS = 8000
_OUTLINE = 40


@dataclass(frozen=True)
class Document:
    """`stated` is false when the title is only the file's name."""

    raw: str
    text: str
    title: str
    stated: bool
    author: str
    published: str
    ingested: str
    language: str
    passages: list[Passage]

    @property
    def outline(self) -> tuple[str, ...]:
        """The main headings. One that encloses all the others is passed over."""
        paths = [passage.headings for passage in self.passages if passage.heading]
        level = 0 if len({path[0] for path in paths}) > 1 else 1
        return tuple(dict.fromkeys(path[level] for path in paths if len(path) > level))[:_OUTLINE]


def body_hash(text: str) -> str:
    """The hash of a raw file: of exactly the bytes after its frontmatter."""
    return layout.digest(frontmatter.split(text)[1])


def _date(text: str) -> str:
    found = re.match(r"\d{4}(?:-\d\d){0,2}(?!\d)", text)
    return found[0] if found else ""


def _date_in_name(name: str) -> str:
    """The date of a daily note, such as `2031-03-09.md` or `2031_03_09.md`."""
    found = re.match(r"((?:19|20)\d\d)[-_.](0[1-9]|1[0-2])[-_.](0[1-9]|[12]\d|3[01])(?!\d)", name)
    return "-".join(found.groups()) if found else ""


def read_document(raw: str, text: str) -> Document:
    head = frontmatter.parse(text)
    clipped = frontmatter.parse(head.body.lstrip())  # A web clipping may keep frontmatter of its own.
    body = clipped.body if clipped.meta else head.body
    sentences = read_sentences(re.sub(r"[^\n]", " ", text[: len(text) - len(body)]) + body, figures=True)

    def stated(*keys: str) -> str:
        return next((value for key in keys for block in (head, clipped) if (value := block.text(key))), "")

    heading = sentences[0].headings[0] if sentences and sentences[0].headings else ""
    heading = heading if re.search(r"^\ufeff?# |^===", body[:2000], re.M) else ""
    file = head.text("source_file") or raw.rpartition("/")[2]
    named = one_line(re.sub(r"[-_]+", " ", re.sub(r"\.\w+$", "", file)))
    titles = [one_line(title) for title in (head.text("title"), clipped.text("title"), heading)]
    title = shorten(next((title for title in titles if title not in ("", named)), heading or named), 200)
    passages = cut(raw, text, heading if len({s.headings[:1] for s in sentences}) == 1 else title, sentences)
    if scans := machine_read.parts(text):
        passages = [replace(passage, picture=machine_read.picture_at(scans, passage.lines)) for passage in passages]
    return Document(
        raw=raw,
        text=text,
        title=title,
        stated=title == heading or title != named,
        author=shorten(one_line(stated("author")), 100),
        published=_date(stated("published", "date")) or _date_in_name(file),
        ingested=_date(head.text("ingested")),
        language=language_of(" ".join(passage.text for passage in passages[:60] if not passage.is_block)),
        passages=with_procedures(passages),
    )


def tokens(passage: Passage) -> int:
    return estimate_tokens(passage.text) + 4


def pieces(passages: Sequence[Passage]) -> Iterator[range]:
    """Ranges of passages that a model reads at once: whole sections while they fit, and parts of one that does not."""
    start = end = size = 0
    for _, section in groupby(passages, key=lambda passage: passage.heading):
        sizes = list(map(tokens, section))
        for part in [sizes] if sum(sizes) <= PIECE_TOKENS else [[one] for one in sizes]:
            if size and size + sum(part) > PIECE_TOKENS:
                yield range(start, end)
                start, size = end, 0
            end, size = end + len(part), size + sum(part)
    if end > start:
        yield range(start, end)
