"""keygist's models and its peers, each as a function from documents to their phrases."""

import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

import keygist

Predictor = Callable[[list[keygist.Document]], list[list[str]]]
NOUN_PHRASES = "KeyBERT, noun phrases"


def _texts(documents: list[keygist.Document]) -> list[str]:
    return [f"{document.title}. {document.abstract}" for document in documents]


def load_model(name: str, absent: int = 3, singly: bool = False) -> Predictor:
    model, source = keygist.load(name), iter if singly else list
    return lambda documents: [
        [phrase.text for phrase in phrases]
        for phrases in model.predict_many(source(documents), top=10, absent=absent)
    ]


def load_yake() -> Predictor:
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan="en", n=3, top=10)
    return lambda documents: [
        [phrase for phrase, _ in extractor.extract_keywords(text)] for text in _texts(documents)
    ]


def load_keybert(noun_phrases: bool = False) -> Predictor:
    from keybert import KeyBERT
    from sentence_transformers import SentenceTransformer

    model = KeyBERT(SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu"))
    options: dict[str, object] = {"keyphrase_ngram_range": (1, 2), "stop_words": "english"}
    if noun_phrases:
        import spacy
        from keyphrase_vectorizers import KeyphraseCountVectorizer
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        # Given a pipeline and a word list, it downloads nothing.
        tagger = spacy.load("en_core_web_sm", exclude=["parser", "lemmatizer", "ner"])
        words = sorted(ENGLISH_STOP_WORDS)
        options = {"vectorizer": KeyphraseCountVectorizer(spacy_pipeline=tagger, stop_words=words)}

    def predict(documents: list[keygist.Document]) -> list[list[str]]:
        # All in one call is its fastest way: a candidate that they share is embedded once.
        found = model.extract_keywords(_texts(documents), top_n=10, **options)
        lists = [found] if len(documents) == 1 else found
        return [[phrase for phrase, _ in phrases] for phrases in lists]

    return predict


_MODELS = {
    "Tf-Idf": "tfidf",
    "TextRank": "textrank",
    "SingleRank": "singlerank",
    "KeyCluster": "keycluster",
    "KEA": "kea",
    "Maui": "maui",
    "MLM-CRF": "mlm-crf",
    "CopyRNN": "copyrnn",
}
SYSTEMS: dict[str, Callable[[], Predictor]] = {
    "keygist": partial(load_model, "default"),
    "YAKE": load_yake,
    "keygist, one at a time": partial(load_model, "default", singly=True),
    "keygist, 50 absent": partial(load_model, "default", absent=50),
    **{label: partial(load_model, name) for label, name in _MODELS.items()},
    "KeyBERT": load_keybert,
    NOUN_PHRASES: partial(load_keybert, noun_phrases=True),
}


def installed() -> list[str]:
    missing = [name for name in ("keyphrase_vectorizers", "en_core_web_sm") if not find_spec(name)]
    if missing:
        print(f"{NOUN_PHRASES} is left out: it needs {' and '.join(missing)}", file=sys.stderr)
    return [system for system in SYSTEMS if system != NOUN_PHRASES or not missing]
