"""Gist's parts against slow, plain versions of them."""

import numpy as np
import pytest
import torch
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from toy import toy_records

from keygist import Document
from keygist.documents import as_documents
from keygist.methods.gist import neighbours
from keygist.methods.gist.bag import bag_of
from keygist.methods.gist.index import KeyIndex
from keygist.methods.gist.passage import MAX_TOKENS, passages
from keygist.methods.gist.reading import Reader
from keygist.methods.gist.shortlist import UNKNOWN_WORD
from keygist.methods.gist.wording import Wording
from keygist.methods.tables import largest
from keygist.models.registry import BUNDLED
from keygist.progress import Progress
from keygist.text.analysis import Analysis
from keygist.text.keys import grouped, phrase_key
from keygist.text.languages import ENGLISH
from keygist.training.export import load_weights
from keygist.training.gist.census import own_counts
from keygist.training.gist.examples import ExampleCollector
from keygist.training.gist.memory import remembered
from keygist.training.gist.network import SpanNetwork
from keygist.training.gist.records import store
from keygist.training.gist.settings import DataSettings, NetworkSettings, TopicSettings
from keygist.training.gist.topic_data import Terms, TopicExamples, collect_bags
from keygist.training.gist.topic_network import TopicNetwork, exported

ABSTRACT = (ROOT / "examples" / "abstract.txt").read_text()
KEYS = st.lists(st.integers(0, 2**64 - 1) | st.integers(0, 9), max_size=40)
seeded = settings(derandomize=True, deadline=None)


def passage_of(text):
    return next(passages(Analysis(Document(abstract=text))))[1]


def remember(stored, numbers, start=None):
    return remembered(start, stored, np.array(numbers), DataSettings(), ENGLISH, Progress())


@pytest.fixture(scope="module")
def stored():
    return store(as_documents(toy_records(40, seed=0)))[0]


@pytest.fixture(scope="module")
def reader():
    return Reader(BUNDLED / "gist")


@seeded
@given(KEYS, KEYS)
def test_the_index_is_a_dict(known, asked):
    places = {key: place for place, key in enumerate(dict.fromkeys(known))}
    found = KeyIndex(np.array(list(places), np.uint64)).of(np.array(asked + known, np.uint64))
    assert found.tolist() == [places.get(key, -1) for key in asked + known]


@seeded
@given(KEYS)
def test_grouping_is_numpys_unique(keys):
    keys = np.array(keys, np.uint64)
    expected = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    assert [part.tolist() for part in grouped(keys)] == [part.tolist() for part in expected]


@seeded
@given(st.lists(st.integers(-2, 5)), st.integers(1, 9))
def test_the_largest_are_the_start_of_a_sorted_list(values, count):
    order = sorted((i for i, value in enumerate(values) if value > 0), key=lambda i: -values[i])
    assert largest(np.array(values, float), count).tolist() == order[:count]


def test_a_record_is_described_as_if_it_had_not_been_counted(stored):
    whole, without = remember(stored, range(40)), remember(stored, range(1, 40))
    passage, gold = next(stored.each(np.array([0])))
    own, keys = own_counts(passage, gold), passage.spans.keys
    assert (whole.phrases.of(keys) != without.phrases.of(keys)).any()
    assert (whole.phrases.of(keys, own.phrases) == without.phrases.of(keys)).all()
    assert (whole.words.of(passage.words, own.words) == without.words.of(passage.words)).all()


def test_adding_records_moves_no_phrase_and_adds_up_the_gold(stored):
    first = remember(stored, range(5))
    both, at_once = remember(stored, range(5, 40), first), remember(stored, range(40))
    texts = [list(map(m.bank.written, range(len(m.bank)))) for m in (first, both, at_once)]
    assert texts[0] == texts[1][: len(texts[0])] != texts[1]
    assert sorted(texts[1]) == sorted(texts[2])
    assert (both.phrases.of(stored.gold) == at_once.phrases.of(stored.gold)).all()


def test_the_nearest_records_are_those_of_a_plain_product():
    random = np.random.default_rng(0)
    terms = np.sort([random.permutation(300)[: neighbours.TERMS] + 1 for _ in range(150)])
    index = neighbours.Neighbours(terms.astype("u2"), np.zeros(0, "i4"), np.zeros(150, "u1"))
    query, weights = np.arange(1, 31, dtype="u2"), random.random(30, "f4")
    vectors = np.zeros((150, 301))
    np.put_along_axis(vectors, terms, 1, 1)
    vectors *= np.sqrt(np.log(152 / (vectors.sum(0) + 1)))
    cosines = (
        vectors[:, query] @ weights / np.linalg.norm(vectors, axis=1) / np.linalg.norm(weights)
    )
    records, similarities = index._nearest(query, weights)
    assert similarities == pytest.approx(np.sort(cosines)[::-1][:100], abs=1e-5)
    assert similarities == pytest.approx(cosines[records], abs=1e-5)


def test_exported_topics_score_as_the_network_does(stored):
    memory = remember(stored, range(40))
    terms = Terms(memory, TopicSettings())
    network = TopicNetwork(terms, 16).requires_grad_(False)
    torch.nn.init.normal_(network.phrases.weight, generator=torch.Generator().manual_seed(0))
    passage = passage_of("Cell biology needs a microscope. Costs stay low.")
    bags = collect_bags([(passage, stored.gold[:2])], memory, terms)
    inputs = TopicExamples(bags, terms, hides=False).collate((np.array([0]), 0))[:3]
    phrases = network.phrase_vectors()
    table = torch.cat([network.stems.weight, phrases])
    expected = phrases @ network.encode(table, *map(torch.from_numpy, inputs))[0] + network.priors
    topics = exported(network, terms)
    scores = topics.scores(topics.vector(bag_of(passage, memory.bank)), np.arange(len(phrases)))
    assert scores == pytest.approx(expected.numpy(), abs=0.02)


def test_the_graph_scores_as_the_network_does_with_padded_phrases(reader):
    words = reader.memory.vocabulary.words
    network = SpanNetwork(NetworkSettings(), UNKNOWN_WORD + 1 + len(words)).eval()
    network.load_state_dict(load_weights(BUNDLED / "gist"))
    texts = ["We colour sparse planar graphs with five colours.", "It is so, and so it is a graph."]
    readings, collector = [reader.read(passage_of(text)) for text in texts], ExampleCollector()
    for reading in readings:
        collector.add(reading.shortlist.inputs(words), np.ones(len(reading.log_odds), bool))
    # A shorter text's padding would be read too; batches hold texts of like length for that.
    found = [
        network(*map(torch.from_numpy, collector.examples().collate(np.array([i])))) for i in (0, 1)
    ]
    expected = np.concatenate([-np.logaddexp(0, -reading.log_odds) for reading in readings])
    assert torch.cat(found).detach().numpy() == pytest.approx(expected, abs=0.03)


def test_candidates_are_absent_and_have_the_keys_of_their_words(reader):
    analysis = Analysis(Document(abstract=ABSTRACT))
    positions, passage = next(passages(analysis))
    finder, wording = reader.read(passage).absent, Wording(analysis, passage, positions)
    keys = []
    for found in (finder.likely, finder.unlikely()):
        known = [wording.of_known(reader.memory.bank.written(n), 0) for n in found.numbers]
        candidates = known + [wording.of_composed(tokens, 0) for tokens in found.composed]
        assert [
            phrase_key(ENGLISH.stems(candidate.words)) for candidate in candidates
        ] == found.keys.tolist()
        assert np.isfinite(found.features).all()
        keys += found.keys.tolist()
    assert len(found.composed) > 50
    assert len(set(keys)) == len(keys)
    assert set(keys).isdisjoint(passage.spans.keys.tolist())


def test_every_known_phrase_of_the_texts_words_is_found(reader):
    text, bank = (
        "Networks of wireless sensors need routing, energy and a protocol.",
        reader.memory.bank,
    )
    passage = passage_of(text)
    own = np.isin(bank.stems, passage.words) | (np.arange(len(bank.stems)) == 0)
    expected = np.flatnonzero(own[bank.words].all(1) & (bank.words[:, 1] > 0))
    assert len(expected) > 5
    assert set(expected) <= set(reader.read(passage).absent.covered)


def test_passages_cover_a_long_text_and_each_has_the_title():
    analysis = Analysis(Document(title="Sensor networks", abstract=ABSTRACT * 12))
    windows = list(passages(analysis))
    assert len(windows) > 2
    assert all(len(passage) <= MAX_TOKENS and passage.title_length == 3 for _, passage in windows)
    covered = np.concatenate([positions[3:] for positions, _ in windows])
    assert covered.tolist() == list(range(3, 3 + 12 * len(ENGLISH.tokenize(ABSTRACT))))


def test_postings_in_blocks_are_those_of_one_stable_sort():
    terms = np.random.default_rng(0).integers(1 << 16, size=(140_000, 2), dtype=np.uint16)
    postings, _ = neighbours._postings(terms)
    assert np.array_equal(postings, terms.ravel().argsort(kind="stable") // 2)
