"""Arabic. `en.py` says what each constant means."""

NAMES = "arabic العربية"
SCRIPT = "\u0600-\u06ff"
STEMMER = "arabic"
