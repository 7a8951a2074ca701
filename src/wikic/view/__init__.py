"""The viewer: a front end that serves the wiki's site on loopback."""

from wikic.view.server import Viewer

__all__ = ["Viewer"]
