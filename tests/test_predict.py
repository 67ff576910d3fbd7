"""The Python API with the bundled models."""

import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

import keygist
from keygist import Document
from keygist.text.tokens import tokenize

ABSTRACT = (ROOT / "examples" / "abstract.txt").read_text()


def present(model, text, **options):
    return [phrase.text for phrase in model.predict(text, absent=0, **options)]


def test_the_example_gets_its_subject_and_absent_phrases():
    phrases = keygist.predict(ABSTRACT)
    assert "wireless sensor networks" in [phrase.text.lower() for phrase in phrases[:3]]
    assert sorted(phrase.present for phrase in phrases) == [False] * 3 + [True] * 10
    assert [phrase.score for phrase in phrases] == sorted((p.score for p in phrases), reverse=True)
    assert not any(
        phrase.text.lower() in ABSTRACT.lower() for phrase in phrases if not phrase.present
    )


def test_rnn_is_bundled_too():
    assert "wireless sensor networks" in [
        text.lower() for text in present(keygist.load("rnn"), ABSTRACT)
    ]


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("IL-6 and p53 drive inflammation. IL-6 suppresses p53.", "IL-6|p53", "IL|6"),
        ("AI helps EU farms. AI predicts yield.", "AI|EU", "ai|eu"),
        ("A low-rank update speeds up k-means.", "low-rank update|k-means", "means"),
        ("R&D spending lifts Q&A systems.", "R&D|Q&A", "R|D|Q"),
        ("We fine-tune BERT on PubMed.", "BERT|PubMed", "bert|pubmed"),
        ("We colour 3-regular graphs.", "3-regular graphs", "3"),
        ("We prune the network. Accuracy holds.", "network", "network accuracy"),
        ("We've tuned the solver and I'm done.", "solver", "ve|m"),
        ("Order the reagent kit on 555-0142. Call 555-0142 today.", "reagent kit", "555-0142"),
        ("We grow zorblatite crystals. Zorblatite glows.", "zorblatite", "<unk>"),
    ],
)
def test_spelling(model, text, wanted, unwanted):
    texts = {phrase.text for phrase in model.predict(text, top=50, absent=50)}
    assert texts >= set(wanted.split("|"))
    assert not texts & set(unwanted.split("|"))
    assert not any("<" in text for text in texts)


def test_a_repeated_word_is_one_phrase_with_every_span(model):
    phrases = model.predict("A parser reads text. Each parser differs. Our parser wins.")
    assert [
        len(phrase.spans) for phrase in phrases if "parser" in (phrase.text, phrase.text[:-1])
    ] == [3]


@pytest.mark.parametrize("text", ["It is so.", "IT IS SO.", "IT IS.", "?!", "   ", "", "12 34"])
def test_nothing_to_say(model, text):
    assert model.predict(text) == []


def test_tiny_texts(model):
    assert model.predict("Entropy.")[0].text == "Entropy"
    assert model.predict("Neural networks. Neural network.")[0].text.startswith("Neural network")
    found = present(model, "Sparse coding", top=5)
    assert found[0] == "Sparse coding"
    assert set(found) <= {"Sparse coding", "Sparse", "coding"}


def test_unsegmented_scripts_warn_and_give_no_long_word(model):
    with pytest.warns(keygist.KeygistWarning, match="reads English"):
        assert model.predict("图神经网络用于分子性质预测。") == []


def test_the_end_of_a_long_text_counts(model):
    text = "The trial went on. " * 600 + "Perovskite films degrade. " * 50
    assert any("Perovskite" in phrase for phrase in present(model, text))


def test_the_body_is_read(model):
    phrases = model.predict(
        "A short note.", body="We study graph colouring. Graph colouring is hard."
    )
    spans = next(phrase.spans for phrase in phrases if phrase.text.lower() == "graph colouring")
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


def test_results_are_plain_data(model):
    phrases = model.predict(ABSTRACT, title="Sensor networks")
    assert pickle.loads(pickle.dumps(phrases)) == phrases
    records = [phrase.to_dict() for phrase in phrases]
    assert json.loads(json.dumps(records)) == records


def test_a_model_can_be_sent_to_another_process():
    narrow = keygist.load(beam_width=3)
    assert pickle.loads(pickle.dumps(narrow)).predict(ABSTRACT) == narrow.predict(ABSTRACT)


def test_shorter_lists_are_the_start_of_longer_ones(model):
    longest = present(model, ABSTRACT, top=30)
    chosen = present(model, ABSTRACT, top="auto")
    assert present(model, ABSTRACT, top=4) == longest[:4]
    assert chosen == longest[: len(chosen)]
    assert 1 <= len(chosen) < 30


def test_search_options(model):
    def lengths(**options):
        phrases = keygist.load("copyrnn", **options).predict(ABSTRACT, top=50, absent=50)
        return [len(tokenize(phrase.text)) for phrase in phrases]

    assert lengths(one_word=True).count(1) == 1 < lengths(one_word=False).count(1)
    assert max(lengths(beam_depth=2)) == 2
    assert 0 < len(lengths(beam_width=1)) <= 6


@pytest.mark.filterwarnings("ignore::keygist.KeygistWarning")
@settings(derandomize=True, max_examples=60, deadline=None)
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


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.predict(["a", "b"]), "text must be a string, not a list"),
        (lambda model: model.predict("a", title=3), "'title' must be a string"),
        (lambda model: model.predict("a", top=-1), "top must be 'auto' or a whole number"),
        (lambda model: model.predict_many(["a"], absent=1.5), "absent must be a whole number"),
        (lambda model: model.predict_many("one text"), "not a string"),
        (lambda model: list(model.predict_many(["a", None])), "document 1"),
        (lambda model: keygist.load(beam_width=0), "beam_width must be a whole number of 1"),
        (lambda model: keygist.load(width=3), "no option 'width'"),
    ],
)
def test_bad_arguments(model, call, message):
    with pytest.raises(keygist.InputError, match=message):
        call(model)


def test_predicting_imports_nothing_slow():
    program = (
        "import sys, keygist, keygist.cli.main; assert keygist.predict('Graph colouring');"
        "print(sorted({'torch', 'onnx', 'nltk'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
