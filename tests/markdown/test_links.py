import pytest

from wikic.markdown.links import Resolver, find_links, replace_links, wikilink


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[a]] [[ b | B ]]", [("a", "", ""), ("b", "", "B")]),
        ("| [[a#H\\|x]] |", [("a", "H", "x")]),
        ("[[a#H1#H2]] [[#^id]]", [("a", "H1#H2", ""), ("", "^id", "")]),
        ("[[a|the `b` flag]]", [("a", "", "the `b` flag")]),
        ('[x](../a%20b.md#h "t") [y](<c d.md>)', [("../a b.md", "h", "x"), ("c d.md", "", "y")]),
        ("[x](kb://a/b) [[kb://c]] see kb://d/e.md#f.", [("a/b", "", "x"), ("c", "", ""), ("d/e.md", "f", "")]),
        (
            "x^[raw/a.md, raw/b c.md:4] y^[raw/中文.md]",
            [("raw/a.md", "", ""), ("raw/b c.md", "", ""), ("raw/中文.md", "", "")],
        ),
        ("x^[raw/2605.27330.md]", [("raw/2605.27330.md", "", "")]),
        ("It costs $5, [[a]] and $6.", [("a", "", "")]),
        ("- item\n    - [[nested]]", [("nested", "", "")]),
        ("[x](a.md 'a title')", [("a.md", "", "x")]),
        ("- it`s [[a]]\n- it`s [[b]]", [("a", "", ""), ("b", "", "")]),
        ("> ```\n> [[never closed]]\n\n[[a]]", [("a", "", "")]),
    ],
)
def test_links_are_read(text, expected):
    assert [(link.target, link.anchor, link.label) for link in find_links(text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "`[[a]]` ``b ` [[c]]``",
        "```\n[[a]]\n```",
        "> ~~~\n> [[a]]\n> ~~~",
        "Code:\n\n    [[a]]",
        "$x[[1]]$ $$\n[[2]]\n$$",
        "%% one\n\n[[a]] %% <!-- [[b]] -->",
        "\\[[a]] [[ ]] [[1]](https://example.org) [x](mailto:a@example.org) ^[a remark]",
        "[[1]](#note-1) <code>[[a]]</code> <pre class='x'>\n[[b]]\n</pre>",
        "kb://concepts/<name> kb://concepts/ se-kb://a",
    ],
)
def test_what_only_looks_like_a_link_is_not_one(text):
    assert find_links(text) == []


def test_an_embed_is_replaced_with_its_mark():
    assert replace_links("a ![[b.png|90]] c", lambda link: f"<{link.embed}>") == "a <True> c"


def test_a_label_cannot_break_out():
    assert [link.target for link in find_links(wikilink("a", "x]] [[b|"))] == ["a"]


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("[[WEIR.md]]", "entities/weir.md"),
        ("[[raw/weir]]", "raw/weir.md"),
        ("[[cafe\u0301]]", "entities/café.md"),
        ("[[mercury]]", "concepts/mercury.md"),
        ("[[Mercury]]", "entities/Mercury.md"),
        ("[x](../entities/mercury.md)", "entities/Mercury.md"),
        ("[[concepts/weir]]", None),
    ],
)
def test_links_resolve_by_name_or_path(text, path):
    paths = ["raw/weir.md", "entities/weir.md", "entities/café.md", "entities/Mercury.md", "concepts/mercury.md"]
    assert Resolver(paths).resolve(find_links(text)[0], "concepts/guide.md") == path
