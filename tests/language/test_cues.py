import pytest

from wikic.language.cues import is_warning, points_back


@pytest.mark.parametrize(
    "text",
    ["It opened in 1958.", "This includes the logs.", "However, they leak.", "**These** are kept.", "All of them fail.",
     "Otherwise the pump stalls.", "它不对游客开放。", "该水库建于1958年。", "但这需要重启。", "Dies gilt auch hier."],
)  # fmt: skip
def test_a_sentence_points_back(text):
    assert points_back(text)


@pytest.mark.parametrize(
    "text",
    ["Italy is warm.", "It is best to wait.", "This guide covers pumps.", "However, pumps leak.", "Heat rises.",
     "Instead of oil, use gas.", "其实水库很小。", "其他水库更大。", "青岚水库很大。"],
)  # fmt: skip
def test_a_sentence_stands_alone(text):
    assert not points_back(text)


@pytest.mark.parametrize(
    "text",
    ["Warning: hot.", "> [!CAUTION]\n> Hot.", "**Caution** The pipe is hot.", "!!! danger", ":::warning", "⚠️ Hot.",
     "Never run it twice.", "You must never share it.", "This is irreversible.", "Don’t unplug it.", "警告：高温。",
     "注意，先备份。", "此操作不可逆。", "切勿断电。", "Achtung: heiß."],
)  # fmt: skip
def test_a_warning_is_recognised(text):
    assert is_warning(text)


@pytest.mark.parametrize(
    "text",
    ["He never married.", "Important towns lie on the river.", "Attention is all you need.", "Fish do not sleep.",
     "Note: it is blue.", "注意力机制很常见。", "这是重要的港口。"],
)  # fmt: skip
def test_a_plain_statement_is_no_warning(text):
    assert not is_warning(text)
