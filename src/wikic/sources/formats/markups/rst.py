"""reStructuredText, through docutils. Sphinx's own directives and roles keep their words."""

import re

from docutils import core, nodes
from docutils.parsers.rst import languages

from wikic.sources.formats import html
from wikic.sources.formats.pictures import Pictures

_SETTINGS = {
    "_disable_config": True, "file_insertion_enabled": False, "raw_enabled": False, "strip_comments": True,
    "report_level": 5, "halt_level": 5, "warning_stream": False, "syntax_highlight": "none", "embed_stylesheet": False,
    "math_output": "MathJax mathjax.js", "output_encoding": "unicode", "image_loading": "link",
    "line_length_limit": 10_000_000, "doctitle_xform": True, "sectsubtitle_xform": False,
}  # fmt: skip
_KNOWN = languages.get_language("en")
_DIRECTIVE = re.compile(r"(?m)^([ \t]*)\.\. ([\w:-]+)::[ \t]*(.*)\n((?:\1[ \t]+:[\w-]+:(?: .*)?\n)*)")
_ROLE = re.compile(r":([\w:.-]+):`[~!]?([^`]+?)(?:\s*<[^<>`]+>)?`")
_CODE = ("code", "code-block", "sourcecode", "doctest", "testcode", "testoutput")
_SILENT = frozenset(
    """toctree index highlight currentmodule module contents include literalinclude raw meta sectionauthor
    moduleauthor tabularcolumns testsetup testcleanup todo automodule""".split()
)


def _directive(found: re.Match[str]) -> str:
    """docutils drops a directive that it does not know, or one with an unknown option, with all of its text."""
    indent, name, argument = found[1], found[2].rpartition(":")[2].lower(), found[3]
    if name in _SILENT:
        return f"{indent}.. {name}\n{found[4]}"
    if name in _CODE:
        return f"{indent}.. code:: {argument if argument.isalnum() else ''}\n"
    if name in _KNOWN.directives and (name != "class" or "(" not in argument):
        return found[0]
    return f"{indent}.. container::\n\n{indent}   {name.capitalize()}: {argument}\n\n{indent}.. container::\n\n"


def _role(found: re.Match[str]) -> str:
    if found[1].lower() in _KNOWN.roles or found[1] in ("sup", "sub"):
        return found[0]
    return found[2] if found[1] in ("ref", "doc", "term", "guilabel", "abbr", "dfn") else f"``{found[2]}``"


def convert(text: str, pictures: Pictures) -> tuple[str, dict[str, str]]:
    text = _ROLE.sub(_role, _DIRECTIVE.sub(_directive, text + "\n"))
    tree = core.publish_doctree(text, settings_overrides=_SETTINGS | {"report_level": 3})
    for message in list(tree.findall(nodes.system_message)):  # What could not be parsed is kept as it is written.
        unread = [node for node in message.findall(nodes.literal_block) if "\n" in node.astext().strip()]
        message.replace_self(unread) if unread else message.parent.remove(message)
    stated = {kind.__name__: node.astext() for kind in (nodes.author, nodes.date) for node in tree.findall(kind)}
    for info in list(tree.findall(lambda node: isinstance(node, nodes.author | nodes.date))):
        info.parent.remove(info)
    for literal in tree.findall(nodes.literal):
        literal["classes"].append("code")
    page = core.publish_from_doctree(tree, writer="html5", settings_overrides=_SETTINGS)
    return html.convert(page, pictures), stated
