"""The words of each language have one home, and a new language is one new file."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from wikic.language import locales, vocabulary
from wikic.language.figures import values
from wikic.language.sentences import sentence_spans

FINNISH = r'''
NAMES = "finnish suomi"
COMMON_WORDS = "ja on oli että ei se hän"
STEMMER = "finnish"
MONTHS = """tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta elokuuta syyskuuta lokakuuta
marraskuuta joulukuuta"""
ABBREVIATIONS = "esim"
UNITS = {"m": "metriä"}
NEGATION = r"\bei\b"
POINTS_BACK = r"hän\b"
WARNING_LABEL = "varoitus"
MEMORY_CATEGORIES = {"convention": r"\baina\b"}
LABELS = {"Related pages": "Aiheeseen liittyvät sivut"}
MESSAGES = {"That is not in this wiki.": "Sitä ei ole tässä wikissä."}
'''
USE_FINNISH = """
import sys
from pathlib import Path
from wikic.language import locales
locales.__path__.append(sys.argv[1])

from wikic import Wiki
from wikic.language import cues, figures, labels, negation, sentences, words
from wikic.memory.entries import categories_of

wiki = Wiki(Path(sys.argv[1], "wiki"), model="", base=())
wiki.init(git=False)
Path(sys.argv[1], "wiki/raw/a.md").write_text("# Kylä\\n\\nSe on pieni, ja taloissa oli valoa.\\n", "utf-8")
print(ascii({
    "code": words.language_code("Suomi"),
    "detected": words.language_of("Se on pieni ja se oli vanha."),
    "found": [hit.path for hit in wiki.search("talo")],
    "refusal": wiki.query("Kuka oli kuningas ja missä hän on?").answer.splitlines()[0],
    "label": labels.label(labels.RELATED, "fi") in labels.LINK_SECTIONS - {labels.RELATED},
    "month": "month 10" in figures.values("3. lokakuuta 1990"),
    "unit": figures.figures("41 metriä")[0].unit,
    "sentences": len(list(sentences.sentence_spans("Kaupunki, esim. Turku."))),
    "cues": [cues.points_back("Hän tuli."), cues.is_warning("Varoitus: kuuma."), negation.is_negated("Se ei toimi.")],
    "category": categories_of("Testaa aina.")[0],
}))
"""


def test_one_file_adds_a_language(tmp_path):
    (tmp_path / "fi.py").write_text(FINNISH, "utf-8")
    source = str(Path(locales.__file__).parents[3])
    program = f"import sys; sys.path.insert(0, {source!r})\n{USE_FINNISH}"
    printed = subprocess.run([sys.executable, "-c", program, tmp_path], stdout=subprocess.PIPE, check=True).stdout
    assert ast.literal_eval(printed.decode()) == {
        "code": "fi",
        "detected": "fi",
        "found": ["raw/a.md"],
        "refusal": "Sitä ei ole tässä wikissä.",
        "label": True,
        "month": True,
        "unit": "m",
        "sentences": 1,
        "cues": [True, True, True],
        "category": "convention",
    }


def test_a_constant_that_no_language_has_is_a_mistake():
    with pytest.raises(LookupError, match="STOPWORD"):
        vocabulary.words("STOPWORD")


def test_a_language_without_a_constant_matches_nothing():
    assert re.search(vocabulary.pattern("WARNING", "el"), "") is None


def test_a_translation_keeps_the_placeholders_of_its_english():
    for table in vocabulary.by_language("MESSAGES").values():
        for english, translated in table.items():
            assert set(re.findall(r"{\w*}", translated)) == set(re.findall(r"{\w*}", english)), english


@pytest.mark.parametrize(
    "sentences",
    [
        ["Die Feier ist am 3. Oktober in Berlin.", "Alle kommen."],
        ["Berlin, 9. November 1989.", "Im 19. Jahrhundert war es anders."],
        ["Sie kam zum 100. Geburtstag, vgl. Nr. 4.", "Er nicht."],
        ["Er zählte bis 3.", "Dann ging er."],
        ["La Sra. García vive en la Avda. Colón.", "Es médica."],
        ["Mme. Curie est née en 1867.", "Elle vit à Paris."],
        ["Дом стоит на ул. Ленина с 1990 г.", "Он старый."],
        ["2. Dünya Savaşı 1945'te bitti.", "Barış geldi."],
        ["I am 30.", "Tomorrow I turn 31.", "April is near."],
    ],
)
def test_an_ordinal_or_an_abbreviation_ends_no_sentence(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@pytest.mark.parametrize("text", ["3 October 1990", "am 3. Oktober", "le 3 octobre", "3 de octubre", "3 октября"])
def test_a_month_has_one_value_in_any_language(text):
    assert {"3", "month 10"} <= values(text)


def test_another_languages_month_is_a_plain_word_outside_a_date():
    assert not values("Mai put mayo on the bread.")
