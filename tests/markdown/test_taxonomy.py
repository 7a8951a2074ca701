import pytest

from wikic.data.taxonomy import read_taxonomy


@pytest.mark.parametrize(
    "schema",
    [
        "## Tag Taxonomy\n- Boats: ferry, tide-mill\n- People/Orgs: lab",
        "## Tags\n* ferry\n* tide-mill (rare)\n* #lab",
        "## Tags\n\n1. **Boats:** ferry, tide-mill\n2. **Other**: `lab`",
        "## Tags\n- **ferry** — a boat\n- tide-mill: a mill driven by the tide\n- lab - where we test",
        "## Tags\n- Boats\n  - ferry\n  - tide-mill\n- Other:\n  - lab",
        "## Tag taxonomy\n### Boats\n- `ferry` — a boat\n- `tide-mill`: a mill\n### Other tags\n- `lab`",
        "## Format\n- plain\n\n**Tag Taxonomy**\nAdd tags here, then use them.\n\n**Boats**\n- ferry, tide-mill, lab",
        "## Tags\n\n**Boats**: ferry, tide-mill\n\n`lab`\n\nRule: every tag must be listed here.",
        "## Tags\n| Group | Tags |\n|---|---|\n| Boats | ferry, `tide-mill` |\n| Other | lab |",
        "## Tags\n| Tag | Use |\n|---|---|\n| ferry | boats |\n| tide-mill | mills |\n| lab | tests |",
        "## Tags\n```yaml\nboats: [ferry, tide-mill]\nother:\n  - lab  # tests\n```",
        "## 标签体系\r\n- 船：ferry、tide-mill\r\n- 其他：lab\r\n\r\n每个标签都要先加在这里，再使用。",
        "## Tags\n- Boats: ferry,\n  tide-mill\n- `lab`\n- Keep tags short, and always use lower case.",
    ],
)
def test_every_layout_gives_the_same_tags(schema):
    assert list(read_taxonomy(f"# Schema\n\n{schema}\n\n## Thresholds\n- two, three\n")) == [
        "ferry",
        "tide-mill",
        "lab",
    ]


def test_descriptions_and_chinese_tags_are_kept():
    assert read_taxonomy("## 标签\n- `人物`：出生、逝世\n- 地点：城市、河流") == {
        "人物": "出生、逝世",
        "城市": "",
        "河流": "",
    }


@pytest.mark.parametrize(
    "schema", ["", "## Conventions\n- lowercase", "## Tags\n[Define your tags here.]", "## 标签\n- 每页最多五个标签"]
)
def test_no_taxonomy_gives_no_tags(schema):
    assert read_taxonomy(schema) == {}


def test_a_tag_with_one_word_about_it_is_still_a_tag():
    assert "vision" in read_taxonomy("## Tags\n- vision: images")
