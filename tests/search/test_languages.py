"""Search in languages that inflect, attach particles, or have two scripts."""

import pytest

from wikic import Wiki
from wikic.language.tokens import term

DOCUMENTS = {
    "de": "# Altstadt\n\nDie Häuser stehen an den Brücken. Der Winter ist mild.",
    "en": "# Weather\n\nThe winter is long in the hills.",
    "es": "# Música\n\nLas canciones fueron escritas en el puerto.",
    "fr": "# Ferme\n\nLes chevaux mangeaient dans la cour.",
    "ru": "# Река\n\nТуман стоит над Москвой и её мостами.",
    "ko": "# 기록\n\n고양이가 도서관에서 책을 찾았다. Rust로 만든 것이다.",
    "hant": "# 燈塔\n\n這座燈塔建於1902年，由荷蘭工程師設計。",
    "hans": "# 铁路\n\n这条铁路穿过两条隧道，运输煤炭。",
}


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    wiki = Wiki(folder / "wiki", model="", base=())
    wiki.init(git=False)
    for name, text in DOCUMENTS.items():
        (folder / "wiki" / "raw" / f"{name}.md").write_text(text + "\n", "utf-8")
    return wiki


def found(wiki, words):
    return {hit.path.removeprefix("raw/").removesuffix(".md") for hit in wiki.search(words)}


@pytest.mark.parametrize(
    ("words", "document"),
    [
        ("Haus", "de"),
        ("canción", "es"),
        ("cheval", "fr"),
        ("manger", "fr"),
        ("Москва", "ru"),
        ("мост", "ru"),
        ("도서관", "ko"),
        ("고양이", "ko"),
        ("책이", "ko"),
        ("rust", "ko"),
        ("灯塔", "hant"),
        ("荷兰", "hant"),
        ("運輸", "hans"),
    ],
)
def test_a_word_is_found_in_another_form(wiki, words, document):
    assert found(wiki, words) == {document}


def test_a_word_of_two_languages_is_found_in_both(wiki):
    assert found(wiki, "Winter") == {"de", "en"}


def test_a_noun_keeps_an_ending_that_only_looks_like_a_particle():
    assert [term(word) for word in ("나이", "마을에서는", "평가를", "회의의")] == ["나이", "마을", "평가", "회의"]


@pytest.mark.parametrize(
    ("question", "quoted"),
    [("这座灯塔是谁设计的？", "由荷蘭工程師設計"), ("Haus an der Brücke", "Die Häuser stehen")],
)
def test_an_answer_quotes_the_source_as_it_is_written(wiki, question, quoted):
    assert quoted in wiki.query(question).answer
