"""Polish. `en.py` says what each constant means."""

NAMES = "polish polski"
COMMON_WORDS = "w z na nie jest oraz przez dla jak od po ale który"
STEMMER = "polish"
