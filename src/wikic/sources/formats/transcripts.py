"""SRT and WebVTT captions, as paragraphs of whole sentences that each begin with their time."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from wikic.errors import SourceError
from wikic.markdown.inline import is_lead_in, one_line
from wikic.sources import markup
from wikic.sources.text import Origin, Text

_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d)(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"[ \t]*{_TIME}[^\S\n]*-+>[^\S\n]*{_TIME}(?:[^\S\n]+\w+:\S+)*(.*)")
_START = re.compile(rf"\s*(?:WEBVTT\b|\d+[ \t]*\n\s*{_TIMING.pattern})")
_TAG = re.compile(
    r"(?i)</?(?:[biuc]|ruby|rt)(?:\.[\w.-]{1,100})?>|</?(?:v|font|lang)\b[^<>]{0,200}>|<\d+:[\d:.]+>|\{\\[^{}]{0,100}\}"
)
_VOICE = re.compile(r"<v(?:\.[\w.]+)?\s([^<>]{1,80})>")
_TURN = re.compile(r"(?:- |>>|(?:[A-Z][\w.'-]* ?){1,3}: |\w{1,6}：)")
_ENDED = re.compile(r"[.!?。！？…][\"'”’)」]*$")
_LONGEST = 400
_PAUSE = 3


@dataclass
class _Cue:
    start: int
    end: int
    lines: list[str]


def is_transcript(text: str, origin: Origin) -> bool:
    return origin.suffix in (".srt", ".vtt") or _START.match(text[:1000]) is not None


def _seconds(hours: str | None, minutes: str, seconds: str) -> int:
    return int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)


def _cues(text: str) -> Iterator[_Cue]:
    """Cues are found by their timing lines, so a missing or extra blank line loses no words."""
    cue, lines, aside, vtt = None, [line.strip() for line in text.split("\n")], False, "WEBVTT" in text[:100]
    for at, line in enumerate(lines):
        after_blank = at > 0 and not lines[at - 1]
        following = next(filter(None, lines[at + 1 : at + 3]), "")
        if timing := _TIMING.fullmatch(line):
            yield from [cue] if cue else []
            *times, words = timing.groups()
            cue, aside = _Cue(_seconds(*times[:3]), _seconds(*times[3:]), [words] if words.strip() else []), False
        elif not line or (vtt and after_blank and re.match(r"(?:NOTE|STYLE|REGION)\b", line)):
            aside = bool(line)
        elif cue and not aside:
            named = vtt and after_blank and bool(cue.lines) and lines[at + 1 : at + 2] == [following]
            numbered = line.isdecimal() and (after_blank or (not vtt and bool(cue.lines)))
            cue.lines += [] if (named or numbered) and _TIMING.fullmatch(following) else [line]
    yield from [cue] if cue else []


def _scrolls(text: str) -> bool:
    """Whether cues begin with the line before them, as automatic captions do. A speaker does that only now and then."""
    first = [[_TAG.sub("", line) for line in cue.lines] for cue in _cues(text[:20_000]) if cue.lines]
    return sum(before[-1] == after[0] for before, after in pairwise(first)) >= max(2, len(first) / 3)


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    start, end, words, voice, label = 0, 0, "", "", ""
    shown: list[str] = []
    scrolling = _scrolls(text)
    for cue in _cues(text):
        lines = [(_VOICE.match(line), one_line(html.unescape(_TAG.sub("", line)))) for line in cue.lines]
        said = [line for _, line in lines if line]
        repeated = scrolling and said[:1] == shown[-1:]
        shown = said or shown
        for at, (speaker, line) in enumerate([pair for pair in lines if pair[1]][repeated:]):
            turn = bool(speaker and speaker[1].strip() != voice) or _TURN.match(line) is not None
            rest = at == 0 and (_ENDED.search(words) or cue.start - end > _PAUSE or len(words) > _LONGEST)
            if words and (turn or rest):
                yield start, words
                words = ""
            voice = speaker[1].strip() if speaker else voice
            opening = _TURN.match(line)
            if opening or speaker:  # A name that is written out holds until the next turn.
                label = opening[0] if opening and is_lead_in(opening[0].rstrip()) else ""
            if not words:
                start, words = cue.start, f"{voice}:" if speaker or (at and lines[0][0]) else "" if opening else label
            words = f"{words} {line}"
        end = cue.end
    yield from [(start, words)] if words else []


def read(text: str) -> Text:
    body = "\n\n".join(
        f"[{start // 3600:02}:{start // 60 % 60:02}:{start % 60:02}] {markup.prose(words)}"
        for start, words in _paragraphs(text)
    )
    if not body:
        raise SourceError("It has no captions with times such as `00:00:01,000 --> 00:00:04,000`. Check the file.")
    return Text(body, kind="transcripts", suffix=".vtt" if "WEBVTT" in text[:100] else ".srt")
