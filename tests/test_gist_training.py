"""Training Gist, and what `train default` stands for."""

import json
import shutil
from pathlib import Path

import pytest
from toy import FIELDS, TINY, TINY_GIST, snapshot, toy_records, write_jsonl

import keygist
from keygist.training import default

INSTANT = 1e-9  # minutes: one step
NEW_FIELDS = {"astrolabe": "medieval wayfinding", "kiln": "studio ceramics"}

pytestmark = pytest.mark.filterwarnings("ignore:.*never fell", "ignore:.*too few present gold")


def train(file, out, method="gist", settings=TINY_GIST, **options):
    return keygist.train(method, file, out=out, settings=settings, threads=1, **options)


def recalls(model, records):
    scores = keygist.evaluate(records, model=model, top=1, absent=1).scores
    return scores["present_r@M"], scores["absent_r@M"]


@pytest.fixture(scope="module")
def toy_gist(toy_file, tmp_path_factory):
    return train(toy_file, tmp_path_factory.mktemp("models") / "gist")


def test_it_learns_present_and_absent_phrases_from_nothing(toy_gist):
    assert min(recalls(toy_gist, toy_records(40, seed=1))) > 0.9
    assert [path.name for path in toy_gist.folder.parent.iterdir()] == ["gist"]


def test_a_model_holds_only_the_phrases_that_records_share(toy_gist):
    contents = b"".join(snapshot(toy_gist.folder).values())
    assert all(field.encode() in contents for field in FIELDS.values())
    own = [record["keyphrases"][0].split()[0] for record in toy_records(400, seed=0)]
    assert not any(word.encode() in contents for word in [*own, "propose", "Costs"])


def test_a_run_that_is_stopped_and_resumed_gives_the_same_model(toy_gist, toy_file, tmp_path):
    stopped = train(toy_file, tmp_path / "m", max_minutes=INSTANT)
    assert stopped.manifest.training["ended_by"] == "time limit"
    assert stopped.predict("We propose vatokuzi sensing.")
    with pytest.raises(keygist.TrainingError, match="unfinished run"):
        train(toy_file, tmp_path / "m")
    resumed = train(toy_file, tmp_path / "m", resume=True)
    records = toy_records(10, seed=1)
    assert list(resumed.predict_many(records)) == list(toy_gist.predict_many(records))


def test_default_adapts_the_bundled_model_to_200_records(run, model, tmp_path):
    file = write_jsonl(tmp_path / "own.jsonl", toy_records(200, seed=0, fields=NEW_FIELDS))
    status, _, err = run("train", "default", file, "--out", tmp_path / "m", "--set", "epochs=3")
    assert (status, "adapting the bundled model" in err) == (0, True)
    adapted, unseen = keygist.load(tmp_path / "m"), toy_records(30, seed=1, fields=NEW_FIELDS)
    assert adapted.manifest.training["init"] == "gist"
    assert recalls(model, unseen)[1] == 0
    assert min(recalls(adapted, unseen)) > 0.9
    phrases = adapted.predict("We train a convolutional neural network to classify images.")
    assert "convolutional neural network" in [phrase.text for phrase in phrases[:3]]


def test_default_starts_from_nothing_with_enough_records(toy_file, tmp_path, monkeypatch):
    monkeypatch.setattr(default, "ENOUGH_RECORDS", 400)
    model = train(toy_file, tmp_path / "m", "default", {}, max_minutes=INSTANT)
    assert (model.manifest.method, model.manifest.training["init"]) == ("gist", None)


@pytest.mark.parametrize("keyphrases", [["graph"], ["tree"], ["of the"]])
def test_two_records_are_enough(keyphrases, tmp_path):
    file = write_jsonl(tmp_path / "two.jsonl", [{"text": "A graph.", "keyphrases": keyphrases}] * 2)
    phrases = train(file, tmp_path / "m").predict("A graph.", absent=9)
    assert [phrase.text for phrase in phrases if phrase.present] == ["graph"]


def test_a_model_of_narratives_trusts_itself_with_them(tmp_path):
    def told(records):
        return [record | {"abstract": f"She told me. {record['abstract']}"} for record in records]

    model = train(write_jsonl(tmp_path / "told.jsonl", told(toy_records(200, 0))), tmp_path / "m")
    assert recalls(model, told(toy_records(20, seed=1)))[1] > 0.9


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("default", {"settings": TINY}),
        ("default", {"settings": {}, "init": Path(__file__).parent / "saved" / "v1" / "model"}),
        ("default", {"settings": {"beam_width": 2}, "init": "default"}),
        ("copyrnn", {"settings": {}, "init": "default"}),
    ],
)
def test_default_is_copyrnn_where_only_that_fits(method, options, tmp_path):
    file = write_jsonl(tmp_path / "few.jsonl", toy_records(10, seed=0))
    model = train(file, tmp_path / "m", method, max_minutes=INSTANT, **options)
    assert model.manifest.method == "copyrnn"


def test_default_resumes_a_copyrnn_checkpoint(tmp_path):
    file = write_jsonl(tmp_path / "few.jsonl", toy_records(10, seed=0))
    train(file, tmp_path / "m", "copyrnn", {"epochs": 3}, max_minutes=INSTANT)
    shutil.rmtree(tmp_path / "m")
    model = train(file, tmp_path / "m", "default", {"epochs": 3}, resume=True)
    saved = json.loads((model.folder / "model.json").read_text())
    assert (saved["method"], saved["training"]["steps"]) == ("copyrnn", 3)
