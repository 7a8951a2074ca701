"""Formatting is not an edit, and a page that was renamed is still ours."""

import re
import shutil

import pytest
from support.formatters import reformat, renumber
from support.tools import FIXTURES, edit, files, lint_errors, pages

from wikic import Wiki
from wikic.markdown.edits import align
from wikic.markdown.merge import merge_page

MILL = "# Orvik Mill\n\nOrvik Mill is a tide mill that stands on the north bank of the river. Orvik Mill has 2 wheels."
SLUICE = """# Orvik Mill

Orvik Mill is run from a panel that only the keeper of the sluice may use, with these settings:

```yaml
password:   'hunter2'
```
"""
TOWER = "# Gull Tower\n\nGull Tower is a watch tower that faces Orvik Mill."
PAGE = "entities/orvik-mill.md"
NOTES = "[^aa]: [[raw/notes/a|The first source, which has a long title]], lines 3-4\n"
RICH = f"""# Mill

The mill is *old* and it stands on the north bank of the river.[^aa] It has a wheel that is made of oak.[^bb]

1. Close the sluice gate and wait until the race has run quite dry.[^aa]

   ```js
   const gate = {{state:   'shut'}}
   ```

2. Lift the wheel out of the race with the crane on the quay.[^aa] Grease the axle from both of its ends.[^bb]
   - Use the grease in the red tin on the shelf by the door.[^bb]

> [!warning]
> The race fills again within ten minutes of high water.[^aa] Nobody may stand in it at that time of day.[^bb]

| Part | Wood |
| --- | --- |
| wheel | oak[^aa] |
| axle | elm[^bb] |

<details>
<summary>More</summary>

- The miller kept bees in the orchard behind the old house.[^aa]

</details>

{NOTES}[^bb]: [[raw/notes/b|The second source, which has a long title]], line 9
"""
WITHOUT_A = """# Mill

It has a wheel that is made of oak.[^bb]

1. Grease the axle from both of its ends.[^bb]
   - Use the grease in the red tin on the shelf by the door.[^bb]

> [!warning]
> Nobody may stand in it at that time of day.[^bb]

| Part | Wood |
| --- | --- |
| axle | elm[^bb] |

[^bb]: [[raw/notes/b|The second source, which has a long title]], line 9
"""


@pytest.fixture(params=[[reformat], [renumber], [renumber, reformat]], ids=["wrapped", "renumbered", "both"])
def formatter(request):
    def run(*chosen):
        for file in chosen:
            for step in request.param:
                step(file)

    return run


def everything(wiki):
    return [wiki.path / path for path in (*pages(wiki.path), "index.md", "log.md")]


def words(wiki):
    shown = {path: data.decode() for path, data in files(wiki.path, skip=("raw/", "_meta/", "log.md")).items()}
    return {path: re.findall(r"[^\W_]", re.sub(r"\[\^\w+\]", "", text)) for path, text in shown.items()}


@pytest.mark.parametrize("typed", ["", "\nMy own remark.\n"])
def test_lists_tables_callouts_and_folds_merge_as_if_they_were_not_formatted(formatter, tmp_path, typed):
    file = tmp_path / "page.md"
    file.write_text(RICH.replace("# Mill\n", f"# Mill\n{typed}"))
    formatter(file)
    edits = align(RICH, file.read_text())
    assert ([unit.text for unit in edits.typed], edits.missing, edits.retouched) == (typed.split("\n")[1:2], [], [])
    merged, uncited = merge_page(RICH, file.read_text(), WITHOUT_A)
    assert uncited == []
    assert align(WITHOUT_A.replace("# Mill\n", f"# Mill\n{typed}"), merged).is_only_formatted, merged


@pytest.mark.parametrize(
    ("old", "new"), [("*old*", "**old**"), ("'shut'", "'open'"), ("oak[^aa]", "oak"), ("1. Close", "1. [x] Close")]
)
def test_a_small_edit_is_still_an_edit(formatter, tmp_path, old, new):
    file = tmp_path / "page.md"
    file.write_text(RICH.replace(old, new))
    formatter(file)
    assert not align(RICH, file.read_text()).is_only_formatted


def test_a_formatted_wiki_is_at_rest_and_loses_a_source_as_a_clean_one_does(either, note, formatter, tmp_path):
    either.ingest(FIXTURES, note("a", MILL), note("b", SLUICE), note("c", TOWER))
    either.query("How many wheels has Orvik Mill?", save=True)
    assert "hunter2" in "".join(pages(either.path).values())
    clean = Wiki(shutil.copytree(either.path, tmp_path / "clean"))
    formatter(*everything(either))
    formatted = files(either.path)
    either.compile()
    assert (files(either.path), lint_errors(either)) == (formatted, [])
    assert {sentence.by for sentence in either.why(PAGE).sentences}.isdisjoint({"person"})
    for source in ("b.md", "a.md", FIXTURES):
        assert either.rm(source).warnings == clean.rm(source).warnings
        assert (words(either), lint_errors(either)) == (words(clean), [])
    assert not re.search(r"hunter2|2\s+wheels", "".join(pages(either.path).values()))


@pytest.mark.parametrize("links_follow", [True, False])
def test_a_page_that_gets_a_new_name_and_title_at_once_is_followed(wiki, note, links_follow):
    wiki.ingest(note("a", MILL), note("b", "# Orvik Mill\n\nOrvik Mill has a slate roof."), note("c", TOWER))
    moved = (wiki.path / PAGE).rename(wiki.path / "entities/The Old Mill.md")
    edit(moved, "title: Orvik Mill", "title: The Old Mill")
    edit(moved, "# Orvik Mill", "# The Old Mill")
    for file in everything(wiki) if links_follow else ():
        file.write_text(re.sub(r"\[\[orvik-mill(?=[|\]])", "[[The Old Mill", file.read_text()))
    assert wiki.rm("a.md", "c.md").warnings == []
    assert PAGE not in pages(wiki.path)
    assert "slate roof" in moved.read_text()
    assert not re.search("wheels|faces", "".join(pages(wiki.path).values()))
    assert lint_errors(wiki) == []
