"""Recognising what is being purged, wherever it was copied to."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from wikic.language.sentences import sentence_spans
from wikic.markdown.inline import plain

# In bytes of UTF-8, so that a Chinese character counts as three letters. Shorter text can be a coincidence.
_SHORTEST_NAME, _SHORTEST_TEXT = 4, 12


def _bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


class Traces:
    """The files, names and text to erase. What also stands in one of the texts that `remain` is no trace."""

    def __init__(
        self, files: Iterable[str], names: Iterable[str], texts: Iterable[str], remain: Callable[[], Iterable[str]]
    ) -> None:
        self.files, self._texts, self._remain = set(files), list(texts), remain
        self._names: dict[str, re.Pattern[str]] = {}
        self.add_names(names)

    @cached_property
    def _remaining(self) -> str:
        return " ".join(map(_bare, self._remain()))

    @cached_property
    def _whole(self) -> str:
        return " ".join(_bare(form) for text in self._texts for form in (text, "".join(map(plain, text.split("\n")))))

    @cached_property
    def _sentences(self) -> set[str]:
        lines = (plain(line) for text in self._texts for line in text.split("\n"))
        found = (_bare(line[start:end]) for line in lines for start, end in sentence_spans(line))
        return {sentence for sentence in found if len(sentence.encode()) >= _SHORTEST_TEXT}

    def add_names(self, names: Iterable[str]) -> None:
        """A name is also found as a file's name, in any case."""
        for name in names:
            if len(_bare(name).encode()) >= _SHORTEST_NAME and _bare(name) not in self._remaining:
                words = r"[\W_]{0,3}".join(re.findall(r"[^\W_]+", name))
                self._names[_bare(name)] = re.compile(rf"(?i)(?<![a-z0-9]){words}(?![a-z0-9])")

    def is_excerpt(self, text: str) -> bool:
        """Whether all of some text was taken from it."""
        bare = _bare(text)
        return len(bare.encode()) >= 2 * _SHORTEST_TEXT and bare in self._whole and bare not in self._remaining

    def is_quoted_in(self, text: str) -> bool:
        """Whether a text holds one of its sentences."""
        bare = _bare(text)
        return any(sentence in bare and sentence not in self._remaining for sentence in self._sentences)

    def is_named_in(self, text: str) -> bool:
        bare = _bare(text)
        named = any(name in bare and pattern.search(text) for name, pattern in self._names.items())
        return named or any(path.removesuffix(".md") in text for path in self.files)

    def is_in(self, text: str) -> bool:
        return self.is_named_in(text) or self.is_quoted_in(text)

    def without_names(self, text: str) -> str:
        bare = _bare(text)
        for name in sorted((name for name in self._names if name in bare), key=len, reverse=True):
            text = self._names[name].sub("(erased)", text)
        return text
