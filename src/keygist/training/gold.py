"""Gold keyphrases as training sees them: their tokens, where they occur, and each token's label."""

from collections.abc import Iterator

import regex

from keygist.documents import Document
from keygist.errors import TrainingError
from keygist.methods.sequence.crf import OUTSIDE, labels_of
from keygist.text.analysis import Analysis
from keygist.text.languages import language_named
from keygist.text.markup import unescaped
from keygist.text.phrases import is_whole
from keygist.text.tokens import Kind, Token

_GLOSS = regex.compile(r"\s\([^()]*\)")  # as in "support vector machine (SVM)"


def _learnable(document: Document, max_words: int) -> Iterator[tuple[str, list[Token]]]:
    """The phrases that are not too long, and have no break inside."""
    language = language_named(document.language)
    for keyphrase in document.keyphrases or ():
        text = _GLOSS.sub("", unescaped(keyphrase)).strip(" .,;:\"'")
        tokens = language.tokenize(text)
        kinds = {token.kind for token in tokens}
        if len(tokens) <= max_words and Kind.WORD in kinds and max(kinds) < Kind.BREAK:
            yield text, tokens


def gold_tokens(document: Document, max_words: int) -> list[list[Token]]:
    return [tokens for _, tokens in _learnable(document, max_words)]


def gold_texts(document: Document, max_words: int) -> dict[tuple[str, ...], str]:
    """The distinct phrases by their stems, each on one line."""
    return {
        tuple(token.stem for token in tokens): " ".join(text.split())
        for text, tokens in _learnable(document, max_words)
    }


def gold_stems(document: Document, max_words: int) -> list[tuple[str, ...]]:
    return list(gold_texts(document, max_words))


def gold_labels(analysis: Analysis, max_words: int) -> list[int]:
    """Label each occurrence of each gold phrase, matched by stems.

    Of occurrences that overlap, the longer wins, and of equally long ones the earlier.
    """
    occurrences = [
        tokens
        for stems in gold_stems(analysis.document, max_words)
        for tokens in analysis.find(stems)
        if is_whole(analysis, tokens)
    ]
    labels = [OUTSIDE] * len(analysis.tokens)
    for tokens in sorted(occurrences, key=lambda tokens: (-len(tokens), tokens.start)):
        if all(labels[position] == OUTSIDE for position in tokens):
            labels[tokens.start : tokens.stop] = labels_of(len(tokens))
    return labels


def nothing_matched(gold_phrases: int, records: int, candidate: str) -> TrainingError:
    return TrainingError(
        f"0 of {gold_phrases:,} gold phrases in {records:,} training records matched "
        f"{candidate} in their own text, and this method learns only from those that do"
    )
