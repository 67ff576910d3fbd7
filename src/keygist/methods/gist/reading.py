"""One passage's way to the rankers' features, which predicting and training share."""

from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from pathlib import Path

from keygist.methods.gist.absent import AbsentFinder
from keygist.methods.gist.dense import columns, probabilities
from keygist.methods.gist.evidence import Evidence
from keygist.methods.gist.keyness import Keyness
from keygist.methods.gist.parts import SPAN_GRAPH, Finders, Memory
from keygist.methods.gist.passage import Passage
from keygist.methods.gist.shortlist import LONGER, SHORTER, Inputs, Shortlist
from keygist.methods.gist.tally import Singles
from keygist.methods.networks.runtime import EmbeddingTable, Graph


class Reader:
    """All of a model but its rankers. It reads passages that have a phrase."""

    def __init__(self, folder: Path) -> None:
        self.memory, self.finders = Memory.load(folder), Finders.load(folder)
        self.embeddings = EmbeddingTable(folder)
        self.spans = Graph(folder / SPAN_GRAPH)

    def read(self, passage: Passage) -> "Reading":
        return self.read_all([passage])[0]

    def read_all(self, passages: Sequence[Passage]) -> list["Reading"]:
        """Each step is done for all before the next, while its code and weights are in cache."""
        memory, finders = self.memory, self.finders
        lists = [Shortlist(p, memory.phrases, memory.words, finders.shortlist) for p in passages]
        inputs = [shortlist.inputs(memory.vocabulary.words) for shortlist in lists]
        log_odds = list(map(self._log_odds, inputs))
        evidence = [Evidence(passage, memory, finders.topics) for passage in passages]
        return list(map(Reading, repeat(memory), lists, inputs, log_odds, evidence))

    def _log_odds(self, inputs: Inputs) -> Singles:
        (batch,) = self.spans.run(
            vectors=self.embeddings.vectors(inputs.tokens.T).sum(0)[None],
            occurrences=inputs.occurrences[None],
            features=inputs.features[None],
            relations=inputs.relations[None],
        )
        log_odds: Singles = batch[0]
        return log_odds


class Reading:
    def __init__(
        self,
        memory: Memory,
        shortlist: Shortlist,
        inputs: Inputs,
        log_odds: Singles,
        evidence: Evidence,
    ) -> None:
        """`log_odds` are the span network's, for the shortlist's phrases."""
        self._memory, self._inputs, self._chances = memory, inputs, probabilities(log_odds)
        self.passage, self.shortlist = shortlist.passage, shortlist
        self.log_odds, self.evidence = log_odds, evidence

    def present_features(self) -> Singles:
        """[the shortlist's phrases, features]. The last is the span network's log odds."""
        phrases, chances = self.shortlist.phrases, self._chances
        of_words = self.evidence.of_words(self.evidence.words_in_bank[self.shortlist.words.T])
        return columns(
            chances,
            chances.max(),
            chances.sum() / 3,
            (self._inputs.relations == LONGER) @ chances,
            (self._inputs.relations == SHORTER) @ chances,
            self.evidence.of_phrases(self.evidence.bag.numbers[phrases]),
            of_words.min(1),
            of_words[:, 0],
            of_words[:, -1],
            self.shortlist.features.T,
            self.log_odds,
        )

    @cached_property
    def absent(self) -> AbsentFinder:
        keyness = Keyness(self.shortlist, self._chances)
        return AbsentFinder(keyness, self.evidence, self._memory)
