"""What formatters do to a page. With PRETTIER set to that program's path, `reformat` runs the real one."""

import os
import re
import subprocess
import textwrap

from wikic.markdown import frontmatter

_FENCED = re.compile(r"(^[ >]*```.*?^[ >]*```$)", re.M | re.S)
_OPENING = re.compile(r"(?:> )*(?: *(?:[-*]|\d+\.) )?")


def _wrapped(line):
    if line.startswith("|"):
        return re.sub(r"(?<!\\)\|", " |  ", line).strip().replace("---", "------")
    if not line.strip() or re.match(r"[#<]|\$\$| +(?![-*] |\d+\. )\S", line):
        return line
    line = re.sub(r"(?<![\\*])\*(\w+)\*(?!\*)", r"_\1_", line)
    line = re.sub(r"\[\[.*?\]\]|`.*?`| (?=[-+>#*|]|\d+[.)])", lambda kept: kept[0].replace(" ", "\0"), line)
    wrapper = textwrap.TextWrapper(40, break_long_words=False, break_on_hyphens=False)
    if note := re.match(r"(\[\^\w+\]:) (.*)", line):
        wrapper.initial_indent = wrapper.subsequent_indent = "    "
        return f"{note[1]}\n{wrapper.fill(note[2])}\n".replace("\0", " ")
    opening = _OPENING.match(line.replace("\0", " "))[0]
    wrapper.initial_indent, wrapper.subsequent_indent = opening, re.sub(r"[^>]", " ", opening)
    return wrapper.fill(line[len(opening) :]).replace("\0", " ")


def _restyled(code):
    return code.replace("'", '"').replace(":   ", ": ") if re.match(r"[ >]*```(yaml|js)", code) else code


def reformat(file):
    """As `prettier --prose-wrap always`: wrap, pad tables, use `_` for emphasis and restyle code."""
    if program := os.environ.get("PRETTIER"):
        subprocess.run([program, "--write", "--prose-wrap", "always", "--print-width", "40", file], check=True)
        return
    head, body = frontmatter.split(file.read_text("utf-8"))
    parts = _FENCED.split(body)
    parts[::2] = ("\n".join(map(_wrapped, prose.split("\n"))) for prose in parts[::2])
    parts[1::2] = map(_restyled, parts[1::2])
    file.write_text(head + "\n" * bool(head) + "".join(parts).strip("\n") + "\n", "utf-8")


def renumber(file):
    """As Obsidian's Linter: footnotes become 1, 2, 3 in the order of their use, and bullets `*`."""
    numbers = {}
    text = file.read_text("utf-8")
    text = re.sub(r"(?<!\\)\[\^(\w+)\]", lambda mark: f"[^{numbers.setdefault(mark[1], len(numbers) + 1)}]", text)
    head, body = frontmatter.split(text)
    parts = _FENCED.split(body)
    parts[::2] = (re.sub(r"(?m)^( *)- ", r"\1* ", prose) for prose in parts[::2])
    file.write_text(head + "".join(parts), "utf-8")
