import random
import unicodedata

import pytest

from wikic.lint import similar_names


def test_a_sound_wiki_has_no_findings(sound):
    report = sound.wiki.lint(strict=True)
    assert (report.findings, report.ok, report.pages) == ([], True, 3)


def test_brackets_in_code_are_not_links(folder):
    folder.page("buoys", "```sh\nwhile [[ $tide -lt 4 ]]\n```\nUse `grid[[1,2]]` by the [[Missing Buoy]].")
    [finding] = folder.findings("broken-link")
    assert (finding.severity, finding.path, finding.line) == ("error", "entities/buoys.md", 10)
    assert "Missing Buoy" in finding.message


def test_every_form_of_a_link_resolves(folder):
    folder.page(unicodedata.normalize("NFD", "café"), "## Opening hours: 2031\n\nNine to five. ^hours\n\n## 历史")
    folder.write("raw/assets/map.png", b"\x89PNG")
    folder.write("raw/notes/a b.md", "text")
    folder.write(".github/ci.yml", "")
    links = """[[Café]] [[CAFÉ.md|x]] [[entities/café#Opening hours 2031]] [[café#^hours]] [[café#历史]] ![[map.png|90]]
[a](../entities/caf%C3%A9.md#opening-hours-2031) [b](kb://entities/café) kb://entities/café.md ^[raw/notes/a b.md]
[c](../raw/) [d](../.github/ci.yml) [e](https://example.org/x) [[#Own]] %% [[hidden]] %% $[[1]]$
| [[café\\|in a table]] |
## Own"""
    folder.page("concepts/guide", links)
    assert folder.wiki.lint(select=["broken-link", "bad-citation", "ambiguous-link"]).findings == []


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("[[tarn-brigde]]", "Did you mean [[tarn-bridge]]?"),
        ("[[北港灯搭]]", "Did you mean [[北港灯塔]]?"),
        ("[[tarn-bridge#Histroy]]", 'Did you mean "History"?'),
        ("[[tarn-bridge#^gone]]", "no block ^gone"),
        ("[[#Nowhere]]", "This page has no heading"),
        ("[see]([[北港灯塔]])", "Did you mean [[北港灯塔]]?"),
        ("![[plan.png]]", "no embedded file"),
        ("[plan](../plan.md)", "../plan.md"),
        ("kb://concepts/tides", "concepts/tides"),
    ],
)
def test_a_broken_link_says_what_is_missing(folder, link, said):
    folder.page("tarn-bridge", "## History")
    folder.page("北港灯塔")
    folder.page("guide", link)
    [finding] = folder.findings("broken-link")
    assert said in finding.message


def test_a_page_wins_over_a_raw_file_but_two_pages_are_ambiguous(folder):
    for name in ("mercury", "concepts/mercury", "weir"):
        folder.page(name)
    folder.write("raw/weir.md", "text")
    folder.page("guide", "[[weir]] [[concepts/mercury]]\n[[mercury]]")
    assert folder.places("ambiguous-link") == ["entities/guide.md:8"]
    assert "entities/weir.md" not in folder.paths("orphan")


def test_the_index_the_log_backlinks_and_a_page_itself_do_not_save_an_orphan(sound):
    sound.page("mill", "[[mill]] [[ferry]] [[raw/x]]\n\n## Backlinks\n\n- [[lock]]")
    sound.page("weir", "[[ferry]] [[lock]]\n\n## Backlinks\n\n- [[mill]]")
    sound.write("index.md", "- [[mill]]\n")
    sound.write("log.md", "[[mill]] [[long-gone]]\n")
    sound.write("README.md", "Write [[wikilinks]] like [[mill]].\n")
    assert sound.paths("orphan") == sound.paths("few-links") == ["entities/mill.md"]
    assert sound.paths("broken-link") == ["entities/mill.md"]


def test_memory_is_indexed_but_need_not_be_linked_and_has_free_tags(sound):
    sound.write("memory/valve.md", "---\nid: a\ntitle: Valve\ntags: [shift]\nupdated: 2031-03-01\n---\nShut.\n")
    assert [finding.rule for finding in sound.wiki.lint().findings] == ["index-mismatch"]


def test_backlinks_are_asked_only_of_pages_that_keep_them(sound):
    sound.page("mill", "[[ferry]] [[lock]]")
    sound.page("ferry", "[[lock]] [[weir]]\n\n## Backlinks\n\n- [[lock]]")
    assert sound.paths("missing-backlink") == ["entities/ferry.md"]
    sound.settings("lint_backlinks: true")
    assert sound.paths("missing-backlink") == ["entities/ferry.md", "entities/lock.md"]


def test_a_page_that_several_link_to_is_wanted_once(folder):
    folder.page("kelp-farm", "[[Brine Pump]] [[Spore Rope]]")
    folder.page("jetty", "[[brine-pump]]")
    [finding] = folder.findings("wanted-page")
    assert finding.message.startswith('2 pages link to "brine-pump"')


def test_the_index_is_checked_both_ways(sound):
    sound.write("index.md", "> Total pages: 9\n\n|- [[ferry]]\n[lock](entities/lock.md) — x\n- [[sunk]]\n")
    found = [(f.severity, f.path, f.line) for f in sound.findings("index-mismatch")]
    assert found == [("error", "entities/weir.md", 1), ("error", "index.md", 5), ("warning", "index.md", 1)]
    assert sound.findings("broken-link") == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Slow Sand Filter (SSF)", "slow-sand filters"),
        ("Slow Sand Filter", "SSF"),
        ("Harbour Tax", "Harbor Tax"),
        ("Tidal Ledger", "Tidal Legder"),
        ("Light House", "Lighthouse"),
        ("Bridge of Tarn", "Tarn Bridge"),
        ("Sand Filtering", "Sand Filter"),
        ("北港灯塔", "北港的灯塔"),
    ],
)
def test_likely_duplicates_are_listed(folder, first, second):
    folder.page("a", title=first)
    folder.page("concepts/b", title=second)
    assert len(folder.findings("duplicate")) == 1


def test_different_things_with_like_names_are_not_duplicates(folder):
    titles = """Pier 14;Pier 15;Pier 1 4;Upper Weir;Lower Weir;Mercury (ferry);Mercury (metal);C;C++;C#;Gambia;Zambia
Austria;Australia;北港灯塔;南港灯塔;Text to Image;Image to Text;Henry VII;Henry VIII"""
    for number, title in enumerate(titles.replace("\n", ";").split(";")):
        folder.page(f"p{number}", title=f'"{title}"')
    assert folder.findings("duplicate") == []


def test_an_alias_that_is_another_pages_title_is_a_duplicate_until_they_are_merged(sound):
    sound.page("ferry", "[[lock]] [[weir]]", aliases="[Weir]")
    assert sound.paths("duplicate") == ["entities/ferry.md"]
    sound.wiki.merge("entities/weir.md", "entities/ferry.md")
    assert sound.wiki.lint(select=["duplicate", "broken-link", "index-mismatch"]).findings == []


def test_three_near_duplicates_are_found_among_twelve_thousand_without_comparing_pairs(monkeypatch):
    rng = random.Random(1)
    words = ["".join(rng.choices("abcdefghiklmnoprtuvw", k=8)) for _ in range(3000)]
    titles = {f"p{n}": f"{words[n % 3000]} {('Lock', 'Weir', 'Mill', 'Pier')[n // 3000]}" for n in range(12_000)}
    titles |= {"a": "Harbour Tax", "b": "Harbor Tax", "c": f"{titles['p7']}s", "d": f"Weir of {words[9]}"}
    compared, is_slip = [], similar_names._is_slip
    monkeypatch.setattr(similar_names, "_is_slip", lambda *pair: compared.append(pair) or is_slip(*pair))
    found = similar_names.alike({path: similar_names.title_words(title) for path, title in titles.items()})
    assert {frozenset(pair[:2]) for pair in found} == set(map(frozenset, ["ab", ("c", "p7"), ("d", "p3009")]))
    assert len(compared) < 100


@pytest.mark.parametrize(("lead", "count"), [("Search engine optimization.", 0), ("Short for slow eel oven.", 1)])
def test_initials_that_a_page_spells_out_otherwise_are_no_duplicate(folder, lead, count):
    folder.page("seo", f"# SEO\n\n{lead}", title="SEO")
    folder.page("slow-eel-oven")
    assert len(folder.findings("duplicate")) == count


def test_an_index_entry_that_could_mean_two_pages_is_ambiguous_and_neither_is_called_missing(sound):
    sound.page("concepts/weir")
    assert "index.md" in sound.paths("ambiguous-link")
    assert sound.findings("index-mismatch") == []
