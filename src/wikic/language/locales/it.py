"""Italian. `en.py` says what each constant means."""

NAMES = "italian italiano"
COMMON_WORDS = "il lo di che è una per con del della gli non nel sono"
POINTS_BACK = r"(?:ciò|quest[oaie]|ess[oai])\b"
WARNING_LABEL = "avvertenza|attenzione|pericolo"
STEMMER = "italian"
