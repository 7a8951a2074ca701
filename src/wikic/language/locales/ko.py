"""Korean. `en.py` says what each constant means."""

NAMES = "korean 한국어"
SCRIPT = "\uac00-\ud7af"
POINTS_BACK = "[이그](?:것|는|들|러한| )|그녀"
WARNING_LABEL = "경고|주의|위험"
