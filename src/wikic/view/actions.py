"""What the viewer's own pages may ask it to do. Each action is the JSON body of a POST to its name."""

from abc import abstractmethod

from pydantic import BaseModel, PositiveInt

from wikic.view.live import LiveSite


class Action(BaseModel):
    @abstractmethod
    def run(self, live: LiveSite) -> object:
        """The reply, as JSON data."""


class Search(Action):
    """`wikic search`, without embeddings, which would cost a call for each letter typed."""

    text: str
    most: PositiveInt

    def run(self, live: LiveSite) -> object:
        found = live.wiki.search(self.text, self.most, embeddings="")
        with live.lock:
            return live.site.hits(found, self.text)[: self.most]


ACTIONS: dict[str, type[Action]] = {"search": Search}
