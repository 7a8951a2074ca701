"""Greek. `en.py` says what each constant means."""

NAMES = "greek ελληνικά"
SCRIPT = "\u0370-\u03ff"
STEMMER = "greek"
