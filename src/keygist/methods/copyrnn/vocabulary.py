"""The network's words, and the paper's preprocessing (section 4.3)."""

from collections.abc import Iterable, Sequence

from keygist.text.tokens import Kind, Token

SPECIAL_WORDS = ("<pad>", "<unk>", "<bos>", "<eos>", "<digit>")
PAD, UNK, BOS, EOS, DIGIT = range(len(SPECIAL_WORDS))


def network_words(tokens: Iterable[Token]) -> list[str]:
    """Lower-cased tokens, with `<digit>` for each number."""
    number, digit = Kind.NUMBER, SPECIAL_WORDS[DIGIT]
    return [digit if token.kind is number else token.word for token in tokens]


class Vocabulary:
    """The words that have an embedding. The first `n_generated` can be emitted without copying."""

    def __init__(self, words: Sequence[str], n_generated: int) -> None:
        self.words = list(words)
        self.n_generated = n_generated
        self.ids = {word: index for index, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, words: Iterable[str]) -> tuple[list[int], list[str]]:
        """The words' ids, and the unknown words, whose ids go on from the vocabulary's last."""
        unknown: dict[str, int] = {}
        ids = [
            self.ids[word]
            if word in self.ids
            else unknown.setdefault(word, len(self) + len(unknown))
            for word in words
        ]
        return ids, list(unknown)
