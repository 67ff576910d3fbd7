"""Keyphrases for documents: those present in the text, and absent ones that an author would add."""

from keygist.api import predict, train
from keygist.batch.run import predict_files
from keygist.documents import Document, Keyphrase, Span
from keygist.errors import (
    InputError,
    KeygistError,
    KeygistWarning,
    MissingExtraError,
    ModelError,
    OutputError,
    TrainingError,
)
from keygist.evaluation.evaluate import evaluate
from keygist.evaluation.metrics import Evaluation
from keygist.formats.readers import read_documents
from keygist.formats.records import Reading
from keygist.formats.vocabularies import read_vocabulary
from keygist.models.model import Model
from keygist.models.registry import load
from keygist.text.vocabulary import Vocabulary
from keygist.version import __version__

__all__ = [
    "Document",
    "Evaluation",
    "InputError",
    "KeygistError",
    "KeygistWarning",
    "Keyphrase",
    "MissingExtraError",
    "Model",
    "ModelError",
    "OutputError",
    "Reading",
    "Span",
    "TrainingError",
    "Vocabulary",
    "__version__",
    "evaluate",
    "load",
    "predict",
    "predict_files",
    "read_documents",
    "read_vocabulary",
    "train",
]
