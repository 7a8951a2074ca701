"""German. `en.py` says what each constant means."""

NAMES = "german deutsch"
COMMON_WORDS = "der die das und ist ein eine mit von den zu nicht im auf für dem"
POINTS_BACK = r"(?:er|dies(?:e[mnrs]?)?|dabei|dadurch|deshalb)\b"
WARNING_LABEL = "warnung|achtung|vorsicht|gefahr|wichtig"
WALL_PHRASES = {"a login wall": "bitte melden sie sich an", "an error page": "seite nicht gefunden"}
BEFORE_PAGE_NUMBER = "seite "
STEMMER = "german"
