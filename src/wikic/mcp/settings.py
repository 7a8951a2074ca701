"""What the person who starts the server allows. No tool call can change it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    """`folders` are those that files may be ingested from. `owner` overrides the name that a client gives."""

    read_only: bool = False
    confirm_writes: bool = False
    trust_web: bool = False
    allow_private: bool = False
    folders: tuple[Path, ...] = ()
    owner: str | None = None


def default_folders() -> tuple[Path, ...]:
    """The project that the client was started in. Desktop clients start in `/` or at home, which is too much."""
    here = Path.cwd().resolve()
    return () if Path.home().resolve().is_relative_to(here) else (here,)
