"""Text in a human language: sentences, words, names, figures, dates and fixed labels.

The words of each language stand in one module of `locales/`, named by its code, as upper-case constants.
No other module holds any: it asks `vocabulary` for a constant by name, and gets it from every language at once.

    # locales/en.py                        # locales/zh.py
    GREETINGS = "hello hi"                 GREETINGS = "你好 您好"
    FAREWELL = r"\\bgood ?bye\\b"            FAREWELL = "再[见見]"

    vocabulary.words("GREETINGS")          ("hello", "hi", "你好", "您好")
    vocabulary.words("GREETINGS", "en")    ("hello", "hi")
    vocabulary.pattern("FAREWELL")         r"(?:\\bgood ?bye\\b|再[见見])", for use in a regular expression

A constant may also be a dict of such strings, read with `word_table` or `pattern_table`, or of other
values, read with `merged`. `by_language` gives any constant as each language has it. Patterns are joined,
so they hold no global flags, and no capturing groups unless the constant says so: the caller passes `re.I`.

To show fixed words in the user's language, write them in English in the code and translate them in each locale:
`labels.label` reads LABELS, which stand on pages and are recognised again, and `labels.message` reads MESSAGES,
which are only shown. What has no translation stays English.

To add a language, add one file to `locales/`. Only NAMES is required. `locales/en.py` describes the constants.
"""
