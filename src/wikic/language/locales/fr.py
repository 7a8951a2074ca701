"""French. `en.py` says what each constant means."""

NAMES = "french français"
COMMON_WORDS = "le la les des de du et est une que dans pour qui sur au pas"
POINTS_BACK = r"(?:elles?|ils|cela|ceci|cette|ces|cel(?:ui|le)-ci)\b"
WARNING_LABEL = "(?:avertissement|attention|danger|important) ?"
WALL_PHRASES = {"a login wall": "veuillez vous connecter", "an error page": "page introuvable"}
WROTE = r"Le (.+) a écrit\s?:"
MAIL_HEADERS = {"sender": "De", "date": "Envoyé", "other": "À|Objet"}
STEMMER = "french"
MONTHS = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
AFTER_DAY = r"(?<=\d )(?![A-Z])"
ABBREVIATIONS = "mme mlle mgr"
CONFLICTED_COPY = "copie en conflit"
