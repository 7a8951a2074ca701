import pytest

from wikic import Wiki


class Folder:
    """A wiki that somebody keeps by hand."""

    def __init__(self, root):
        self.root, self.wiki = root, Wiki(root)
        self.write("SCHEMA.md", "# Schema\n\n## Tag taxonomy\n\n- Things: boat, tide-mill\n")

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def page(self, name, body="", **meta):
        """The body begins on line 7, or one lower for each further key."""
        title = name.rpartition("/")[2].replace("-", " ").title()
        meta = {"title": title, "type": "entity", "created": "2031-01-01", "updated": "2031-03-01", **meta}
        head = "".join(f"{key}: {value}\n" for key, value in meta.items())
        self.write(f"{name if '/' in name else f'entities/{name}'}.md", f"---\n{head}---\n{body}\n")

    def settings(self, lines):
        self.write("SCHEMA.md", f"---\n{lines}\n---\n{self.read('SCHEMA.md')}")

    def findings(self, rule):
        return self.wiki.lint(select=[rule]).findings

    def places(self, rule):
        return [f"{finding.path}:{finding.line}" for finding in self.findings(rule)]

    def paths(self, rule):
        return [finding.path for finding in self.findings(rule)]


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "kept")


@pytest.fixture
def sound(folder):
    """Three pages with nothing wrong."""
    names = ["ferry", "lock", "weir"]
    for name in names:
        folder.page(name, " ".join(f"[[{other}]]" for other in names if other != name), tags="[boat]")
    folder.write("index.md", "# Index\n\n## Entities\n\n" + "".join(f"- [[{name}]] - mine\n" for name in names))
    return folder
