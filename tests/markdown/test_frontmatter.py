import pytest
import yaml

from wikic.markdown import frontmatter


@pytest.mark.parametrize("title", ["1847", "No", "1.10", "12:30", "null", 'Tides: a "field" guide #2', "[[a]]", "灯塔"])
def test_a_title_comes_back_as_it_went_in_for_any_reader(title):
    head = frontmatter.dump({"title": title, "aliases": [title, "a, b"]})
    assert frontmatter.parse(head).meta == yaml.safe_load(head[4:-4]) == {"title": title, "aliases": [title, "a, b"]}


@pytest.mark.parametrize("text", ["\ufeff---\r\ntitle: No\r\n---\r\n  body", "---  \ntitle: No\n...\n---\nbody"])
def test_head_and_body_are_the_file(text):
    document = frontmatter.parse(text)
    assert (document.head + document.body, document.text("title"), document.body_line) == (text, "No", 4)


def test_one_bad_entry_does_not_hide_the_others():
    document = frontmatter.parse("---\ntitle: Weir\nsee: [[a]], [[b]]\ntags: [x]\n---\n")
    assert document.error
    assert document.meta == {"title": "Weir", "tags": ["x"]}


def test_prose_between_two_rules_is_not_frontmatter():
    assert frontmatter.split("---\nJust prose.\n---\n")[0] == ""


def test_a_splice_changes_one_key_and_keeps_comments_and_line_ends():
    head = "---\r\n# mine\r\ntitle:  'A'\r\ntags:  # why\r\n  - x\r\n---\r\n"
    assert frontmatter.splice(head, "tags", ["z"]) == "---\r\n# mine\r\ntitle:  'A'\r\ntags: [z]  # why\r\n---\r\n"


def test_chinese_punctuation_is_written_as_it_is():
    meta = {"summary": "灯塔：建于1931年，高（41米）", "title": "1931年，灯塔", "aliases": ["甲，乙"]}
    head = frontmatter.dump(meta)
    assert "\\u" not in head
    assert frontmatter.parse(head).meta == yaml.safe_load(head[4:-4]) == meta


@pytest.mark.parametrize("text", ["🚀 Launch", "𠮷田", r"C:\U0001F680", "a\nb", "word " * 60, "1234e5", "2026-13-45x"])
def test_an_entry_stays_on_one_readable_line(text):
    shared = [text]
    head = frontmatter.dump({"title": text, "tags": shared, "aliases": shared})
    assert yaml.safe_load(head[4:-4]) == {"title": text, "tags": shared, "aliases": shared}
    assert head.count("\n") == 5
    assert text[0] in head
