"""A raw file as the compiler reads it, and its division into chunks for a model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from wikic.data import layout
from wikic.language.sentences import Sentence, read_sentences
from wikic.language.words import estimate_tokens, language_of
from wikic.markdown import frontmatter
from wikic.markdown.inline import one_line, plain, shorten

CHUNK_TOKENS = 2400


@dataclass(frozen=True)
class Document:
    """`stated` is false when the title is only the file's name."""

    raw: str
    text: str
    title: str
    stated: bool
    published: str
    ingested: str
    language: str
    sentences: list[Sentence]


def body_hash(text: str) -> str:
    """The hash of a raw file: of exactly the bytes after its frontmatter."""
    return layout.digest(frontmatter.split(text)[1])


def _date(text: str) -> str:
    found = re.match(r"\d{4}(?:-\d\d){0,2}(?!\d)", text)
    return found[0] if found else ""


def read_document(raw: str, text: str) -> Document:
    head, sentences = frontmatter.parse(text), read_sentences(text)
    heading = sentences[0].headings[0] if sentences and sentences[0].headings else ""
    heading = heading if re.search(r"^\ufeff?# |^===", head.body[:2000], re.M) else ""
    named = re.sub(r"[-_]+", " ", re.sub(r"\.\w+$", "", head.text("source_file") or raw.rpartition("/")[2]))
    title = shorten(one_line(head.text("title") or heading or named), 200)
    return Document(
        raw=raw,
        text=text,
        title=title,
        stated=title == heading or title != one_line(named),
        published=_date(head.text("published") or head.text("date")),
        ingested=_date(head.text("ingested")),
        language=language_of(" ".join(sentence.text for sentence in sentences[:60] if not sentence.is_block)),
        sentences=sentences,
    )


def _size(sentence: Sentence) -> int:
    return estimate_tokens(sentence.text) + 4


def chunks(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    """Whole sections while they fit, and the sentences of one that does not."""
    sections: list[list[Sentence]] = []
    for sentence in sentences:
        if not sections or sections[-1][0].headings != sentence.headings:
            sections.append([])
        sections[-1].append(sentence)
    chunk: list[Sentence] = []
    size = 0
    for section in sections:
        whole = sum(map(_size, section))
        for part in [section] if whole <= CHUNK_TOKENS else [[sentence] for sentence in section]:
            added = sum(map(_size, part))
            if chunk and size + added > CHUNK_TOKENS:
                yield chunk
                chunk, size = [], 0
            chunk += part
            size += added
    if chunk:
        yield chunk


def halves(chunk: list[Sentence], text: str) -> list[list[Sentence]]:
    """A chunk in two, at a paragraph if one is near the middle. Nothing, if it is one short sentence."""
    if len(chunk) > 1:
        middle = len(chunk) // 2
        near = range(max(1, middle - len(chunk) // 4), middle + len(chunk) // 4 + 1)
        breaks = [at for at in near if chunk[at].passage != chunk[at - 1].passage]
        cut = min(breaks, key=lambda at: abs(at - middle), default=middle)
        return [chunk[:cut], chunk[cut:]]
    [sentence] = chunk
    quote = text[sentence.start : sentence.end]
    marks = [mark.end() for mark in re.finditer("\n" if sentence.is_block else r"[,;] |[，；、]", quote)]
    if len(quote) < 200 or not marks:
        return []
    cut = min(marks, key=lambda at: abs(at - len(quote) // 2))
    first, last = sentence.lines
    opening = "".join(sentence.text.splitlines(keepends=True)[: 2 if sentence.kind == "table" else 1])
    before, after = quote[:cut].rstrip(), quote[cut:]
    if not sentence.is_block:
        texts = plain(before), plain(after)
    else:
        texts = (before if quote.startswith(opening) else opening + before), opening + after
    return [
        [
            replace(
                sentence,
                text=texts[0],
                end=sentence.start + len(before),
                lines=(first, first + before.count("\n")),
            )
        ],
        [replace(sentence, text=texts[1], start=sentence.start + cut, lines=(last - after.count("\n"), last))],
    ]
