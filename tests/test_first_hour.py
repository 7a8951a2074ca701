"""What a new user meets: help, completion, and commands that say what they did and what to do next."""

import json

import pytest
from click.testing import CliRunner
from support.tools import edit, pages

from wikic import UsageError, Wiki
from wikic.cli import cli

MILL = "# Orvik Mill\n\nOrvik Mill is a mill."
WEIR = "# Upper Weir\n\nUpper Weir is a weir."


def wikic(*arguments, **environment):
    return CliRunner().invoke(cli, list(map(str, arguments)), env=environment, prog_name="wikic")


def test_help_lists_every_command_in_whole_sentences():
    listing = wikic("--help").stdout.partition("Building:")[2]
    assert all(f"\n  {name} " in listing for name in cli.commands)
    assert "..." not in listing


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("why Orv", "plain,orvik-mill"),
        ("merge --wiki wiki orvik-mill up", "plain,upper-weir"),
        ("init --template re", "plain,research"),
        ("rm no", "file,no"),
        ("status --wiki w", "dir,w"),
    ],
)
def test_the_shell_completes_pages_and_paths(wiki, note, typed, wanted):
    wiki.ingest(note("mill", MILL), note("weir", WEIR))
    done = wikic(_WIKIC_COMPLETE="bash_complete", COMP_WORDS=f"wikic {typed}", COMP_CWORD=str(len(typed.split())))
    assert done.stdout.split() == [wanted]


@pytest.mark.parametrize("arguments", ["ingest --json", "search x -k 0 --json", "--json status --nope"])
def test_wrong_usage_is_json_too(arguments):
    done = wikic(*arguments.split())
    assert (done.exit_code, list(json.loads(done.stdout))) == (2, ["error"])


def test_json_says_whether_all_of_it_succeeded(note):
    assert json.loads(wikic("ingest", note("mill", MILL), "--json").stdout)["ok"] is True
    assert json.loads(wikic("ingest", "missing.md", "--json").stdout)["ok"] is False


def test_a_new_wiki_says_where_it_is_and_how_to_reach_it(tmp_path, note):
    assert "--wiki" in wikic("init", "elsewhere", "--no-git").stderr
    assert str(tmp_path / "wiki") in wikic("ingest", note("mill", MILL)).stderr
    assert "Created" not in wikic("ingest", note("weir", WEIR)).stderr
    assert "--wiki" not in wikic("init").stderr


def test_undo_and_review_name_the_operation(wiki, note):
    wiki.ingest(note("mill", MILL))
    wiki.ingest(note("weir", WEIR), review=True)
    assert "Rejected ingest | Upper Weir" in wikic("review", "--reject").stdout
    assert "Nothing is waiting" in wikic("review", "--approve").stderr
    wiki.rm("mill.md")
    assert "Undid rm | Orvik Mill" in wikic("undo").stdout


def test_an_unreadable_file_in_raw_fails_only_the_commands_that_are_about_it(wiki, note):
    wiki.ingest(note("mill", MILL))
    (bad := wiki.path / "raw/bad.bin").write_bytes(b"\0\1\2")
    for _ in range(2):
        assert [source.status != "failed" for source in wiki.ingest(note("weir", WEIR)).sources] == [True]
        assert wiki.status().pending == ["raw/bad.bin"]
        assert [(source.raw, source.status) for source in wiki.compile().sources] == [("raw/bad.bin", "failed")]
    assert [source.status for source in wiki.ingest(bad, note("weir", WEIR)).sources] == ["failed", "unchanged"]
    bad.unlink()
    assert wiki.compile().ok


def test_a_folder_comes_out_as_it_went_in(wiki, note):
    wiki.ingest(note("mill", MILL), note("old/weir.md", WEIR).parent)
    folder = note("old/mill.md", "Never ingested.").parent
    assert [source.status for source in wiki.rm(folder).sources] == ["removed"]
    assert list(pages(wiki.path)) == ["entities/orvik-mill.md"]
    assert not wiki.rm(note("other/a.md", "Never ingested.").parent).ok


def test_an_archived_page_comes_back_by_its_title(wiki, note):
    wiki.ingest(note("mill", MILL))
    wiki.archive("Orvik Mill")
    assert wiki.mv("Orvik Mill", "entities/").created == ["entities/orvik-mill.md"]


def test_a_new_version_that_was_only_stored_compiles_as_an_update(wiki, note):
    wiki.ingest(note("mill", MILL))
    wiki.ingest(note("mill", f"{MILL} It has a wheel."), compile=False)
    assert [source.status for source in wiki.compile().sources] == ["updated"]


def test_the_remedies_of_status_work_as_they_are_given(written, note):
    raw = written.ingest(note("mill", MILL), note("weir", WEIR)).sources[1].raw
    edit(written.path / "SCHEMA.md", "General knowledge", "Mills")
    (written.path / raw).unlink()
    assert "--model" in wikic("compile", "--upgrade").stderr
    remedies = {stale.remedy for stale in Wiki(written.path).status().stale}
    assert remedies == {"wikic compile --upgrade --model mock", f"wikic rm {raw}"}
    assert all(wikic(*remedy.split()[1:]).exit_code == 0 for remedy in sorted(remedies))
    assert "Up to date." in wikic("status").stdout


def test_verify_with_no_model_is_refused_before_anything_is_stored(tmp_path, note):
    with pytest.raises(UsageError, match="needs a model"):
        Wiki(tmp_path / "w", verify=True).ingest(note("mill", MILL))
    assert not (tmp_path / "w").exists()


@pytest.mark.parametrize("arguments", ["status --wiki ~notes/w", "search x --base ~notes/w", "tasks import ~notes/r"])
def test_a_tilde_without_its_slash_is_only_a_wrong_path(arguments):
    done = wikic(*arguments.split())
    assert (done.exit_code, done.stderr[:6]) == (2, "error:")


def test_a_run_that_stops_gives_one_line_and_the_command_that_goes_on(written, note):
    notes = [note("mill", MILL), note("weir", WEIR), note("more", "Orvik Mill has a wheel.")]
    notes.append(note("most", "Upper Weir has a gate."))
    [line] = wikic("ingest", *notes, "--model", "mock", "--max-calls", 4).stderr.splitlines()
    assert wikic(*line.split("`")[1].split()[1:]).exit_code == 0
    assert all("compiler: mock" in page for page in pages(written.path).values())


def test_the_log_names_a_source_that_is_only_stored_by_its_title(wiki, note):
    wiki.ingest(note("mill", MILL), compile=False)
    assert "] ingest | Orvik Mill\n" in (wiki.path / "log.md").read_text("utf-8")


def test_a_subjects_page_cannot_become_an_answer_a_memory_or_a_comparison(wiki, note):
    wiki.ingest(note("mill", MILL), note("weir", WEIR))
    [comparison] = wiki.compare("Orvik Mill", "Upper Weir").created
    memory = wiki.remember("Sluice: flushed on Wednesday").path
    for change, other in ((wiki.mv, "queries/"), (wiki.mv, "memory/"), (wiki.merge, comparison), (wiki.merge, memory)):
        with pytest.raises(UsageError, match=r"not for compiled pages|cannot be joined"):
            change("Orvik Mill", other)


def test_a_dry_run_gives_a_cost_and_no_outcome_that_depends_on_the_model(note, model):
    source = note("tower", "# Gull Tower\n\nGull Tower is a stone tower.")
    said = wikic("ingest", source, "--model", "mock", "--dry-run").stdout
    assert "depends on the model's replies" in said and "Estimate: about" in said
    assert "filed" not in said and not model.calls
