"""Getting the publisher's weights, and preparing the network from them."""

import hashlib
import shutil
from pathlib import Path

from leafkey.core.durable import make_folder, remove_partial_files, require_room, storage_errors
from leafkey.recognition.deep.network import (
    SIDE,
    DeepError,
    from_the_extra,
    network_path,
    save_network,
)

REPOSITORY, WEIGHTS = "facebook/dinov2-small", "model.safetensors"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
_SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
_BYTES = 88_249_960


def fetch(source: Path | None = None) -> None:
    """Gets DINOv2's weights, and saves the quantised network made from them.

    They come from the model hub, or from `source`: the weights' file, or a folder that holds it.
    """
    with from_the_extra():
        from safetensors.numpy import load

        from leafkey.recognition.deep.graph import build_graph

    folder = network_path().parent
    with storage_errors(f"write to {folder}"):
        make_folder(folder)
        remove_partial_files(folder)
        require_room(folder, _BYTES)
    weights = _verified(source) if source else _downloaded(folder / "download")
    save_network(build_graph(load(weights), SIDE))


def _downloaded(scratch: Path) -> bytes:
    """Downloads the weights, but not through the hub's cache, where 88 MB would stay unused."""
    with from_the_extra():
        from huggingface_hub import hf_hub_download

    try:
        try:
            path = hf_hub_download(REPOSITORY, WEIGHTS, revision=REVISION, local_dir=scratch)
        except Exception as error:  # Which ones it raises depends on its version's HTTP client.
            cause = " ".join(str(error.__cause__ or error).split())[:120]
            raise DeepError(
                f"cannot download {REPOSITORY} ({cause}); connect to the internet, or copy its "
                f"{WEIGHTS} to a folder and add `--from FOLDER`"
            ) from None
        return _verified(Path(path))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _verified(source: Path) -> bytes:
    """Reads the weights and checks their digest. With any others, the head would misname trees."""
    try:
        path = source / WEIGHTS if source.is_dir() else source
        with path.open("rb") as file:
            weights = file.read(_BYTES + 1)
    except OSError as error:
        raise DeepError(
            f"cannot read {error.filename}: {error.strerror}; "
            f"name a folder that holds {WEIGHTS} from {REPOSITORY}"
        ) from None
    if weights.startswith(b"version https://git-lfs"):
        raise DeepError(f"{path} only points to the weights; run `git lfs pull` in its folder")
    if hashlib.sha256(weights).hexdigest() != _SHA256:
        raise DeepError(f"{path} is damaged, or not {REPOSITORY}'s {WEIGHTS}; download it again")
    return weights
