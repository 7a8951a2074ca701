"""Frozen dataclasses as lines of JSON, the form of everything in `_meta/`.

One object a line keeps diffs small. It also means that a file in which git left conflict markers
can still be read, as the lines of both sides.

In a file of several kinds the first line says `"ends": true` and the last is `{"end": true}`, which shows whether
it was cut short. Files of the first release have neither.
"""

import dataclasses
import json
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_decode = json.JSONDecoder().raw_decode


@cache
def _stored(cls: type) -> dict[str, dataclasses.Field[Any]]:
    """A class's fields by their keys on disk. A field that was renamed keeps its key, as `stored_as`."""
    return {field.metadata.get("stored_as", field.name): field for field in dataclasses.fields(cls)}


def _fields(item: Any) -> dict[str, Any]:
    cls: type = type(item)
    return {key: value for key, field in _stored(cls).items() if (value := getattr(item, field.name)) != field.default}


def dump_lines(**parts: Iterable[Any]) -> str:
    """A line `{"kind": {fields}}` for each item. Fields that have their default are left out."""
    lines: list[dict[str, Any]] = [{kind: _fields(item)} for kind, items in parts.items() for item in items]
    if len(parts) > 1 and lines:
        lines = [lines[0] | {"ends": True}, *lines[1:], {"end": True}]
    return "".join(_encode(line) + "\n" for line in lines)


def has_end_mark(text: str) -> bool:
    return text.rstrip().endswith('{"end": true}')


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
                    parts[kind].append(_build(classes[kind], fields))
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


def _build(cls: type[T], fields: dict[str, Any]) -> T:
    kind: type = cls
    known = _stored(kind)
    return cls(**{known[key].name: tuple(v) if isinstance(v, list) else v for key, v in fields.items() if key in known})
