"""Recognising login walls, bot checks and error pages that a server passes off as the page."""

import re

from wikic.errors import SourceError
from wikic.language import vocabulary
from wikic.markdown.inline import one_line, shorten, width

_PAYWALL = vocabulary.pattern("PAYWALL")
_PHRASES = vocabulary.pattern_table("WALL_PHRASES")
_PHRASES["a login wall"] += f"|{_PAYWALL}"
_TITLES = vocabulary.pattern_table("WALL_TITLES")
_SHORT = 1500


def refuse_wall(title: str, text: str) -> None:
    """Only a short page can be one, and only if such phrases make up much of it: an article may be about them."""
    if len(text) > _SHORT or width(text) > _SHORT:
        return
    sentences = [s for part in re.split(r"\n|(?<=[.!?])\s|(?<=[。！？])", text) if (s := part.strip("#*-> \t"))]
    titles = [part.strip(" .…!") for part in re.split(r" [|·–—-] |_", title) if part]
    shares = {}
    for kind, phrases in _PHRASES.items():
        said = sum(width(s) for s in sentences if re.search(phrases, s, re.I))
        named = any(re.fullmatch(_TITLES[kind], part, re.I) for part in titles)
        shares[kind] = said / (sum(map(width, sentences)) or 1) + named * (0.3 if said or width(text) < 200 else 0)
    if sum(shares.values()) >= 0.3:
        kind = max(shares, key=shares.__getitem__)
        raise SourceError(
            f'It looks like {kind}, not a document: "{shorten(one_line(text or title), 80)}". '
            "Save the page from a browser and ingest the file, or use --force if this is the text you want."
        )


def paywall_warnings(text: str) -> tuple[str, ...]:
    cut = re.search(_PAYWALL, text[-400:], re.I)
    return (f'it ends with "{cut[0]}", so this may be only the start of the article.',) if cut else ()
