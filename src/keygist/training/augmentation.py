"""Training records made to look like what users paste: no title, no capitals, or a line or two."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from keygist.documents import Document
from keygist.text.analysis import Analysis


def augmented(
    documents: Iterable[Document], *, roughened: float, excerpts: float, seed: int
) -> Iterator[Document]:
    """The same documents, of which the given shares are changed."""
    random = Random(seed)
    for document in documents:
        draw = random.random()
        if draw < roughened / 2 and document.abstract:
            yield replace(document, title="")
        elif draw < roughened:
            yield replace(
                document, title=document.title.lower(), abstract=document.abstract.lower()
            )
        elif draw < roughened + excerpts:
            yield _excerpt(document, random)
        else:
            yield document


def _excerpt(document: Document, random: Random) -> Document:
    """The title or a few sentences, less the gold phrases that only the rest of the text holds."""
    whole = Analysis(document)
    sentences = [whole.text(sentence) for sentence in whole.sentences]
    if len(sentences) < 2:
        return document
    start = random.randrange(len(sentences) // 2)
    choices = [
        Document(title=sentences[0]),
        Document(abstract=sentences[0]),
        Document(abstract=" ".join(sentences[start : start + 2])),
        Document(abstract=" ".join(sentences[start + 1 : start + 2])),
    ]
    excerpt = replace(random.choice(choices), language=document.language)
    part = Analysis(excerpt)
    gold = document.keyphrases or ()
    kept = tuple(phrase for phrase in gold if _holds(part, phrase) or not _holds(whole, phrase))
    has_present = any(_holds(part, phrase) for phrase in kept)
    return replace(excerpt, keyphrases=kept) if has_present else document


def _holds(analysis: Analysis, phrase: str) -> bool:
    stems = [token.stem for token in analysis.language.tokenize(phrase)]
    return bool(stems) and any(analysis.find(stems))
