"""The exceptions that wikic raises. Each message names the cause and the remedy."""


class WikicError(Exception):
    """Something could not be done. The wiki is as it was."""

    exit_code = 1


class UsageError(WikicError):
    """The call was wrong, or there is no wiki to apply it to."""

    exit_code = 2


class SourceError(WikicError):
    """A source could not be fetched or read."""


class ModelError(WikicError):
    """The model could not be reached, or gave nothing usable."""


class ConflictError(WikicError):
    """Going on would overwrite somebody's edit."""
