"""Reading a text's blocks from an offset gives what reading all of it does."""

import pytest

from wikic.markdown.blocks import blocks, blocks_from

OPENINGS = [
    "One.\n\n- two\nthree",
    "```\na\n\n## b",
    "~~~\na\n\nb\n~~~",
    "<!-- a\n\nb -->",
    "$$\na\n\nb\n$$",
    "`a\n\nb\n`\n```",
]


@pytest.mark.parametrize("opening", OPENINGS)
def test_the_blocks_from_any_offset_are_the_last_of_all(opening):
    text = f"{opening}\n\n## Backlinks\n\n- [[a]]\n\n[^a]: Note\n"
    whole = list(blocks(text))
    for offset in range(len(text)):
        found = list(blocks_from(text, offset))
        assert found == whole[len(whole) - len(found) :]
        assert {block for block in whole if block.end > offset} <= set(found)
