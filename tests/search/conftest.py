import pytest

from wikic import Wiki

BRIDGE = (
    "# Tarn Bridge\n\nTarn Bridge is a stone road bridge over the Orvik estuary. Tarn Bridge opened in 1902. "
    "Tarn Bridge was designed by Ilse Varga.\n\n## Size\n\nTarn Bridge has five arches and is 140 m long."
)
ENGINEER = "# Ilse Varga\n\nIlse Varga was a civil engineer. She was born in Kestrel Bay in 1861."


@pytest.fixture
def valley(wiki, note):
    """A compiled wiki of two sources, one of which names the other."""
    wiki.ingest(note("bridge", BRIDGE), note("varga", ENGINEER))
    return wiki


@pytest.fixture
def kept(tmp_path):
    """Makes a wiki that wikic did not compile, from paths and their texts."""

    def make(files, name="kept", schema="# Schema\n"):
        for path, text in {"SCHEMA.md": schema, **files}.items():
            file = tmp_path / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.encode() if isinstance(text, str) else text)
        return Wiki(tmp_path / name)

    return make
