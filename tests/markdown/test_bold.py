"""Phrases in bold."""

import pytest

from wikic.markdown.bold import with_bold
from wikic.markdown.inline import escape, plain


@pytest.mark.parametrize(
    ("text", "phrases", "expected"),
    [
        ("Limit: it holds 24 hours.", ["Limit", "24 hours"], "**Limit**: it holds **24 hours**."),
        ("Of 124 hours, 1.24 or 24.5, keep 24.", ["24"], "Of 124 hours, 1.24 or 24.5, keep **24**."),
        ("Run `make all` for all.", ["all"], "Run `make all` for **all**."),
        ("最多保存24小时。", ["24小时"], "最多保存**24小时**。"),
        ("它称为“热记忆”一层。", ["“热记忆”"], "它称为“热记忆”一层。"),
        ("It holds 24 hours.", ["a day"], "It holds 24 hours."),
        ("Use a*b here.", ["a*b"], r"Use **a\*b** here."),
    ],
)
def test_a_phrase_is_bold_only_where_the_stars_would_not_show(text, phrases, expected):
    assert with_bold(escape(text), phrases) == expected
    assert plain(expected) == text


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("feeds Mill", "It **feeds [[mill-pond|Mill Pond]]** daily."),
        ("Pond daily", "It feeds **[[mill-pond|Mill Pond]] daily**."),
        ("mill", "It feeds [[mill-pond|Mill Pond]] daily."),
    ],
)
def test_a_link_is_bold_as_a_whole_or_not_at_all(phrase, expected):
    assert with_bold("It feeds [[mill-pond|Mill Pond]] daily.", [phrase]) == expected
