"""The topic model in PyTorch, under a sampled softmax (Jean et al. 2015)."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from keygist.methods.gist.topics import Topics
from keygist.training.gist.topic_data import Terms

_OWN_SHARE = 0.5  # slows a phrase's own vector, so that a rare one stays near its words'
_PRESENT_LEAD = 1.0  # nats that a present phrase gets for free against the absent ones
_MASKED = -50.0


class TopicNetwork(nn.Module):
    priors: Tensor
    words: Tensor
    word_starts: Tensor
    word_weights: Tensor

    def __init__(self, terms: Terms, width: int) -> None:
        super().__init__()
        self.stems = nn.Embedding(len(terms.stems), width)
        self.phrases = nn.Embedding(len(terms.priors), width)
        self.biases = nn.Parameter(torch.zeros(len(terms.priors)))
        self.hidden, self.output = nn.Linear(width, 4 * width), nn.Linear(5 * width, width)
        with torch.no_grad():
            self.stems.weight.mul_(0.05)
            self.phrases.weight.zero_()
            self.output.weight.mul_(0.1)[:, :width] += torch.eye(width) / 2
        lengths = terms.has_word.sum(1)
        for name, values in (
            ("priors", terms.priors),
            ("words", terms.phrase_words[terms.has_word]),
            ("word_starts", lengths.cumsum() - lengths),
            ("word_weights", lengths.repeat(lengths).astype(np.float32) ** -0.5),
        ):
            self.register_buffer(name, torch.from_numpy(values), persistent=False)

    def phrase_vectors(self) -> Tensor:
        of_words = _summed(self.words, self.stems.weight, self.word_starts, self.word_weights)
        return of_words.add(self.phrases.weight, alpha=_OWN_SHARE)

    def encode(self, table: Tensor, inputs: Tensor, weights: Tensor, starts: Tensor) -> Tensor:
        totals = functional.normalize(_summed(inputs, table, starts, weights))
        totals = totals * (totals.shape[1] ** 0.5 / 2)
        vectors: Tensor = self.output(torch.cat([totals, self.hidden(totals).relu()], 1))
        return vectors

    def forward(
        self,
        inputs: Tensor,
        weights: Tensor,
        starts: Tensor,
        sample: Tensor,  # the phrases in the softmax
        log_drawn: Tensor,  # each one's chance of being there
        present: Tensor,  # [2, cells]: rows and columns of the softmax, as are the targets
        targets: Tensor,
        is_present: Tensor,
        worth: Tensor,
    ) -> Tensor:
        """Each target's weighted log probability against the phrases that its record lacks."""
        phrases = self.phrase_vectors()
        vectors = self.encode(torch.cat([self.stems.weight, phrases]), inputs, weights, starts)
        columns, biases = phrases.index_select(0, sample), (self.biases + self.priors)[sample]
        scores = torch.addmm(biases - log_drawn, vectors, columns.T)
        scores.data[present[0], present[1]] = _MASKED  # past autograd, which would copy it all
        own = (vectors.index_select(0, targets[0]) * columns.index_select(0, targets[1])).sum(1)
        own = own + biases[targets[1]] - scores.logsumexp(1)[targets[0]]
        return worth * torch.where(is_present, functional.logsigmoid(own + _PRESENT_LEAD), own)


def _summed(rows: Tensor, table: Tensor, starts: Tensor, weights: Tensor) -> Tensor:
    return functional.embedding_bag(rows, table, starts, mode="sum", per_sample_weights=weights)


def _quantized(vectors: Tensor) -> tuple[np.ndarray, np.ndarray]:
    scales = vectors.abs().amax(1).clamp(min=1e-8) / 127
    return (vectors / scales[:, None]).round().to(torch.int8).numpy(), scales.numpy()


@torch.no_grad()
def exported(network: TopicNetwork, terms: Terms) -> Topics:
    phrases, phrase_scales = _quantized(network.phrase_vectors())
    stems, stem_scales = _quantized(network.stems.weight)
    return Topics(
        terms.stems,
        terms.stem_rarities,
        stems,
        stem_scales,
        terms.phrase_rarities,
        phrases,
        phrase_scales,
        (network.biases + network.priors).numpy(),
        np.argsort(-terms.priors, kind="stable").astype(np.int32),
        network.hidden.weight.T.numpy(),
        network.hidden.bias.numpy(),
        network.output.weight.T.numpy(),
        network.output.bias.numpy(),
    )
