"""Keyphrases for documents: those present in the text, and absent ones that an author would add."""

from keygist.api import predict, train
from keygist.documents import Document, Keyphrase, Span
from keygist.errors import (
    InputError,
    KeygistError,
    KeygistWarning,
    ModelError,
    OutputError,
    TrainingError,
)
from keygist.evaluation.evaluate import evaluate
from keygist.evaluation.metrics import Evaluation
from keygist.formats.readers import read_documents
from keygist.models.model import Model
from keygist.models.registry import load
from keygist.version import __version__

__all__ = [
    "Document",
    "Evaluation",
    "InputError",
    "KeygistError",
    "KeygistWarning",
    "Keyphrase",
    "Model",
    "ModelError",
    "OutputError",
    "Span",
    "TrainingError",
    "__version__",
    "evaluate",
    "load",
    "predict",
    "read_documents",
    "train",
]
