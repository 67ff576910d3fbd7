"""Names, bundled models and methods. A method's code is imported when a model needs it."""

import os
import warnings
from functools import partial
from importlib import import_module
from pathlib import Path

from keygist.errors import InputError, KeygistWarning, ModelError
from keygist.formats.streams import PathLike
from keygist.models.folder import MANIFEST, Manifest, damaged, read_manifest, verify_files
from keygist.models.model import Model
from keygist.version import __version__

BUNDLED = Path(__file__).parent.parent / "bundled"
DEFAULT = "copyrnn"

# name: (module, class, description). Each has a bundled model of the same name.
METHODS = {
    "copyrnn": (
        "keygist.methods.copyrnn.method",
        "CopyRNN",
        "encoder-decoder with attention and copying (Meng et al. 2017)",
    ),
    "rnn": (
        "keygist.methods.copyrnn.method",
        "CopyRNN",
        "the same without copying; the paper's baseline",
    ),
}
NAMES = ("default", *METHODS)


def method_name(name: str) -> str:
    """A method's own name, for which `default` may stand."""
    if name not in NAMES:
        raise InputError(f"unknown method {name!r}; choose from {', '.join(NAMES)}")
    return DEFAULT if name == "default" else name


def locate(model: PathLike) -> Path:
    """The folder of a bundled model's name, or the folder given."""
    if not isinstance(model, str | os.PathLike):
        raise InputError(f"a model is a name or a folder, not {model!r}")
    if model in NAMES:
        if Path(model, MANIFEST).exists():
            message = (
                f"using the bundled model {model}; write ./{model} for the folder of that name"
            )
            warnings.warn(message, KeygistWarning, stacklevel=3)
        return BUNDLED / method_name(str(model))
    if not os.path.isdir(model):  # noqa: PTH112 - Path("") would be this folder
        raise ModelError(
            f"unknown model {os.fspath(model)!r}: not a folder, nor one of {', '.join(NAMES)}"
        )
    return Path(model)


def load(model: PathLike = "default", **options: object) -> Model:
    """Open a bundled model by name, or a model folder.

    CopyRNN and RNN take the options `beam_width` (200), `beam_depth` (6) and `one_word`, the
    paper's rule that keeps only the best phrase of one word.
    """
    folder = locate(model)
    manifest = read_manifest(folder)
    verify_files(folder, manifest)
    return open_model(folder, manifest, **options)


def open_model(folder: Path, manifest: Manifest, **options: object) -> Model:
    """`load`, for files that need no verifying."""
    if manifest.method not in METHODS:
        raise ModelError(f"{folder}: keygist {__version__} has no method {manifest.method!r}")
    module, name, _ = METHODS[manifest.method]
    method_class = getattr(import_module(module), name)
    for option, value in options.items():
        if option not in method_class.OPTIONS:
            known = ", ".join(method_class.OPTIONS)
            raise InputError(f"{manifest.method} has no option {option!r}; choose from {known}")
        method_class.OPTIONS[option](option, value)
    try:
        method = method_class(folder, manifest.settings | options)
    except KeyError as error:
        raise damaged(folder, f"it lacks {error}") from error
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise damaged(folder, " ".join(str(error).split())) from error
    return Model(method, folder, manifest, partial(load, folder.resolve(), **options))
