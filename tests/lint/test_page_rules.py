import hashlib

import pytest
from support.tools import files

BODY = "# Tides\n\nThe tide turns twice a day.\n"


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.parametrize("title", ["1847", "No", "1.10", '"Tides: a guide"', "北港灯塔"])
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_odd_titles_a_bom_and_crlf_are_read(sound, title, start, newline):
    sound.page("ferry", "[[lock]]\n[[weir]]\n[[sunk]]", title=title, tags="\n  - boat")
    sound.write("entities/ferry.md", start + sound.read("entities/ferry.md").replace("\n", newline))
    assert [(f.rule, f.line) for f in sound.wiki.lint().findings] == [("broken-link", 11)]


@pytest.mark.parametrize(
    ("head", "severity", "line", "said"),
    [
        ("---\ntype: entity\ntitle: Tides: a guide\n---\n", "error", 3, "not valid YAML"),
        ("---\ntitle: Ferry\n", "error", 1, "never closed"),
        ("\n---\ntitle: Ferry\n---\n", "error", 1, "first line"),
        ("", "warning", 1, "no frontmatter"),
        ("---\ntitle: Ferry\ntype:\ncreated: 2031-01-01\n---\n", "warning", 1, "lacks type, updated"),
        ("---\ntitle: F\ntype: a\ncreated: 2031/1/2\nupdated: 2031-13-45\n---\n", "warning", 5, "not a date"),
        ("---\ntitle: F\ntype: a\ntype: b\ncreated: 2031-01-01\nupdated: 2031-01-01\n---\n", "warning", 3, "twice"),
    ],
)
def test_bad_frontmatter_is_reported_and_left_intact_and_the_body_still_counts(sound, head, severity, line, said):
    sound.write("entities/ferry.md", f"{head}[[lock]] [[weir]]\n")
    before = files(sound.root)
    [finding] = sound.wiki.lint(fix=True).findings
    assert (finding.rule, finding.severity, finding.line) == ("frontmatter", severity, line)
    assert said in finding.message
    assert files(sound.root) == before


def test_tags_are_checked_only_against_a_taxonomy(folder):
    folder.page("ferry", tags='\n  - Boat\n  - "#tide-mill"\n  - boat/small\n  - 鱼')
    assert folder.places("unknown-tag") == ["entities/ferry.md:10"]
    folder.write("SCHEMA.md", "# Schema\n")
    assert folder.findings("unknown-tag") == []


def test_contested_and_weak_pages_are_listed_once_each(folder):
    folder.page("a", contested="true", confidence="low")
    folder.page("b", confidence="low", contradictions="[]")
    folder.page("c", contradictions="[a]")
    assert folder.paths("contested") == ["entities/a.md", "entities/c.md"]
    assert folder.paths("low-confidence") == ["entities/b.md"]


@pytest.mark.parametrize(
    ("stated", "body", "rule"),
    [
        (sha(BODY), BODY, None),
        (sha(BODY), f"\n{BODY}", None),
        (sha(BODY.strip()), BODY, None),
        (sha(BODY), BODY.replace("\n", "\r\n"), None),
        (f'"{sha(BODY).upper()}"', BODY, None),
        (sha(BODY)[:16], BODY, None),
        (sha("The tide turns twice a day."), BODY, None),
        (sha(BODY), BODY.replace("twice", "once"), "source-drift"),
        (sha(BODY), f"A new first line.\n{BODY}", "source-drift"),
        ("<pending>", BODY, "placeholder-hash"),
        ("", BODY, "placeholder-hash"),
        (sha(""), BODY, "placeholder-hash"),
        ("e8b3f4c9a1d2e5f6a7b8c0d1e2f3a4b5c6d7e8f9a0b1c2d3e4f5a6b7c8d9e0f1", BODY, "placeholder-hash"),
    ],
)
def test_hashes_are_read_by_the_conventions_in_use(folder, stated, body, rule):
    folder.write("raw/tides.md", f"---\ntitle: Not: valid\nsha256: {stated}\n---\n{body}")
    findings = folder.wiki.lint(select="source-drift,placeholder-hash").findings
    assert [(f.rule, f.line) for f in findings] == ([(rule, 3)] if rule else [])


def test_sources_that_are_missing_or_uncited_are_listed(folder):
    for name in ("listed.md", "One, two.md", "marked.md", "named.md", "unread.md", "assets/a.pdf", "photo.jpg"):
        folder.write(f"raw/{name}", BODY)
    sources = "[raw/listed.md, raw/One, two.md, raw/gone.md, 'https://example.org/a.md', an interview]"
    folder.page("tides", "Twice.^[raw/marked.md] See `raw/named.md`.", sources=sources)
    [missing] = folder.findings("missing-source")
    assert (missing.line, "raw/gone.md" in missing.message) == (6, True)
    assert folder.paths("uncompiled-source") == ["raw/unread.md"]


def test_citations_must_lead_to_a_file_and_to_lines_that_it_has(folder):
    folder.write("raw/tides.md", BODY)
    lines = ["A.[^a] B.[^b] Match [^a-z].", "C.[^c]", "D.^[raw/gone.md]", ""]
    folder.page("tides", "\n".join([*lines, "[^a]: [[raw/tides]], lines 1-3", "[^b]: [[raw/tides]]，第 4 行"]))
    assert folder.places("bad-citation") == [f"entities/tides.md:{line}" for line in (8, 9, 12)]
    assert folder.findings("broken-link") == []


def test_stale_pages(folder):
    folder.write("raw/new.md", "---\ningested: 2031-03-01\n---\ntext\n")
    folder.page("a", updated="2030-09-01", sources="[raw/new.md]")
    folder.page("b", stale_after="2031-01-01")
    folder.page("queries/c", status="stale", derived="true")
    folder.page("d", updated="2029-01-01")
    folder.page("e", sources="[raw/new.md]", stale_after="2032-01-01")
    found = [(f.path[-4], f.severity) for f in folder.findings("stale")]
    assert found == [("a", "warning"), ("b", "warning"), ("c", "warning"), ("d", "info")]
    folder.settings("stale_days: 0")
    assert len(folder.findings("stale")) == 3


def test_expired_and_old_memory(folder):
    folder.page("memory/a", expires="2031-03-08")
    folder.page("memory/b", updated="2029-01-01")
    folder.page("memory/c", updated="2029-01-01", expires="2032-01-01")
    found = [(f.path, f.severity) for f in folder.wiki.lint(select="stale,stale-memory").findings]
    assert found == [("memory/a.md", "warning"), ("memory/b.md", "info")]


def test_length_is_wrapped_prose_in_either_language(folder):
    folder.settings("max_lines: 20")
    folder.page("english", "word " * 340)
    folder.page("chinese", "灯" * 850)
    folder.page("listed", "Short.\n\n## Backlinks\n\n" + "- [[english]]\n" * 50)
    assert folder.paths("page-too-long") == ["entities/chinese.md", "entities/english.md"]
    assert "22 lines at 80 columns" in folder.findings("page-too-long")[0].message


@pytest.mark.parametrize(
    ("rule", "bad", "harmless"),
    [
        ("absolute-path", "See /home/ana/notes.md", "`/home/ana/x` https://example.org/home/a and/or /api/v1"),
        ("absolute-path", "在C:\\Users\\ana\\a.md里", "Ratio a:b, http://example.org"),
        ("unsafe-html", "<img src=x onerror=go()>", "`<script>` <b>bold</b>"),
        ("secret", "key sk-" + "q7Lm2Zx9Rt4Vb8Kc1Nw6Hd3F", "key sk-xxxxxxxxxxxxxxxxxxxxxxxx"),
        ("merge-conflict", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other", "```\n<<<<<<< HEAD\n```"),
    ],
)
def test_what_should_not_be_in_a_page(folder, rule, bad, harmless):
    folder.page("a", f"Fine.\n{bad}")
    folder.page("b", harmless)
    [finding] = folder.findings(rule)
    assert (finding.path, finding.line) == ("entities/a.md", 8)
    assert "q7Lm" not in finding.message


def test_log_headings_have_one_form(folder):
    folder.write("log.md", "# Log\n## [2031-01-01] ingest | a\n### Detail\n## 2031-01-02 b\n## [2031-13-01] x | c\n")
    assert folder.places("log-format") == ["log.md:4", "log.md:5"]


def test_files_that_cannot_be_read_are_reported_and_the_rest_is_checked(sound):
    sound.settings("min_links: many")
    sound.write("entities/ferry.md", sound.read("entities/ferry.md").encode("utf-16"))
    sound.write("entities/lock.md", sound.read("entities/lock.md").encode() + b"caf\xe9 [[sunk]]")
    sound.write("entities/weir.md", sound.read("entities/weir.md").replace("\n", "\r"))
    sound.write("_meta/sources/a.json", "{")
    found = {(finding.rule, finding.path) for finding in sound.wiki.lint().findings}
    unreadable = ["SCHEMA.md", "entities/ferry.md", "entities/lock.md", "entities/weir.md", "_meta/sources/a.json"]
    assert found == {("broken-link", "entities/lock.md"), *(("unreadable", path) for path in unreadable)}


def test_the_longer_markers_that_git_leaves_in_a_renamed_file_are_found(folder):
    folder.page("weir", "<<<<<<<< HEAD:a.md\nOne.\n========\nTwo.\n>>>>>>>> theirs:b.md")
    assert folder.places("merge-conflict") == ["entities/weir.md:7"]
