"""What the viewer's own pages may ask it to do. Each action is the JSON body of a POST to its name."""

from abc import abstractmethod

from pydantic import BaseModel, NonNegativeInt, PositiveInt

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


class Ask(Action):
    question: str

    def run(self, live: LiveSite) -> object:
        return {"turn": live.conversation.ask(self.question.strip())}


class Save(Action):
    turn: NonNegativeInt
    question: str

    def run(self, live: LiveSite) -> object:
        live.conversation.save(self.turn, self.question)
        return {"turn": self.turn}


class Clear(Action):
    def run(self, live: LiveSite) -> object:
        live.conversation.clear()
        return {}


ACTIONS: dict[str, type[Action]] = {"search": Search, "ask": Ask, "save": Save, "clear": Clear}
