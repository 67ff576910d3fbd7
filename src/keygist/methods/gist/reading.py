"""One passage's way to the rankers' features, which predicting and training share."""

from functools import cached_property
from pathlib import Path

from keygist.methods.gist.absent import AbsentFinder
from keygist.methods.gist.dense import columns, probabilities
from keygist.methods.gist.evidence import Evidence
from keygist.methods.gist.keyness import Keyness
from keygist.methods.gist.parts import SPAN_GRAPH, Finders, Memory
from keygist.methods.gist.passage import Passage
from keygist.methods.gist.shortlist import LONGER, SHORTER, Shortlist
from keygist.methods.gist.tally import Singles
from keygist.methods.networks.runtime import EmbeddingTable, Graph


class Reader:
    """All of a model but its rankers."""

    def __init__(self, folder: Path) -> None:
        self.memory, self.finders = Memory.load(folder), Finders.load(folder)
        self.embeddings = EmbeddingTable(folder)
        self.spans = Graph(folder / SPAN_GRAPH)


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
        self.evidence = Evidence(passage, memory, reader.finders.topics)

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
        return AbsentFinder(keyness, self.evidence, self._reader.memory)
