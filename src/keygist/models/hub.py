"""Model folders from the Hugging Face Hub."""

import re
from pathlib import Path

from keygist.errors import ModelError
from keygist.extras import missing_extra
from keygist.models.folder import MANIFEST, read_manifest

_ID = re.compile(
    r"(?P<scheme>hf://)?(?P<repo>(?P<owner>\w[\w.-]*)/\w[\w.-]*)(?:@(?P<revision>.+))?"
)


def is_hub_id(name: str) -> bool:
    """`owner/name` is a path, if mistyped, where `owner` is a folder."""
    match = _ID.fullmatch(name)
    return bool(match and (match["scheme"] or not Path(match["owner"]).exists()))


def download(name: str) -> Path:
    """The manifest and the files that it lists, all of one commit, in the Hub's own cache."""
    failure = f"unknown model {name!r}: not a folder"
    if advice := missing_extra("hub", "a model from the Hugging Face Hub"):
        raise ModelError(f"{failure}, and {advice}")
    from huggingface_hub import hf_hub_download

    match = _ID.fullmatch(name)
    assert match is not None
    try:
        folder = Path(hf_hub_download(match["repo"], MANIFEST, revision=match["revision"])).parent
        for file in read_manifest(folder).files:
            if Path(file).name == file:  # loading refuses any other
                hf_hub_download(match["repo"], file, revision=folder.name)
    except ModelError:
        raise
    except Exception as error:  # its HTTP client's errors share no narrower base with its own
        cause = " ".join(str(error).split())[:300]
        raise ModelError(f"{failure}, and the Hugging Face Hub gave no model: {cause}") from error
    return folder
