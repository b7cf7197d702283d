import subprocess
import sys

import pytest

from inbound.ranking.meaning import DEFAULT_MODEL, SentenceModel
from inbound.ranking.vectors import pack, unpack


@pytest.fixture(scope="module")
def model():
    return SentenceModel(DEFAULT_MODEL)


def test_texts_about_one_thing_lie_close_without_sharing_a_word(model):
    bread, baking, engines = model.embed(["A sourdough loaf", "Baking bread at home", "Jet engine repair"])
    assert bread @ baking > bread @ engines + 0.3


def test_a_vector_does_not_depend_on_the_texts_beside_it(model):
    assert (model.embed(["Tide tables"])[0] == model.embed(["A much longer text", "Tide tables"])[1]).all()


@pytest.mark.parametrize(
    "text", ["데이터베이스 색인을 고르는 방법", "如何选择数据库索引", "Как выбрать индекс", ""]
)
def test_text_that_the_model_cannot_read_has_no_meaning(model, text):
    assert not model.embed([text]).any()


def test_stored_vectors_keep_their_direction(model):
    [vector] = model.embed(["Tide tables"])
    stored, missing = unpack([pack(vector), None], len(vector))
    assert stored @ vector > 0.999
    assert not missing.any()


def test_a_model_that_was_fetched_before_loads_without_the_hubs_client(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path))
    load = """import sys, inbound.ranking.meaning as meaning
meaning.SentenceModel(meaning.DEFAULT_MODEL)
print("huggingface_hub.file_download" in sys.modules)"""

    def needs_the_client():
        return subprocess.check_output([sys.executable, "-c", load], text=True).strip() == "True"

    assert [needs_the_client(), needs_the_client()] == [True, False]
    [link] = (tmp_path / "inbound").iterdir()
    link.unlink()
    link.symlink_to(tmp_path / "cleared")
    assert [needs_the_client(), needs_the_client()] == [True, False]


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"must hold tokenizer\.json"):
        SentenceModel(str(tmp_path))
