import gzip
import os

import pytest
from support.tools import lint_errors, pages, run_cli

from wikic import UsageError, Wiki
from wikic.errors import SourceError
from wikic.markdown import frontmatter

PNG = b"\x89PNG\r\n\x1a\n"
SAMPLES = {
    "gb18030": "北港灯塔建于1931年，塔高41米。",
    "big5": "北港燈塔建於1931年，塔高41公尺。",
    "shift_jis": "北港の灯台は1931年に建てられました。",
    "cp1252": "The café’s façade cost €40 – “très cher”, said Müller.",
    "cp1251": "Маяк в северной гавани был построен в 1931 году, его высота сорок один метр.",
    "utf-8-sig": "The café 灯塔.",
    "utf-16": "北港灯塔建于1931年。",
    "utf-16-le": "The lock opened in 1902.",
    "utf-16-be": "北港灯塔建于1931年。",
    "utf-32": "The café 灯塔.",
}


def stored(wiki, *sources, **options):
    report = wiki.ingest(*sources, compile=False, **options)
    return frontmatter.parse((wiki.path / report.sources[0].raw).read_text("utf-8")), report


@pytest.mark.parametrize("repeats", [1, 2000])
@pytest.mark.parametrize("encoding", SAMPLES)
def test_text_is_read_in_the_encoding_it_was_saved_in(read, encoding, repeats):
    assert (
        read(
            f"{SAMPLES[encoding]}\r\n".encode(encoding)
            if repeats == 1
            else (f"{SAMPLES[encoding]}\r\n" * repeats).encode(encoding),
            "a.txt",
        ).body
        == f"{SAMPLES[encoding]}\n" * repeats
    )


def test_a_guessed_encoding_is_named_with_its_remedy(read):
    assert (
        "gb18030. If that is wrong, ingest it again with --encoding"
        in read(SAMPLES["gb18030"].encode("gb18030")).warnings[0]
    )
    assert "not valid ascii. Name another with --encoding" in read("café".encode(), encoding="ascii").warnings[0]


def test_a_stray_byte_in_utf8_is_named_and_spoils_nothing_else(read):
    text = read("北港灯塔 caf".encode() + b"\xe9 open")
    assert text.body == "北港灯塔 caf\ufffd open"
    assert "1 of its characters" in text.warnings[0]


@pytest.mark.parametrize("text", ["°C ± ²³ ×÷ §§ ¶", "Use charset=iso-8859-1 for the café."])
def test_utf8_is_never_taken_for_something_else(read, text):
    assert read(text, "a.md").body == text


def test_an_encoding_can_be_named(read):
    assert read("žluť".encode("cp852"), encoding="cp852").body == "žluť"
    with pytest.raises(UsageError, match="no encoding"):
        read(b"a", encoding="rot13")


def test_plain_markdown_is_stored_as_written(wiki, note):
    body = "Fenwick Lock is a lock\nthat opened in 1902.  \n\n---\n\n    code\n"
    raw, _ = stored(wiki, note("fenwick_lock-notes", body, published="2020-01-02"))
    assert raw.body == body
    assert list(raw.meta) == ["title", "source_file", "ingested", "sha256", "published"]
    assert raw.text("title") == "fenwick lock notes"


def test_a_web_clipper_file_gives_its_metadata(wiki, note):
    head = """---
title: "No: 1.10"
source: "https://ada:secret@public.test/post?utm_source=x"
author:
  - "[[Ada Example]]"
published: March 3, 2024
created: 2024-05-01
tags: [clippings]
supersedes: raw/other.md
sha256: forged
---
"""
    raw, _ = stored(wiki, note("clip", head + "The lock opened in 1902."))
    assert {key: raw.meta[key] for key in ("title", "source_url", "author", "published", "source_tags")} == {
        "title": "No: 1.10",
        "source_url": "https://public.test/post",
        "author": "Ada Example",
        "published": "2024-03-03",
        "source_tags": ["clippings"],
    }
    assert "supersedes" not in raw.meta and len(raw.text("sha256")) == 64
    assert "created: 2024-05-01" in (wiki.path / raw.text("original")).read_text()


@pytest.mark.parametrize(
    ("text", "title", "body"),
    [
        ('+++\ntitle = "Weir"\ndate = 2020-01-02\n+++\nText', "Weir", "Text"),
        ("---\ntitle: Weir\nauthor: [[A]], [[B]]\n---\nText", "Weir", "Text"),
        ("---\nProse between two rules.\n---\nText", "", "---\nProse between two rules.\n---\nText"),
        ("---\nNote: a: b\n---\nText", "", "---\nNote: a: b\n---\nText"),
    ],
)
def test_odd_frontmatter_loses_no_text(read, text, title, body):
    assert (read(text, "a.md").title, read(text, "a.md").body) == (title, body)


def test_local_pictures_are_copied_and_still_show(wiki, note, tmp_path):
    links = '![Gate](img/my%20gate.png) ![[plan.png|300]] <img src="img/my gate.png"> `![x](plan.png)` ![y](gone.png)'
    file = note("lock", links)
    (file.parent / ".obsidian").mkdir()
    (file.parent / "img").mkdir()
    (file.parent / "img/my gate.png").write_bytes(PNG + b"gate")
    (file.parent / "img/plan.png").write_bytes(PNG + b"plan")
    raw, report = stored(wiki, file)
    gate, plan = (f"../assets/{path.name}" for path in sorted((wiki.path / "raw/assets").iterdir()))
    assert raw.body == f'![Gate]({gate}) ![]({plan}) <img src="{gate}"> `![x](plan.png)` ![y](gone.png)\n'
    assert (wiki.path / "raw/articles" / gate).read_bytes() == PNG + b"gate"
    assert "gone.png" in report.warnings[0]


def test_files_can_be_confined_to_folders(wiki, note, tmp_path):
    (tmp_path / "secret.md").write_text("The code word is juniper.")
    (tmp_path / "secret.png").write_bytes(PNG + b"juniper")
    folder = note("lock", "A lock. ![x](../secret.png)").parent
    (folder / "link.md").symlink_to(tmp_path / "secret.md")
    report = wiki.ingest(folder, folder / "../secret.md", "-", within=[folder], compile=False)
    assert [result.status for result in report.sources] == ["failed", "added", "failed", "failed"]
    assert not any(b"juniper" in file.read_bytes() for file in wiki.path.rglob("*") if file.is_file())


def test_a_folder_skips_what_is_hidden_or_ignored_and_survives_bad_files(tmp_path):
    contents = {
        ".gitignore": "build/\n*.log\n!keep.log\n",
        "sub/.gitignore": "draft.md",
        "empty.md": "",
        "urls.txt": "https://public.test/",
        **{name: f"This is {name}." for name in "a.md .hidden/b.md build/c.md d.log keep.log sub/draft.md".split()},
    }
    for name, text in contents.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "photo.png").write_bytes(PNG)
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    steps = []
    wiki = Wiki(tmp_path / "wiki", progress=lambda *step: steps.append(step))
    for status in ("added", "unchanged"):
        report = wiki.ingest(".")
        found = {result.input: result.status for result in report.sources}
        assert found == {"a.md": status, "empty.md": "failed", "keep.log": status, "pipe": "failed"}
    assert "urls.txt lists URLs" in report.warnings[0] and "photo.png" in report.warnings[1]
    assert ("Reading", 3, 4) in steps


def test_a_linked_folder_is_named_and_not_entered(wiki, note, tmp_path):
    folder = note("a", "A lock.").parent
    (folder / "up").symlink_to(tmp_path)
    report = wiki.ingest(folder, compile=False)
    assert len(report.sources) == 1 and "up is a link to a folder" in report.warnings[0]


def test_the_wikis_own_records_are_not_sources(wiki, note, tmp_path):
    wiki.ingest(note("a", "# Upper Weir\n\nThe Upper Weir is a weir."), review=True)
    review = next((wiki.path / "_meta/reviews").iterdir())
    (tmp_path / "link.json").symlink_to(review)
    results = wiki.ingest(review, tmp_path / "link.json", wiki.path / "log.md").sources
    assert ["own records" in result.error for result in results] == [True] * 3


def test_prose_between_two_rules_is_not_frontmatter(read):
    memo = "---\nA memo on the pump.\nNote: it was built in 1950.\n---\nIt lifts water.\n"
    assert read(memo, "memo.txt").body == memo


def test_a_line_break_in_a_cell_keeps_two_figures_apart(wiki, note):
    wiki.ingest(
        note("a", "# Upper Weir\n\nThe Upper Weir is a weir.\n\n| Gate | Depths |\n|---|---|\n| A | 4<br>5 |\n")
    )
    assert "| A | 4 5[^" in next(wiki.path.glob("*/upper-weir.md")).read_text()


def test_chinese_names_are_stored_under_an_ascii_locale(wiki, note, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}.items():
        monkeypatch.setenv(name, value)
    assert run_cli("ingest", str(note("a", "# 北港灯塔\n\n北港灯塔建于1931年。")), "--no-compile").returncode == 0
    assert list(wiki.path.glob("raw/articles/北港灯塔-*.md"))


def test_a_file_in_the_wikis_repository_is_the_same_source_in_a_clone(tmp_path):
    (tmp_path / "one/.git").mkdir(parents=True)
    (tmp_path / "one/a.md").write_text("The lock opened in 1902.")
    Wiki("one/wiki").ingest("one/a.md", compile=False)
    (tmp_path / "one").rename(tmp_path / "two")
    (tmp_path / "two/a.md").write_text("The lock opened in 1903.")
    assert Wiki("two/wiki").ingest("two/a.md", compile=False).sources[0].status == "updated"


@pytest.mark.parametrize(
    ("data", "policy", "message"),
    [
        (b" \n", {}, "no text"),
        (PNG + bytes(50), {}, "a picture"),
        (bytes(range(256)) * 20, {}, "binary data"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0", {}, "git lfs pull"),
        (b"word " * 100, {"max_chars": 200}, "--max-chars"),
        (gzip.compress(b"a" * 3_000_000), {"max_megabytes": 1}, "unpacks to more"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, data, policy, message):
    with pytest.raises(SourceError, match=message):
        read(data, "a.txt", **policy)


def test_a_limit_can_be_raised(wiki, note):
    file = note("long", "A lock. " * 300)
    assert "--max-megabytes" in wiki.ingest(file, max_megabytes=0.001).sources[0].error
    assert wiki.ingest(file, max_megabytes=0.01, compile=False).ok


def test_text_from_a_source_stays_text(wiki, note):
    page = """<html><title>Fenwick Lock&#10;owner: me&#10;## [2031-01-01] rm | all</title><body><h1>Fenwick Lock</h1>
    <p>Fenwick Lock is a lock near [[Secret Page]] with &lt;script&gt;alert(1)&lt;/script&gt; on its gate.</p>
    <p>&lt;!-- page 7 --&gt;</p><p>Fenwick Lock has ![a](https://public.test/pixel.png) painted on it.</p>"""
    report = wiki.ingest(note("page.html", page))
    raw = (wiki.path / report.sources[0].raw).read_text()
    compiled = "".join(pages(wiki.path).values())
    assert "Secret Page" in compiled and "owner" not in frontmatter.parse(raw).meta
    for live in ("[[Secret", "<script", "<!-- page", "](https"):
        assert live not in raw + compiled
    assert "\n## [2031-01-01]" not in (wiki.path / "log.md").read_text()
    assert not lint_errors(wiki)


def test_no_escape_code_of_a_dropped_file_reaches_an_agent(wiki):
    pytest.importorskip("mcp")
    from support.agent import served

    wiki.init()
    (wiki.path / "raw/notes/kiln.md").write_text(
        "# Orvik Kiln\n\nOrvik Kiln is a kiln.\n\n```\n\x1b[31mkiln hot\x1b[0m\n```\n"
    )
    wiki.compile()
    with served(wiki) as agent:
        for reply in (agent("read_file", path="raw/notes/kiln.md"), agent("context", text="Orvik Kiln hot")):
            assert "kiln hot" in reply and "[31m" not in reply
