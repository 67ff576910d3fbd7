"""Which module trains each method, and which of the `train` extra's packages it needs.

Each has `resolve_settings`. A network's has a `Task`; any other has `fit`.
"""

from importlib import import_module
from types import ModuleType

from keygist.errors import TrainingError
from keygist.extras import missing_extra

_NETWORK = {"torch": "torch", "onnx": "onnx"}  # module: package
_TASKS = {
    "gist": ("gist.task", _NETWORK),
    "copyrnn": ("copyrnn.task", _NETWORK),
    "rnn": ("copyrnn.task", _NETWORK),
    "mlm-crf": ("mlm_crf.task", _NETWORK),
    "tfidf": ("baselines.tfidf", {}),
    "textrank": ("baselines.textrank", {}),
    "singlerank": ("baselines.singlerank", {}),
    "expandrank": ("baselines.expandrank", {}),
    "keycluster": ("baselines.keycluster", {}),
    "kea": ("baselines.kea", {}),
    "maui": ("baselines.maui", {"sklearn": "scikit-learn"}),
    "ceke": ("baselines.ceke", {}),
    "ek-crf": ("baselines.ek_crf", {}),
}


def task_module(method: str) -> ModuleType:
    return import_module(f"keygist.training.{_TASKS[method][0]}")


def fits_in_one_go(method: str) -> bool:
    return hasattr(task_module(method), "fit")


def check_installed(method: str) -> None:
    if advice := missing_extra("train", "training", _TASKS[method][1]):
        raise TrainingError(advice)
