"""The optional dependencies, and what to say when one is missing."""

from collections.abc import Mapping
from importlib.util import find_spec

from keygist.errors import MissingExtraError

_EXTRAS = {  # module: package
    "parquet": {"pyarrow": "pyarrow"},
    "dask": {"dask": "dask", "distributed": "distributed", "pyarrow": "pyarrow"},
    "spacy": {"spacy": "spacy"},
    "sklearn": {"sklearn": "scikit-learn"},
    "hub": {"huggingface_hub": "huggingface-hub"},
}


def missing_extra(extra: str, purpose: str, needed: Mapping[str, str] | None = None) -> str:
    """Advice, or nothing if all is there."""
    needed = _EXTRAS[extra] if needed is None else needed
    missing = [package for module, package in needed.items() if find_spec(module) is None]
    command = f"run pip install '.[{extra}]' in keygist's source folder"
    return f"{purpose} needs {' and '.join(missing)}: {command}" if missing else ""


def require(extra: str, purpose: str) -> None:
    if advice := missing_extra(extra, purpose):
        raise MissingExtraError(advice)
