"""Looking up the constants of the modules in `locales/`. The package's docstring shows how to use it."""

import importlib
import pkgutil
from functools import cache
from types import ModuleType
from typing import Any

from wikic.language import locales

ENGLISH = "en"


@cache
def _locales() -> dict[str, ModuleType]:
    codes = sorted(module.name for module in pkgutil.iter_modules(locales.__path__))
    return {code: importlib.import_module(f"{locales.__name__}.{code}") for code in (ENGLISH, *codes)}


@cache
def by_language(name: str) -> dict[str, Any]:
    """A constant's value in each language that has it, English first. A name that none has is a mistake."""
    found = {code: getattr(module, name) for code, module in _locales().items() if hasattr(module, name)}
    if not found:
        raise LookupError(f"No module in {locales.__name__} defines {name}.")
    return found


def _values(name: str, language: str | None) -> list[Any]:
    return [value for code, value in by_language(name).items() if language in (None, code)]


def _grouped(name: str) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for table in by_language(name).values():
        for key, value in table.items():
            groups.setdefault(key, []).append(value)
    return groups


def _any_of(patterns: list[str]) -> str:
    return f"(?:{'|'.join(patterns)})" if patterns else "(?!)"


def words(name: str, language: str | None = None) -> tuple[str, ...]:
    """The words of a constant that lists them with spaces between, in one language or in all."""
    return tuple(word for listed in _values(name, language) for word in listed.split())


def pattern(name: str, language: str | None = None) -> str:
    """A regular expression, as one group, that matches what the constant matches in one language or in any."""
    return _any_of(_values(name, language))


def latin_pattern(name: str) -> str:
    """`pattern` without the languages that have a script of their own. It is much quicker to search for."""
    return _any_of([value for code, value in by_language(name).items() if code not in by_language("SCRIPT")])


def merged(name: str) -> dict[str, Any]:
    """The entries that a dict has in all languages."""
    return {key: value for table in by_language(name).values() for key, value in table.items()}


def word_table(name: str) -> dict[str, tuple[str, ...]]:
    """`words` for each key of a dict."""
    return {key: tuple(" ".join(listed).split()) for key, listed in _grouped(name).items()}


def pattern_table(name: str) -> dict[str, str]:
    """`pattern` for each key of a dict."""
    return {key: _any_of(patterns) for key, patterns in _grouped(name).items()}
