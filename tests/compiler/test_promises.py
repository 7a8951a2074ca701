"""Random sequences of operations against a model that lies and drops things. The promises hold after each."""

import difflib
import os
import random
import re
import shutil

import pytest
from support import cases
from support.model import Page, subject
from support.tools import files, lint_errors, pages

from wikic import ConflictError, Wiki
from wikic.markdown import frontmatter
from wikic.pipeline.driver import viewing

NAMES = ["Tarn Bridge", "Fenwick Lock", "Orvik Mill", "Gull Tower"]
VERBS = ["stores crate", "shelters boat", "displays plaque", "overlooks buoy", "powers lamp"]
FACT = re.compile(r"F\d+x")


def liar(model, careless):
    """A writer that drops and invents. Its behaviour is a function of the request, as at temperature 0.

    A `careless` verifier says yes to all. The writer's outline then stays, unless a figure gives a heading away.
    """
    heading = "\n\n## LIE404\n\n" if careless else "\n\n## LIE4\n\n"

    def read(asked):
        chance = random.Random(asked.data)
        filed = {name: [p.number for p in asked.passages if p.text.startswith(name)] for name in NAMES}
        subjects = [subject(name, *numbers, about=f"{name} is LIE5") for name, numbers in filed.items() if numbers]
        summary = chance.choice(
            ["It holds LIE6. {1}", "It is the Phantom Pier. {1}", f"{asked.passages[0].text} {{1}}"]
        )
        return {"subjects": [*subjects, subject("Phantom Pier", 1)], "summary": summary}

    def write(page):
        chance, parts = random.Random(page.text), []
        texts = {passage.number: passage.text for passage in page.passages} | page.now
        for number, text in texts.items():
            other = chance.choice(list(texts))
            options = [
                "",
                f"{FACT.sub('LIE9', text)} {{{number}}}",
                f"{text} {{{number},{other}}}",
                f"{{{{{number}}}}}",
            ]
            options += [f"{text[:-1]} beside the Phantom Pier. {{{number}}}", f"It hides things. {{{number}}}"]
            options += [f"{text[:-1]} and {texts[other].split(' ', 2)[2]} {{{number},{other}}}"] * 3 * (other != number)
            parts += [
                chance.choice(["", "", "", "\n\n## Uses\n\n", heading, "\n\n- "]),
                chance.choice(options),
                " ",
            ]
        return {"markdown": "".join(parts), "repeats": "1-3", "conflicts": ["1,9"]}

    model.read, model.write = read, write
    if careless:
        model.handlers["verify"] = lambda asked: cases.verdicts(asked, lambda statement: True)


def editor(model):
    """The liar also drafts. It spreads passages and old sentences at random, and replaces and regroups pages."""

    def draft(asked):
        chance, dossier = random.Random(asked.body["model"] + asked.data), asked.dossier
        old = {number: text for page in dossier.lines.values() for number, text in page.items()}
        texts = {title: {} for title in [*chance.sample(NAMES, 3), "Field notes", "overview"]}
        for number, text in (dossier.passages | old).items():
            for title in chance.sample(list(texts), chance.choice([0, 1, 1, 1, 2])):
                texts[title][number] = text
        written = {
            title: model.write(Page(title, [], now, f"{title} {now}"))["markdown"] for title, now in texts.items()
        }
        overview = written.pop("overview")
        replaced = lambda: [title for title in dossier.lines if chance.random() < 0.2]  # noqa: E731
        summary = lambda: chance.choice(["", "What is LIE7?", "What does it do?"])  # noqa: E731
        found = [
            {"title": t, "markdown": text, "replaces": replaced(), "summary": summary()} for t, text in written.items()
        ]
        titles = chance.sample([*NAMES, "Field notes"], 5)
        outline = [{"theme": chance.choice(["LIE404", *NAMES]), "titles": titles[at::2]} for at in (0, 1)]
        return {"outline": outline, "pages": found, "overview": overview, "conflicts": ["1,9"]}

    model.draft = draft


def differences(old, new):
    """A diff of two sets of files."""
    changed = [path for path in sorted({*old, *new}, reverse=True) if old.get(path) != new.get(path)]
    lines = [[side.get(path, b"(no file)").decode().split("\n") for side in (old, new)] for path in changed]
    diffs = (difflib.unified_diff(*sides, path, path) for path, sides in zip(changed, lines, strict=True))
    return "\n".join(line for diff in diffs for line in diff)


class World:
    """What should be true: each live source's facts, and what a person typed or struck out."""

    def __init__(self, wiki, note, chance, filed_by_name=True):
        self.wiki, self.note, self.chance, self.filed_by_name = wiki, note, chance, filed_by_name
        self.sources, self.typed, self.struck, self.history, self.serial = {}, set(), set(), [], 0

    def fact(self):
        self.serial += 1
        name, other = self.chance.sample(NAMES, 2)
        return f"{name} {self.chance.choice(VERBS)} F{self.serial}x{self.chance.choice(['', f' near {other}'])}."

    def operate(self, operation):
        before, sources = files(self.wiki.path), dict(self.sources)
        operation()
        if files(self.wiki.path) != before:
            self.history.append(sources)

    def ingest(self, name=None):
        name = name or f"source{self.serial}"
        kept = [fact for fact in self.sources.get(name, []) if self.chance.random() < 0.6]
        facts = kept + [self.fact() for _ in range(self.chance.randint(1, 5))]

        def operation():
            wiki = self.wiki if self.chance.random() < 0.8 else Wiki(self.wiki.path)
            assert wiki.ingest(self.note(name, "\n\n".join(facts))).ok
            self.sources[name] = facts

        self.operate(operation)

    def update(self):
        if self.sources:
            self.ingest(self.chance.choice(sorted(self.sources)))

    def rm(self):
        def operation():
            name = self.chance.choice(sorted(self.sources))
            assert self.wiki.rm(f"{name}.md").usage.calls == 0
            del self.sources[name]

        if self.sources:
            self.operate(operation)

    def edit(self):
        if not (found := pages(self.wiki.path)):
            return
        path = self.chance.choice(sorted(found))
        head, body = frontmatter.split(found[path])
        cited = [
            m
            for m in re.finditer(r"(?m)(?:^|(?<=\w\] )|(?<=x\. ))[^\n.#-]+\.(?:\[\^\w+\])+", body)
            if "MINE" not in m[0]
        ]
        self.serial += 1
        mine = f"MINE{self.serial}x"
        target = self.chance.choice(cited) if cited else None
        kind = self.chance.choice(["add", "insert", "correct", "delete"]) if target else "add"
        if kind == "add":
            body = body.replace("\n", f"\n\nA note, {mine}.\n", 1)
        else:
            new = {"insert": f"See {mine}. {target[0]}", "correct": FACT.sub(mine, target[0]), "delete": ""}[kind]
            body = body[: target.start()] + new + body[target.end() :]
            self.struck |= set() if kind == "insert" else set(FACT.findall(target[0]))
        self.typed |= {mine} if mine in body else set()
        (self.wiki.path / path).write_text(head + body)

    def undo(self):
        try:
            self.wiki.undo()
        except ConflictError:
            return
        self.sources = self.history.pop()

    def compile(self):
        self.operate(self.wiki.compile)

    def upgrade(self):
        self.serial += 1
        self.operate(lambda: Wiki(self.wiki.path, model=f"mock{self.serial}").compile(upgrade=True))

    def shown(self):
        """The facts that are on some page."""
        return {fact for page in pages(self.wiki.path).values() for fact in FACT.findall(frontmatter.split(page)[1])}

    def rough(self):
        """The pages on which quotations stand in for prose."""
        with viewing(self.wiki.path) as workspace:
            return {
                page for page in pages(self.wiki.path) if workspace.record(page) and workspace.record(page).head.rough
            }

    def with_a_page(self):
        """The facts that are filed under a subject that has a page."""
        with viewing(self.wiki.path) as workspace:
            extractions = [workspace.extraction(source.current) for source in workspace.sources()]
            paged = [(e, s) for e in extractions for s in e.subjects if workspace.pages_with("key", s.key)]
        return {fact for e, s in paged for p in e.claims if p.subject == s.name for fact in FACT.findall(p.text)}

    def check(self, tmp_path):
        text = "\n".join(frontmatter.split(page)[1] for page in pages(self.wiki.path).values())
        everything = b"\n".join(files(self.wiki.path, skip=("raw/", "_meta/", "log.md")).values()).decode()
        live = {marker: fact for facts in self.sources.values() for fact in facts for marker in FACT.findall(fact)}
        assert not re.search(r"LIE\d|Phantom", everything), "nothing is invented"
        assert set(FACT.findall(everything)) <= live.keys(), "a source comes out exactly"
        assert all(text.count(mine) >= 1 for mine in self.typed), "nothing typed is lost"
        assert self.with_a_page() - self.struck <= self.shown(), "no claim is lost"
        for marker, fact in live.items() if self.filed_by_name else ():
            page = self.wiki.path / "entities" / f"{'-'.join(fact.lower().split()[:2])}.md"
            if page.exists() and marker not in self.struck:  # A fact that names two subjects is told under one.
                assert marker in (text if " near " in fact else page.read_text()), "no claim is lost"
        for path in pages(self.wiki.path):
            for said in self.wiki.why(path).sentences:
                lines = [(self.wiki.path / c.raw).read_text().split("\n")[c.lines[0] - 1] for c in said.citations]
                assert said.by == "person" or set(FACT.findall(said.text)) <= set(FACT.findall(" ".join(lines)))

    def check_settled(self, tmp_path):
        clone = shutil.copytree(
            self.wiki.path, tmp_path / f"clone{self.serial}-{len(self.history)}", dirs_exist_ok=True
        )
        shutil.rmtree(clone / ".wikic")
        assert Wiki(clone, model="mock").compile().usage.calls == 0
        changes = differences(files(self.wiki.path), files(clone))
        assert not changes, f"checking everything changes nothing:\n{changes}"
        assert not lint_errors(self.wiki)
        shutil.rmtree(clone)


@pytest.mark.parametrize("seed", range(int(os.environ.get("PROMISE_SEEDS", 6))))
def test_the_promises_hold_after_every_step(seed, written, model, note, tmp_path):
    liar(model, careless=seed % 3 == 2)
    written.init(git=False)
    world = World(written, note, random.Random(seed))
    for step in world.chance.choices(["ingest", "update", "edit", "rm", "undo", "compile"], [5, 2, 4, 2, 2, 1], k=25):
        before = len(world.history)
        getattr(world, step)()
        world.check(tmp_path)
        if len(world.history) > before:
            world.check_settled(tmp_path)


@pytest.mark.parametrize("seed", range(int(os.environ.get("PROMISE_SEEDS", 6))))
def test_the_promises_hold_when_drafts_regroup_the_pages(seed, written, model, note, tmp_path):
    liar(model, careless=seed % 3 == 2)
    editor(model)
    written.init(git=False)
    world = World(written, note, random.Random(seed), filed_by_name=False)
    steps = world.chance.choices(["ingest", "update", "edit", "rm", "undo", "upgrade"], [7, 2, 3, 2, 1, 1], k=16)
    for step in steps:
        before, shown, away = len(world.history), world.shown(), world.struck - world.shown()
        rough, calls = world.rough(), len(model.calls)
        getattr(world, step)()
        world.check(tmp_path)
        if step == "ingest":
            kinds = {asked.kind for asked in model.calls[calls:]}
            quoted = seed % 3 == 2 or "draft" not in kinds or "write" in kinds
            assert quoted or world.rough() <= rough, "no sentence loses its passages"
            assert shown - world.struck <= world.shown(), "a fact that is on a page stays on some page"
            if kinds:  # The built-in compiler quotes a passage on each page that it names, and a correction binds one.
                assert not away & world.shown(), "no model brings back what a person overruled"
        if len(world.history) > before:
            world.check_settled(tmp_path)


def fickle(model):
    """A reader and a planner that file the same passages differently each time."""

    def read(asked):
        chance, filed = random.Random(asked.body["model"] + asked.data), {}
        names = [name for name in NAMES if name in asked.data]
        for passage in asked.passages:
            filed.setdefault(chance.choice(names), []).append(passage.number)
        return {"subjects": [subject(name, *numbers) for name, numbers in filed.items()]}

    def plan(asked):
        chance = random.Random(asked.body["model"] + asked.data)
        own = [{"title": name, "subjects": [n]} for n, name in asked.subjects.items() if chance.random() < 0.7]
        return {"pages": [*own, {"title": asked.subjects[1], "parts": list(asked.subjects)}]}

    model.read, model.plan = read, plan


@pytest.mark.parametrize("seed", range(int(os.environ.get("PROMISE_SEEDS", 4))))
def test_the_promises_hold_through_upgrades_that_file_passages_anew(seed, written, model, note, tmp_path):
    liar(model, careless=False)
    if seed % 2:
        fickle(model)
    written.init(git=False)
    world = World(written, note, random.Random(seed), filed_by_name=not seed % 2)
    for step in ["ingest", *world.chance.choices(["ingest", "update", "edit", "upgrade"], [2, 2, 4, 3], k=14)]:
        before, away = len(world.history), world.struck - world.shown()
        getattr(world, step)()
        world.check(tmp_path)
        assert not away & world.shown(), "what a person overruled stays away"
        if len(world.history) > before:
            world.check_settled(tmp_path)
