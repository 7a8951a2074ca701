"""Viewing and exporting a wiki."""

from wikic.api.base import Base


class Sharing(Base):
    pass
