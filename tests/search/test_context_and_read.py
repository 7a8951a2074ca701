import pytest

from wikic import UsageError


def memory(body, **more):
    head = "".join(f"{key}: {value}\n" for key, value in more.items())
    return f"---\nid: editor\ntitle: Editor\n{head}---\n# Editor\n\n{body}\n"


def test_a_pack_picks_sentences_from_deep_in_a_file_and_names_it(kept):
    filler = " ".join(f"Sentence {n} is about nothing much." for n in range(200))
    pack = kept({"raw/report.md": f"{filler} The sluice gate weighs nine tonnes. {filler}"}).context("sluice gate")
    assert pack.text.startswith("[raw/report.md] ")
    assert "The sluice gate weighs nine tonnes." in pack.items[0].text
    assert "Sentence 50 " not in pack.text


@pytest.mark.parametrize("limits", [(3, 1200), (1, 300), (2, 90), (5, 10)])
@pytest.mark.parametrize(
    "sentence", ["The sluice {} lets water through. ", "第{}号水闸用来放水。", "sluice {} and so on, "]
)
def test_the_limits_are_hard_and_count_the_labels(kept, limits, sentence):
    wiki = kept({f"a/{n}.md": "".join(sentence.format(n * 100 + m) for m in range(90)) for n in range(6)})
    pack = wiki.context("水闸" if "水" in sentence else "sluice", max_items=limits[0], max_chars=limits[1])
    assert len(pack.items) <= limits[0]
    assert len(pack.text) <= limits[1]
    assert bool(pack.items) == (limits[1] > 10)


def test_a_pack_is_empty_when_nothing_is_relevant(valley):
    for text in ("How do I bake sourdough bread?", "thanks, open the pull request and merge it", "今天天气怎么样", ""):
        assert (valley.context(text).text, valley.context(text).items) == ("", [])
    assert valley.context("Please draft a polite letter asking the council to repaint Tarn Bridge next summer").items


def test_a_sentence_is_not_given_twice_for_a_page_and_its_source(valley):
    assert valley.context("When did Tarn Bridge open?").text.count("1902") == 1


def test_a_category_that_the_schema_marks_as_important_comes_first(kept):
    pages = {
        "memory/a.md": memory("- Deploys run on Monday.", category="fact"),
        "memory/b.md": memory("- Deploys need a review.", category="decision"),
    }
    assert kept(pages).context("deploys", max_items=1).items[0].path == "memory/a.md"
    marked = kept(pages, schema="---\nimportant: [decision]\n---\n")
    assert marked.context("deploys", max_items=1).items[0].path == "memory/b.md"


def test_memory_is_found_at_once_and_labelled_but_not_its_history_or_when_expired(kept):
    wiki = kept({})
    assert not wiki.query("Which editor does the user prefer?").answered
    body = "- The user prefers helix.\n\n## Replaced\n\n- The user prefers emacs."
    kept({"memory/editor.md": memory(body, expires="2031-03-09")})
    answer = wiki.query("Which editor does the user prefer?")
    assert "helix. (from memory)" in answer.answer
    assert [(cited.page, cited.raw, cited.by) for cited in answer.citations] == [("memory/editor.md", None, "memory")]
    assert wiki.context("editor").text == "[memory/editor.md; memory] The user prefers helix."
    assert wiki.search("emacs") == []
    kept({"memory/editor.md": memory(body, expires="2031-03-08")})
    assert wiki.search("helix") == wiki.context("helix").items == []


def test_reading_in_parts_gives_every_character_once(valley):
    parts, offset = [], 0
    while offset is not None:
        excerpt = valley.read("Tarn Bridge", offset=offset, limit=120)
        parts.append(excerpt.text)
        offset = excerpt.next_offset
    assert max(map(len, parts)) <= 120
    assert "".join(parts) == (valley.path / "entities/tarn-bridge.md").read_text()
    assert excerpt.total == len("".join(parts))


def test_a_section_comes_with_its_subsections_and_its_own_footnotes(kept):
    text = (
        "# C#\n\nLead.[^a]\n\n## History\n\nOld.[^b]\n\n### Early\n\nOlder.\n\n## Uses\n\nMany.\n\n[^a]: A\n[^b]: B\n"
    )
    wiki = kept({"concepts/c-sharp.md": f"---\naliases: [Cee Sharp]\n---\n{text}", "concepts/c.md": "# C\n\nPlain."})
    for address in ("c-sharp#History", "C##history", "[[Cee Sharp#History|it]]", "concepts/c-sharp.md#History#History"):
        assert wiki.read(address).text == "## History\n\nOld.[^b]\n\n### Early\n\nOlder.\n\n[^b]: B\n"
    assert wiki.read("C#").path == "concepts/c-sharp.md"
    with pytest.raises(UsageError, match="It has: History; Early; Uses"):
        wiki.read("c-sharp#Future")


def test_a_name_that_is_missing_ambiguous_or_outside_is_refused(kept, tmp_path):
    wiki = kept({"a/weir.md": "One", "b/weir.md": "Two"})
    (tmp_path / "outside.md").write_text("Private")
    with pytest.raises(UsageError, match=r"a/weir\.md or b/weir\.md"):
        wiki.read("weir")
    for name in ("lock", "../outside.md", str(tmp_path / "outside.md"), "", "#"):
        with pytest.raises(UsageError, match="no page"):
            wiki.read(name)
    assert wiki.read("b/weir").text == "Two"


@pytest.mark.parametrize("compiled", [True, False])
def test_a_disputed_sentence_is_labelled_even_if_only_one_side_fits(wiki, note, compiled):
    sources = [note(str(year), f"# Fenwick Lock\n\nFenwick Lock opened in {year}.") for year in (1887, 1889)]
    wiki.ingest(*sources, compile=compiled)
    whole = wiki.context("When did Fenwick Lock open?").text
    assert whole.count("1887") == whole.count("1889") == 1
    short = wiki.context("When did Fenwick Lock open?", max_chars=len(whole) - 1).text
    assert "sources disagree" in short
    assert short.count("188") == 1


@pytest.mark.parametrize(
    ("facts", "word", "joined"),
    [(("valve A shut", "valve B open"), "valve", "shut; valve"), (("甲阀门关闭", "乙阀门打开"), "阀门", "关闭；乙")],
)
def test_bullets_with_no_stop_do_not_run_together(wiki, facts, word, joined):
    for fact in facts:
        wiki.remember(fact, topic=word)
    assert joined in wiki.context(word).text
    assert joined in wiki.search(word)[0].snippet
