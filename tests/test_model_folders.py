import json
import shutil
from pathlib import Path

import pytest
from toy import snapshot

import keygist
from keygist.formats.atomic import replacing_folder
from keygist.models.registry import METHODS

SAVED = Path(__file__).parent / "saved"
EXTRACTORS = json.loads((SAVED / "v1" / "extractors" / "expected.json").read_text())
TEXT = "Costs stay low. We propose vatokuzi sensing. It needs a compiler."


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAVED / "v1" / "model", tmp_path / "model")


def edit_manifest(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.filterwarnings("ignore:.*never fell")
@pytest.mark.parametrize(("method", "name"), [("copyrnn", "model"), ("gist", "gist")])
def test_a_format_1_model_predicts_and_fine_tunes(method, name, toy_file, tmp_path):
    folder = SAVED / "v1" / name
    expected = {("vatokuzi sensing", True), ("program analysis", False)}
    tuned = keygist.train(method, toy_file, out=tmp_path / "t", init=folder, max_minutes=1e-9)
    for model in (keygist.load(folder), tuned):
        assert {(p.text, p.present) for p in model.predict(TEXT, top=1, absent=1)} == expected


@pytest.mark.parametrize("method", EXTRACTORS["scores"])
def test_a_format_1_extractor_gives_the_scores_that_it_gave(method):
    model = keygist.load(SAVED / "v1" / "extractors" / method)
    (phrases,) = model.predict_many([EXTRACTORS["document"]], top=3)
    scores = {phrase.text: phrase.score for phrase in phrases}
    assert scores == pytest.approx(EXTRACTORS["scores"][method], abs=1e-4)


def test_a_format_1_gist_gives_the_scores_that_it_gave():
    model = keygist.load(SAVED / "v1" / "gist")
    (phrases,) = model.predict_many([EXTRACTORS["document"]], top=3)
    scores = {"vatokuzi sensing": 1, "program analysis": 0.9968, "sensing": 2.07e-7}
    assert {p.text: p.score for p in phrases[:3]} == pytest.approx(scores, rel=0.1)


def test_every_method_has_a_saved_model():
    # RNN's format is CopyRNN's.
    assert {*EXTRACTORS["scores"], "gist", "copyrnn", "rnn"} == set(METHODS)


@pytest.mark.parametrize("checkpoint", ["checkpoint", "mlm-crf-checkpoint", "gist-checkpoint"])
def test_a_format_1_checkpoint_resumes(checkpoint, tmp_path):
    shutil.copytree(SAVED / "v1" / checkpoint, tmp_path / "m.checkpoint")
    (tmp_path / "toy.jsonl").write_bytes((SAVED / "v1" / "toy.jsonl").read_bytes())
    saved_run = json.loads((tmp_path / "m.checkpoint" / "run.json").read_text())
    earlier_log = (tmp_path / "m.checkpoint" / "training-log.jsonl").read_text().splitlines()
    if (tmp_path / "m.checkpoint" / "exported").exists():
        earlier_log.pop()  # a validation at the time limit, which a whole run would not have
    model = keygist.train(
        saved_run["plan"]["method"],
        tmp_path / "toy.jsonl",
        out=tmp_path / "m",
        settings=saved_run["plan"]["settings"],
        resume=True,
    )
    log = (model.folder / "training-log.jsonl").read_text().splitlines()
    assert log[: len(earlier_log)] == earlier_log
    assert model.manifest.training["ended_by"] == "last epoch"
    assert model.manifest.validation["present_f1@5"] > 0.3  # of a possible 1/3


def test_a_newer_format_names_both_versions(fails, folder):
    edit_manifest(folder, format_version=99)
    message = fails("predict", "--text", TEXT, "--model", folder)
    assert "format version 99" in message
    assert "up to version 1" in message


@pytest.mark.parametrize("name", sorted(path.name for path in (SAVED / "v1" / "model").glob("*")))
@pytest.mark.parametrize("harm", ["remove", "cut"])
def test_a_damaged_file_is_named(fails, folder, name, harm):
    path = folder / name
    path.unlink() if harm == "remove" else path.write_bytes(path.read_bytes()[:40])
    assert name in fails("predict", "--text", TEXT, "--model", folder)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"method": "lstm"}, "no method 'lstm'"),
        ({"settings": []}, "no valid 'settings'"),
        ({"settings": {}}, "it lacks 'beam_width'"),
        ({"format_version": "1"}, "no valid 'format_version'"),
        ({"files": {"../outside": ""}}, "the file is missing"),
    ],
)
def test_a_damaged_manifest(fails, folder, changes, message):
    edit_manifest(folder, **changes)
    assert message in fails("predict", "--text", TEXT, "--model", folder)


def test_a_folder_named_as_a_bundled_model_is_pointed_out(folder, monkeypatch):
    monkeypatch.chdir(folder.rename(folder.with_name("copyrnn")).parent)
    with pytest.warns(keygist.KeygistWarning, match=r"write \./copyrnn"):
        assert keygist.load("copyrnn").folder.parent.name == "bundled"
    assert keygist.load("./copyrnn").folder == Path("copyrnn")


def test_a_failure_while_saving_leaves_the_old_folder_alone(folder):
    before = snapshot(folder)
    with pytest.raises(keygist.OutputError, match="cannot write"), replacing_folder(folder) as new:
        (new / "model.json").write_text("{}")
        (new / "no" / "such" / "folder").write_text("")
    assert snapshot(folder) == before
    assert list(folder.parent.iterdir()) == [folder]
