"""Reading the words of a picture with Tesseract, in whichever of its installed languages fits."""

import io
import os
import re
import shutil
import subprocess
import threading
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, product

from PIL import Image, ImageChops, ImageFilter, ImageOps

from wikic.errors import SourceError
from wikic.sources.policy import Policy

CORES = os.cpu_count() or 1
SURE = 60
"""The confidence, out of 100, below which a word is mostly wrong."""

_RUNNING = threading.Semaphore(CORES)
_MOST_PIXELS = 25_000_000
_SMALL = 1600
# Where every language is installed, trying them all would take minutes.
_MOST_TRIED = 10
_WIDESPREAD = "chi_sim chi_tra jpn kor rus deu fra spa por ara".split()


@dataclass(frozen=True)
class Word:
    """Its box is in pixels from the top left. `line` numbers its block, paragraph and line."""

    text: str
    confidence: float
    left: int
    top: int
    right: int
    bottom: int
    line: tuple[str, ...]


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def confidence(words: list[Word]) -> float:
    return sum(word.confidence * len(word.text) for word in words) / (sum(len(word.text) for word in words) or 1)


def lines_of(words: list[Word]) -> list[list[Word]]:
    return [list(line) for _, line in groupby(words, lambda word: word.line)]


def _prepared(image: Image.Image) -> Image.Image:
    """In grey, and at a size that Tesseract reads well: the letters of a screenshot are too small for it."""
    scale = min(2 if max(image.size) < _SMALL else 1, (_MOST_PIXELS / (image.width * image.height)) ** 0.5)
    size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    return _without_rules(image.convert("L").resize(size, Image.Resampling.LANCZOS))


def _without_rules(image: Image.Image) -> Image.Image:
    """Tesseract takes the lines of a table for letters, or the whole table for a picture."""
    length, rules = max(image.size) // 30 + 1, Image.new("L", image.size)
    for darker_than, factor in product((200, 110), ((length, 1), (1, length))):  # Shaded cells hide the faint ones.
        ink = image.point([255 * (grey < darker_than) for grey in range(256)])
        runs = ink.reduce(factor).point(lambda share: 255 * (share > 250))
        if runs.histogram()[255] < 0.04 * runs.width * runs.height:  # More than that is a dark background.
            widened = runs.filter(ImageFilter.MaxFilter(3))
            rules = ImageChops.lighter(rules, widened.resize(image.size, Image.Resampling.NEAREST))
    return ImageChops.lighter(image, rules)


def _worst_lines(image: Image.Image, words: list[Word]) -> Image.Image:
    """The long lines that were read with the least confidence, one under the other."""
    lines = sorted(lines_of(words), key=lambda line: line[0].left - line[-1].right)[: max(6, len(words) // 20)]
    strips = []
    for line in sorted(lines, key=confidence)[:6]:
        left, right = min(word.left for word in line), max(word.right for word in line)
        box = (left - 6, min(word.top for word in line) - 6, right + 6, max(word.bottom for word in line) + 6)
        strips.append(image.crop((max(box[0], 0), max(box[1], 0), min(box[2], image.width), min(box[3], image.height))))
    sheet, top = Image.new("L", (image.width, sum(strip.height + 20 for strip in strips)), "white"), 0
    for strip in strips:
        sheet.paste(strip, (0, top))
        top += strip.height + 20
    return ImageOps.expand(sheet, 20, "white") if strips else image


class Tesseract:
    """Reads the pages of one source. The language that fitted one page is the first to be tried on the next."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._language = policy.ocr_language or ""

    def _run(self, *arguments: str, image: Image.Image | None = None) -> subprocess.CompletedProcess[bytes]:
        data = io.BytesIO()
        if image:
            image.save(data, "PPM")
        try:
            with _RUNNING:  # One core each is faster than several cores for one.
                return subprocess.run(
                    ["tesseract", *arguments], input=data.getvalue(), capture_output=True,
                    timeout=self._policy.timeout, env={**os.environ, "OMP_THREAD_LIMIT": "1"},
                )  # fmt: skip
        except subprocess.TimeoutExpired:
            seconds = self._policy.timeout
            raise SourceError(f"Tesseract took over {seconds:g} s for one page. Raise that with --timeout.") from None

    @cached_property
    def _installed(self) -> list[str]:
        return self._run("--list-langs").stdout.decode(errors="replace").splitlines()[1:]

    @cached_property
    def _candidates(self) -> list[str]:
        """English, and each other language with English, since most texts have some of it."""
        named = self._policy.ocr_language
        if missing := [name for name in (named or "").split("+") if name and name not in self._installed]:
            raise SourceError(f"Tesseract has no language {missing[0]!r}. It has: {', '.join(self._installed)}.")
        others = [name for name in self._installed if not re.fullmatch(r"eng|osd|equ|snum|.*_vert|[A-Z].*|.*/.*", name)]
        others = others if len(others) <= _MOST_TRIED else [name for name in others if name in _WIDESPREAD]
        if named or "eng" not in self._installed:
            return [named] if named else others or ["eng"]
        return ["eng", *(f"{name}+eng" for name in others)]

    def _words(self, image: Image.Image, language: str, layout: str = "3") -> list[Word]:
        done = self._run("-", "-", "-l", language, "--psm", layout, "-c", "tessedit_create_tsv=1", image=image)
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
            raise SourceError(f"Tesseract failed: {said} Check it with `wikic doctor`.")
        words = []
        for row in (line.split("\t") for line in done.stdout.decode(errors="replace").split("\n")):
            if len(row) == 12 and row[0] == "5" and row[11].strip(" |"):
                left, top, width, height = map(int, row[6:10])
                words.append(Word(row[11].strip(), float(row[10]), left, top, left + width, top + height, (*row[2:5],)))
        return words

    def _read_upright(self, image: Image.Image) -> list[Word]:
        language = self._candidates[0] if not self._language or len(self._candidates) == 1 else self._language
        words = self._words(image, language)
        doubtful = sum(word.confidence < SURE for word in words) > 0.15 * len(words)
        if words and len(self._candidates) > 1 and (doubtful or not self._language):
            sample = _worst_lines(image, words)
            scores = {other: confidence(self._words(sample, other, "6")) for other in self._candidates}
            best = max(scores, key=scores.__getitem__)
            if scores[best] > scores[language] + 2:
                better = self._words(image, best)
                if confidence(better) > confidence(words):
                    language, words = best, better
        if confidence(words) >= SURE:
            self._language = language
        return words

    def read(self, picture: Image.Image) -> tuple[list[Word], tuple[int, int]]:
        """The words, and the size of the picture that their boxes are in. No words, if they are mostly guesses."""
        image = _prepared(picture)
        if image.entropy() == 0:
            return [], image.size
        words = self._read_upright(image)
        tall = sum(word.bottom - word.top > 1.3 * (word.right - word.left) for word in words)
        if words and (confidence(words) < SURE or tall > 0.7 * len(words)):
            turn = re.search(rb"Rotate: ([1-9]\d+)", self._run("-", "-", "--psm", "0", image=image).stdout)
            if turn:
                image = image.rotate(-int(turn[1]), expand=True)
                words = self._read_upright(image)
        return words if confidence(words) >= SURE else [], image.size
