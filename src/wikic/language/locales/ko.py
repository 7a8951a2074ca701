"""Korean. `en.py` says what each constant means."""

NAMES = "korean 한국어"
SCRIPT = "\uac00-\ud7af"
POINTS_BACK = "[이그](?:것|는|들|러한| )|그녀"
WARNING_LABEL = "경고|주의|위험"

# A particle or copula at the end of a noun. Most have one form after a vowel and another after a consonant, which
# tells 책이 (book, as subject) from 나이 (age). Those that also end many nouns need two syllables before them.
_ENDS_IN_VOWEL = "".join(map(chr, range(0xAC00, 0xD7A4, 28)))
PARTICLE = (
    f"(?<![{_ENDS_IN_VOWEL}])(?:으로[서써]?|이라[고는]|이었다|이다|이며|이고|이나|이랑|[이은을과])"
    f"|(?<=[{_ENDS_IN_VOWEL}A-Za-z0-9])(?:라[고는]|였다|[가는를와랑])"
    "|에게서?|에서|한테|께서|부터|까지|보다|처럼|마다|입니다|에"
    "|(?<=..)(?:로[서써]?|[의도만들다])"
)
CONFLICTED_COPY = "충돌(?:된|하는) 사본"
