"""Generated sources for the benchmarks."""

import random

SYLLABLES = "ba ce di fo gu ha ki lo mu ne po ra si tu vo wy".split()
MEASURES = "depth flow load noise speed wear yield drift glare spread".split()


def topic(number):
    """A distinct two-word name for each number below 65,536."""
    parts = [SYLLABLES[number >> shift & 15] for shift in (0, 4, 8, 12)]
    return f"{''.join(parts).capitalize()}n Method"


def survey(number, topics, sentences=6):
    """A source with a section on each topic. Every sentence has its own marker."""
    chance, sections = random.Random(number), []
    for place, name in enumerate(topics):
        said = [
            f"Regarding {name}, trial F{number}s{place}x{k} showed that {chance.choice(MEASURES)} changed by "
            f"{chance.randint(2, 97)} percent over {chance.randint(3, 900)} runs, while the crew kept "
            f"{chance.choice(MEASURES)} and {chance.choice(MEASURES)} steady and noted the {chance.choice(MEASURES)}."
            for k in range(sentences)
        ]
        sections.append(f"## {name}\n\n{' '.join(said[:3])}\n\n{' '.join(said[3:])}\n\n")
    return f"# Survey report {number}\n\n{''.join(sections)}"


def write_surveys(folder, count, first=0, pool=None):
    """`count` sources of two topics each, drawn from `pool` topics, so that there are about as many pages."""
    folder.mkdir(parents=True, exist_ok=True)
    pool = pool or count
    for number in range(first, first + count):
        topics = [topic(number % pool), topic((number * 7 + 1) % pool)]
        (folder / f"survey{number:05}.md").write_text(survey(number, dict.fromkeys(topics)))
    return folder
