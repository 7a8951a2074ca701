"""Dutch. `en.py` says what each constant means."""

NAMES = "dutch nederlands"
COMMON_WORDS = "de het een en van is dat niet zijn voor met op aan ook werd wordt"
STEMMER = "dutch"
