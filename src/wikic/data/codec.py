"""Frozen dataclasses as lines of JSON, the form of everything in `_meta/`.

One object a line keeps diffs small. It also means that a file in which git left conflict markers
can still be read, as the lines of both sides.

Neighbours that agree in their class's `RUN` fields share a line, as a table: `{"kind": {the fields that they all
have}, "columns": [the other keys], "rows": [[values], ...]}`. No line depends on another.

In a file of several kinds the first line says `"ends":true` and the last is `{"end":true}`, which shows whether
it was cut short. Files of the first release have neither.
"""

import dataclasses
import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import Any

MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_LONGEST_RUN = 40
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_decode = json.JSONDecoder().raw_decode


@cache
def _stored(cls: type) -> dict[str, dataclasses.Field[Any]]:
    """A class's fields by their keys on disk. A field that was renamed keeps its key, as `stored_as`."""
    return {field.metadata.get("stored_as", field.name): field for field in dataclasses.fields(cls)}


@cache
def _values_of(cls: type) -> Callable[[Any], Any]:
    return attrgetter(*(field.name for field in dataclasses.fields(cls)))


def _line(kind: str, items: list[Any]) -> dict[str, Any]:
    cls: type = type(items[0])
    stored = _stored(cls)
    rows = map(_values_of(cls), items)
    shared, columns = {}, {}
    for (key, field), values in zip(stored.items(), zip(*rows, strict=True), strict=True):
        if values.count(values[0]) < len(values):
            columns[key] = values
        elif values[0] != field.default:
            shared[key] = values[0]
    table = {"columns": list(columns), "rows": list(zip(*columns.values(), strict=True))} if columns else {}
    return {kind: shared, **table}


def _runs(items: Iterable[Any]) -> Iterator[list[Any]]:
    def run_of(item: Any) -> object:
        return [getattr(item, name) for name in item.RUN] if hasattr(item, "RUN") else object()

    for _, members in groupby(items, run_of):
        run = list(members)
        yield from (run[at : at + _LONGEST_RUN] for at in range(0, len(run), _LONGEST_RUN))


def dump_lines(**parts: Iterable[Any]) -> str:
    """A line `{"kind": {fields}}` for each item or run of items. Fields that have their default are left out."""
    lines = [_line(kind, run) for kind, items in parts.items() for run in _runs(items)]
    if len(parts) > 1 and lines:
        lines = [lines[0] | {"ends": True}, *lines[1:], {"end": True}]
    return "".join(_encode(line) + "\n" for line in lines)


def has_end_mark(text: str) -> bool:
    return text.rstrip().endswith(('{"end":true}', '{"end": true}'))


def _objects(text: str) -> Iterator[Any]:
    """The JSON objects of a file, on both sides of any conflict. A formatter may have spread one over lines."""
    kept = []
    common = False  # The part of a diff3 conflict that both sides replaced.
    for line in text.lstrip("\ufeff").split("\n"):
        if line.startswith(MARKERS):
            common = line[0] == "|"
        elif not common:
            kept.append(line.strip())
    joined, position = "".join(kept), 0
    while position < len(joined):
        found, position = _decode(joined, position)
        yield found


def load_lines(text: str, **classes: type) -> dict[str, tuple[Any, ...]]:
    """The distinct items of each kind. Raises ValueError if the file is damaged, cut short or lacks the first kind."""
    parts: dict[str, list[Any]] = {kind: [] for kind in classes}
    unfinished = False
    try:
        for line in _objects(text):
            for kind, fields in line.items():
                if kind in classes:
                    parts[kind] += _build(classes[kind], fields, line.get("columns", ()), line.get("rows", ()))
                elif kind in ("ends", "end"):
                    unfinished = kind == "ends"
    except json.JSONDecodeError:
        raise ValueError("a line is not JSON") from None
    except (TypeError, AttributeError) as error:
        raise ValueError(str(error)) from None
    if unfinished:
        raise ValueError("it is cut short")
    if not next(iter(parts.values())):
        raise ValueError(f"it has no {next(iter(parts))} line")
    return {kind: tuple(dict.fromkeys(items)) for kind, items in parts.items()}


def _build(cls: type, shared: dict[str, Any], columns: list[str], rows: list[Any]) -> list[Any]:
    """The items of one line. They are made from whole columns, since keyword arguments are slow."""
    table = dict(zip(columns, zip(*rows, strict=True), strict=True)) if columns else {}
    arguments: list[Iterable[Any]] = []
    for key, field in _stored(cls).items():
        if key in table:
            arguments.append([tuple(value) if type(value) is list else value for value in table[key]])
        elif (value := shared.get(key, field.default)) is dataclasses.MISSING:
            raise ValueError(f"a line has no {key}")
        else:
            arguments.append([tuple(value) if type(value) is list else value] * (len(rows) if columns else 1))
    return list(map(cls, *arguments))
