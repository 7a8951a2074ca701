"""An agent's long-term memory."""

import copy
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from wikic import clock, disk
from wikic.api.base import Base
from wikic.errors import UsageError

if TYPE_CHECKING:
    from wikic.memory.conventions import AgentsFile
    from wikic.memory.distilling import Distilled
    from wikic.memory.importing import Imported
    from wikic.memory.orientation import Orientation
    from wikic.memory.remembering import Forgotten, Remembered


class Signing(Base):
    _owner = "user"

    def acting_as(self, owner: str | None = None, reason: str | None = None) -> Self:
        """The same wiki, whose changes record who made them and why, in the log and in the commit."""
        from wikic.markdown.inline import one_line, shorten
        from wikic.memory.remembering import refuse_secrets

        refuse_secrets(f"{owner}\n{reason}")
        signed, why = copy.copy(self), shorten(one_line(reason or ""), 300)
        signed._owner = shorten(one_line(owner or ""), 60) or self._owner
        if owner or why:
            signed._options = replace(self._options, signature=f"By {signed._owner}" + f": {why}" * bool(why))
        return signed


class Remembering(Signing):
    def remember(
        self,
        text: str,
        *,
        topic: str | None = None,
        category: str | None = None,
        tags: Sequence[str] = (),
        expires: str | None = None,
        replaces: bool | str = False,
        review: bool = False,
    ) -> "Remembered":
        """Keep `Topic: fact` or `编译：主题：内容` in `memory/`, with no model. It creates the wiki if need be.

        Older facts on the topic stay, unless `replaces` is True or has words of theirs. `expires` is a date,
        a span such as "30d", or "never", and holds for the whole topic.
        """
        from wikic.memory import phrasing, remembering
        from wikic.pipeline.setup import ensure_wiki

        topic, fact = phrasing.split_topic(text, topic)
        tags = [tags] if isinstance(tags, str) else tags
        note = remembering.Note(topic, fact, self._owner, category, tags, expires, replaces)
        remembering.check(note)
        phrasing.expiry(expires or "never", clock.today())  # A wrong date should leave no new wiki behind.
        ensure_wiki(self.path)
        return remembering.remember(self.path, note, self._options, review)

    def forget(
        self,
        entry: str | None = None,
        *,
        fact: str | None = None,
        all: bool = False,
        expired: bool = False,
        review: bool = False,
    ) -> "Forgotten":
        """Archive an entry, named by topic, path or id; or `all` of them; or the `expired` ones.

        With `fact`, only the entry's facts that have those words go. Forgetting what is not there does nothing.
        """
        from wikic.memory import remembering

        if [bool(entry and entry.strip()), all, expired].count(True) != 1 or (fact and not entry):
            raise UsageError("Say what to forget: one entry, or all of them, or those that have expired.")
        done = remembering.forget(self.path, entry, fact, expired, self._options, review)
        if self.base and (all or not (done.forgotten or done.facts or expired)):
            done.warnings.append("Base wikis are read-only, so what they hold is still found.")
        return done

    def orient(self, *, max_chars: int = 2000) -> "Orientation":
        """The schema's essentials, a map of the pages and the latest changes, in at most `max_chars`."""
        from wikic.memory import orientation
        from wikic.pipeline.driver import viewing

        if max_chars < orientation.FEWEST_CHARACTERS:
            raise UsageError(f"A map needs at least {orientation.FEWEST_CHARACTERS} characters. Allow more.")
        with viewing(self.path) as workspace:
            return orientation.orient(workspace, [layer.name for layer in self.base], clock.today(), max_chars)

    def export_agents(
        self, file: str | os.PathLike[str] | None = None, *, max_chars: int = 4000, check: bool = False
    ) -> "AgentsFile":
        """Write memory, with that of the layers, into a block of AGENTS.md or CLAUDE.md. `check` only compares."""
        from wikic.memory import conventions
        from wikic.search.library import Shelf

        layers = [conventions.standing(root, clock.today()) for root in Shelf(self.path, self.base).roots]
        return conventions.export(layers, os.fspath(file) if file else None, max_chars, check)

    def distill(self, transcript: str | os.PathLike[str]) -> "Distilled":
        """Draft what a conversation has worth remembering, for `review`. It is a text or JSONL file, or `-`."""
        from wikic.memory import distilling
        from wikic.pipeline.setup import ensure_wiki
        from wikic.sources.decoding import decode

        file, piped = disk.user_path(transcript), transcript == "-"
        try:
            text = decode(sys.stdin.buffer.read() if piped else file.read_bytes()).text
        except OSError as error:
            raise UsageError(f"Cannot read {file}: {error.strerror}. Name a text or JSONL transcript.") from None
        ensure_wiki(self.path)
        return distilling.distill(self.path, text, "stdin" if piped else file.name, self._owner, self._options)

    def import_notes(self, folder: str | os.PathLike[str], *, review: bool = False) -> "Imported":
        """Copy notes, an Obsidian vault or an INDEX.md with data/ into `memory/`. The originals are only read."""
        from wikic.memory import importing
        from wikic.pipeline.setup import ensure_wiki

        notes = importing.read_folder(disk.user_path(folder).resolve(), self.path)
        ensure_wiki(self.path)
        return importing.bring_in(self.path, notes, self._owner, self._options, review)
