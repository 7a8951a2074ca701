"""Swedish. `en.py` says what each constant means."""

NAMES = "swedish svenska"
COMMON_WORDS = "och att det som en ett är på för av med till den inte har"
STEMMER = "swedish"
