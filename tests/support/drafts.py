"""Two small sources, and a mock model's drafts of their pages."""

import re
import shutil

from support.model import outlined, subject
from support.tools import files, lint_errors
from wikic import Wiki
from wikic.markdown import frontmatter

MILL = """# Orvik Mill

Orvik Mill is a tide mill. It has 2 wheels. Welcome, dear visitor!

The north wheel is made of oak. The north wheel has 24 paddles. The north wheel was rebuilt in 1987.
"""
POND = "# Mill Pond\n\nMill Pond drives Orvik Mill. Mill Pond is 3 m deep. Mill Pond fills at high tide."
PAGE, WHEEL = "entities/orvik-mill.md", "entities/north-wheel.md"


def shown(wiki, path=PAGE):
    """A page's text without its frontmatter, citations, links or lists of links."""
    body = frontmatter.split((wiki.path / path).read_text())[1]
    body = re.sub(r"\[\^\w+\](:.*\n)?", "", re.split("\n## (?:Backlinks|Related pages)", body)[0])
    return re.sub(r"\[\[(?:[^\]|]*\|)?([^\]]*)\]\]", r"\1", body).strip()


def drafts(model, *given, outline=None, **more):
    """In the Markdown, `<words>` is the number of the passage or sentence that has them."""

    def draft(asked):
        def numbered(text):
            return re.sub(r"<(.*?)>", lambda found: str(asked.dossier.number(found[1])), text)

        found = [{"type": "entity", **page, "markdown": numbered(page["markdown"])} for page in given]
        reply = outlined({"pages": found, **{key: numbered(text) for key, text in more.items()}})
        return reply | ({"outline": [{"theme": name, "titles": outline[name]} for name in outline]} if outline else {})

    model.draft = draft


def mill(wiki, model, note, **more):
    model.read = lambda asked: {"subjects": [subject(asked.title)]}
    text = (
        "Orvik Mill is a tide mill with 2 wheels. {<tide>,<2 wheels>}\n\n## North wheel\n\n"
        "The north wheel is oak and has 24 paddles. {<oak>,<24>} {{<1987>}}"
    )
    page = {"title": "Orvik Mill", "subjects": [1], "theme": "Mills", "summary": "What is the mill?", "markdown": text}
    drafts(model, page, filler="<visitor>", **more)
    return wiki.ingest(note("a", MILL))


POND_PAGE = {
    "title": "Mill Pond",
    "subjects": [1],
    "theme": "Mills",
    "markdown": "{{<drives>}}\n\n## Water\n\n{{<3 m>}} {{<fills>}}",
}
WHEEL_PAGE = {"title": "North Wheel", "theme": "Mills", "markdown": "{{<is oak>}} {{<1987>}}"}


def assert_settled(wiki, tmp_path):
    clone = shutil.copytree(wiki.path, tmp_path / "clone", ignore=shutil.ignore_patterns(".wikic"))
    assert Wiki(clone, model="mock").compile().usage.calls == 0
    assert files(clone) == files(wiki.path)
    assert (lint_errors(wiki), wiki.status().stale) == ([], [])
