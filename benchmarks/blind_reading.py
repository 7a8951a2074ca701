"""Two wikis of the same sources as a judge reads them: each in one file, without citations and links.

usage: blind_reading.py FOLDER SOURCES WIKI_A WIKI_B

Writes A.md, B.md, sources.md and the judge's instructions into FOLDER.
Give a second judge the wikis in the other order.

The model that writes the free wiki is told:

    You keep a personal wiki in the manner of Andrej Karpathy's "LLM wiki": you read sources and write and maintain
    interlinked Markdown pages, so that its owner can understand and look up the subjects without rereading the sources.
    Write the best wiki that you can, with whatever pages, structure and style you like, in the language of the sources.
    Grow it in steps: read the sources in folder 1 and write the wiki; only then read folder 2 and work those sources
    in.
"""

import re
import sys
from pathlib import Path

import frontmatter

JUDGE = """You judge two wikis, A.md and B.md, that were written from the same sources (sources.md). Each file holds all
pages of one wiki, with citations and links stripped. You do not know how either was made. Read all three files whole,
and facts.md if there is one.

Judge as the person who would use the wiki to understand and look up these subjects: are the pages the right ones, well
organised, clear, complete, faithful to the sources and free of padding and repetition? Give for each wiki:

1. an overall score from 1 to 5, halves allowed;
2. how many of the key facts in facts.md a reader can learn from it;
3. the statements that change their source's sense or have no support, quoted, each marked minor or serious, and about
   how many sentences the wiki has;
4. its three greatest strengths and weaknesses, with examples.

Then say which you rank first, with no tie, and why.
"""

NO_PAGE = re.compile(r"^(?:raw/|_|\.)|^(?:log|SCHEMA)\.md$")
CITATION = r"^\[\^[^\]]+\]:.*$|(?:^\*\w+\*)?\[\^[^\]]+\]"
LINK = r"\[\[[^\]]+\]\]|\[[^\]]+\]\([^)]+\)"
LABEL = re.compile(r"(?s:(```.*?```))|\[\[(?:[^\]|]*\|)?([^\]]+)\]\]|\[([^\]]+)\]\([^)]+\)")  # Code stays as it is.
LIST_OF_LINKS = re.compile(rf"^#+ .*\n(?:[\s*·,、，-]|{LINK})*?(?=^#|\Z)(?!#{{3}})", re.M)


def stripped(page):
    text = re.sub(CITATION, "", frontmatter.loads(page).content, flags=re.M)
    text = LIST_OF_LINKS.sub(lambda section: "" if re.search(LINK, section[0]) else section[0], text + "\n")
    text = LABEL.sub(lambda found: found[1] or found[2] or found[3], text)
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def flattened(wiki):
    """The pages of a wiki, those in its top folder first."""
    paths = [path.relative_to(wiki) for path in wiki.rglob("*.md")]
    paths = sorted((p for p in paths if not NO_PAGE.search(p.as_posix())), key=lambda p: (len(p.parts), p))
    return "\n\n".join(f"===== {path} =====\n{stripped((wiki / path).read_text('utf-8'))}" for path in paths)


def main(folder, sources, first, second):
    folder.mkdir(parents=True, exist_ok=True)
    texts = (f"===== {path.name} =====\n{path.read_text('utf-8')}" for path in sorted(sources.rglob("*.md")))
    files = {"A": flattened(first), "B": flattened(second), "sources": "\n\n".join(texts), "instructions": JUDGE}
    for name, text in files.items():
        (folder / f"{name}.md").write_text(text, "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
