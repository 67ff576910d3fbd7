"""How the bundled default model behaves on what people paste."""

from itertools import combinations

import numpy as np
import pytest
from conftest import ROOT

import keygist
from keygist.text.languages import ENGLISH

ABSTRACT = (ROOT / "examples" / "abstract.txt").read_text()
ACRONYMS = (
    "Support vector machines (SVMs) classify protein sequences well. We train a support vector "
    "machine with a string kernel, and compare the SVM with a hidden Markov model. The HMM is "
    "faster, but SVMs are more accurate for protein classification."
)
NEWS = (
    "A forest fire forced 2,000 people from their homes near Alder Creek on Tuesday. Strong winds "
    "carried the forest fire across a highway, the county sheriff said, and fire crews expect no "
    "rain before the weekend. An evacuation order stays in place while the power network is down."
)
SHORT_NEWS = (
    "The central bank raised interest rates by half a point, the largest rise in a decade, as food "
    "prices kept climbing. Shares in house builders fell sharply."
)
FORUM = (
    "My sourdough starter smells of acetone and has stopped rising. I feed it rye flour twice a "
    "day and keep it on the counter. Is the kitchen too warm? Has anyone saved a starter like this?"
)
BIOLOGY = (
    "Root hairs take up phosphate from the soil, but how their length is set is unclear. We show "
    "that auxin transport in Arabidopsis roots rises under phosphate starvation, and that mutants "
    "lacking the carrier AUX1 form short root hairs. A network of transcription factors links the "
    "two signals."
)
STOCK = ("learning", "mining", "network", "system", "comput", "internet", "data", "algorithm")


def texts(phrases, present=True):
    return [phrase.text for phrase in phrases if phrase.present == present]


@pytest.mark.parametrize(
    ("text", "subject"),
    [(NEWS, "forest fire"), (SHORT_NEWS, "interest rates"), (FORUM, "sourdough starter")],
)
def test_everyday_text_gets_its_subject_and_no_stock_phrases(model, text, subject):
    phrases = model.predict(text)
    assert any(subject in phrase for phrase in texts(phrases)[:3])
    assert not [phrase for phrase in texts(phrases, False) if any(map(phrase.count, STOCK))]


@pytest.mark.parametrize("text", [NEWS, FORUM])
def test_a_narrative_gets_absent_phrases_only_when_asked(model, text):
    assert texts(model.predict(text), False) == []
    guesses = [phrase for phrase in model.predict(text, absent=5) if not phrase.present]
    assert len(guesses) == 5
    assert max(guess.score for guess in guesses) < 0.1


def test_a_biology_abstract_gets_no_computing_phrases(model):
    phrases = model.predict(BIOLOGY)
    assert "root hairs" in [text.lower() for text in texts(phrases)[:4]]
    assert not [phrase for phrase in texts(phrases, False) if any(map(phrase.count, STOCK))]


def test_a_plural_an_acronym_and_a_long_form_take_one_place(model):
    found = [phrase.text.lower().rstrip("s") for phrase in model.predict(ACRONYMS, absent=20)]
    assert found.count("svm") + found.count("support vector machine") == 1
    assert found.count("hmm") + found.count("hidden markov model") == 1


def test_a_list_has_no_fragments(model):
    found = texts(model.predict(ACRONYMS)) + texts(model.predict(ABSTRACT))
    fragments = {"support vector", "vector machine", "hidden markov", "wireless sensor"}
    assert fragments.isdisjoint(text.lower().rstrip("s") for text in found)


def test_a_short_texts_list_is_not_filled_with_clauses(model):
    text = "We rank web videos by their speech and metadata. The ranking works well."
    found = texts(model.predict(text, top=50))
    assert "web videos" in found
    assert not [phrase for phrase in found if {"by", "and", "well"} & set(phrase.split())]


def test_diversity_lowers_overlap_to_none(model):
    def most_overlap(diversity):
        phrases = model.predict(ABSTRACT, top=15, diversity=diversity)
        stems = [{token.stem for token in ENGLISH.tokenize(p.text)} for p in phrases]
        assert len(texts(phrases)) >= 10
        return max(2 * len(a & b) / (len(a) + len(b)) for a, b in combinations(stems, 2))

    assert most_overlap(0) > 0.5 >= most_overlap(0.5) > most_overlap(1) == 0


def test_min_score_cuts_the_list_and_nothing_else(model, run):
    whole = model.predict(ABSTRACT, top=20, absent=20)
    for least in (0.02, 0.3, 2):
        kept = [phrase for phrase in whole if phrase.score >= least]
        assert model.predict(ABSTRACT, top=20, absent=20, min_score=least) == kept
    printed = run("predict", "--text", ABSTRACT, "--min-score", 0.3).out.splitlines()[2:-1]
    assert len(printed) == sum(phrase.score >= 0.3 for phrase in whole) > 0


def test_the_default_absent_phrases_start_a_longer_list(model):
    few, many = (texts(model.predict(ABSTRACT, absent=count), False) for count in (3, 50))
    assert few
    assert (many[: len(few)], len(many)) == (few, 50)


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--diversity", 2], "from 0 to 1"), (["--min-score", "nan"], "must be a number")],
)
def test_bad_cuts(fails, flags, message):
    assert message in fails("predict", "--text", "A graph.", *flags)


def test_the_model_is_small(model):
    assert model.manifest.method == "gist"
    assert sum(path.stat().st_size for path in model.folder.iterdir()) < 60e6


def test_scores_are_chances_on_validation_data(model, shared):
    from tables.calibration import binned, outcomes

    path = shared / "data" / "corpus" / "computing.valid.jsonl.xz"
    for found in outcomes(list(keygist.read_documents(path))[:400], absent=10).values():
        sizes, said, seen = binned(*found)
        assert np.average(abs(said - seen), weights=sizes) < 0.25 * said @ sizes / sizes.sum()
