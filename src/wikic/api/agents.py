"""Memory, and letting an agent or a batch service be the model."""

from wikic.api.base import Base


class Agents(Base):
    pass
