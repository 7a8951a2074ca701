"""Turkish. `en.py` says what each constant means."""

NAMES = "turkish türkçe"
COMMON_WORDS = "ve bir bu için ile olarak olan daha çok gibi sonra kadar"
STEMMER = "turkish"
AFTER_ORDINAL = r"(?:Dünya Savaşı|Yüzyıl|Sınıf|Bölüm|Cadde|Sokak)"
