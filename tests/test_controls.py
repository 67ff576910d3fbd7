"""Excluded phrases, lengths, vocabularies, languages and markup."""

import json
from itertools import product

import pytest
from conftest import ROOT
from exports import saved
from toy import QUICK, TINY, TINY_GIST, write_jsonl

import keygist
from keygist import InputError, KeygistWarning
from keygist.models.registry import METHODS, UNBUNDLED
from keygist.text.languages import NAMES, language_named

ABSTRACT = (ROOT / "examples" / "abstract.txt").read_text()
BUNDLED = [name for name in METHODS if name not in ("expandrank", *UNBUNDLED)]
GERMAN = (
    "Die neuronalen Netze erkennen die Sprache. Wir zeigen, dass ein neuronales Netz mit wenigen "
    "Daten auskommt, und dass die Spracherkennung auch bei Lärm gelingt."
)
TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:all> a skos:ConceptScheme ; skos:prefLabel "Filters"@en .
<urn:1> skos:prefLabel "Unmanned aircraft"@en, "Drohne"@de ; skos:altLabel "drone"@en .
<urn:2> skos:prefLabel "Kalman-Filter"@en-GB ."""
RDF = """<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:s="http://www.w3.org/2004/02/skos/core#">
<s:Concept rdf:about="urn:1"><s:prefLabel xml:lang="en">Unmanned aircraft</s:prefLabel>
  <s:hiddenLabel>drone</s:hiddenLabel></s:Concept>
<s:Concept rdf:about="urn:2"><s:prefLabel>Kalman-Filter</s:prefLabel></s:Concept></rdf:RDF>"""


def texts(text, **options):
    return [phrase.text for phrase in keygist.predict(text, **options)]


@pytest.mark.parametrize("name", BUNDLED)
def test_an_excluded_phrase_gives_its_place_to_the_next(name):
    whole = texts(ABSTRACT, model=name, top=4, absent=0)
    assert texts(ABSTRACT, model=name, top=3, absent=0, exclude=[whole[0].upper()]) == whole[1:]
    text = "Our case study covers soil erosion."
    assert "case study" not in texts(text, model=name, exclude=["Case Studies"])


@pytest.mark.parametrize("name", BUNDLED)
def test_lengths_are_applied_before_the_cut(name):
    found = texts(ABSTRACT, model=name, top=3, min_words=2, max_words=2)
    assert len(found) >= 3
    assert {len(text.split()) for text in found} == {2}


@pytest.mark.parametrize("name", BUNDLED)
def test_a_vocabulary_gives_its_own_spelling(name):
    (phrase,) = keygist.predict(
        "Kalman filters track drones.", model=name, vocabulary=["KALMAN FILTER", "BAKING"]
    )
    assert (phrase.text, phrase.present) == ("KALMAN FILTER", True)
    assert phrase.spans == (keygist.Span("abstract", 0, 14),)


def test_a_vocabulary_gives_absent_terms_too(model):
    wanted = next(p.text.upper() for p in model.predict(ABSTRACT) if not p.present)
    (phrase,) = model.predict(ABSTRACT, vocabulary=[wanted, "BAKING"])
    assert (phrase.text, phrase.present, phrase.spans) == (wanted, False, ())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.txt", "\ufeff# mine\r\nUnmanned aircraft | drone\r\n\r\nKalman-Filter\r\n"),
        ("terms.txt", "Unmanned aircraft\tdrone\nKalman-Filter".encode("utf-16")),
        ("terms.csv", "term,synonym\nUnmanned aircraft,drone\nKalman-Filter,\n"),
        (
            "terms.csv",
            'sep=;\nSynonyms;Note;Term\ndrone;track;"Unmanned\naircraft"\n;;Kalman-Filter',
        ),
        ("terms.tsv", "Unmanned\xa0aircraft\tdrone\nKalman-Filter\n"),
        ("terms.ttl", TURTLE),
        ("terms.rdf", RDF),
    ],
)
def test_word_lists_and_skos_with_synonyms(tmp_path, run, name, content):
    path, text = saved(tmp_path, name, content), "Kalman filters track drones."
    assert set(texts(text, vocabulary=path)) == {"Kalman-Filter", "Unmanned aircraft"}
    out = run("predict", "--text", text, "--vocabulary", path, "--format", "jsonl").out
    assert [p["text"] for p in json.loads(out)["keyphrases"]] == texts(text, vocabulary=path)
    assert "drones" in set(texts(text)) - set(texts(text, exclude=path))


def test_skos_is_read_in_the_language_asked_for(tmp_path):
    path = saved(tmp_path, "terms.ttl", TURTLE)
    assert list(keygist.read_vocabulary(path, language="de").terms) == ["Drohne"]
    with pytest.raises(InputError, match="no SKOS label in French; it has de, en"):
        keygist.read_vocabulary(path, language="fr")
    with pytest.raises(InputError, match=r"bad\.ttl.*broken SKOS"):
        keygist.read_vocabulary(saved(tmp_path, "bad.ttl", TURTLE[:-9]))


def test_fifty_thousand_terms(model):
    words = ["".join(letters) + "ium" for letters in product("bdfgk", "aeiou", "lmnprstvz")]
    vocabulary = keygist.Vocabulary([*map(" ".join, product(words, words)), "Routing Protocols"])
    assert len(vocabulary) > 50_000
    found = texts(f"{ABSTRACT} It uses balium dorium.", vocabulary=vocabulary, absent=0)
    assert set(found) == {"Routing Protocols", "balium dorium"}


@pytest.mark.parametrize("code", sorted(NAMES.keys() - {"en"}))
def test_every_language_has_a_stemmer_and_parts_phrases_at_its_stop_words(code):
    language = language_named(code)
    stop = max(word for word in language.stop_words if word.isalpha() and len(word) > 1)
    found = texts(f"zorbak {stop} quintel", model="singlerank", language=code)
    assert sorted(found) == ["quintel", "zorbak"]


def test_there_is_a_language_for_each_snowball_stemmer():
    from Stemmer import algorithms

    assert set(algorithms()) - set(NAMES.values()) <= {"porter", "dutch_porter"}


@pytest.mark.filterwarnings("ignore:this .* model learnt from English")
@pytest.mark.parametrize("name", ["tfidf", "textrank", "singlerank", "keycluster"])
def test_german_inflections_are_one_phrase(name):
    text = "Die neuronalen Netze sind gut. Das neuronale Netz ist klein, und die Netze sind neu."
    best = keygist.predict(text, model=name, language="german")[0]
    assert (best.text, len(best.spans)) == ("neuronalen Netze", 2)


def test_an_english_model_warns_of_another_language():
    with pytest.warns(KeygistWarning, match="learnt from English text"):
        assert all(phrase.present for phrase in keygist.predict(GERMAN, language="de"))
    with pytest.warns(KeygistWarning, match="seems to be in German"):
        keygist.predict(GERMAN)


@pytest.mark.filterwarnings("ignore:the validation data has too few")
@pytest.mark.parametrize("name", ["gist", "copyrnn", "mlm-crf", "kea", "maui", "ek-crf", "tfidf"])
def test_training_in_another_language(tmp_path, name):
    things = ["".join(letters) + "ung" for letters in product("BDFGK", "aeiou", "lmnp")]
    records = [
        {
            "title": f"Bericht {n}",
            "text": f"Wir haben die {thing}en und das Geld.",
            "keyphrases": [thing],
        }
        for n, thing in enumerate(things)
    ]
    settings = (QUICK | {"gist": TINY_GIST, "copyrnn": TINY | {"epochs": 2}}).get(name)
    path = write_jsonl(tmp_path / "a.jsonl", records)
    keygist.train(name, path, out=tmp_path / "m", language="de", settings=settings, threads=1)
    model = keygist.load(tmp_path / "m")
    found = texts("Wir haben die Balungen und das Geld.", model=model, absent=0)
    assert model.language == "german"
    assert "Balungen" in found
    assert all(text.split()[end] in ("Balungen", "Geld") for text in found for end in (0, -1))


@pytest.mark.parametrize("name", ["gist", "copyrnn", "mlm-crf", "tfidf", "kea"])
@pytest.mark.parametrize(
    "tail",
    [
        "© 2021 Elsevier Ltd. All rights reserved.",
        "(C) 2019 The Authors. Published by Elsevier B.V.",
        "Copyright &copy; 2008 John Wiley & Sons, Ltd.",
    ],
)
def test_markup_and_copyright_yield_no_phrases(name, tail):
    marked = r"The Schr\"{o}dinger equation &amp; \emph{wave packets} &lt; caf&eacute; tables."
    plain = "The Schrödinger equation & wave packets < café tables."
    assert texts(f"{marked} {tail}", model=name) == texts(plain, model=name)


def test_a_span_covers_its_phrases_markup():
    text = r"We solve the Schr\"{o}dinger equation \cite{knuth84} for $x_i^2$."
    phrases = keygist.predict(text, absent=0, top=50)
    (span,) = next(p for p in phrases if p.text == "Schrödinger equation").spans
    assert text[span.start : span.end] == r"Schr\"{o}dinger equation"
    assert not [p.text for p in phrases if "knuth" in p.text or "cite" in p.text or "x" in p.text]
