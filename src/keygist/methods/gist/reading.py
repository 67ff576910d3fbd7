"""One passage's way to the rankers' features, which predicting and training share."""

from functools import cached_property
from pathlib import Path

from keygist.methods.gist.absent import AbsentCandidates
from keygist.methods.gist.bag import bag_of
from keygist.methods.gist.dense import columns, probabilities
from keygist.methods.gist.evidence import Evidence
from keygist.methods.gist.parts import PRODUCT_GRAPH, SPAN_GRAPH, Finders, Memory
from keygist.methods.gist.passage import Passage
from keygist.methods.gist.shortlist import LONGER, SHORTER, Shortlist
from keygist.methods.gist.tally import Singles
from keygist.methods.networks.runtime import EmbeddingTable, Graph


class Reader:
    """All of a model but its rankers."""

    def __init__(self, folder: Path) -> None:
        self.memory, self.finders = Memory.load(folder), Finders.load(folder)
        self.embeddings = EmbeddingTable(folder)
        self.spans, self.product = Graph(folder / SPAN_GRAPH), Graph(folder / PRODUCT_GRAPH)


class Reading:
    """Of a passage that has a phrase."""

    def __init__(self, reader: Reader, passage: Passage) -> None:
        self._reader, self.passage = reader, passage
        memory = reader.memory
        self.shortlist = Shortlist(passage, memory.phrases, memory.words, reader.finders.shortlist)
        self._inputs = inputs = self.shortlist.inputs(memory.vocabulary.words)
        self.log_odds: Singles  # the span network's, for the shortlist's phrases
        ((self.log_odds,),) = reader.spans.run(
            vectors=reader.embeddings.vectors(inputs.tokens.T).sum(0)[None],
            occurrences=inputs.occurrences[None],
            features=inputs.features[None],
            relations=inputs.relations[None],
        )
        self._chances = probabilities(self.log_odds)

    @cached_property
    def evidence(self) -> Evidence:
        memory, topics = self._reader.memory, self._reader.finders.topics
        bag = bag_of(self.passage, memory.bank)
        votes = memory.neighbours.votes(bag, memory.words)
        return Evidence(bag, topics.guesses(bag, self._reader.product), votes, memory.bank)

    def present_features(self) -> Singles:
        """[the shortlist's phrases, features]. The last is the span network's log odds."""
        passage, phrases, chances = self.passage, self.shortlist.phrases, self._chances
        in_bank = self._reader.memory.bank.stem_numbers.of(passage.words).clip(min=0)
        of_words = self.evidence.of_words(in_bank[passage.words_of(phrases).T])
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

    def absent_candidates(self) -> AbsentCandidates:
        memory = self._reader.memory
        return AbsentCandidates(
            self.shortlist, self._chances, self.evidence, memory.bank, memory.phrases
        )
