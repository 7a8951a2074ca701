"""Which name a document's title gives to its subject. Most titles of articles are headlines, and give none."""

import re

from wikic.language import vocabulary
from wikic.language.cues import points_back
from wikic.language.generic import is_generic
from wikic.language.kinds import class_of
from wikic.language.names import fold
from wikic.language.scripts import width
from wikic.language.words import content
from wikic.stages.compile.builtin.statements import statement_about
from wikic.stages.compile.builtin.text import Text
from wikic.stages.compile.builtin.titles import LONGEST_NAME, bare_title, is_coined, is_name, title_names
from wikic.stages.compile.document import Document

_NAME_AND_SUBTITLE = re.compile(r"([^\s:：/]+)(?:: (?:an? |the |[^a-z])|：).*\w$")
_RUNBOOK = re.compile(vocabulary.pattern("RUNBOOK"), re.I)
_DEFINABLE = frozenset(map(fold, vocabulary.words("DEFINABLE")))


def _opening_name(title: str, text: Text) -> str:
    """Whatever its shape, a title is a name if the first sentence is about it. "The Times" must be defined, too."""
    name = bare_title(title)
    said = statement_about(name, next(iter(text.sentences.values()), "")) if name else None
    real = said and (not is_generic(name) or class_of(said.kind) or (said.kind and fold(name) in _DEFINABLE))
    return name if real else ""


def _used_name(names: list[str], text: Text) -> str:
    """The part of the title that the text uses most. A later part may be a site or an author, and needs more."""
    uses = {name: text.naming(name, None if text.is_short else text.sentences) for name in names if is_name(name)}
    for name in sorted(uses, key=lambda name: -len(uses[name])):
        statements = text.about(name, uses[name]).values()
        if name == names[0]:
            opens = uses[name][:1] == list(text.sentences)[:1]
            likely = len(names) == 1 or text.is_short or opens
            enough = statements or len(uses[name]) > (0 if likely else 2)
        else:
            enough = len(statements) > 2 or any(statement.explains or text.is_short for statement in statements)
        if enough:
            return name
    return ""


def _coined_name(document: Document, text: Text) -> str:
    """The name of "PgBouncer: a connection pooler". A file that states no title may have it as its first line."""
    title = document.title if document.stated or not document.passages else document.passages[0].text
    found = _NAME_AND_SUBTITLE.match(title)
    coined = found[1] if found and is_coined(found[1]) and is_name(found[1]) else ""
    return coined if coined and (document.stated or len(text.naming(coined)) > 2) else ""


def _runbook_name(document: Document, names: list[str], text: Text) -> str:
    """A brief title over a procedure, if it says that it is one, or if commands to follow are most of the text."""
    title, steps = document.title, [passage for passage in document.passages if passage.procedure]
    to_be_run = text.is_short or any(step.form == "code" for step in steps)
    is_runbook = _RUNBOOK.search(title) or (to_be_run and 2 * len(steps) >= len(document.passages))
    if not steps or not is_runbook or "@" in title or len(title.split()) > LONGEST_NAME + 2 or width(title) > 60:
        return ""
    return names[0] if len(names) <= 2 and is_name(names[0]) else title


def central_name(document: Document, text: Text) -> str:
    """The name that a document's title gives and its text bears out, or ""."""
    title, names = document.title, title_names(document.title)
    name = _opening_name(title, text) or _coined_name(document, text) or _used_name(names, text)
    return name or (_runbook_name(document, names, text) if names and document.stated else "")


def unused_name(document: Document, text: Text) -> str:
    """A short title that the text does not repeat, if the opening has its words or takes it as understood."""
    title, name = document.title, next(iter(title_names(document.title)), "")
    if not document.stated or name != bare_title(title).partition(", ")[0] or not is_name(name):
        return ""
    sentences = list(text.sentences.values())[:3]
    words, opening = content(name), content(" ".join(sentences))
    understood = not text.sentences or words & opening or any(map(points_back, sentences[:1]))
    likely = is_coined(name) or words <= opening or (text.is_short and understood)
    return name if likely and len(name.split()) <= 4 else ""
