"""Search by meaning, with the real model."""

import json
from pathlib import Path

import psutil
import pytest

from gatework import Settings
from gatework.evidence import Entailment
from gatework.library import EMBEDDING_MODEL, Embedding, fill_vectors, meaning

from support import need
from support.notes import ARTICLE

pytestmark = pytest.mark.real_model
TELESCOPE = "# Webb\n\nThe space telescope keeps its mirror cold behind a shield of five layers.\n"


@pytest.fixture(scope="module")
def embedding():
    need(Entailment.installed(), "the verify extra is not installed")
    model = Embedding(threads=1)
    try:
        model.model()
    except Exception as error:
        need(False, str(error))
    return model


@pytest.fixture
def gatework(opened, embedding, vault, monkeypatch):
    monkeypatch.setattr(Settings, "embedding", lambda _: embedding)
    vault.mkdir()
    (vault / "webb.md").write_text(TELESCOPE, encoding="utf-8")
    (vault / "buses.md").write_text(ARTICLE, encoding="utf-8")
    return opened(embedding_model=EMBEDDING_MODEL)


def wait_for_fillers():
    psutil.wait_procs(
        [one for one in psutil.Process().children() if fill_vectors.__name__ in one.cmdline()], 120
    )


def test_the_model_agrees_with_the_reference_implementation(embedding):
    rows = json.loads(Path(__file__).with_name("reference.json").read_text(encoding="utf-8"))

    vectors = embedding.model().vectors([row["text"] for row in rows])

    for vector, row in zip(vectors, rows, strict=True):
        assert vector[:8] == pytest.approx(row["start"], abs=1e-3)


def test_words_and_questions_find_the_other_language(gatework):
    assert [(hit.title, hit.match) for hit in gatework.search("望远镜")] == [("Webb", "meaning")]
    assert gatework.search("红烧肉") == []

    answer = gatework.ask("降价的钱是从哪里来的？议会怎么支付的").outputs
    assert answer["by_meaning"] == 1 and "levy on late parking" in answer["points"][0]["quote"]
    assert gatework.ask("望远镜怎样给镜面降温？").outputs["found"]
    assert not gatework.ask("红烧肉要炖多久？").outputs["found"]


def test_a_question_leaves_many_vectors_to_the_background_and_says_so(gatework, monkeypatch):
    monkeypatch.setattr(meaning, "_PASSAGES_ON_THE_SPOT", 0)

    first = gatework.ask("How does the telescope keep its mirror cold?").outputs
    assert first["found"] and first["by_meaning"] == 0
    assert "Searched by meaning: 0%. The rest is being prepared" in first["summary"][-1]["en"]

    wait_for_fillers()
    later = gatework.ask("望远镜怎样给镜面降温？").outputs
    assert later["by_meaning"] == 1 and later["points"][0]["title"] == "Webb"


def test_vectors_are_kept_and_those_there_are_serve(gatework, embedding, vault, monkeypatch):
    assert gatework.index().by_meaning == 1
    started = []
    monkeypatch.setattr(meaning, "_PASSAGES_ON_THE_SPOT", 0)
    monkeypatch.setattr(fill_vectors, "start", lambda *given: started.append(given))

    (vault / "webb.md").rename(vault / "renamed.md")
    assert gatework.ask("望远镜怎样给镜面降温？").outputs["by_meaning"] == 1 and not started

    (vault / "cat.md").write_text("The cat was weighed, and it weighs 4 kg.", encoding="utf-8")
    answer = gatework.ask("What does the cat weigh?").outputs
    assert 0 < answer["by_meaning"] < 1 and started and answer["points"][0]["title"] == "cat"
    assert gatework.search("望远镜")[0].file == str(vault / "renamed.md")


def test_a_model_that_cannot_be_had_costs_only_the_meaning(opened, save, tmp_path):
    need(Entailment.installed(), "the verify extra is not installed")
    gatework = opened(embedding_model=str(tmp_path))

    answer = gatework.ask("Who paid for the cut?", within=save()).outputs

    assert answer["found"] and answer["by_meaning"] == 0
    assert "the folder lacks config.json" in answer["summary"][-1]["en"]
    assert "the folder lacks" in gatework.index(save()).notice.en


def test_a_download_that_fails_in_the_background_is_told_next_time(opened, save, monkeypatch):
    need(Entailment.installed(), "the verify extra is not installed")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    gatework, path = opened(embedding_model="nobody/nothing"), save()

    gatework.ask("Who paid for the cut?", within=path)
    wait_for_fillers()
    said = gatework.ask("Who paid for the cut?", within=path).outputs["summary"][-1]["en"]
    wait_for_fillers()

    assert "nobody/nothing is not available" in said
