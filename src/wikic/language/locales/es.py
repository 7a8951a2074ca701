"""Spanish. `en.py` says what each constant means."""

NAMES = "spanish español"
COMMON_WORDS = "el la los las de del que y en una es por con para fue su al se"
POINTS_BACK = r"(?:esto|eso|ello|él|ellas?|ellos|dich[oa]s?)\b"
WARNING_LABEL = "advertencia|precaución|peligro|atención|importante"
WALL_PHRASES = {"a login wall": "inicia sesión para", "an error page": "página no encontrada"}
STEMMER = "spanish"
MONTHS = "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
AFTER_DAY = r"(?<=\d de )"
DAY_TO_MONTH = " de "
ABBREVIATIONS = "sra srta dra ud uds avda"
ABBREVIATIONS_BEFORE_NUMBER = "pág núm"
CONFLICTED_COPY = "copia en conflicto"
