"""A procedure keeps every step, command and warning, in order, whatever a model returns."""

import re

import pytest
from support.model import subject
from support.tools import edit, files, lint_errors, pages

RUNBOOK = """# Ledger Failover

Ledger Failover moves the ledger to its standby. The primary is db-01. The pool_size is 50.

> [!WARNING]
> Stop the old primary first. Two primaries corrupt the ledger.

## Steps

1. Check the lag on db-02:

   ```sh
   lag --max 5
   ```

2. Stop the primary:

```sh
ssh db-01 stop ledger
```

3. Promote the standby: `promote db-02`

   **Warning:** this cannot be undone.

   - Wait for the prompt.
4. Tell the duty team.

## Rollback

Never start db-01 after the promotion.
"""
IN_ORDER = (
    r"(?s)\n> Stop the old primary first\. Two primaries corrupt.*\n1\. Check the lag.*   lag --max 5"
    r".*\n2\. Stop the primary.*ssh db-01 stop ledger.*\n3\. Promote.*`promote db-02`.*cannot be undone"
    r".*   - Wait for the prompt.*\n4\. Tell the duty"
)
PAGE = "entities/ledger-failover.md"


def assert_whole(text):
    assert re.search(IN_ORDER, text), text
    assert text.count("lag --max 5") == text.count("Tell the duty") == 1
    assert "Never start db-01" in text.partition("<details>")[0]
    assert "Tell the duty" in text.partition("<details>")[0]


def test_with_no_model_a_runbook_is_whole_on_its_page_and_its_sources(wiki, note):
    [source] = wiki.ingest(note("runbook", RUNBOOK)).sources
    [page] = pages(wiki.path).values()
    assert_whole(page)
    assert_whole((wiki.path / source.page).read_text())
    assert not lint_errors(wiki)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "{{1}}\n\n## How\n\n{{9}}",
        "{{1}}\n\n## How\n\n{{12}}\n\n{{5}}\n\n## Again\n\n{{7}}",
        "{{1}}\n\n## How\n\n1. Promote the standby. {9}\n2. Stop the primary. {7}",
        "{{1}}\n\n## How\n\n```sh\nssh db-01 stop ledger\n```",
        "The standby is promoted. {9}",
    ],
)
@pytest.mark.parametrize("filed", ["1-99", "1"])
def test_whatever_the_model_returns(written, model, note, reply, filed):
    model.read = lambda asked: {"subjects": [subject("Ledger Failover", filed)]}
    model.write = lambda page: {"markdown": reply, "filler": "4-8", "repeats": "9-20"}
    written.ingest(note("runbook", RUNBOOK))
    assert_whole(pages(written.path)[PAGE])


def test_steps_under_headings_are_one_procedure(written, model, note):
    steps = "\n\n".join(
        f"## Step {n}: {verb}\n\nNow {verb} the sluice." for n, verb in enumerate(["open", "flush", "shut"], 1)
    )
    model.read = lambda asked: {"subjects": [subject("Sluice Care", 1, 3)]}
    model.write = lambda page: "{{1}}"
    written.ingest(note("a", f"# Sluice Care\n\nSluice Care is weekly.\n\n{steps}"))
    assert re.search(
        r"(?s)Step 1: open.*Now open.*Step 2: flush.*Now flush.*Step 3: shut.*Now shut",
        pages(written.path)["entities/sluice-care.md"],
    )


def test_a_later_source_that_changes_what_it_relies_on_is_noted(either, model, note):
    model.read = lambda asked: {"subjects": [subject(asked.title)]}
    either.ingest(note("runbook", RUNBOOK, "2030-03-10"))
    before = pages(either.path)
    later = "# June Outage\n\nThe pool_size is 120. Host db-01 was decommissioned. Host db-02 was slow that day."
    either.ingest(note("outage", later, "2030-06-12"), note("older", "# Old Note\n\ndb-02 is now idle.", "2029-01-01"))
    [page] = [text for path, text in pages(either.path).items() if "failover" in path]
    notice = page.partition("A later source bears on this procedure")[2].partition("1. Check")[0]
    assert re.findall(r"pool_size is 120|db-01 was decommissioned|was slow|now idle", notice) == [
        "pool_size is 120",
        "db-01 was decommissioned",
    ]
    assert "2030-06-12" in notice
    either.rm("outage.md", "older.md")
    assert "decommissioned" not in b"".join(files(either.path, skip=("raw/",)).values()).decode()
    assert pages(either.path).keys() == before.keys()


@pytest.mark.parametrize(
    ("lead_in", "is_procedure"), [("The headlines are:", False), ("The steps are:", True), ("Do this:", True)]
)
def test_a_numbered_list_of_things_is_no_procedure(written, model, note, lead_in, is_procedure):
    written.ingest(note("a", f"# Sluice Care\n\nSluice Care is weekly.\n\n{lead_in}\n\n1. Add oil.\n2. Remove rust."))
    assert ("(procedure) 1. Add oil." in model.of_kind("write")[0].data) == is_procedure


def test_steps_that_are_all_written_as_1_are_counted(wiki, note):
    steps = "1. Open <https://gate.test/>.\n   1. Wait.\n   1. Look.\n1. Run:\n\n```\nflush\n```\n\n1. Shut it."
    wiki.ingest(
        note("a", f"# Sluice Care\n\nSluice Care is weekly.\n\n## Steps\n\n{steps}\n\nThen:\n\n1. Go.\n1. Eat.")
    )
    [page] = pages(wiki.path).values()
    found = re.findall(r"(?m)^ *(\d\. \w+)", page)
    assert found == ["1. Open", "1. Wait", "2. Look", "2. Run", "3. Shut", "1. Go", "2. Eat"]
    assert "Open https://gate.test/." in page


def test_a_procedure_that_two_subjects_share_stands_on_one_page(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Sluice Care", "1-6"), subject("Gate Oil", "4-6")]}
    model.write = lambda page: "{{1-3}}" if page.title == "Sluice Care" else "{{1}}"
    text = "Sluice Care is weekly. It is wet. It is slow.\n\n## Steps\n\nGate Oil is thick.\n\n1. Open it.\n2. Pour it."
    written.ingest(note("a", f"# Sluice Care\n\n{text}"))
    assert [path for path, page in pages(written.path).items() if "2. Pour it." in page] == ["entities/gate-oil.md"]


def test_a_new_version_reorders_the_steps_on_an_edited_page(either, model, note):
    model.read = lambda asked: {"subjects": [subject("Sluice Care")]}
    steps = ["Open the gate:\n\n   ```\n   gate open\n   ```\n", "Flush the pond.", "Ring the bell."]

    def version(order):
        listed = "\n".join(f"{n}. {steps[at]}" for n, at in enumerate(order, 1))
        return note("a", f"# Sluice Care\n\nSluice Care is weekly.\n\n## Steps\n\n{listed}")

    either.ingest(version([0, 1, 2]))
    [path] = pages(either.path)
    edit(either.path / path, "# Sluice Care\n", "# Sluice Care\n\nAsk the miller.\n")
    either.ingest(version([2, 1, 0]))
    text = pages(either.path)[path]
    assert re.search(
        r"(?s)Ask the miller.*1\. Ring the bell.*2\. Flush the pond.*3\. Open the gate.*gate open", text
    ), text
