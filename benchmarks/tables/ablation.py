"""What each part of the default model adds. Nothing is retrained."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from markdown_table import table

import keygist
from keygist.evaluation.matching import key_of
from keygist.methods.gist.method import absent_candidate
from keygist.methods.gist.parts import Rankers
from keygist.methods.gist.passage import passages
from keygist.methods.gist.reading import Reader, Reading
from keygist.methods.gist.wording import Wording
from keygist.options import Cut
from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate, Ranking, finish
from keygist.text.spelling import Spelling
from tables.page import cell

METRICS = {"present": ("present_f1@5", "present_f1@10"), "absent": ("absent_r@10", "absent_r@50")}
COPYRNN_WEIGHT = 2  # its scores for a document add up to 1 at most
Variants = Iterator[tuple[str, list[Candidate]]]


def present_variants(reading: Reading, wording: Wording, rankers: Rankers) -> Variants:
    phrases = reading.shortlist.phrases
    corrections = rankers.present.log_odds(reading.present_features())
    for label, scores in (
        ("counts and positions: the shortlist", reading.shortlist.log_odds[phrases]),
        ("and the span network", reading.log_odds),
        ("and the ranker, with topics and votes", reading.log_odds + corrections),
    ):
        yield label, list(map(Candidate, map(wording.of_span, phrases), scores))


def absent_variants(
    reading: Reading, wording: Wording, rankers: Rankers, reader: Reader
) -> Variants:
    finder, evidence, bank = reading.absent, reading.evidence, reader.memory.bank
    sources = {
        "topics": [*evidence.likeliest, *evidence.rarer_guesses()],
        "votes": list(finder.voted),
        "known phrases of the text's words": list(finder.covered),
        "composed phrases": [-1],
    }
    for name in ("topics", "votes"):
        texts = map(bank.written, sources[name][:80])
        yield f"{name} alone", [wording.of_known(text, -rank) for rank, text in enumerate(texts)]
    ranked = []  # number in the bank, candidate
    for found in (finder.likely, finder.unlikely()):
        numbers = np.append(found.numbers, np.full(len(found.composed), -1))
        for place, score in enumerate(rankers.absent.log_odds(found.features)):
            ranked.append((numbers[place], absent_candidate(found, place, score, bank, wording)))
    for name in sources:
        others = {number for other in sources if other != name for number in sources[other]}
        yield f"the ranker, with no candidates from {name}", [c for n, c in ranked if n in others]
    yield "the ranker, with the first round only", [c for _, c in ranked[: len(finder.likely.keys)]]


def tables(documents: list[keygist.Document]) -> str:
    model = keygist.load("gist")
    reader, rankers = Reader(model.folder), Rankers.load(model.folder)
    lists: dict[str, dict[str, list]] = {"present": {}, "absent": {}}
    for document in documents:
        analysis = Analysis(document)
        positions, passage = next(passages(analysis))
        parts = reader.read(passage), Wording(analysis, passage, positions), rankers
        variants = present_variants(*parts), absent_variants(*parts, reader)
        for kind, own in zip(lists, variants, strict=True):
            for label, candidates in own:
                lists[kind].setdefault(label, []).append(_finished(analysis, candidates, kind))
    whole = list(model.predict_many(documents, absent=50))
    lists["present"]["and tidying: the model"] = whole
    lists["absent"]["the model"] = whole
    beams = keygist.load("copyrnn").predict_many(documents, absent=50)
    lists["absent"]["the model and CopyRNN's beam, added"] = list(map(_added, whole, beams))
    return "\n\n".join(_table(documents, kind, lists[kind]) for kind in lists)


def _added(own: list[keygist.Keyphrase], beam: list[keygist.Keyphrase]) -> list[str]:
    scores, texts = Counter(), {}
    for weight, phrases in ((1, own), (COPYRNN_WEIGHT, beam)):
        for phrase in phrases:
            scores[texts.setdefault(key_of(phrase.text), phrase.text)] += weight * phrase.score
    return [text for text, _ in scores.most_common()]


def _finished(
    analysis: Analysis, candidates: list[Candidate], kind: str
) -> list[keygist.Keyphrase]:
    ordered = sorted(candidates, key=lambda candidate: -candidate.score)
    ranking = Ranking(ordered, (), ()) if kind == "present" else Ranking((), ordered, ())
    return finish(analysis, ranking, cut=Cut(absent=50), spelling=Spelling(), choose_count=len)


def _table(documents: list[keygist.Document], kind: str, lists: dict[str, list]) -> str:
    rows = []
    for label, predictions in lists.items():
        result = keygist.evaluate(documents, predictions=predictions)
        rows.append([label, *(cell(result, metric) for metric in METRICS[kind])])
    return table([f"{kind.title()} phrases", *(f"`{metric}`" for metric in METRICS[kind])], rows)
