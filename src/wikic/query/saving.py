"""Filing an answer in `queries/`."""

from wikic.data import layout
from wikic.errors import ConflictError
from wikic.language import labels
from wikic.language.names import slug
from wikic.language.tokens import spelling_key
from wikic.markdown import frontmatter
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import escape, escape_block, inert, one_line, plain, shorten
from wikic.markdown.links import fits_wikilink, is_link, markdown_link, wikilink
from wikic.markdown.templating import template
from wikic.markdown.units import split_units, unit_key
from wikic.query.wording import DERIVED, ROLES, Part, gap_before, laid_out, word
from wikic.search.results import Support
from wikic.stages.recheck import CAPTION, is_caption, own_start, quotes_code, read_notes, seal
from wikic.workspace.overlay import Workspace
from wikic.workspace.pages import link_target

_TITLE_WIDTH = 200


def _asked(question: str) -> str:
    """The same for a question with other capitals, spacing or punctuation."""
    return layout.digest(" ".join(spelling_key(question)), 8)


def is_untouched(text: str, question: str) -> bool:
    """Whether the body of a saved answer holds nothing that a person typed."""
    document = frontmatter.parse(text)
    units = split_units(document.body)
    fixed = {unit_key(words) for words in labels.spellings(DERIVED, labels.RELATED, *ROLES)}
    fixed.add(unit_key(escape(document.text("title"))))
    notes = read_notes(units)
    return spelling_key(document.text("title")) == spelling_key(title_for(question)) and all(
        unit.key.lstrip("#") in fixed
        or own_start(unit) == 0
        or (unit.kind == "note" and unit.key[2:-1] in notes)
        or is_link(unit.text)
        or (after and is_caption(after, unit) and quotes_code(notes.get(after.notes[0]), unit))
        for unit, after in zip(units, [*units[1:], None], strict=False)
    )


def title_for(question: str) -> str:
    return inert(shorten(one_line(question), _TITLE_WIDTH))


def paths_for(question: str) -> list[str]:
    """Where a question's answer may be. The later places serve when a person has edited the earlier ones."""
    name = f"{layout.QUERIES}{slug(question)[:60].strip('-')}-{_asked(question)}"
    return [f"{name}.md", *(f"{name}-{number}.md" for number in range(2, 10))]


def _note(workspace: Workspace, cited: Support) -> str:
    path, (first, last) = cited.raw or cited.page or "", cited.lines
    if cited.layer:
        target = f"`{path.replace('`', '')}`"
    elif not fits_wikilink(path):
        target = markdown_link(path, layout.QUERIES, "source")
    elif cited.raw:
        target = wikilink(path, frontmatter.parse(workspace.read(path) or "").text("title"))
    else:
        target = wikilink(link_target(workspace, path), workspace.title(path))
    place = f"line {first}" if first == last else f"lines {first}-{last}"
    if cited.picture and not cited.layer:
        place += f", machine-read from {wikilink(cited.picture, 'a picture')}"
    on = f", on {wikilink(link_target(workspace, cited.page))}" if cited.raw and cited.page and not cited.layer else ""
    return f"{target}, {place}{on}: “{escape(plain(cited.quote))}”"


def _head(old: str, meta: dict[str, Value]) -> str:
    """New frontmatter, or the old brought up to date, with whatever a person added to it."""
    if not old:
        return frontmatter.dump(meta)
    for key in ("sources", "updated", "status", "compiler", "basis"):
        old = frontmatter.splice(old, key, meta[key])
    return old


def _markdown(part: Part, question: str) -> tuple[str, str]:
    """Any code that stands before a part's cited text, and that text. A footnote cannot go inside code."""
    if part.form == "code":
        return escape_block(part.text) + "\n\n", word(CAPTION, question)
    return "", escape_block(part.text) if part.form in ("header", "row") else escape(part.text)


def page(
    workspace: Workspace, question: str, parts: list[Part], by: str, basis: list[str], today: str
) -> tuple[str, str]:
    """The path and text of a saved answer. It never takes the place of one that a person has edited."""
    texts = {path: workspace.read(path) for path in paths_for(question)}
    free = [path for path, text in texts.items() if text is None or is_untouched(text, question)]
    if not free:
        raise ConflictError(f"Every saved answer to this question was edited by hand. Move {min(texts)} elsewhere.")
    path = min(free, key=lambda path: texts[path] is None)
    notes: list[tuple[str, str]] = []
    bodies = dict.fromkeys(ROLES, "")
    for part in parts:
        before, text = _markdown(part, question)
        ids = [f"{seal(laid_out(part, text, ''))}{len(notes) + at}" for at in range(len(part.supports))]
        notes += [(name, _note(workspace, cited)) for name, cited in zip(ids, part.supports, strict=True)]
        bodies[part.role] += (
            gap_before(bodies[part.role], part) + before + laid_out(part, text, "".join(f"[^{name}]" for name in ids))
        )
    own = [cited for part in parts for cited in part.supports if not cited.layer]
    pages = dict.fromkeys(cited.page for cited in own if cited.page)
    bodies[labels.RELATED] = "\n".join(
        f"- {wikilink(link_target(workspace, one), workspace.title(one))}" for one in pages
    )
    meta: dict[str, Value] = {
        "title": title_for(question),
        "type": "query",
        "summary": word(DERIVED, question),
        "tags": [],
    }
    meta |= {"sources": sorted({cited.raw for cited in own if cited.raw}), "created": today, "updated": today}
    meta |= {"status": "active", "owner": "wikic", "compiler": by, "derived": True, "basis": basis}
    return path, template("data/templates/answer.md.j2").render(
        head=(head := _head(frontmatter.split(texts[path] or "")[0], meta)),
        title=escape(frontmatter.parse(head).text("title")),
        notice=word(DERIVED, question),
        sections=[(word(role, question), body) for role, body in bodies.items() if body],
        notes=notes,
    )
