"""Memory, and letting an agent or a batch service be the model."""

from wikic.api.tasks import Tasking


class Agents(Tasking):
    pass
