import pytest
from support.model import Raw, error

from wikic import ModelError
from wikic.storage import disk

TOPICS = (("car", "automobile"), ("boat", "vessel"))


@pytest.fixture
def embedded(model):
    """The texts that the server was sent. It knows two topics."""
    texts = []

    def respond(body):
        texts.extend(body["input"])
        vectors = ([float(any(word in text for word in topic)) for topic in TOPICS] + [0.1] for text in body["input"])
        return Raw({"data": [{"index": at, "embedding": vector} for at, vector in enumerate(vectors)]})

    model.respond = respond
    return texts


@pytest.fixture
def garage(kept):
    return kept({"a/1.md": "# One\n\nThe automobile is red.", "a/2.md": "# Two\n\nThe vessel is blue."})


def test_meaning_finds_what_words_do_not_and_only_when_it_is_asked_for(garage, embedded, monkeypatch):
    assert garage.search("car") == embedded == []
    monkeypatch.setenv("WIKIC_EMBEDDINGS", "mock")
    [hit] = garage.search("car", explain=True)
    assert hit.path == "a/1.md"
    assert "near in meaning" in hit.why[0]
    assert "blue" in garage.context("boat").text


def test_only_new_text_is_embedded(garage, embedded, kept):
    garage.search("car", embeddings="mock")
    embedded.clear()
    kept({"a/3.md": "# Three\n\nAnother automobile."})
    assert len(garage.search("car", embeddings="mock")) == 2
    assert embedded == ["Three\nAnother automobile."]


@pytest.mark.parametrize("reply", [error(404, "no such model"), Raw({"data": []}), Raw("<html>")])
def test_a_server_that_fails_is_named_with_the_remedy(garage, model, reply):
    model.respond = lambda body: reply
    with pytest.raises(ModelError, match="without --embeddings"):
        garage.search("car", embeddings="mock")


def test_a_model_that_finds_everything_alike_does_not_make_everything_an_answer(garage, model):
    def respond(body):
        topics = (*TOPICS, ("penicillin",))
        vectors = ([float(any(word in text for word in topic)) for topic in topics] + [2] for text in body["input"])
        return Raw({"data": [{"index": at, "embedding": vector} for at, vector in enumerate(vectors)]})

    model.respond = respond
    assert "red" in garage.query("What colour is the car?", embeddings="mock").answer
    assert not garage.query("Who discovered penicillin?", embeddings="mock").answered


def test_stored_vectors_serve_a_read_only_wiki_and_damaged_ones_are_made_again(garage, embedded, monkeypatch):
    garage.search("car", embeddings="mock")
    [store] = (garage.path / ".wikic").glob("vectors-*")
    store.write_bytes(store.read_bytes()[:4096] + b"junk" * 2048)
    assert garage.search("car", embeddings="mock")[0].path == "a/1.md"
    embedded.clear()
    monkeypatch.setattr(disk, "is_writable", lambda root: False)
    assert garage.search("boat", embeddings="mock")[0].path == "a/2.md"
    assert not any("vessel" in text for text in embedded)
