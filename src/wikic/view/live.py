"""The site of a wiki as it is on disk now."""

import threading

from wikic.data import layout
from wikic.export.contents import Contents
from wikic.export.site.routes import CONVERSATION, Site
from wikic.storage.snapshot import PublicSnapshot
from wikic.view.conversation import Conversation
from wikic.wiki import Wiki


class LiveSite:
    """Looks at the disk when it is asked, so that nothing runs while no browser is open. Hold `lock` to use it."""

    def __init__(self, wiki: Wiki) -> None:
        self.wiki = wiki
        self.lock = threading.Lock()
        self.site = self._read(None)
        self.conversation = Conversation(wiki)

    def _read(self, earlier: Contents | None) -> Site:
        files = PublicSnapshot(self.wiki.path, earlier.files if earlier else None)
        contents = Contents(files, raw=True, memory=True, local=True, earlier=earlier)
        return Site(contents, self.wiki.lint, layout.digest(repr(sorted(files.stamps.items())), 12))

    def refresh(self) -> Site:
        if not self.site.contents.files.is_current():
            self.site = self._read(self.site.contents)
        return self.site

    def get(self, address: str) -> bytes | None:
        """A file of the site, or one that only the viewer has. Data and images stay those of the page that asks."""
        site = self.site if address.startswith(("data/", "media/")) else self.refresh()
        if address == "version":
            return site.version.encode()
        if address == CONVERSATION and site.is_searchable:
            return site.conversation(self.conversation.turns, self.wiki.model, self.wiki.judge)
        return site.get(address)
