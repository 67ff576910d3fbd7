"""The calls that need more than one layer: predicting in one line, and training."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Unpack

from keygist.documents import Keyphrase
from keygist.errors import InputError
from keygist.formats.readers.folders import Files, as_list, files_in
from keygist.formats.records import Reading
from keygist.formats.streams import PathLike
from keygist.models.job import Controls
from keygist.models.model import Model
from keygist.models.registry import BUNDLED, EARLIER_DEFAULT, as_model, load, locate, method_name
from keygist.options import DEFAULT_ABSENT, DEFAULT_TOP, Top, check_count
from keygist.progress import Progress, reporter
from keygist.text.languages import language_named


def predict(
    text: str,
    *,
    title: str = "",
    body: str = "",
    model: Model | PathLike = "default",
    top: Top = DEFAULT_TOP,
    absent: int = DEFAULT_ABSENT,
    min_score: float | None = None,
    diversity: float = 0.0,
    **controls: Unpack[Controls],
) -> list[Keyphrase]:
    """Up to `top` present and `absent` absent keyphrases of a text: see `Model.predict`."""
    return as_model(model).predict(
        text,
        title=title,
        body=body,
        top=top,
        absent=absent,
        min_score=min_score,
        diversity=diversity,
        **controls,
    )


def train(
    method: str,
    files: Files,
    *,
    out: PathLike,
    valid: Files = (),
    drop_duplicates_of: Files = (),
    init: PathLike | None = None,
    preset: str | None = None,
    settings: Mapping[str, object] | None = None,
    seed: int = 0,
    max_minutes: float | None = None,
    resume: bool = False,
    device: str = "auto",
    threads: int | None = None,
    language: str | None = None,
    reading: Reading | None = None,
    progress: bool | Progress = False,
) -> Model:
    """Train a model on files or folders of documents with gold keyphrases, and save it in `out`.

    `default` adapts the bundled model, or with 20,000 records or more trains Gist from nothing.
    The unsupervised methods need no `keyphrases`. `init`, `preset`, `device` and `threads` are for
    the networks.

    Args:
        valid: files to validate on. Without any, a tenth of the records is held out, up to 1,000.
        drop_duplicates_of: test files; a record that duplicates one of their documents is dropped.
        init: the name or folder of a model to fine-tune.
        preset: `cpu`, `paper` or `fine-tune`. The default is `cpu`, or `fine-tune` with `init`.
        settings: values that replace the preset's.
        max_minutes: stop training this long after the call, and save the best model so far.
        resume: go on from `out`'s checkpoint. The other arguments must be the same as before.
        language: the texts'. The default is English, or that of `init`.
        device: `auto`, `cpu`, `cuda` or `cuda:N`.
    """
    is_default, method = method == "default", method_name(method)
    check_count("seed", seed)
    if seed >= 2**32:
        raise InputError(f"seed must be below {2**32}, not {seed}")
    if threads is not None:
        check_count("threads", threads, 1)
    if max_minutes is not None and not (isinstance(max_minutes, Real) and max_minutes > 0):
        raise InputError(f"max_minutes must be a number above 0, not {max_minutes!r}")
    reading = reading or Reading()
    if not as_list(files):
        raise InputError("give at least one file to train on")
    from keygist.training.plan import Request
    from keygist.training.run import run
    from keygist.training.tasks import check_installed

    check_installed(method)
    request = Request(
        method=method,
        files=files_in(files, reading),
        out=Path(out),
        valid=files_in(valid, reading),
        drop_duplicates_of=files_in(drop_duplicates_of, reading),
        preset=preset,
        settings=settings or {},
        init=None if init is None else locate(init),
        seed=seed,
        max_minutes=max_minutes,
        resume=resume,
        device=device,
        threads=threads,
        language=language and language_named(language).name,
        reading=reading,
    )
    if is_default:
        from keygist.training.default import resolved

        request = resolved(request, reporter(progress))
    if init == "default" and request.method == EARLIER_DEFAULT:
        request = replace(request, init=BUNDLED / EARLIER_DEFAULT)
    run(request, reporter(progress))
    return load(request.out)
