import json
import shutil
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
import torch
from toy import TINY, snapshot, toy_records, write_jsonl

import keygist
from keygist import Document
from keygist.training.augmentation import augmented
from keygist.training.copyrnn.examples import target_phrases
from keygist.training.copyrnn.settings import DataSettings
from keygist.training.copyrnn.task import resolve_settings
from keygist.training.data import DuplicateFinder, Records

QUICK = TINY | {"epochs": 1}
INSTANT = 1e-9  # minutes: one step


def flags(settings):
    return [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]


def train(file, out, method="copyrnn", settings=QUICK, **options):
    return keygist.train(method, file, out=out, settings=settings, threads=1, **options)


def weights(model):
    return (model.folder / "weights.safetensors").read_bytes()


def log(folder):
    return [json.loads(line) for line in (folder / "training-log.jsonl").read_text().splitlines()]


def recalls(model, records):
    scores = keygist.evaluate(records, model=model, top=1, absent=1).scores
    return scores["present_r@M"], scores["absent_r@M"]


def test_copyrnn_learns_to_copy_unknown_words_and_to_generate_absent_ones(toy_model):
    present, absent = recalls(toy_model, toy_records(40, seed=1))
    assert present > 0.9
    assert absent > 0.9


def test_rnn_generates_but_cannot_copy(toy_file, tmp_path):
    model = train(toy_file, tmp_path / "m", "rnn", TINY | {"epochs": 8})
    present, absent = recalls(model, toy_records(40, seed=1))
    assert present == 0
    assert absent > 0.9


def test_the_model_records_its_run(toy_model):
    manifest, rows = toy_model.manifest, log(toy_model.folder)
    assert (manifest.training["records"], manifest.validation["documents"]) == (360, 40)
    assert manifest.training["data"][0]["name"] == "toy.jsonl"
    assert manifest.validation["loss"] == min(row["valid_loss"] for row in rows)
    assert rows[-1]["train_loss"] < rows[1]["train_loss"]
    assert [path.name for path in toy_model.folder.parent.iterdir()] == ["toy"]


def test_the_seed_decides_the_result(toy_file, tmp_path):
    one, again, other = (weights(train(toy_file, tmp_path / "m", seed=seed)) for seed in (1, 1, 2))
    assert one == again != other


@pytest.mark.filterwarnings("ignore:.*never fell")
def test_early_stopping_keeps_the_best_weights(toy_file, tmp_path):
    # What is right in training is wrong here, so the validation loss soon rises.
    wrong = [record | {"keyphrases": ["cell tectonics"]} for record in toy_records(20, seed=1)]
    valid = write_jsonl(tmp_path / "valid.jsonl", wrong)
    model = train(
        toy_file, tmp_path / "m", settings=TINY | {"epochs": 50, "patience": 2}, valid=valid
    )
    rows = log(model.folder)
    assert model.manifest.training["ended_by"] == "early stopping"
    assert model.manifest.training["best_step"] == rows[-3]["step"]
    # Fine-tuning first validates the model that it starts from.
    options = {"valid": valid, "init": model.folder, "max_minutes": INSTANT}
    again = train(toy_file, tmp_path / "n", settings={}, **options)
    first = log(again.folder)[0]["valid_loss"]
    assert first == pytest.approx(rows[-3]["valid_loss"], abs=0.05)
    assert first != pytest.approx(rows[-1]["valid_loss"], abs=0.05)


def test_a_time_limit_saves_a_model_and_resuming_finishes_the_same_run(toy_file, tmp_path):
    stopped = train(toy_file, tmp_path / "m", max_minutes=INSTANT)
    assert (stopped.manifest.training["ended_by"], stopped.manifest.training["steps"]) == (
        "time limit",
        1,
    )
    with pytest.raises(keygist.TrainingError, match=r"another run \(seed was 0\)"):
        train(toy_file, tmp_path / "m", resume=True, seed=5)
    with pytest.raises(keygist.TrainingError, match="add --resume"):
        train(toy_file, tmp_path / "m")
    with pytest.raises(keygist.TrainingError, match="init was None"):
        train(toy_file, tmp_path / "m", resume=True, init=stopped.folder, preset="cpu")
    resumed = train(toy_file, tmp_path / "m", resume=True)
    assert weights(resumed) == weights(train(toy_file, tmp_path / "straight"))
    finished = snapshot(resumed.folder)
    assert snapshot(train(toy_file, tmp_path / "m", resume=True).folder) == finished


def test_a_run_that_is_killed_twice_ends_as_if_it_never_was(toy_file, tmp_path, fails):
    settings = TINY | {"epochs": 5, "checkpoint_seconds": 0, "dropout": 0.2}
    out, checkpoint = tmp_path / "m", tmp_path / "m.checkpoint"
    arguments = ["train", "copyrnn", toy_file, "--out", out, "--threads", "1", *flags(settings)]
    command = [sys.executable, "-m", "keygist", *arguments, "--resume"]
    for validations in (2, 4):
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            while (
                not (checkpoint / "state.safetensors").exists()
                or len(log(checkpoint)) < validations
            ):
                assert process.poll() is None
                time.sleep(0.01)
            process.kill()
        assert not out.exists()
    assert "add --resume" in fails(*arguments)

    said = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    assert int(said.split("resuming at step ")[1].split()[0]) > 46  # into the third epoch
    straight = train(toy_file, tmp_path / "straight", settings=settings)
    assert weights(keygist.load(out)) == weights(straight)
    assert [row | {"minutes": 0} for row in log(out)] == [
        row | {"minutes": 0} for row in log(straight.folder)
    ]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["m", "straight"]


def test_a_damaged_checkpoint_is_named(toy_file, tmp_path):
    train(toy_file, tmp_path / "m", max_minutes=INSTANT)
    (tmp_path / "m.checkpoint" / "state.safetensors").write_bytes(b"junk")
    with pytest.raises(keygist.TrainingError, match=r"m\.checkpoint: damaged checkpoint"):
        train(toy_file, tmp_path / "m", resume=True)


def test_fine_tuning_learns_new_words(toy_model, tmp_path):
    fields = {"telescope": "radio interferometry", "compiler": "program analysis"}
    file = write_jsonl(tmp_path / "own.jsonl", toy_records(200, seed=2, fields=fields))
    test = toy_records(40, seed=3, fields=fields)
    settings = {"learning_rate": 0.02, "muon_rate": 0.01, "patience": 10}
    tuned = train(file, tmp_path / "m", settings=settings, init=toy_model.folder)
    assert recalls(toy_model, test)[1] < 0.7 < 0.9 < recalls(tuned, test)[1]
    assert tuned.manifest.training["started_from"] == toy_model.manifest.training


def test_a_run_that_does_no_good_says_so(toy_model, toy_file, tmp_path):
    harmful = {"learning_rate": 3, "epochs": 0.2}
    with pytest.warns(keygist.KeygistWarning, match="never fell"):
        tuned = train(toy_file, tmp_path / "m", settings=harmful, init=toy_model.folder)
    assert min(recalls(tuned, toy_records(40, seed=1))) > 0.9
    assert tuned.manifest.settings["beam_width"] == TINY["beam_width"]


def test_the_paper_preset_has_section_4_3s_settings_and_trains(tmp_path):
    paper = {
        "vocabulary_size": 50_000,
        "generated_words": 50_000,
        "embedding_width": 150,
        "encoder_width": 300,
        "decoder_width": 300,
        "optimizer": "adam",
        "learning_rate": 1e-4,
        "clip_norm": 0.1,
        "dropout": 0.5,
        "beam_depth": 6,
        "beam_width": 200,
        "one_word": True,
    }
    assert resolve_settings("paper", {}, None).items() >= paper.items()
    file = write_jsonl(tmp_path / "few.jsonl", toy_records(20, seed=0))
    model = train(file, tmp_path / "m", settings={"epochs": 2}, preset="paper")
    rows = log(model.folder)
    assert rows[-1]["valid_loss"] < rows[0]["valid_loss"]
    assert sum(" " not in phrase.text for phrase in model.predict("It needs a compiler.")) <= 1


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_a_run_moves_between_gpu_and_cpu(toy_file, tmp_path):
    settings = TINY | {"epochs": 8}
    train(toy_file, tmp_path / "m", settings=settings, device="cpu", max_minutes=INSTANT)
    model = train(toy_file, tmp_path / "m", settings=settings, device="cuda", resume=True)
    assert min(recalls(model, toy_records(40, seed=1))) > 0.9


def test_gold_phrases_become_targets():
    gold = ["Support Vector Machine (SVM)", "IL-6", "il 8", "a, b", "2020", "", "w " * 7]
    assert target_phrases(keygist.Document(keyphrases=gold), DataSettings()) == [
        ("support", "vector", "machine"),
        ("il", "<digit>"),
    ]


def test_an_excerpt_loses_only_the_gold_phrases_that_it_cut_off():
    gold = ("moss", "ferns", "lichen", "botany")
    whole = Document(
        title="Moss", abstract="Ferns grow. Lichen spreads. It rains.", keyphrases=gold
    )
    excerpts = set(augmented([whole] * 50, roughened=0, excerpts=1, seed=0))
    assert {Document(title="Moss", keyphrases=("moss", "botany"))} < excerpts
    for excerpt in excerpts:
        text = (excerpt.title + excerpt.abstract).lower()
        assert excerpt.keyphrases == (*(phrase for phrase in gold if phrase in text), "botany")


def test_duplicates_are_known_by_title_or_by_half_the_abstract():
    words = [f"w{index}" for index in range(100)]
    other = [f"x{index}" for index in range(100)]
    finder = DuplicateFinder(
        [Document(title="Graph Cuts: a Survey", abstract=" ".join(words)), Document()]
    )
    assert finder.is_duplicate(Document(title="graph-cuts, a survey."))
    assert finder.is_duplicate(Document(title="New", abstract=" ".join(other[:31] + words[:70])))
    assert not finder.is_duplicate(
        Document(title="Graph cuts", abstract=" ".join(other + words[:20]))
    )
    assert not finder.is_duplicate(Document())


def test_train_drops_duplicates_and_says_how_many(run, tmp_path):
    records = [
        record | {"abstract": f"Only{index} here{index}."}
        for index, record in enumerate(toy_records(30, seed=0))
    ]
    file, test = (
        write_jsonl(tmp_path / "a.jsonl", records),
        write_jsonl(tmp_path / "t.jsonl", records[3:13]),
    )
    out = tmp_path / "m"
    status, stdout, err = run(
        "train", "default", file, "--out", out, "--drop-duplicates-of", test, *flags(QUICK)
    )
    assert (status, stdout) == (0, "")
    assert "dropped 10 records" in err
    assert "training on 18 records, validating on 2" in err
    vocabulary = (out / "vocabulary.json").read_text()
    assert not any(record["keyphrases"][0].split()[0] in vocabulary for record in records[3:13])


def test_held_out_records_are_not_trained_on(toy_file):
    request = SimpleNamespace(files=[toy_file], valid=[], drop_duplicates_of=[], reading=None)
    records = Records(request, "english")
    ids = [document.id for part in (records.train(), records.valid()) for document in part]
    assert sorted(ids, key=int) == list(map(str, range(400)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "depth=3"], "unknown setting 'depth'"),
        (["--set", "dropout=1"], "dropout must be a number of 0 or more and below 1"),
        (["--set", "batch_size=x"], "batch_size must be a whole number"),
        (["--set", "hints"], "NAME=VALUE"),
        (["--out", "."], "the working folder"),
        (["--preset", "huge"], "unknown preset 'huge'"),
        (["--device", "tpu"], "unknown device 'tpu'"),
        (["--device", "cuda:99"], "no such GPU"),
        (["--max-minutes", "0"], "above 0"),
        (["--seed", str(2**70)], "seed must be below"),
        (["--valid", "nowhere.jsonl"], "nowhere.jsonl: no such file"),
        (["--init", "rnn"], "holds rnn, not copyrnn"),
        (["--init", "copyrnn", "--set", "encoder_width=3"], "fixed at"),
    ],
)
def test_bad_options(fails, toy_file, tmp_path, arguments, message):
    assert message in fails("train", "copyrnn", toy_file, "--out", tmp_path / "m", *arguments)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('{"title": "a", "keyphrases": ["a"]}\n{"title": ', "bad.jsonl:2: broken JSON"),
        ('{"title": "a"}', "bad.jsonl:1: no 'keyphrases'"),
        ('{"title": "a", "keyphrases": 3}', "must be a list of strings, not a"),
        ('{"title": "a", "keyphrases": []}\n' * 5, "no record is left to train on"),
    ],
)
def test_bad_data_leaves_the_old_model(fails, toy_model, tmp_path, lines, message):
    out = shutil.copytree(toy_model.folder, tmp_path / "m")
    (tmp_path / "bad.jsonl").write_text(lines)
    assert message in fails("train", "copyrnn", tmp_path / "bad.jsonl", "--out", out, "--strict")
    assert snapshot(out) == snapshot(toy_model.folder)


def test_a_run_that_diverges_leaves_the_old_model(toy_model, toy_file, tmp_path):
    out = shutil.copytree(toy_model.folder, tmp_path / "m")
    with pytest.raises(keygist.TrainingError, match="diverged"):
        train(toy_file, out, settings=QUICK | {"learning_rate": 1e30})
    assert snapshot(out) == snapshot(toy_model.folder)


def test_a_users_own_files_are_never_replaced(toy_model, toy_file, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(keygist.OutputError, match="not a model folder"):
        train(toy_file, tmp_path)
    out = shutil.copytree(toy_model.folder, tmp_path / "m")
    (out / "README.md").write_text("mine")
    assert weights(train(toy_file, out)) != weights(toy_model)
    assert (out / "README.md").read_text() == "mine"
