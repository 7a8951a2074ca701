"""Portuguese. `en.py` says what each constant means."""

NAMES = "portuguese português"
COMMON_WORDS = "o os de do da que e em uma um para com não dos foi ao"
POINTS_BACK = r"(?:isso|isto|el[ea]s?)\b"
WARNING_LABEL = "aviso|atenção|cuidado|perigo"
STEMMER = "portuguese"
