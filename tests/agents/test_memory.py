"""Remembering, replacing, forgetting and expiring."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from support.tools import edit, files, lint_errors, pages, run_cli

from wikic import UsageError, Wiki

RELEASE = "Release process: canary on Wednesday, everyone on Friday"
ENTRY = "memory/release-process.md"
KEY = "sk-" + "a1B2c3D4e5F6g7H8i9J0k1L2"


def later(monkeypatch, days):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(1930780800 + days * 86400))


def test_a_fact_is_one_indexed_file_that_the_next_query_finds(wiki):
    done = wiki.acting_as("planner", "the user said so").remember(RELEASE, tags=["ops"])
    assert (done.status, done.path) == ("added", ENTRY)
    meta = yaml.safe_load(pages(wiki.path)[ENTRY].split("---\n")[1])
    assert {"id", "title", "category", "tags", "summary", "owner", "created", "updated", "fingerprint"} <= meta.keys()
    assert (meta["title"], meta["owner"], meta["tags"]) == ("Release process", "planner", ["ops"])
    assert "canary on Wednesday" in (wiki.path / "index.md").read_text()
    assert "By planner: the user said so" in (wiki.path / "log.md").read_text()
    answer = wiki.query("What is the release process?")
    assert "Wednesday" in answer.answer
    assert (answer.citations[0].page, answer.citations[0].raw) == (ENTRY, None)
    assert "Friday" in wiki.context("how does our release process go").text
    assert not lint_errors(wiki)


def test_remembering_calls_no_model_and_compiles_no_pending_source(written, model, note):
    written.ingest(note("bridge", "# Tarn Bridge\n\nTarn Bridge opened in 1902."), compile=False)
    written.remember(RELEASE)
    assert not model.calls
    assert written.compile().created == ["entities/tarn-bridge.md"]


@pytest.mark.parametrize("command", ["remember", "query"])
def test_the_chinese_command_is_remembered(command, wiki):
    assert run_cli(command, "编译：发布流程：周三灰度，周五全量").returncode == 0
    assert "- 周三灰度，周五全量" in pages(wiki.path)["memory/发布流程.md"]
    assert "周三" in wiki.query("发布流程是什么？").answer
    assert not wiki.query("编译：为什么失败？").answered
    assert len(pages(wiki.path)) == 1


@pytest.mark.parametrize(
    ("text", "title", "fact"),
    [
        ("Also, remember that the user prefers tabs.", "the user prefers tabs", "the user prefers tabs."),
        ("Stand-up is at 9:30", "Stand-up is at 9:30", "Stand-up is at 9:30"),
        ("Docs are at https://example.org/a", "Docs are at https://example.org/a", "Docs are at https://example.org/a"),
        ("编译:值班:每周一 09:30 交接", "值班", "每周一 09:30 交接"),
        ("Globs: skip *.pyc, [[x]] and <script>a</script>", "Globs", "skip *.pyc, [[x]] and <script>a</script>"),
        ("../../etc: run `make test`", "../../etc", "run `make test`"),
        ("No: ## Replaced", "No", "## Replaced"),
    ],
)
def test_text_stays_text(wiki, text, title, fact):
    done = wiki.remember(text)
    assert (done.title, done.facts) == (title, [fact])
    assert list(pages(wiki.path)) == [done.path]
    assert wiki.remember(text).status == "unchanged"
    assert not lint_errors(wiki)


def test_lists_become_facts_and_code_keeps_its_lines(wiki):
    text = "Set-up:\n- Install uv\n- Then run:\n\n```sh\nuv sync\n\n- not a fact\n```"
    done = wiki.remember(text)
    assert len(done.facts) == 2
    assert "  ```sh\n  uv sync\n\n  - not a fact\n  ```" in pages(wiki.path)[done.path]
    assert wiki.remember(text).status == "unchanged"
    assert len(wiki.remember("Set-up: use Python 3.12").facts) == 3


def test_the_same_fact_twice_changes_no_byte_but_a_symbol_makes_another(wiki):
    wiki.remember("Alerts: page if load > 5")
    before = files(wiki.path)
    assert wiki.remember("alerts:  Page if load > 5.").status == "unchanged"
    assert files(wiki.path) == before
    assert len(wiki.remember("Alerts: page if load < 5").facts) == 2


def test_a_new_fact_keeps_the_old_one_and_what_a_person_typed(wiki):
    wiki.remember(RELEASE)
    edit(wiki.path / ENTRY, "# Release process\n", "# Release process\n\nAsk  the *duty* engineer.\n")
    edit(wiki.path / ENTRY, "summary: ", "# mine\nsummary: My words on ")
    wiki.remember("Release process: canary on Tuesday")
    text = pages(wiki.path)[ENTRY]
    assert all(kept in text for kept in ("Ask  the *duty* engineer.", "# mine", "My words", "- canary on Wednesday"))
    assert "Replaced" not in text


@pytest.mark.parametrize(
    ("text", "replaces", "left"),
    [
        ("canary on Tuesday", True, 1),
        ("canary on Tuesday", "wednesday", 2),
        ("canary on Tuesday; this replaces the previous rule", False, 2),
    ],
)
def test_a_fact_that_says_so_replaces_another(wiki, text, replaces, left):
    wiki.remember(RELEASE)
    wiki.remember("Release process: notes go in the changelog")
    for _ in range(2):
        assert len(wiki.remember(f"Release process: {text}", replaces=replaces).facts) == left
    assert "Wednesday" in pages(wiki.path)[ENTRY].partition("## Replaced")[2]
    assert "Wednesday" not in wiki.query("When is the canary release?").answer + (wiki.path / "index.md").read_text()
    assert not wiki.search("Wednesday")


def test_a_passing_use_of_the_word_replaces_nothing(wiki):
    wiki.remember("Tools: the pip mirror is slow on Mondays")
    assert not wiki.remember("Tools: use uv instead of pip").replaced
    with pytest.raises(UsageError, match="No fact"):
        wiki.remember("Tools: use ruff", replaces="flake8")


def test_forgetting_archives_once_and_the_query_no_longer_knows(wiki):
    for name in ("release process", wiki.remember(RELEASE).id, f"kb://{ENTRY}", RELEASE):
        wiki.remember(RELEASE)
        [archived] = wiki.forget(name).archived
        assert "Wednesday" in (wiki.path / archived).read_text()
        before = files(wiki.path)
        assert not wiki.forget(name).forgotten
        assert files(wiki.path) == before
    assert len(list((wiki.path / "_archive/memory").iterdir())) == 4
    assert "elease" not in (wiki.path / "index.md").read_text()
    assert not wiki.query("What is the release process?").answered
    assert not lint_errors(wiki)
    wiki.undo()
    assert wiki.query("What is the release process?").answered


def test_one_fact_can_be_forgotten_alone(wiki):
    wiki.remember(RELEASE)
    wiki.remember("Release process: notes go in the changelog")
    assert wiki.forget("Release process", fact="changelog").facts == ["notes go in the changelog"]
    assert not wiki.search("changelog")
    assert wiki.search("canary")


def test_forgetting_all_leaves_compiled_pages_and_their_names(wiki, note):
    wiki.ingest(note("bridge", "# Tarn Bridge\n\nTarn Bridge is a stone bridge. Tarn Bridge opened in 1902."))
    before = pages(wiki.path)
    assert wiki.remember("Tarn Bridge: closed on Sundays").path == "memory/tarn-bridge-memory.md"
    wiki.remember(RELEASE)
    assert run_cli("forget").returncode == 2
    assert len(json.loads(run_cli("forget", "--all", "--json").stdout)["forgotten"]) == 2
    assert pages(wiki.path) == before


def test_an_entry_holds_through_its_last_day(wiki, monkeypatch):
    assert wiki.remember("Code freeze: no merges to the billing service", expires="2w").expires == "2031-03-23"
    wiki.remember(RELEASE)
    later(monkeypatch, 14)
    assert wiki.search("billing")
    later(monkeypatch, 15)
    assert not wiki.search("billing")
    assert "freeze" not in wiki.orient().text.partition("Latest")[0]
    assert wiki.forget(expired=True).forgotten == ["memory/code-freeze.md"]


def test_a_new_fact_does_not_revive_expired_ones(wiki, monkeypatch):
    wiki.remember("Code freeze: billing", expires="1d")
    later(monkeypatch, 2)
    done = wiki.remember("Code freeze: search")
    assert (done.facts, done.replaced, done.expires) == (["search"], ["billing"], None)


@pytest.mark.parametrize(
    ("text", "more"),
    [(" ", {}), (f"Keys: use {KEY}", {}), (RELEASE, {"expires": "soon"}), ("x" * 200_000, {})],
    ids=range(4),
)
def test_bad_input_is_refused_and_leaves_no_wiki(wiki, text, more):
    with pytest.raises(UsageError) as refusal:
        wiki.remember(text, **more)
    assert KEY not in str(refusal.value)
    assert not wiki.path.exists()


def test_writers_at_once_lose_no_fact(wiki):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: Wiki(wiki.path).remember(f"Shift log: valve {n} checked"), range(6)))
    assert pages(wiki.path)["memory/shift-log.md"].count("\n- valve") == 6


def test_layers_are_merged_named_and_never_written(tmp_path):
    team = Wiki(tmp_path / "team")
    team.remember("Indentation: use four spaces")
    team.remember("Reviews: every change needs two approvals")
    before, own = files(team.path), Wiki(tmp_path / "wiki", base=[team.path])
    own.remember("Indentation: use tabs")
    assert [hit.layer for hit in own.search("indentation")] == [None, str(team.path)]
    assert "two approvals" in own.query("How many approvals does a change need?").answer
    assert not own.forget("Reviews").forgotten
    assert "team" in own.orient().text
    assert files(team.path) == before


@pytest.mark.parametrize(
    ("task", "topic"),
    [
        ("Install the dependencies with npm and run the build", "package-manager"),
        ("I need to release version 2 of the billing service", "release-process"),
        ("帮我把新版本发布到线上", "发布流程"),
        ("Use a heap to make the scheduler faster by Friday", None),
        ("帮我写一个排序函数", None),
    ],
)
def test_a_task_brings_up_the_memory_that_applies_to_it(wiki, task, topic):
    wiki.remember("Package manager: always use pnpm, never npm")
    wiki.remember("Release process: canary on Wednesday, everyone on Friday")
    wiki.remember("发布流程：周三灰度，周五全量")
    assert [item.path for item in wiki.context(task).items] == [f"memory/{topic}.md"] * bool(topic)


def test_a_rule_is_not_crowded_out_by_sources_on_its_subject(wiki, note):
    text = "# Guide {0}\n\nInstall the dependencies of tool {0} with npm."
    wiki.ingest(*(note(f"guide-{n}", text.format(n)) for n in range(15)))
    wiki.remember("Package manager: always use pnpm, never npm")
    assert "never npm" in wiki.context("Install the dependencies with npm").text


def test_a_memory_that_is_born_expired_says_so(wiki):
    assert "is past" in wiki.remember("Freeze: no deploys", expires="2020-01-01").warnings[0]


def test_a_layers_fact_is_named_as_such_and_cannot_be_forgotten(wiki, tmp_path):
    Wiki(tmp_path / "team").remember("Indentation: use spaces")
    wiki.remember("Indentation: use tabs")
    layered = Wiki(wiki.path, base=[tmp_path / "team"])
    own, base = layered.query("What indentation do we use?").answer.splitlines()
    assert ("tabs" in own, "base wiki" in own, "base wiki" in base) == (True, False, True)
    assert not layered.forget("Indentation").warnings
    assert "read-only" in layered.forget("Indentation").warnings[0]


def test_a_section_that_a_person_adds_below_the_history_holds_facts_and_takes_no_replaced_one(wiki):
    wiki.remember(RELEASE)
    wiki.remember("Release process: canary on Tuesday", replaces=True)
    with (wiki.path / ENTRY).open("a") as file:
        file.write("\n## Contacts\n\n- Ask Marta about the pager\n- Ask Ivo about the keys\n")
    done = wiki.remember("Release process: canary on Monday", replaces="Tuesday")
    assert done.facts == ["canary on Monday", "Ask Marta about the pager", "Ask Ivo about the keys"]
    assert wiki.forget("Release process", fact="Marta").facts == ["Ask Marta about the pager"]
    assert wiki.search("Tuesday Marta") == []
    assert (wiki.path / ENTRY).read_text().endswith("the pager\n\n## Contacts\n\n- Ask Ivo about the keys\n")
