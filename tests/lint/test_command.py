import json
import os
import re
import time

import pytest
import yaml
from click.testing import CliRunner
from support import manual
from support.tools import ROOT, files, git

from wikic import Wiki
from wikic.cli import cli
from wikic.lint import scan
from wikic.lint.rules import RULES


def lint(*arguments):
    return CliRunner().invoke(cli, ["lint", *map(str, arguments)], catch_exceptions=False)


def rules(*arguments):
    return [finding["rule"] for finding in json.loads(lint(*arguments, "--format", "json").stdout)["findings"]]


def test_errors_fail_and_warnings_fail_only_when_strict(sound):
    assert lint(sound.root).stdout == "No findings in 3 pages.\n"
    sound.page("ferry", "[[lock]] [[weir]]", tags="[fish]")
    assert (lint(sound.root).exit_code, lint(sound.root, "--strict").exit_code) == (0, 1)
    sound.page("lock", "[[ferry]] [[weir]] [[sunk]]")
    done = lint(sound.root)
    assert done.exit_code == 1
    assert done.stdout.splitlines()[:2] == [
        "Errors",
        'entities/lock.md:7: broken-link: There is no page or file "sunk".',
    ]


def test_a_folder_needs_no_set_up_and_is_left_exactly_as_it_was(tmp_path):
    assert lint().exit_code == 2
    (tmp_path / "concepts").mkdir()
    (tmp_path / "concepts/a.md").write_text("# Weir\n[[Weir]]\n")
    (tmp_path / "concepts/b.md").write_text("[[Weir]]\n")
    assert set(rules()) == {"broken-link", "few-links", "orphan"}
    assert "wikic init" in lint("--fix").stderr
    assert [path.name for path in tmp_path.iterdir()] == ["concepts"]


def test_rules_are_chosen_by_flag_by_schema_and_by_page(sound):
    sound.page("ferry", "[[lock]] [[sunk]]", tags="[fish]")
    sound.page("lock", "[[ferry]] [[weir]] [[gone]]", lint_ignore="[broken-link]")
    sound.page("drafts/x", "[[y]]")
    sound.settings("lint_ignore: [few-links]\nlint_exclude: [drafts]")
    assert rules(sound.root) == ["broken-link", "unknown-tag"]
    assert rules(sound.root, "--ignore", "unknown-tag") == ["broken-link"]
    assert rules(sound.root, "--select", "few-links,orphan") == ["few-links"]
    done = lint(sound.root, "--select", "orphans")
    assert (done.exit_code, "Did you mean orphan?" in done.stderr) == (2, True)


def test_a_baseline_hides_old_findings_wherever_their_lines_move(sound):
    sound.page("ferry", "[[lock]] [[weir]] [[sunk]]", tags="[fish]")
    assert lint(sound.root, "--update-baseline").exit_code == 0
    lint(sound.root, "--update-baseline", "--select", "broken-link")
    sound.page("ferry", "New.\n\n[[lock]] [[weir]] [[sunk]]", tags="[fish]")
    assert "The baseline hides 2." in lint(sound.root, "--strict").stdout
    assert rules(sound.root, "--no-baseline") == ["broken-link", "unknown-tag"]
    sound.page("ferry", "[[lock]] [[weir]] [[sunk]]\n[[sunk]] [[gone]]")
    assert rules(sound.root) == ["broken-link"] * 2
    assert lint(sound.root, "--baseline", "nowhere.jsonl").exit_code == 2


def test_two_thousand_findings_fit_on_a_screen(sound):
    sound.page("ferry", "[[lock]] [[weir]]\n" + "\n".join(f"[[gone-{n}]]" for n in range(2000)))
    shown = lint(sound.root).stdout
    assert len(shown.splitlines()) < 20
    assert "and 1,995 more: wikic lint --select broken-link" in shown
    assert lint(sound.root, "--all").stdout.count(": broken-link") == 2000


def test_github_annotations_start_at_the_repository_and_are_escaped(sound, tmp_path):
    (tmp_path / ".git").mkdir()
    sound.page("a,b", "[[50% off]]")
    assert lint(sound.root, "--format", "github", "--select", "broken-link").stdout == (
        '::error file=kept/entities/a%2Cb.md,line=7,title=broken-link::There is no page or file "50%25 off".\n'
    )


def test_each_rule_explains_itself_and_the_manual_agrees():
    assert "Fix: A link is repointed" in lint("--explain", "broken-link").stdout
    assert len(json.loads(lint("--rules", "--json").stdout)["rules"]) == len(RULES)
    assert manual.LINT.read_text("utf-8") == manual.lint_reference(), "Run `make docs`."


def test_the_pre_commit_hook_runs_lint(sound, monkeypatch):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    monkeypatch.chdir(sound.root)
    sound.page("mill")
    assert not hook["pass_filenames"]
    assert CliRunner().invoke(cli, hook["entry"].split()[1:]).exit_code == 1


def test_a_part_of_a_wiki_is_refused_since_its_links_would_seem_broken(sound):
    result = lint(sound.root / "entities")
    assert result.exit_code == 2
    assert f"wikic lint {sound.root}" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["--select", "contradiction"], "Add --deep"), (["--diff", "--update-baseline"], "writes nothing")],
)
def test_flags_that_cannot_do_what_they_say_are_refused(sound, arguments, said):
    result = lint(sound.root, *arguments)
    assert (result.exit_code, said in result.stderr) == (2, True)


def test_the_manuals_recipes_use_flags_and_rules_that_exist(sound, monkeypatch):
    monkeypatch.chdir(sound.root)
    manual = (ROOT / "docs/lint.md").read_text("utf-8")
    recipes = re.findall(r"wikic lint((?: --[\w-]+(?: [a-z][a-z,-]+)?)+)", "".join(manual.split("```")[1::2]))
    assert len(recipes) > 5
    assert [recipe for recipe in recipes if "--deep" not in recipe and lint(*recipe.split()).exit_code] == []


class TestCache:
    @pytest.fixture
    def cached(self, sound, monkeypatch):
        monkeypatch.setattr(scan, "_WORTH_CACHING", 1)
        sound.write("raw/a.md", "---\nsha256: 2d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881\n---\nx")
        sound.page("mill", "[[Old Lock]] [[ferry#Gone]]", tags="[boats]", sources="[raw/a.md]")
        time.sleep(0.03)  # A file that was only just written is never trusted.
        return sound

    def test_git_sees_nothing_and_only_a_changed_page_is_read_again(self, cached, monkeypatch):
        git(cached.root, "init")
        git(cached.root, "add", ".")
        before, first = (git(cached.root, "status", "--porcelain"), files(cached.root)), cached.wiki.lint()
        assert (git(cached.root, "status", "--porcelain"), files(cached.root)) == before
        read, page_facts = [], scan.page_facts
        monkeypatch.setattr(scan, "page_facts", lambda file, found: read.append(file.path) or page_facts(file, found))
        assert cached.wiki.lint() == first
        cached.page("lock", "[[mill]]", aliases="[Old Lock]")
        second = cached.wiki.lint()
        assert read == ["entities/lock.md"]
        assert first != second == cached.wiki.lint(cache=False)

    def test_drift_is_seen_behind_an_unchanged_size_and_time(self, cached):
        assert cached.findings("source-drift") == []
        status = (cached.root / "raw/a.md").stat()
        cached.write("raw/a.md", cached.read("raw/a.md")[:-1] + "y")
        os.utime(cached.root / "raw/a.md", ns=(status.st_atime_ns, status.st_mtime_ns))
        assert cached.paths("source-drift") == ["raw/a.md"]

    def test_a_new_schema_or_a_damaged_cache_starts_afresh(self, cached):
        first = cached.wiki.lint()
        cached.write(".wikic/lint.json", cached.read(".wikic/lint.json").replace("boats", "goats"))
        assert cached.wiki.lint() == first
        cached.write("SCHEMA.md", cached.read("SCHEMA.md") + "- boats\n")
        assert cached.findings("unknown-tag") == []


def test_pages_that_are_read_on_several_cores_give_the_same_findings(tmp_path, monkeypatch):
    (tmp_path / "concepts").mkdir()
    for number in range(20):
        (tmp_path / f"concepts/p{number}.md").write_bytes(b"# P\n\nSee [[gap%d]]." % number + b"\xff" * (number == 7))
    alone = Wiki(tmp_path).lint().findings
    monkeypatch.setattr("wikic.lint.scan._PAGES_A_WORKER", 5)
    monkeypatch.setattr("wikic.storage.cores.usable_cores", lambda: 2)
    assert Wiki(tmp_path).lint().findings == alone
    assert {"broken-link", "unreadable"} <= {finding.rule for finding in alone}
