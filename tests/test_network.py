"""The network against a plain reading of its equations, its export, and the search over both."""

from itertools import product

import numpy as np
import pytest
import torch

from keygist.methods.copyrnn.runtime import Decoder, Network
from keygist.methods.copyrnn.search import beam_search
from keygist.methods.copyrnn.vocabulary import BOS, EOS, PAD, UNK
from keygist.training.copyrnn.export import export, load_weights
from keygist.training.copyrnn.network import CopyRNN
from keygist.training.copyrnn.settings import NetworkSettings
from keygist.training.gru import run_bigru, run_packed
from keygist.training.optimizers import orthogonalise

N_GENERATED, N_WORDS = 7, 9
SOURCE = [5, 10, 8, 5, 9, 10, 4]  # 8 has an embedding but cannot be generated; 9 and 10 have none
HINTS = [3, 0, 77, 200, 9, 359, 1]
BANNED = np.array([PAD, UNK, BOS])
KINDS = [("bilinear", True, True), ("additive", False, True), ("bilinear", True, False)]


def random_network(attention, hints, copy):
    torch.manual_seed(0)
    widths = {"embedding_width": 6, "encoder_width": 4, "decoder_width": 5, "copy_width": 3}
    settings = NetworkSettings(attention=attention, hints=hints, **widths)
    network = CopyRNN(settings, n_words=N_WORDS, n_generated=N_GENERATED, copy=copy)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.6)
    return network.eval().requires_grad_(False)


@pytest.fixture(scope="module", params=KINDS, ids=["cpu", "paper", "rnn"])
def network(request):
    return random_network(*request.param)


@pytest.fixture(scope="module")
def exported(network, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    export(network, folder, quantize=False)
    return Network(folder)


def decoder_of(exported):
    return Decoder(exported, np.array(SOURCE), np.array(HINTS), N_GENERATED)


def by_the_equations(net, phrase, source=SOURCE, hints=HINTS):
    """One phrase's probability, a word and a position at a time, with PyTorch's own GRUs."""

    def vector(word):
        return net.embedding.weight[word if word < N_WORDS else UNK]

    inputs = torch.stack([vector(word) for word in source])
    h = net.encoder((inputs + net.hints.weight[hints] if net.hints else inputs)[None])[0][0]
    cell = torch.nn.GRUCell(net.input_gates.in_features, net.state_gates.in_features)
    cell.weight_ih, cell.bias_ih = net.input_gates.weight, net.input_gates.bias
    cell.weight_hh, cell.bias_hh = net.state_gates.weight, net.state_gates.bias
    s = torch.tanh(net.bridge(torch.cat([h.mean(0), h[0]])))
    probability, previous, read = 1.0, BOS, torch.zeros_like(h[0])
    for word in [*phrase, EOS]:
        query = net.attention.query(s)
        if hasattr(net.attention, "energy"):
            a = [net.attention.energy @ torch.tanh(query + net.attention.keys(h_j)) for h_j in h]
        else:
            a = [query @ h_j / len(h_j) ** 0.5 for h_j in h]
        c = torch.softmax(torch.stack(a), 0) @ h
        s = cell(
            torch.cat([vector(previous), c, *([net.selective_read(read)] if net.copy else [])]), s
        )
        out = net.readout(torch.cat([vector(previous), s, c]))
        generate = (net.embedding.weight[:N_GENERATED] @ out + net.word_bias).exp()
        copy = (
            (torch.tanh(net.copy_keys(h)) @ net.copy_query(s)).exp()
            if net.copy
            else torch.zeros(len(h))
        )
        here = copy * torch.tensor([token == word for token in source])
        mass = here.sum() + (generate[word] if word < N_GENERATED else 0)
        probability *= float(mass / (generate.sum() + copy.sum()))
        previous, read = word, here @ h / here.sum().clamp(min=1e-30)
    return probability


def test_fast_gru_has_pytorchs_outputs_and_gradients():
    torch.manual_seed(0)
    gru = torch.nn.GRU(5, 4, batch_first=True, bidirectional=True).double()
    inputs = torch.randn(3, 7, 5, dtype=torch.double, requires_grad=True)
    mask = torch.arange(7) < torch.tensor([[4], [7], [1]])
    weights = torch.randn(12, 8, dtype=torch.double)
    results = []
    for function in (run_bigru, run_packed):
        states = function(gru, inputs, mask)[mask]
        results.append(
            [states, *torch.autograd.grad((states * weights).sum(), [inputs, *gru.parameters()])]
        )
    torch.testing.assert_close(*results)


def test_a_padded_batch_follows_the_equations(network):
    phrases = [[5, 10, 8], [6, 5], [9]] if network.copy else [[5, 6, 4], [6, 5], [4]]
    targets = torch.zeros(2, 3, 4, dtype=torch.long)
    for row, phrase in enumerate(phrases):
        targets[0, row, : len(phrase) + 1] = torch.tensor([*phrase, EOS])
    targets[1, 0, :2] = torch.tensor([6, EOS])
    source = torch.tensor([SOURCE, [6, 8, 6] + [PAD] * 4])
    steps = network(source, torch.tensor([HINTS, HINTS]), targets)

    real = targets.permute(2, 0, 1) != PAD
    by_phrase = torch.zeros(real.shape).masked_scatter(real, steps).sum(0).exp()
    expected = [by_the_equations(network, phrase) for phrase in phrases]
    assert by_phrase[0].tolist() == pytest.approx(expected, rel=1e-4)
    alone = by_the_equations(network, [6], [6, 8, 6], HINTS[:3])
    assert by_phrase[1, 0].item() == pytest.approx(alone, rel=1e-4)


def test_a_word_that_cannot_be_generated_or_copied_is_learnt_as_unk(network):
    def first_step(word):
        return network(
            torch.tensor([SOURCE]), torch.tensor([HINTS]), torch.tensor([[[word, EOS]]])
        )[0]

    assert first_step(7) == first_step(99) == first_step(UNK)


def test_a_step_is_a_distribution_and_only_copying_reaches_unknown_words(network, exported):
    decoder = decoder_of(exported)
    (probabilities,) = decoder.advance(np.array([0]), np.array([BOS]))
    assert probabilities.sum() == pytest.approx(1)
    assert decoder.ids[N_GENERATED:].tolist() == [8, 9, 10]
    assert (probabilities[N_GENERATED : len(decoder.ids)] > 0).tolist() == [network.copy] * 3


@pytest.mark.parametrize("keep", [1, 10, 1000])
def test_a_wide_beam_over_the_export_equals_exhaustive_search(network, exported, keep):
    words = [4, 5, 6, 8, 9, 10] if network.copy else [4, 5, 6]
    phrases = [phrase for length in (1, 2, 3) for phrase in product(words, repeat=length)]
    every = {phrase: by_the_equations(network, phrase) for phrase in phrases}
    expected = sorted(every, key=every.get, reverse=True)[:keep]

    decoder = decoder_of(exported)
    found = beam_search(decoder.advance, width=216, depth=3, keep=keep, banned=BANNED)[:keep]
    assert [tuple(decoder.ids[list(phrase.words)]) for phrase in found] == expected
    assert [phrase.probability for phrase in found] == pytest.approx(
        [every[p] for p in expected], rel=1e-3, abs=0
    )


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("width", [1, 3, 12])
def test_pruning_leaves_a_narrow_beams_result_unchanged(seed, width):
    bigrams = np.random.default_rng(seed).dirichlet(np.full(12, 0.5), 12).astype(np.float32)
    beam, finished = [((BOS,), 1.0)], []
    for _ in range(4):
        grown = [((*p, w), q * bigrams[p[-1], w]) for p, q in beam for w in range(EOS + 1, 12)]
        beam = sorted(grown, key=lambda entry: -entry[1])[:width]
        finished += [(p[1:], q * bigrams[p[-1], EOS]) for p, q in beam]
    expected = [phrase for phrase, _ in sorted(finished, key=lambda entry: -entry[1])[:5]]

    found = beam_search(
        lambda _, words: bigrams[words], width=width, depth=4, keep=5, banned=BANNED
    )
    assert [phrase.words for phrase in found[:5]] == expected


def test_int8_stays_near_float32(network, exported, tmp_path):
    export(network, tmp_path, quantize=True)
    start = (np.array([0]), np.array([BOS]))
    rounded, exact = (
        decoder_of(Network(tmp_path)).advance(*start),
        decoder_of(exported).advance(*start),
    )
    assert 0 < np.abs(rounded - exact).max() < 0.03
    torch.testing.assert_close(load_weights(tmp_path), network.state_dict(), atol=0.01, rtol=0)


@pytest.mark.parametrize("shape", [(6, 20), (20, 6)])
def test_muons_update_keeps_directions_and_evens_their_lengths(shape):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    update = orthogonalise(left * torch.tensor([30.0, 10, 5, 2, 1, 0.5]) @ right)
    torch.testing.assert_close(left.T @ update @ right.T, torch.eye(6), atol=0.35, rtol=0)
