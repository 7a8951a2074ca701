"""Russian. `en.py` says what each constant means."""

NAMES = "russian русский"
SCRIPT = "\u0400-\u04ff"
POINTS_BACK = r"(?:он[аои]?|его|её|их|эт(?:о|от|а|и))\b"
WARNING_LABEL = "внимание|предупреждение|осторожно|важно"
STEMMER = "russian"
