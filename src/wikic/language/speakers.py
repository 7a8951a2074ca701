"""Who speaks in the paragraphs of a transcript, a chat or a mail thread."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

_DATED = re.compile(r"(?P<name>[^\W\d][^:：()]{0,59}) \(\d+[-:/.][\d:/. APMapm-]{1,20}\)(?:: |：)")
_NAMED = re.compile(
    r"(?P<time>\[[\d:]+\] )?(?=[\w.'’ -]{1,64}+[(:：])"  # Looking ahead saves trying every way to cut a name.
    r"(?P<name>(?:[^\W\d][\w.'’-]{0,19} ?){1,3}?)(?: ?\([^()]{1,30}\))?(?:: |：)"
)


class Turn(NamedTuple):
    """`label` is all that stands before the words: "[00:00:05] Bo Lind: " or "Bo Lind (2031-03-09): "."""

    speaker: str = ""
    label: str = ""


def turns(openings: Iterable[str]) -> list[Turn]:
    """The turn that each paragraph begins, if any. A label names a speaker if it has a time or a date, or recurs."""
    labels = [_DATED.match(text) or _NAMED.match(text) for text in openings]
    counts = Counter(label["name"] for label in labels if label)

    def is_turn(label: re.Match[str]) -> bool:
        return label.re is _DATED or bool(label["time"]) or counts[label["name"]] > 1

    return [Turn(label["name"], label[0]) if label and is_turn(label) else Turn() for label in labels]
