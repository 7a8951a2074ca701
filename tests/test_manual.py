"""The manual says what the product does: its examples run, its links lead somewhere, its references are current."""

import re
import shlex
import shutil

import pytest
from support import example, manual
from support.tools import FIXTURES, ROOT, run_cli

from wikic.markdown.spans import blank, fences

READMES = ["README.md", "README.zh.md"]
DOCUMENTS = [*READMES, *(f"docs/{file.name}" for file in sorted(ROOT.glob("docs/*.md")))]


def code(document, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / document).read_text("utf-8"))


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(FIXTURES, tmp_path / "fixtures/raw")


@pytest.mark.parametrize("readme", READMES)
def test_the_readmes_commands_run(readme, checkout, model):
    lines = [shlex.split(line, comments=True) for block in code(readme, "sh") for line in block.splitlines()]
    commands = [words[1:] for words in lines if words[:1] == ["wikic"] and words[1] != "view"]
    assert len(commands) > 8
    for arguments in commands:
        done = run_cli(*arguments)
        assert done.returncode == 0, (arguments, done.stderr)
    assert model.calls


@pytest.mark.parametrize("document", [*READMES, "docs/library.md"])
def test_the_python_examples_run(document, checkout, capsys):
    [program] = code(document, "python")
    exec(program, {})
    assert re.search("1902|1931", capsys.readouterr().out)


@pytest.mark.parametrize("readme", READMES)
def test_the_page_that_a_readme_shows_is_the_examples(readme):
    [shown] = code(readme, "markdown")
    pages = [set(page.read_text("utf-8").splitlines()) for page in example.EXAMPLE.glob("entities/*.md")]
    assert any(set(shown.splitlines()) <= page for page in pages)


@pytest.mark.parametrize("document", DOCUMENTS)
def test_links_lead_to_files_and_headings(document):
    text = (ROOT / document).read_text("utf-8")
    prose = re.sub(r"`[^`\n]+`", "", blank(text, list(fences(text))))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (ROOT / document).parent / path if path else ROOT / document
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], anchor


def test_the_command_reference_is_current():
    assert manual.COMMANDS.read_text("utf-8") == manual.command_reference(), "Run `make docs`."


def test_every_commands_help_has_an_example_with_flags_that_it_takes():
    for path, command in manual.commands():
        examples = re.findall(rf"(?m){path}\b([^|>#\n]*)", command.help.partition("\b")[2])
        assert examples, path
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert set(re.findall(r" (--[a-z-]+)", " ".join(examples))) <= flags, path


def test_the_shell_completes_commands_and_options(monkeypatch):
    monkeypatch.setenv("_WIKIC_COMPLETE", "bash_complete")
    for typed, wanted in (("wikic ing", "ingest"), ("wikic lint --fi", "--fix"), ("wikic search --scope r", "raw")):
        monkeypatch.setenv("COMP_WORDS", typed)
        monkeypatch.setenv("COMP_CWORD", str(typed.count(" ")))
        assert run_cli().stdout.split() == [f"plain,{wanted}"]
