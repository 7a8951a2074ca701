"""Checking statements against the passages that they cite, in any language.

    verifier = Verifier(excerpts, subject, about, replies.get)     # excerpts are numbered from 1
    verdicts = verifier.judge([Statement("It opened in 1902.", (3,))])
    checked = check_and_repair(verifier, statements, language)     # the same, with one repair

Both return None while a reply is missing, so they run inside a stage or `Session.run`. `cited.parse` reads the
Markdown in which a model cites by number, and `cited.numbered` writes the numbered passages for its prompt.
A verdict of UNTESTED means that the verifier failed its test, so that nothing it said counts.
"""
