"""Japanese. `en.py` says what each constant means."""

NAMES = "japanese 日本語"
SCRIPT = "\u3040-\u30ff"
# Japanese is also written with the script of this language, so a few kana outweigh many Chinese characters.
BORROWS_SCRIPT = "zh"
POINTS_BACK = "[こそ][れの]|彼"
WARNING_LABEL = "警告|ご?注意|危険"
WALL_PHRASES = {"a login wall": "ログインして|ログインが必要", "an error page": "ページが見つかりません"}
WALL_TITLES = {"a login wall": "ログイン"}
CONFLICTED_COPY = "競合コピー"
