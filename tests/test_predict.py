"""The Python API with the default model. What every method must do is in test_contract.py."""

import pickle
import subprocess
import sys

import pytest
from conftest import ROOT

import keygist
from keygist.text.languages import ENGLISH

ABSTRACT = (ROOT / "examples" / "abstract.txt").read_text()


def present(model, text, **options):
    return [phrase.text for phrase in model.predict(text, absent=0, **options)]


def test_the_example_gets_its_subject_and_absent_phrases():
    phrases = keygist.predict(ABSTRACT)
    assert "wireless sensor networks" in [phrase.text.lower() for phrase in phrases[:3]]
    assert sum(phrase.present for phrase in phrases) == 10 < len(phrases) <= 13
    assert [phrase.score for phrase in phrases] == sorted((p.score for p in phrases), reverse=True)
    assert not any(
        phrase.text.lower() in ABSTRACT.lower() for phrase in phrases if not phrase.present
    )


def test_rnn_is_bundled_too():
    assert "wireless sensor networks" in [
        text.lower() for text in present(keygist.load("rnn"), ABSTRACT)
    ]


def test_a_model_can_be_sent_to_another_process():
    narrow = keygist.load(beam_width=3)
    assert pickle.loads(pickle.dumps(narrow)).predict(ABSTRACT) == narrow.predict(ABSTRACT)


def test_search_options(model):
    def lengths(**options):
        phrases = keygist.load("copyrnn", **options).predict(ABSTRACT, top=50, absent=50)
        return [len(ENGLISH.tokenize(phrase.text)) for phrase in phrases]

    assert lengths(one_word=True).count(1) == 1 < lengths(one_word=False).count(1)
    assert max(lengths(beam_depth=2)) == 2
    assert 0 < len(lengths(beam_width=1)) <= 6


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
        "[keygist.load(name).predict('A graph.') for name in ('mlm-crf', 'tfidf', 'kea', 'maui')];"
        "print(sorted({'torch', 'onnx', 'nltk', 'scipy', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
