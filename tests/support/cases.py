"""The mock's verifier, and taking apart the numbered passages and statements of a prompt."""

import re
from dataclasses import dataclass

from wikic.language.words import content
from wikic.verify.cited import read_numbers


@dataclass
class Passage:
    number: int
    text: str
    source: str
    heading: str


def passages(text):
    """The lines `{3} ...` of a prompt, with the `#` lines above them."""
    found, source, heading, fenced = [], "", "", False
    for line in text.split("\n"):
        if fenced:
            found[-1].text += f"\n{line}"
            fenced = not re.fullmatch(r"`{3,}|\$\$", line)
        elif numbered := re.match(r"\{(\d+)\} (.*)", line):
            found.append(Passage(int(numbered[1]), numbered[2], source, heading))
            fenced = bool(re.fullmatch(r"(\(\w+\) )?(`{3,}\w*|\$\$)", numbered[2]))
        elif line.startswith("# "):
            source, _, heading = line[2:].partition(" > ")
        elif line.startswith("## "):
            heading = line[3:]
    return found


@dataclass
class Statement:
    number: int
    text: str
    evidence: str
    label: bool
    cites: str


def cases(data):
    """The statements of each case of a verify or repair request, each with the text of what it cites."""
    shown = {}
    for number, case in enumerate(re.split(r"(?m)^Case \d+: ", data)[1:], 1):
        given, listed = re.split(r"(?m)^(?:Statements|Refused):$", case, maxsplit=1)
        shown |= {f"= {{{p.number}}} of case {number}": p.text for p in passages(given)}
        texts = {p.number: f"{p.source} {p.heading} {shown.get(p.text, p.text)}" for p in passages(given)}
        subject = given.partition("\n")[0]
        yield [
            Statement(int(n), text, " ".join([subject, *(texts[c] for c in read_numbers(cites))]), bool(label), cites)
            for n, label, text, cites in re.findall(r"(?m)^ *(\d+)\. (\(label\) )?(.*) \{([\d,-]*)\}$", listed)
        ]


def is_supported(statement):
    """An attentive reader, as far as counting words can be one: no new figure or name, and few new words."""
    marked = re.findall(r"[A-Za-z]*\d[\dA-Za-z]*|(?<=[a-z,.。] )[A-Z][a-z]{2,}\b", statement.text)
    held = set(re.findall(r"[a-z]*\d[\da-z]*|[a-z]+", statement.evidence.lower()))
    words = content(statement.text)
    alike = statement.label or len(words & content(statement.evidence)) * 3 >= len(words)
    return alike and held.issuperset(word.lower() for word in marked)


def verdicts(asked, decide=is_supported):
    refused = ([s.number for s in case if not decide(s)] for case in cases(asked.data))
    objections = ([{"statement": n, "reason": "not in the passages"} for n in numbers] for numbers in refused)
    return {"items": [{"id": n, "unsupported": found} for n, found in enumerate(objections, 1)]}


def rewrites(asked, rewrite=lambda statement: f"{statement.text} {{{statement.cites}}}"):
    """By default the writer insists."""
    found = ([{"statement": s.number, "text": rewrite(s)} for s in case] for case in cases(asked.data))
    return {"items": [{"id": n, "rewrites": one} for n, one in enumerate(found, 1)]}
