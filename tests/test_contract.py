"""What every method must do."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from unicodedata import normalize

import pytest
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from toy import QUICK, snapshot, toy_records, write_jsonl

import keygist
from keygist import Document
from keygist.models.registry import METHODS, UNBUNDLED

ABSTRACT = (ROOT / "examples" / "abstract.txt").read_text()
UNSUPERVISED = ["tfidf", "textrank", "singlerank", "expandrank", "keycluster"]
EXTRACTORS = [name for name in METHODS if name not in ("copyrnn", "rnn", "gist")]

pytestmark = pytest.mark.filterwarnings("ignore:expandrank has no collection")


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "records.jsonl"
    return write_jsonl(path, toy_records(80, seed=1, contexts=True))


@pytest.fixture(scope="module")
def trained(records, tmp_path_factory):
    """Trains a method on the toy records, once."""
    models = {}

    def trained(name):
        if name not in models:
            out = tmp_path_factory.mktemp("models") / name
            models[name] = keygist.train(
                name, records, out=out, settings=QUICK.get(name), threads=1
            )
        return models[name]

    return trained


@pytest.fixture(scope="module")
def models(trained):
    return {
        name: trained(name) if name in UNBUNDLED else keygist.load(name) for name in METHODS
    } | {"fitted expandrank": trained("expandrank")}


@pytest.fixture(scope="module", params=[*METHODS, "fitted expandrank"])
def model(request, models):
    return models[request.param]


def copies(model):
    """RNN alone cannot give a word that its vocabulary lacks."""
    return model.manifest.method != "rnn"


def present(model, text, **options):
    return [phrase.text for phrase in model.predict(text, absent=0, **options)]


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("IL-6 and p53 drive inflammation. IL-6 suppresses p53.", "IL-6|p53", "IL|6"),
        ("AI helps EU farms. AI predicts yield.", "AI|EU", "ai|eu"),
        ("A low-rank update speeds up k-means.", "low-rank update|k-means", "means"),
        ("R&D spending lifts Q&A systems.", "R&D|Q&A", "R|D|Q"),
        ("We fine-tune BERT on PubMed.", "BERT|PubMed", "bert|pubmed"),
        ("We colour 3-regular graphs.", "3-regular graphs", "3"),
        ("We study 5G networks. 5G networks are fast.", "5G networks", "5g networks"),
        ("We prune the network. Accuracy holds.", "network", "network accuracy"),
        ("We've tuned the solver and I'm done.", "solver", "ve|m|solver and I|I"),
        ("Order the reagent kit on 555-0142. Call 555-0142 today.", "reagent kit", "555-0142"),
        ("We grow the zorblatite. The zorblatite is green.", "zorblatite", "<unk>"),
        (
            "We test graph kernels (fast), then stop -- results vary.",
            "graph kernels",
            "kernels fast|graph kernels fast|stop results",
        ),
    ],
)
def test_spelling(model, text, wanted, unwanted):
    texts = {phrase.text for phrase in model.predict(text, top=50, absent=50)}
    assert texts >= set(wanted.split("|")) or not copies(model)
    assert not texts & set(unwanted.split("|"))
    assert not any("<" in text for text in texts)


def test_composed_and_decomposed_accents_give_the_same_phrases(model):
    text = "We compare the Fréchet mean with Gödel numbering, in a naïve Bézier model."
    found = [present(model, normalize(form, text), top=5) for form in ("NFC", "NFD")]
    assert found[0] == [normalize("NFC", phrase) for phrase in found[1]]


def test_a_title_ends_a_phrase(model):
    phrases = model.predict("Accuracy holds.", title="Pruning a network", top=50, absent=50)
    assert "network accuracy" not in {phrase.text.lower() for phrase in phrases}


def test_inflections_are_one_phrase(model):
    phrases = model.predict(
        "One sensor network failed, so two sensor networks replaced it.", top=50
    )
    assert [len(p.spans) for p in phrases if p.text.rstrip("s") == "sensor network"] == [2]


def test_a_repeated_word_is_one_phrase_with_every_span(model):
    phrases = model.predict("A parser reads text. Each parser differs. Our parser wins.", top=50)
    assert [
        len(phrase.spans) for phrase in phrases if "parser" in (phrase.text, phrase.text[:-1])
    ] == [3]


@pytest.mark.parametrize("text", ["It is so.", "IT IS SO.", "IT IS.", "?!", "   ", "", "12 34"])
def test_nothing_to_say(model, text):
    assert model.predict(text) == []


def test_tiny_texts(model):
    assert present(model, "Entropy.") == ["Entropy"]
    found = present(model, "Neural networks. Neural network.")
    assert sum(text.startswith("Neural network") for text in found) == 1
    found = present(model, "Sparse coding", top=5)
    assert {"Sparse coding"} <= set(found) <= {"Sparse coding", "Sparse", "coding"}


def test_unsegmented_scripts_warn_and_give_no_long_word(model):
    with pytest.warns(keygist.KeygistWarning, match="reads English"):
        assert model.predict("图神经网络用于分子性质预测。") == []


def test_the_end_of_a_long_text_counts(model):
    text = "The trial went on. " * 600 + "Perovskite films degrade. " * 50
    assert any("films" in phrase or "Perovskite" in phrase for phrase in present(model, text))


def test_the_body_is_read(model):
    phrases = model.predict(
        "A short note.", body="We study neural networks. Neural networks are big.", top=30
    )
    spans = next(phrase.spans for phrase in phrases if phrase.text.lower() == "neural networks")
    assert spans == (keygist.Span("body", 9, 24), keygist.Span("body", 26, 41))


def test_a_batch_equals_a_loop_in_any_thread(model):
    texts = [ABSTRACT, "", "Sparse coding", "?!", ABSTRACT]
    expected = [model.predict(text) for text in texts]
    assert list(model.predict_many(texts)) == expected
    assert list(model.predict_many([{"text": ABSTRACT}])) == expected[:1]
    assert list(model.predict_many([Document(abstract=ABSTRACT)])) == expected[:1]
    assert list(model.predict_many([])) == []
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(model.predict, texts)) == expected


def test_predict_many_is_lazy(model):
    endless = (f"Graph colouring, part {number}" for number in count())
    assert len(list(islice(model.predict_many(endless), 2))) == 2


def test_an_iterator_is_not_read_ahead(model):
    numbers = count()
    next(model.predict_many(f"Graph colouring, part {number}" for number in numbers))
    assert next(numbers) == 1


def test_a_batch_gives_what_each_text_gives_alone(model):
    texts = [ABSTRACT, "", "x y", "the of", ABSTRACT * 12, "Graph colouring"] * 6
    alone = {text: model.predict(text) for text in texts[:6]}
    assert list(model.predict_many(texts)) == [alone[text] for text in texts]


def test_a_lists_bad_document_comes_after_the_results_before_it(model):
    results = model.predict_many(["Graph colouring", 7])
    assert next(results) == model.predict("Graph colouring")
    with pytest.raises(keygist.InputError, match="document 1"):
        next(results)


def test_results_are_plain_data(model):
    phrases = model.predict(ABSTRACT, title="Sensor networks")
    assert pickle.loads(pickle.dumps(phrases)) == phrases
    records = [phrase.to_dict() for phrase in phrases]
    assert json.loads(json.dumps(records)) == records


def test_shorter_lists_are_the_start_of_longer_ones(model):
    longest = present(model, ABSTRACT, top=30)
    chosen = present(model, ABSTRACT, top="auto")
    assert present(model, ABSTRACT, top=4) == longest[:4]
    assert chosen == longest[: len(chosen)]
    assert 1 <= len(chosen) <= 30


@pytest.mark.filterwarnings("ignore::keygist.KeygistWarning")
@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.lists(st.text(max_size=6) | st.sampled_from(ABSTRACT.split() + list("-/'\n\ud800"))),
    st.text(),
)
def test_any_text_gives_distinct_phrases_whose_spans_slice_back(model, parts, title):
    fields = {"abstract": " ".join(parts), "title": title}
    phrases = model.predict(fields["abstract"], title=title)
    assert len({phrase.text for phrase in phrases}) == len(phrases)
    for phrase in phrases:
        slices = [fields[span.field][span.start : span.end] for span in phrase.spans]
        assert bool(slices) == phrase.present
        assert not slices or unspaced(phrase.text) in map(unspaced, slices)


def unspaced(text):
    return "".join(text.replace("\xad", "").split())


def test_scores_fall_and_only_generators_give_absent_phrases(model):
    phrases = model.predict(ABSTRACT)
    assert [p.score for p in phrases] == sorted((p.score for p in phrases), reverse=True)
    assert sum(p.present for p in phrases) == 10 or not copies(model)
    assert all(p.present for p in phrases) == (model.manifest.method in EXTRACTORS)


def test_a_copied_folder_and_a_pickled_model_give_the_same(model, tmp_path):
    copy = keygist.load(shutil.copytree(model.folder, tmp_path / "copy"))
    assert copy.predict(ABSTRACT) == model.predict(ABSTRACT)
    assert pickle.loads(pickle.dumps(model)).predict(ABSTRACT) == model.predict(ABSTRACT)


def test_other_processes_give_the_same(models):
    program = (
        "import sys, keygist\nfor m in sys.argv[2:]: print(keygist.load(m).predict(sys.argv[1]))"
    )
    command = [sys.executable, "-c", program, ABSTRACT, *(m.folder for m in models.values())]
    expected = [str(model.predict(ABSTRACT)) for model in models.values()]
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        assert subprocess.check_output(command, text=True, env=environment).splitlines() == expected


def test_the_command_predicts_and_evaluates(model, run, tmp_path):
    papers, out = ROOT / "examples" / "papers.jsonl", tmp_path / "out.jsonl"
    assert run("predict", papers, "--model", model.folder, "--absent", 50, "-o", out).status == 0
    direct = run("evaluate", papers, "--model", model.folder, "--format", "json").out
    assert direct == run("evaluate", papers, "--predictions", out, "--format", "json").out
    assert json.loads(direct)["documents"] == 3


@pytest.mark.parametrize("name", EXTRACTORS)
def test_training_finds_the_toy_phrase_and_repeats_itself(name, trained, records, run, tmp_path):
    unseen = toy_records(20, seed=2, contexts=True)
    results = trained(name).predict_many(unseen, top=2)
    found = [
        any(record["keyphrases"][0] in phrase.text for phrase in phrases)
        for record, phrases in zip(unseen, results, strict=True)
    ]
    assert sum(found) >= 16
    changes = [f"--set={key}={value}" for key, value in QUICK.get(name, {}).items()]
    assert (
        run("train", name, records, "--out", tmp_path / "m", "--threads", 1, *changes).status == 0
    )
    again = keygist.load(tmp_path / "m")
    assert list(again.predict_many(unseen)) == list(trained(name).predict_many(unseen))


@pytest.mark.parametrize("name", sorted(set(EXTRACTORS) - set(UNSUPERVISED)))
def test_an_extractor_stops_when_no_gold_phrase_occurs(name, fails, tmp_path):
    absent = [record | {"keyphrases": ["plate tectonics"]} for record in toy_records(10, seed=0)]
    path = write_jsonl(tmp_path / "absent.jsonl", absent)
    assert "0 of 9 gold phrases in 9 " in fails("train", name, path, "--out", tmp_path / "m")
    assert [entry.name for entry in tmp_path.iterdir()] == [path.name]


@pytest.mark.parametrize("name", UNSUPERVISED)
@pytest.mark.parametrize("text", ["A sensor network.", "It is so."])
def test_an_unsupervised_method_fits_one_text_without_gold(name, text, tmp_path):
    (tmp_path / "a.txt").write_text(text)
    model = keygist.train(name, tmp_path / "a.txt", out=tmp_path / "m")
    assert present(model, "A sensor network.") == ["sensor network"]


@pytest.mark.parametrize("name", ["tfidf", "expandrank", "keycluster", "kea", "ek-crf"])
def test_records_with_no_text_are_refused(name, fails, tmp_path):
    path = write_jsonl(tmp_path / "empty.jsonl", [{"title": " ", "keyphrases": ["graph"]}] * 3)
    assert "no record with any text" in fails("train", name, path, "--out", tmp_path / "m")


@pytest.mark.parametrize("name", EXTRACTORS)
def test_resuming_a_finished_run_changes_nothing(name, trained, records):
    folder = trained(name).folder
    before, stamp = snapshot(folder), (folder / "model.json").stat().st_mtime_ns
    keygist.train(name, records, out=folder, settings=QUICK.get(name), resume=True)
    assert (snapshot(folder), (folder / "model.json").stat().st_mtime_ns) == (before, stamp)


@pytest.mark.parametrize("name", UNBUNDLED)
def test_a_method_with_no_bundled_model_names_the_command(name, fails):
    assert f"keygist train {name} " in fails("predict", "--text", "A graph.", "--model", name)
