import pytest

from wikic.lint.secrets import find_secrets
from wikic.markdown.active_content import find_scripts

RANDOM = "q7Lm2Zx9" + "Rt4Vb8Kc1Nw6Hd3Fy5Js0Pg2Ue7A"  # Invented, and joined here so that no scanner stops a push.


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (f"OPENAI_API_KEY=sk-proj-{RANDOM}", "API key"),
        (f"密钥是sk-{RANDOM}。", "API key"),
        (f"```\nexport T=ghp_{RANDOM}\n```", "GitHub token"),
        ("AKIA" + RANDOM[:16].upper(), "AWS access key"),
        (f"-----BEGIN RSA {'PRIVATE'} KEY-----\n{RANDOM}", "private key"),
        (f"Authorization: Bearer {RANDOM}", "bearer token"),
        ("postgres://app:tarn1902x@db.internal/app", "password in a URL"),
        ("The password is tarn1902x", "password"),
        ("数据库密码：tarn1902x", "password"),
        (f'"client_secret": "{RANDOM}"', "API key"),
    ],
)
def test_credentials_are_found_once_each(text, kind):
    assert [secret.kind for secret in find_secrets(text)] == [kind]


@pytest.mark.parametrize(
    "text",
    [
        "OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx",
        "api_key: your-api-key-goes-here-123456",
        "See [[task-planning-for-long-running-agents-2026]] and sk-learn-pipelines-for-beginners-2026.",
        "postgres://user:password@localhost/db and https://user:${TOKEN1}@host",
        "The password is required. password = os.getenv('DB1')",
        "sha256: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
    ],
)
def test_placeholders_slugs_and_hashes_are_not_secrets(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("<SCRIPT src=a.js></SCRIPT>", "<script> tag"),
        ('<img alt="a > b"\n onError=go()>', "onerror handler"),
        ("<svg/onload=go()>", "onload handler"),
        ('<a href=" java&#115;cript:go()">x</a>', "javascript: link"),
        ("[x](javascript:go())", "javascript: link"),
        ("$a <script>go()</script> b$", "<script> tag"),
    ],
)
def test_active_html_is_found(text, kind):
    assert [script.kind for script in find_scripts(text)] == [kind]


@pytest.mark.parametrize(
    "text",
    ["`<script>`", "```html\n<script>go()</script>\n```", "&lt;script>", "a < b, online=1", '<b title="onload=x">'],
)
def test_html_that_is_only_shown_is_not_active(text):
    assert find_scripts(text) == []
