"""Every public name, one a line. Run as a module, it adds the new ones to the pinned list."""

import asyncio
import dataclasses
import importlib
import inspect
import re
import shutil
import tempfile
from pathlib import Path

import click

import wikic
from support.manual import commands
from support.tools import ROOT
from wikic.cli import cli
from wikic.mcp.server import make_server
from wikic.mcp.settings import Settings

FROZEN = ROOT / "tests/frozen/format-1"
PINNED = ROOT / "tests/frozen/public-names.txt"


def _arguments(name, function):
    for place, p in enumerate(inspect.signature(function).parameters.values()):
        if p.kind == p.VAR_KEYWORD:
            yield from (f"Wiki.{name}({key}) keyword" for key in p.annotation.__args__[0].__annotations__)
        elif p.name != "self":
            how = {p.KEYWORD_ONLY: "keyword", p.VAR_POSITIONAL: "any number"}.get(p.kind, f"at {place}")
            yield f"Wiki.{name}({p.name}) {how}" + ("" if p.default is p.empty else f" = {p.default!r}")


def _fields(path, annotation, home):
    """The fields of the result classes that an annotation names, and of those inside them."""
    for word in re.findall(r"[\w.]+", str(annotation)):
        module, _, name = word.rpartition(".")
        found = vars(importlib.import_module(module)).get(name) if module.startswith("wikic") else home.get(name)
        if isinstance(found, type) and dataclasses.is_dataclass(found):
            for field in dataclasses.fields(found):
                yield f"{path}.{field.name}"
                yield from _fields(f"{path}.{field.name}", field.type, vars(inspect.getmodule(found)))
            yield from (f"{path}.{n}" for n, _ in inspect.getmembers(found, lambda m: isinstance(m, property)))


def _imported_for_typing(module):
    """A module's names, with those that it imports only under TYPE_CHECKING."""
    names = dict(vars(module))
    for line in re.findall(r"(?m)^    (from wikic\S+ import [\w, ]+)$", inspect.getsource(module)):
        exec(line, names)
    return names


def library():
    yield from (f"wikic.{name}" for name in wikic.__all__)
    for name, member in inspect.getmembers(wikic.Wiki):
        if name == "__init__" or not name.startswith("_"):
            yield f"Wiki.{name}"
            if callable(member):
                yield from _arguments(name, member)
                home = _imported_for_typing(inspect.getmodule(member))
                yield from _fields(f"Wiki.{name}()", inspect.signature(member).return_annotation, home)


def command_line():
    for path, command in [("wikic", cli), *commands()]:
        yield path
        for p in command.params:
            flags = [*p.opts, *p.secondary_opts] if isinstance(p, click.Option) else []
            yield from (f"{path} {flag}" for flag in flags)
            yield from (f"{path} {p.opts[0]} {choice}" for choice in getattr(p.type, "choices", ()))


def others():
    yield from (f"rule {rule.rule}" for rule in wikic.Wiki.lint_rules())
    for tool in asyncio.run(make_server(wikic.Wiki("unused"), Settings()).list_tools()):
        yield f"tool {tool.name}"
        required = tool.input_schema.get("required", ())
        yield from (
            f"tool {tool.name} {key}{' required' * (key in required)}" for key in tool.input_schema["properties"]
        )
    with tempfile.TemporaryDirectory() as folder:
        wikic.Wiki(shutil.copytree(FROZEN, Path(folder, "wiki"))).export("html", site := Path(folder, "site"))
        pages = (file.relative_to(site).as_posix() for file in site.rglob("*.html"))
        yield from (f"address {page}" for page in pages)


def public_names():
    return {*library(), *command_line(), *others()}


def pinned_names():
    return set(PINNED.read_text("utf-8").splitlines())


if __name__ == "__main__":
    PINNED.write_text("".join(f"{name}\n" for name in sorted(pinned_names() | public_names())), "utf-8")
