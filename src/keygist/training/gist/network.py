"""The span network: it reads the passage, then compares the shortlist's phrases."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from keygist.methods.gist import shortlist
from keygist.methods.gist.features import N_FEATURES
from keygist.training.gist.settings import NetworkSettings
from keygist.training.word_network import MASKED

HEADS = 4


class _Comparison(nn.Module):
    """A transformer layer over phrases. Each head starts out looking at one kind of relative."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention_norm, self.dense_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.projection, self.mixing = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.widening, self.narrowing = nn.Linear(width, 2 * width), nn.Linear(2 * width, width)
        self.relations = nn.Embedding(shortlist.N_RELATIONS, HEADS)
        with torch.no_grad():
            self.relations.weight.zero_()
            self.relations.weight[shortlist.ITSELF, :3] = 3
            self.relations.weight[shortlist.LONGER, 0] = 4
            self.relations.weight[shortlist.SHORTER, 1] = 4
            self.relations.weight[[shortlist.SHARES_A_WORD, shortlist.ABBREVIATION], 2] = 4
            for layer in (self.mixing, self.narrowing):
                layer.weight.mul_(0.1)

    def forward(self, phrases: Tensor, relations: Tensor, mask: Tensor) -> Tensor:
        """`relations` is one-hot: [documents, relations, phrases * phrases]."""
        size, count, width = phrases.shape
        parts = self.projection(self.attention_norm(phrases)).view(size, count, 3, HEADS, -1)
        queries, keys, values = parts.permute(2, 0, 3, 1, 4).unbind(0)
        biases = (self.relations.weight.T @ relations).view(size, HEADS, count, count) + mask
        scores = (queries * (width // HEADS) ** -0.5) @ keys.transpose(2, 3) + biases
        heard = (scores.softmax(3) @ values).transpose(1, 2).reshape(size, count, width)
        phrases = phrases + self.mixing(heard)
        result: Tensor = phrases + self.narrowing(self.widening(self.dense_norm(phrases)).relu())
        return result


class SpanNetwork(nn.Module):
    def __init__(self, settings: NetworkSettings, n_rows: int) -> None:
        super().__init__()
        width = HEADS * settings.head_width
        self.dropout = nn.Dropout(settings.dropout)
        self.embedding = nn.Embedding(n_rows, width)
        nn.init.uniform_(self.embedding.weight, -0.1, 0.1)
        self.reader = nn.LSTM(width, settings.reader_width, batch_first=True, bidirectional=True)
        self.occurrence = nn.Linear(4 * settings.reader_width, width)
        self.salience = nn.Linear(width, 1)
        self.counted = nn.Linear(N_FEATURES + 2, width)
        self.merging = nn.Linear(2 * width, width)
        self.comparisons = nn.ModuleList(_Comparison(width) for _ in range(settings.comparisons))
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, 1)
        nn.init.zeros_(self.output.weight)

    def log_odds(
        self,
        vectors: Tensor,  # [documents, tokens, width]
        occurrences: Tensor,  # [documents, occurrences, 3]; a padding one has the phrase -1
        features: Tensor,  # [documents, phrases, features]
        relations: Tensor,  # [documents, phrases, phrases]
    ) -> Tensor:
        """The network corrects the shortlist's own log odds: [documents, phrases]."""
        size, length, _ = vectors.shape
        states, _ = self.reader(vectors)
        documents = torch.arange(size, device=states.device)[:, None, None]
        ends = (occurrences[..., :2] + documents * length).flatten()
        at_ends = states.flatten(0, 1).index_select(0, ends).view(size, occurrences.shape[1], -1)
        found = self.occurrence(at_ends).relu()
        numbers = torch.arange(features.shape[1], device=states.device)[:, None]
        owns = (occurrences[:, None, :, 2] == numbers).float()  # [documents, phrases, occurrences]
        weights = owns * self.salience(found).clamp(-8, 8).exp().transpose(1, 2)
        totals = weights.sum(2, keepdim=True) + 1e-6
        first_odds = features[..., -1:]
        counted = self.counted(
            torch.cat([features[..., :-1], first_odds / 2 + 1.5, totals.log()], 2)
        )
        phrases = self.merging(torch.cat([weights @ found / totals, counted.relu()], 2))
        kinds = torch.arange(shortlist.N_RELATIONS, device=states.device)[:, None]
        one_hot = (relations.flatten(1)[:, None] == kinds).float()
        mask = (1 - owns.amax(2))[:, None, None] * MASKED
        for comparison in self.comparisons:
            phrases = comparison(phrases, one_hot, mask)
        log_odds: Tensor = (first_odds + self.output(self.norm(phrases)))[..., 0]
        return log_odds

    def forward(
        self, tokens: Tensor, occurrences: Tensor, features: Tensor, relations: Tensor, gold: Tensor
    ) -> Tensor:
        """The log probability of each phrase's label: 1 for gold, -1 for not, and 0 to pad."""
        size, length, parts = tokens.shape
        vectors = functional.embedding_bag(
            tokens.view(-1, parts), self.embedding.weight, mode="sum"
        )
        vectors = vectors.view(size, length, -1)
        vectors = vectors * self.dropout(torch.ones_like(vectors[:, :1]))
        log_odds = self.log_odds(vectors * (tokens[..., :1] > 0), occurrences, features, relations)
        return functional.logsigmoid(log_odds * gold)[gold != 0]
