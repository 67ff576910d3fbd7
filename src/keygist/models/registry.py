"""Names, bundled models and methods. A method's code is imported when a model needs it."""

import os
import warnings
from functools import cache, lru_cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from keygist.errors import InputError, KeygistWarning, ModelError
from keygist.formats.streams import PathLike
from keygist.models.folder import MANIFEST, Manifest, damaged, read_manifest, verify_files
from keygist.models.hub import download, is_hub_id
from keygist.models.model import Model
from keygist.version import __version__

BUNDLED = Path(__file__).parent.parent / "bundled"
DEFAULT = "gist"
EARLIER_DEFAULT = "copyrnn"  # `default` still means it in a call that only it can answer


class Entry(NamedTuple):
    module: str
    class_name: str
    description: str


def _entry(path: str, description: str) -> Entry:
    module, _, name = path.rpartition(".")
    return Entry(f"keygist.methods.{module}", name, description)


METHODS = {
    "copyrnn": _entry(
        "copyrnn.method.CopyRNN", "encoder-decoder with attention and copying (Meng et al. 2017)"
    ),
    "rnn": _entry("copyrnn.method.CopyRNN", "the same without copying; the paper's baseline"),
    "gist": _entry("gist.method.Gist", "spans, topics and neighbours' phrases, ranked together"),
    "mlm-crf": _entry("sequence.mlm_crf.MLMCRF", "memory network with a CRF (Zhou et al.)"),
    "tfidf": _entry("unsupervised.tfidf.TfIdf", "noun phrases by their words' tf-idf"),
    "textrank": _entry(
        "unsupervised.textrank.TextRank", "PageRank over adjacent words (Mihalcea and Tarau 2004)"
    ),
    "singlerank": _entry(
        "unsupervised.singlerank.SingleRank", "PageRank over co-occurrences (Wan and Xiao 2008)"
    ),
    "expandrank": _entry(
        "unsupervised.expandrank.ExpandRank", "SingleRank with a collection's nearest documents"
    ),
    "keycluster": _entry(
        "unsupervised.keycluster.KeyCluster", "exemplars of word clusters (Liu et al. 2009)"
    ),
    "kea": _entry("supervised.kea.KEA", "naive Bayes on tf-idf and position (Witten et al. 1999)"),
    "maui": _entry("supervised.maui.Maui", "bagged trees on eight features (Medelyan et al. 2009)"),
    "ceke": _entry(
        "supervised.ceke.CeKE", "naive Bayes with citation contexts (Caragea et al. 2014)"
    ),
    "ek-crf": _entry("sequence.ek_crf.EKCRF", "CRF with expert knowledge (Gollapalli et al. 2017)"),
}
UNBUNDLED = ("ceke", "ek-crf")  # every other has a bundled model of the same name
NAMES = ("default", *METHODS)
_FIRST_NAMES = ("default", "copyrnn", "rnn")


def method_name(name: str) -> str:
    """A method's own name, for which `default` may stand."""
    if name not in NAMES:
        raise InputError(f"unknown method {name!r}; choose from {', '.join(NAMES)}")
    return DEFAULT if name == "default" else name


def method_class(method: str) -> Any:
    return getattr(import_module(METHODS[method].module), METHODS[method].class_name)


def training_command(method: str) -> str:
    return f"keygist train {method} FILE --out DIR"


def locate(model: PathLike) -> Path:
    """The folder of a bundled model's name or of a Hub id, or the folder given."""
    if not isinstance(model, str | os.PathLike):
        raise InputError(f"a model is a name or a folder, not {model!r}")
    # A name that is newer than a user's folder of that name must not hide it.
    is_folder = model in NAMES and Path(model, MANIFEST).exists()
    if model in _FIRST_NAMES or (model in NAMES and not is_folder):
        if model in UNBUNDLED:
            raise ModelError(
                f"{model} has no bundled model; train one with `{training_command(str(model))}`, "
                "and give DIR as the model"
            )
        if is_folder:
            message = (
                f"using the bundled model {model}; write ./{model} for the folder of that name"
            )
            warnings.warn(message, KeygistWarning, stacklevel=3)
        return BUNDLED / method_name(str(model))
    if isinstance(model, str) and is_hub_id(model):
        return download(model)
    if not os.path.isdir(model):  # noqa: PTH112 - Path("") would be this folder
        raise ModelError(
            f"unknown model {os.fspath(model)!r}: not a folder, nor one of {', '.join(NAMES)}"
        )
    return Path(model)


def load(model: PathLike = "default", **options: object) -> Model:
    """Open a bundled model by name, a model folder, or `owner/name` on the Hugging Face Hub.

    Gist, MLM-CRF, EK-CRF, KEA, Maui and CeKE take the option `threshold`, the score that
    `top="auto"` asks for. The two CRFs take `decoding`: `marginals`, or `viterbi` for the phrases
    of the best path alone. CopyRNN and RNN take `beam_width` (200), `beam_depth` (6) and
    `one_word`, the paper's rule that keeps only the best phrase of one word; with any of these,
    `default` is CopyRNN.
    """
    if model == "default" and options and options.keys() & method_class(EARLIER_DEFAULT).OPTIONS:
        model = EARLIER_DEFAULT
    folder = locate(model)
    manifest = read_manifest(folder)
    verify_files(folder, manifest)
    return open_model(folder, manifest, **options)


def open_model(folder: Path, manifest: Manifest, **options: object) -> Model:
    """`load`, for files that need no verifying."""
    if manifest.method not in METHODS:
        raise ModelError(f"{folder}: keygist {__version__} has no method {manifest.method!r}")
    build = method_class(manifest.method)
    for option, value in options.items():
        if option not in build.OPTIONS:
            advice = f"; choose from {', '.join(build.OPTIONS)}" if build.OPTIONS else ""
            raise InputError(f"{manifest.method} has no option {option!r}{advice}")
        build.OPTIONS[option](option, value)
    try:
        method = build(folder, manifest.settings | options)
    except KeygistWarning:  # where the caller has made warnings errors
        raise
    except KeyError as error:
        raise damaged(folder, f"it lacks {error}") from error
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise damaged(folder, " ".join(str(error).split())) from error
    place = folder.name if folder.parent == BUNDLED else folder.resolve()
    return Model(
        method, folder, manifest, options, partial(_reopen, place, manifest.digest, **options)
    )


@lru_cache(maxsize=4)
def _reopen(place: str | Path, digest: str, **options: object) -> Model:
    """Once in a process, however many tasks bring the model. `digest` tells a newer one apart."""
    return load(BUNDLED / place, **options)


def as_model(model: Model | PathLike) -> Model:
    """A bundled model stays loaded. A folder does not, since training may replace it."""
    if isinstance(model, Model):
        return model
    folder = locate(model)
    return _load_bundled(folder) if folder.parent == BUNDLED else load(folder)


_load_bundled = cache(load)
