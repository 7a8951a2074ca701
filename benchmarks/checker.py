"""How many planted changes the checker catches, and how many faithful paraphrases it passes.

usage: checker.py QA_FOLDER [PARAPHRASES.jsonl]

QA_FOLDER holds <set>/corpus.jsonl. Each change is planted by rules that share no code with the checker.
PARAPHRASES has an object a line: a sentence as "evidence", its rewording as "statement", the document's title in a
list as "subject", and its text as "context". Add --misses to see each failure.
"""

import json
import random
import re
import sys
from collections import Counter
from pathlib import Path

from wikic.language.sentences import read_sentences
from wikic.verify.check import fault

SETS = {"en": ("xquad-en", "hotpotqa", "musique"), "zh": ("xquad-zh", "cmrc2018")}
EACH = 500
MONTHS = "January February March April June July August September October November December".split()
WORDS = "two three four five six seven eight nine ten twelve".split()
NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*(?=[ ,.])")


def replaced(text, match, new):
    return text[: match.start()] + new + text[match.end() :]


def pick(pattern, text, chance):
    found = list(re.finditer(pattern, text))
    return chance.choice(found) if found else None


def other(options, current, chance):
    rest = [option for option in options if option not in current and current not in option]
    return chance.choice(rest) if rest else None


def change_number(text, pool, chance):
    spelled = rf"\b(?:{'|'.join(WORDS)})\b|[二三四五六七八九](?=[个位名次座种条])"
    match = pick(rf"(?<![\d.,])(?!(?:1\d|20)\d\d(?!\d))\d+(?![\d.,]*[年月日])|{spelled}", text, chance)
    if not match:
        return None
    if match[0].isdigit():
        return replaced(text, match, str(int(match[0]) + chance.randint(1, 9)))
    return replaced(text, match, other(WORDS if match[0].isascii() else "二三四五六七八九", match[0], chance))


def change_date(text, pool, chance):
    match = pick(rf"(?<!\d)(?:1\d|20)\d\d(?!\d)|\b(?:{'|'.join(MONTHS)})\b|(?<!\d)\d\d?(?=[月日])", text, chance)
    if not match:
        return None
    if not match[0].isdigit():
        return replaced(text, match, other(MONTHS, match[0], chance))
    number = int(match[0])
    new = number + chance.choice([-10, -1, 1, 7]) if number > 99 else number % 9 + 1
    return replaced(text, match, str(new))


def names_in(text, titles):
    """English names by their capitals. Chinese ones are the titles of the corpus's articles."""
    if text.isascii() or not re.search("[一-鿿]", text):
        return [match for match in NAME.finditer(text) if match[0] not in MONTHS]
    return list(titles.finditer(text))


def change_name(text, pool, chance, source="elsewhere"):
    found = names_in(text, pool["titles"])
    match = chance.choice(found) if found else None
    new = match and other(pool[source], match[0], chance)
    return replaced(text, match, new) if new else None


def change_name_within(text, pool, chance):
    return change_name(text, pool, chance, "here")


def add_negation(text, pool, chance):
    match = pick(
        r"\b(?:is|was|were|are|can|will|would|could)\b(?! not| never| no )"
        r"|(?<![不但于还或总可就只])是|(?<![不可功性才])能(?=够)|(?<![不])属于|(?<![不])位于",
        text,
        chance,
    )
    return match and replaced(text, match, f"{match[0]} not" if match[0].isascii() else f"不{match[0]}")


def drop_negation(text, pool, chance):
    match = pick(r" (?:not(?! only)|never)\b|(?<![得])不(?=[是能会可属需再应])|没(?=有)|并未|从未", text, chance)
    return match and replaced(text, match, "")


def swap_roles(text, pool, chance):
    found = names_in(text, pool["titles"])
    if len(found) < 2 or found[0][0] in found[-1][0] or found[-1][0] in found[0][0]:
        return None
    first, last = found[0], found[-1]
    return replaced(replaced(text, last, first[0]), first, last[0])


CHANGES = {
    "number": change_number,
    "date": change_date,
    "name, from another text": change_name,
    "name, from the same text": change_name_within,
    "negation added": add_negation,
    "negation dropped": drop_negation,
    "two names swapped": swap_roles,
}


def planted(folder, language):
    documents = [
        json.loads(line) for name in SETS[language] for line in (folder / name / "corpus.jsonl").open(encoding="utf-8")
    ]
    chinese = sorted(
        {d["title"] for d in documents if re.fullmatch("[一-鿿·]{2,8}", d["title"])}, key=lambda t: (-len(t), t)
    )
    titles = re.compile("|".join(chinese) or "$^")
    everywhere = sorted({match[0] for d in documents for match in names_in(d["text"], titles)})
    sentences = [(d, sentence.text) for d in documents for sentence in read_sentences(d["text"])]
    for kind, change in CHANGES.items():
        chance, tally = random.Random(kind), Counter()
        for document, text in chance.sample(sentences, len(sentences)):
            here = sorted({match[0] for match in names_in(document["text"], titles)})
            wrong = change(text, {"titles": titles, "elsewhere": everywhere, "here": here}, chance)
            if wrong and wrong != text:
                caught = fault(wrong, text, [document["title"]], document["text"]) is not None
                tally[caught] += 1
                if not caught and "--misses" in sys.argv:
                    print(f"  missed ({kind}): {wrong}\n     evidence: {text}")
            if tally.total() == EACH:
                break
        print(f"{language}  {kind:26} caught {tally[True]:4} of {tally.total():4}  {tally[True] / tally.total():.1%}")


def paraphrased(file):
    tally = {"en": Counter(), "zh": Counter()}
    for line in file.open(encoding="utf-8"):
        pair = json.loads(line)
        problem = fault(pair["statement"], pair["evidence"], pair["subject"], pair["context"])
        tally["zh" if re.search("[一-鿿]", pair["statement"]) else "en"][problem is None] += 1
        if problem and "--misses" in sys.argv:
            print(f"  refused ({problem}): {pair['statement']}\n     evidence: {pair['evidence']}")
    for language, counts in tally.items():
        print(f"{language}  faithful paraphrases       passed {counts[True]:4} of {counts.total():4}")


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[1:] if not argument.startswith("--")]
    for path in paths:
        for code in SETS if path.is_dir() else ():
            planted(path, code)
        if path.is_file():
            paraphrased(path)
