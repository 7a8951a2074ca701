"""The one place that reads the time."""

import os
from datetime import UTC, date, datetime

from wikic.errors import UsageError


def today() -> str:
    """Today's date as YYYY-MM-DD, or the date of `SOURCE_DATE_EPOCH` when that is set."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    if not epoch:
        return date.today().isoformat()
    try:
        return datetime.fromtimestamp(int(epoch), UTC).date().isoformat()
    except (ValueError, OverflowError, OSError):
        raise UsageError(f"SOURCE_DATE_EPOCH is {epoch!r}. Set it to seconds since 1970, or unset it.") from None
