"""German. `en.py` says what each constant means."""

NAMES = "german deutsch"
COMMON_WORDS = "der die das und ist ein eine mit von den zu nicht im auf für dem"
POINTS_BACK = r"(?:er|dies(?:e[mnrs]?)?|dabei|dadurch|deshalb)\b"
WARNING_LABEL = "warnung|achtung|vorsicht|gefahr|wichtig"
WALL_PHRASES = {"a login wall": "bitte melden sie sich an", "an error page": "seite nicht gefunden"}
BEFORE_PAGE_NUMBER = "seite "
WROTE = r"Am (.+?)(?: Uhr)? schrieb (.+):"
MAIL_HEADERS = {"sender": "Von", "date": "Gesendet|Datum", "other": "An|Betreff"}
STEMMER = "german"
MONTHS = "Januar/Jänner Februar März April Mai Juni Juli August September Oktober November Dezember"
AFTER_DAY = r"(?<=\d\. )"
DAY_TO_MONTH = r"\. "
ABBREVIATIONS = "bzw vgl ggf sog evtl inkl zzgl bspw hr"
ABBREVIATIONS_AT_END = "mio mrd tsd usw"
ABBREVIATIONS_BEFORE_NUMBER = "nr abb abs bd kap"
OPENERS = "Der Die Das Er Sie Es Danach"
BEFORE_ORDINAL = r"(?:(?<!I )[Aa]m|[Ii]m|[Vv]om|[Zz]u[mr]|[Bb]eim|[Dd](?:e[mnrs]|as|ie)|(?:sein|ihr)e[mnrs]?)"
AFTER_ORDINAL = (
    r"(?:Januar|Jänner|Februar|März|Mai|Juni|Juli|Oktober|Dezember|Jahrhunderts?|Jh|Weltkriege?s?|Auflage|Bundesliga)\b"
    r"|(?:April|August|September|November) \d{4}|[Uu]nd \d"
)
CONFLICTED_COPY = "in Konflikt stehende Kopie|Konfliktkopie"
