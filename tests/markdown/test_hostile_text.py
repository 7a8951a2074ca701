"""Text that no writer meant. The long cases would hang the suite if a pattern took quadratic time."""

import random

from wikic.data.taxonomy import read_taxonomy
from wikic.markdown import frontmatter
from wikic.markdown.links import find_links, replace_links
from wikic.markdown.spans import mask

LONG = 500_000
PIECES = [*"[]()|#`$<\\ \t\n:,*中a", "[[", "]]", "](", "```\n", "%%", "<!--", "^[raw/", "kb://", "\r\n", "- ", "> "]
SOUP = ["".join(random.Random(seed).choices(PIECES, k=seed % 16)) for seed in range(2000)]


def targets(text):
    return [link.target for link in find_links(text)]


def test_masking_keeps_every_offset_and_line():
    for text in SOUP:
        assert len(mask(text)) == len(text)
        assert all(new == old or (new == "\0" and old != "\n") for old, new in zip(text, mask(text), strict=True))


def test_putting_each_link_back_gives_the_text():
    for text in SOUP:
        assert replace_links(text, lambda link, text=text: text[link.start : link.end]) == text


def test_a_value_that_cannot_be_read_hides_no_other_key():
    for value in SOUP:
        assert frontmatter.parse(f"---\ntitle: Weir\n\nother: {value}\n---\n").text("title") == "Weir"


def test_no_tag_is_empty():
    for text in SOUP:
        assert all(read_taxonomy(f"## Tags\n{text}"))


def test_long_runs_in_prose():
    assert targets("[a](" + " " * LONG + "[[b]] c") == ["b"]
    assert targets("a" * LONG + "\n    [[b]]") == ["b"]
    assert targets("kb://" + "a/" * LONG + " [[b]]") == ["b"]


def test_long_runs_in_frontmatter():
    assert frontmatter.split("---\na" + " " * LONG + "b\ntitle: Weir\n---\nbody")[1] == "body"
    assert frontmatter.splice("---\na: " + '\\"' * LONG + "\n---\n", "a", "b") == "---\na: b\n---\n"


def test_long_runs_in_a_taxonomy():
    assert list(read_taxonomy("## Tags\nferry," + " " * LONG + "lock")) == ["ferry", "lock"]
