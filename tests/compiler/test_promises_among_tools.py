"""The random sequences again, with formatters, sync tools, failing disks, large ingests and purges among the steps."""

import os
import random
import shutil

import pytest
from compiler.test_promises import FACT, World
from support.formatters import reformat, renumber
from support.tools import edit, files

from wikic import WikicError
from wikic.markdown import frontmatter
from wikic.pipeline import batches


class WorldWithTools(World):
    def pick(self, folder):
        found = [path for path in files(self.wiki.path) if path.startswith(folder)]
        return self.wiki.path / self.chance.choice(found) if found else None

    def jot(self):
        if file := self.pick("entities/"):
            self.serial += 1
            head, body = frontmatter.split(file.read_text())
            file.write_text(head + body.lstrip().replace("\n", f"\n\nA note, MINE{self.serial}x.\n", 1))
            self.typed.add(f"MINE{self.serial}x")

    def format(self):
        formatter = self.chance.choice([reformat, renumber])
        for path in files(self.wiki.path, skip=("raw/", "_meta/", "SCHEMA.md", "log.md", ".")):
            formatter(self.wiki.path / path)

    def rename(self):
        if (file := self.pick("entities/")) and "--" not in file.name:
            self.serial += 1
            moved = file.rename(file.with_stem(f"renamed-{self.serial}"))
            edit(moved, f"title: {frontmatter.parse(moved.read_text()).text('title')}", f"title: No {self.serial}")
            self.compile()

    def lose_a_record(self):
        if file := self.pick("_meta/sources/"):
            file.unlink()
            self.compile()
            self.history.clear()  # The operations before it wrote the record that is lost.
            shutil.rmtree(self.wiki.path / ".wikic/undo")

    def cut_a_record(self):
        if file := self.pick(("_meta/claims/", "_meta/pages/")):
            lines = file.read_bytes().splitlines(keepends=True)
            file.write_bytes(b"".join(lines[: self.chance.randrange(len(lines))]))
            with pytest.raises(WikicError, match="is damaged"):
                self.wiki.compile()
            file.write_bytes(b"".join(lines))

    def conflicted_copy(self):
        if file := self.pick(("_meta/", "raw/", "entities/")):
            copy = shutil.copy(file, file.with_stem(f"{file.stem}.sync-conflict-20310309-101500-ABCDEF2"))
            self.chance.choice([self.rm, self.update])()
            copy.unlink()

    def zero_the_catalog(self):
        for file in (self.wiki.path / ".wikic").glob("catalog*"):
            with file.open("r+b") as stream:
                stream.seek(self.chance.randrange(file.stat().st_size))
                stream.write(bytes(6000))

    def ingest_in_batches(self):
        added = {f"source{self.serial}": [self.fact()] for _ in range(4)}

        def operation():
            assert self.wiki.ingest(*(self.note(name, facts[0]) for name, facts in added.items())).ok
            self.sources |= added

        self.operate(operation)

    def purge(self):
        if self.sources:
            name = self.chance.choice(sorted(self.sources))
            assert self.wiki.rm(f"{name}.md", purge=True).ok
            purged = {marker for fact in self.sources.pop(name) for marker in FACT.findall(fact)}
            assert purged.isdisjoint(FACT.findall(b"".join(files(self.wiki.path).values()).decode()))
            self.history.clear()


STEPS = {"ingest": 4, "update": 2, "rm": 3, "format": 3, "jot": 1, "undo": 1, "rename": 1, "purge": 1}
STEPS |= dict.fromkeys(["lose_a_record", "cut_a_record", "conflicted_copy", "zero_the_catalog", "ingest_in_batches"], 1)


@pytest.mark.parametrize("seed", range(int(os.environ.get("PROMISE_SEEDS", 3))))
def test_the_promises_hold_among_other_tools(seed, written, note, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "MOST_SOURCES", 3)
    written.init(git=False)
    world = WorldWithTools(written, note, random.Random(seed))
    for step in world.chance.choices(list(STEPS), list(STEPS.values()), k=22):
        before = len(world.history)
        getattr(world, step)()
        world.check(tmp_path)
        if len(world.history) > before:
            world.check_settled(tmp_path)
