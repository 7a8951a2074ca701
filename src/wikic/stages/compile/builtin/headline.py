"""Which name a document's title gives to its subject. Most titles of articles are headlines, and give none."""

import re

from wikic.language import vocabulary
from wikic.language.cues import points_back
from wikic.language.generic import is_generic
from wikic.language.kinds import class_of
from wikic.language.names import fold, mentions
from wikic.language.scripts import width
from wikic.language.words import content
from wikic.stages.compile.builtin.statements import defined_words, is_personal, statement_about
from wikic.stages.compile.builtin.text import Text
from wikic.stages.compile.builtin.titles import LONGEST_NAME, bare_title, is_coined, is_name, title_names
from wikic.stages.compile.document import Document

_OPENING = 2  # In sentences: how far into a source the subject of its title is taken up,
_INTRODUCTION = 10  # and how far into it that may be defined.
_LONGEST_RUNBOOK = 80  # In passages, if its title does not say that it is one.
_RUNBOOK = re.compile(vocabulary.pattern("RUNBOOK"), re.I)
_DEFINABLE = frozenset(map(fold, vocabulary.words("DEFINABLE")))


def _opening_name(title: str, text: Text) -> str:
    """Whatever its shape, a title is a name if the first sentence is about it. "The Times" must be defined, too."""
    name = bare_title(title)
    said = statement_about(name, next(iter(text.sentences.values()), "")) if name else None
    real = said and (not is_generic(name) or class_of(said.kind) or (said.kind and fold(name) in _DEFINABLE))
    return name if real else ""


def _used_name(names: list[str], text: Text) -> str:
    """The part of the title that the text uses most. A later part may be a site or an author, and needs a statement."""
    uses = {name: len(text.naming(name, text.sentences or None)) for name in names if is_name(name)}
    used = (name for name in uses if uses[name] and (name == names[0] or text.about(name)))
    return max(used, key=uses.__getitem__, default="")


def runbook_name(document: Document, text: Text) -> str:
    """A brief title over a procedure, if it says that it is one, or if commands to follow are most of the text."""
    title, steps = document.title, [passage for passage in document.passages if passage.procedure]
    to_be_run = text.is_short or any(step.form == "code" for step in steps)
    mostly_steps = len(document.passages) <= min(2 * len(steps), _LONGEST_RUNBOOK)
    is_runbook = _RUNBOOK.search(title) or (to_be_run and mostly_steps)
    names, brief = title_names(title), len(title.split()) <= LONGEST_NAME + 2 and width(title) <= 60
    if not (steps and is_runbook and names and brief and document.stated) or "@" in title:
        return ""
    return names[0] if len(names) <= 2 and is_name(names[0]) else title


def _unused_name(document: Document, names: list[str], text: Text) -> str:
    """A short title that the text does not repeat, if the opening has its words or takes it as understood."""
    name = next(iter(names), "")
    if not document.stated or name != bare_title(document.title).partition(", ")[0] or not is_name(name):
        return ""
    opening = list((text.sentences or text.prose).values())[:3]
    likely = is_coined(name) or content(name) & content(" ".join(opening)) or any(map(points_back, opening[:1]))
    return name if likely and len(name.split()) <= 4 else ""


def note_name(document: Document, text: Text, spoken_of: list[str]) -> str:
    """The subject of a short note: a name in its title that the text bears out. `spoken_of` are the text's names."""
    title, names = document.title, title_names(document.title)
    name = _opening_name(title, text) or _used_name(names, text) or runbook_name(document, text)
    return name or _unused_name(document, names, text) or next((n for n in spoken_of if mentions(title, n)), "")


def introduction(name: str, text: Text) -> int | None:
    """The sentence by which a source introduces the name in its title: an early definition.

    For a name that cannot be an ordinary word, it is enough that one of the first two sentences is about it.
    """
    opening = list(text.sentences)[:_INTRODUCTION]
    about = text.about(name, opening[:_OPENING]) if is_coined(name) or " " in name else {}
    stated = next((at for at in about if not is_personal(text.sentences[at])), None)
    defined = text.definition(name, opening)
    return stated if defined is None else defined


def introduced_name(document: Document, text: Text) -> str:
    """The subject of a longer source: a name in its title that its opening introduces.

    That is a whole part of the title. It may be less, as in "The Tarn scheme", if the text begins by defining it and
    then keeps to it, but never a word from the middle of a headline.
    """
    title = bare_title(document.title)
    parts = [name for name in (_opening_name(title, text), *filter(is_name, title_names(document.title))) if name]
    defined = filter(is_name, map(defined_words, list(text.sentences.values())[:_OPENING]))
    inside = (name for name in defined if title.startswith(name) or any(mentions(part, name) for part in parts[:1]))
    names = (*parts, *filter(text.keeps_to, inside))
    return next((name for name in names if introduction(name, text) is not None), "")
