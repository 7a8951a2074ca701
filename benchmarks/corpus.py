"""Generated sources for the benchmarks."""

import random
import re

from support.model import subject

FACT = r"F\d+s\d+x[012]\b"
SYLLABLES = "ba ce di fo gu ha ki lo mu ne po ra si tu vo wy".split()
MEASURES = "depth flow load noise speed wear yield drift glare spread".split()


def topic(number):
    """A distinct two-word name for each number below 65,536."""
    parts = [SYLLABLES[number >> shift & 15] for shift in (0, 4, 8, 12)]
    return f"{''.join(parts).capitalize()}n Method"


def survey(number, topics, sentences=6, defines=False):
    """A source with a section on each topic. Every sentence has its own marker.

    The built-in compiler gives a topic a page only if a source `defines` it.
    """
    chance, sections = random.Random(number), []
    for place, name in enumerate(topics):
        said = [
            f"Regarding {name}, trial F{number}s{place}x{k} showed that {chance.choice(MEASURES)} changed by "
            f"{chance.randint(2, 97)} percent over {chance.randint(3, 900)} runs, while the crew kept "
            f"{chance.choice(MEASURES)} and {chance.choice(MEASURES)} steady and noted the {chance.choice(MEASURES)}."
            for k in range(sentences)
        ]
        opening = f"The {name} is a way to run trials. " if defines else ""
        sections.append(f"## {name}\n\n{opening}{' '.join(said[:3])}\n\n{' '.join(said[3:])}\n\n")
    return f"# Survey report {number}\n\n{''.join(sections)}"


def write_surveys(folder, count, first=0, pool=None, defines=False):
    """`count` sources of two topics each, drawn from `pool` topics, so that there are about as many pages."""
    folder.mkdir(parents=True, exist_ok=True)
    pool = pool or count
    for number in range(first, first + count):
        topics = [topic(number % pool), topic((number * 7 + 1) % pool)]
        (folder / f"survey{number:05}.md").write_text(survey(number, dict.fromkeys(topics), defines=defines))
    return folder


def write_reports(folder):
    """src001.md to src031.md, of about 6,000 characters on 5 of 60 topics, and big.md, of 400,000."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(1, 32):
        topics = [topic(n) for n in random.Random(number).sample(range(60), 5)]
        (folder / f"src{number:03}.md").write_text(survey(number, topics))
    first, *sections = survey(900, [topic(n % 5) for n in range(400)]).split("\n## ")
    marked = (f"\n## {section.rstrip()} The checkpoint is MARK{n:04}.\n" for n, section in enumerate(sections))
    (folder / "big.md").write_text((first + "".join(marked))[:400_000].rpartition("\n## ")[0])
    return folder


def first_three(asked):
    """A mock's reading: each `##` section is a topic, and its first three sentences are its facts."""
    filed = {}
    for passage in asked.passages:
        if re.search(FACT, passage.text):
            filed.setdefault(passage.source, []).append(passage.number)
    subjects = [subject(name, *numbers, type="concept", about="A method on trial.") for name, numbers in filed.items()]
    points = [f"- {name} was tried. {{{numbers[0]}}}" for name, numbers in list(filed.items())[:3]]
    return {"subjects": subjects, "summary": "\n".join(points)}


def reworded(page):
    """A mock's page: every passage in other words, so that each is verified."""
    sentences = [f"{p.text.replace('showed', 'found')} {{{p.number}}}" for p in page.passages]
    if "front page" in page.text:
        return " ".join(sentences[:8])
    lead = "" if page.now else sentences.pop(0)
    return f"{lead}\n\n## Trials\n\n{' '.join(sentences)}"


def redrafted(asked):
    """A mock's draft: a page for each topic, which keeps the sentences that it has and rewords the new passages."""
    dossier, pages = asked.dossier, []
    passages = [passage for passage in asked.passages if passage.number in dossier.passages]
    for number, name in asked.subjects.items():
        new = [f"{p.text.replace('showed', 'found')} {{{p.number}}}" for p in passages if p.source == name]
        kept = [f"{{{{{line}}}}}" for line in dossier.lines.get(name, ())]
        lead, *rest = kept + new
        markdown = f"{lead}\n\n## Trials\n\n{' '.join(rest)}"
        pages.append({"title": name, "subjects": [number], "summary": "What was found?", "markdown": markdown})
    front = " ".join(f"{p.text.replace('showed', 'found')} {{{p.number}}}" for p in passages[:8])
    return {"pages": pages, "overview": front}
