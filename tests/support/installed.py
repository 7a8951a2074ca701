"""Installs wikic as a stranger would, and runs its main job outside the checkout with an empty home folder.

usage: installed.py [REQUIREMENT]     default: a wheel built from this checkout
"""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL, **options)
    assert done.returncode == status, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout + done.stderr


def main(requirement, scratch):
    run(sys.executable, "-m", "venv", scratch / "env")
    pip = scratch / "env/bin/pip"
    if not requirement:
        run(pip, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT)
        [requirement] = map(str, scratch.glob("*.whl"))
    run(pip, "install", requirement)
    shutil.copytree(ROOT / "fixtures/raw", scratch / "notes")
    settings = {"HOME": str(scratch), "PATH": os.environ["PATH"], "WIKI_PATH": str(scratch / "我的 wiki")}

    def wikic(*arguments, status=0):
        return run(scratch / "env/bin/wikic", *arguments, status=status, cwd=scratch, env=settings)

    wikic("init", "--template", "research", "--language", "zh")
    assert "created" in wikic("ingest", "notes")
    assert "1902" in wikic("query", "When did Tarn Bridge open?")
    assert "1931" in wikic("query", "北港灯塔是哪年建的")
    wikic("lint")
    wikic("export", "html", "site")
    assert (scratch / "site/static/site.css").is_file()
    assert wikic("tasks", "export", "--model", "any") and (scratch / "tasks.jsonl").stat().st_size
    if "[all]" in requirement:
        wikic("mcp")
    else:
        with zipfile.ZipFile(scratch / "a.docx", "w") as document:
            document.writestr("[Content_Types].xml", "<Types/>")
            document.writestr("word/document.xml", "<document/>")
        assert "pip install" in wikic("mcp", status=2)
        assert "pip install" in wikic("ingest", "a.docx", status=1)
    print(f"{Path(requirement).name} installs and runs.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1] if sys.argv[1:] else "", Path(folder))
