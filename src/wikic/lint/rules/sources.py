"""Rules about raw files, and the citations that lead to them."""

import re
from collections.abc import Iterator

from wikic.data import layout
from wikic.data.records import Source
from wikic.lint.facts import CITATION
from wikic.lint.findings import ERROR, WARNING
from wikic.lint.footnotes import footnote_problems
from wikic.lint.rule import Problem, rule
from wikic.lint.rules.links import did_you_mean, repointed
from wikic.lint.survey import Survey

_NOT_TEXT = re.compile(r"(?i)\.(?:png|jpe?g|gif|webp|svg|avif|bmp|zip|t?gz|tar|7z|mp[34]|m4a|wav|mov|webm|lock)$")
_FILE = re.compile(r"(?:\.{0,2}/)*raw[/\\]|[^/:\\]+/[^:]*\.md$")


def _dropped_id(path: str) -> str:
    """The id of the source that a file becomes when somebody puts it into raw/."""
    return layout.digest(f"wiki:{path}", 16)


def _changed(survey: Survey) -> Iterator[tuple[str, Source]]:
    """The raw files that differ from every version that was recorded of them."""
    versions = [(version, source) for source in survey.sources for version in source.versions]
    intact = {v.raw for v, _ in versions if v.raw not in survey.raws or survey.raws[v.raw].digest == v.sha256}
    return iter({version.raw: source for version, source in versions if version.raw not in intact}.items())


def _is_new_version(survey: Survey, path: str, source: Source) -> bool:
    """A file that was dropped in with no hash may be edited, and is then compiled again."""
    return survey.raws[path].verdict == "none" and source.id == _dropped_id(path)


@rule("source-drift", ERROR)
def source_drift(survey: Survey) -> Iterator[Problem]:
    """A raw file no longer has the hash that it was stored with.

    Pages cite its lines, so it must not change. Restore it from git, and ingest the new text as a source.
    A file that wikic stored must match to the byte. For others, the hash may be of the body as it is,
    trimmed, with Unix line ends or from below its own title or header, and may be cut short.
    """
    recorded = {path for path, source in _changed(survey) if not _is_new_version(survey, path, source)}
    for path, raw in survey.raws.items():
        if (path in recorded or raw.verdict == "mismatch") and path not in survey.files.unreadable:
            otherwise = "" if path in recorded else f" If it was never changed, its hash is {raw.digest}."
            yield Problem(path, raw.hash_line, f"Its text does not match its sha256. Restore it from git.{otherwise}")


@rule("placeholder-hash", WARNING)
def placeholder_hash(survey: Survey) -> Iterator[Problem]:
    """A raw file's `sha256` was never computed.

    It is empty, malformed, the hash of nothing, or made up as a model makes one up (`a1b2c3d4...`).
    Drift cannot be seen in such a file. The message gives the hash that its body has now.
    """
    for path, raw in survey.raws.items():
        if raw.verdict == "placeholder":
            yield Problem(path, raw.hash_line, f"Its sha256 is a placeholder. The body's hash is {raw.digest}.")


@rule("missing-source", WARNING)
def missing_source(survey: Survey) -> Iterator[Problem]:
    """A file that a page lists under `sources`, or that wikic ingested, is not there.

    What rests on it cannot be checked. Restore the file, or take the source out with `wikic rm`.
    URLs and free text under `sources` are not checked.
    """
    for path in [path for path, cited in survey.cited.items() if "" in cited]:
        for name, found in zip(survey.pages[path].sources, survey.cited[path], strict=True):
            if not found and _FILE.match(name) and not survey.is_on_disk(name, path):
                close = survey.suggestion(name)
                message = f"Its source {name} is missing." + (f" Did you mean {close}?" if close else "")
                yield Problem(path, survey.key_line(path, "sources"), message, name)
    for raw in {source.current for source in survey.sources if not source.removed} - survey.files.stamps.keys():
        yield Problem(raw, 1, "It was ingested, and is gone. Restore it, or take it out with `wikic rm`.")


@rule("uncompiled-source", WARNING)
def uncompiled_source(survey: Survey) -> Iterator[Problem]:
    """A raw file has not been compiled, and no page cites it.

    Its knowledge is not in the wiki yet. `wikic ingest raw/...` compiles it where it is. Removed sources,
    earlier versions, media, archives and `raw/assets/` are not reported.
    """
    stamps, live = survey.files.stamps, [source for source in survey.sources if not source.removed]
    waiting = {s.current for s in live if s.current in stamps and layout.claims_path(s.current) not in stamps}
    waiting.update(path for path, s in _changed(survey) if not s.removed and _is_new_version(survey, path, s))
    yield from (Problem(path, 1, "It is waiting to be compiled. Run `wikic compile`.") for path in waiting)
    known = {version.raw for source in survey.sources for version in source.versions}
    unknown = {p for p in survey.paths if layout.is_raw(p) and not _NOT_TEXT.search(p)} - known
    unknown.difference_update(*survey.cited.values())
    for path in survey.pages if unknown else ():
        unknown.difference_update(survey.reached[path], survey.pages[path].mentioned)
    ids = {source.id for source in survey.sources}
    for path in unknown:
        if _dropped_id(path) not in ids:
            yield Problem(path, 1, "No page cites it. Name it to `wikic ingest` to compile it.")


@rule(
    "bad-citation",
    ERROR,
    fix="A citation of a raw file that has moved to another folder is repointed.",
    on_page=footnote_problems,
)
def bad_citation(survey: Survey) -> Iterator[Problem]:
    """A citation no longer leads to what it stands for.

    Its raw file is gone, the lines are not there or no longer hold the quoted words, or the footnote was
    changed or has no definition. Restore what changed. Where a person gave a cited sentence a figure of
    their own, this is a warning: remove the footnote mark, or cite a source for the new figure.
    """
    for path, ref in survey.dead:
        if ref[3] & CITATION:
            message = f"It cites {ref[0]}, which does not exist.{did_you_mean(survey, ref[0])}"
            yield Problem(path, ref[2], message, ref[0], fix=repointed(survey, path, ref))
    for path, page in survey.pages.items():
        for target, first, last, line in page.cited:
            name = survey.resolve(target, path) or ""
            if (raw := survey.raws.get(name)) is None:
                continue
            is_there = 0 < first <= last <= raw.length
            if not is_there or (raw.moved and (first, last) in map(tuple, raw.moved)):
                place = f"line {first} of {name}" if first == last else f"lines {first}-{last} of {name}"
                why = "but the quoted words are no longer there" if is_there else f"which has {raw.length} lines"
                yield Problem(path, line, f"It cites {place}, {why}.", place)
