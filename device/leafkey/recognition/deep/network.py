"""The prepared network: where it is kept, the square that it is shown, and running it."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Picture
from leafkey.core.durable import write_durably
from leafkey.core.errors import LeafkeyError, NoLeafError
from leafkey.core.settings import SYSTEM_DATA_FOLDER, load_settings
from leafkey.vision.descriptors.description import Descriptor, Subject
from leafkey.vision.leaf import Flaw, Leaf
from leafkey.vision.picture import paper_colour

SIDE = 224
_FILE_NAME = "dinov2-small.1.network"
"""The file holds a SHA-256 digest, and then its ONNX model. A new graph gets a new number."""
_DIGEST_BYTES = 32


class DeepError(LeafkeyError):
    """The extra or its network is missing or damaged, or cannot be fetched."""


def network_path() -> Path:
    """Returns the network's path, by default in the data folder, which the service may write."""
    return Path(os.environ.get("LEAFKEY_DEEP") or load_settings().data_folder / "deep") / _FILE_NAME


def is_fetched() -> bool:
    """Returns whether the prepared network's file is there."""
    # Path.exists would raise where the folder is another user's.
    return os.path.exists(network_path())  # noqa: PTH110


def fetch_command() -> str:
    """Returns the shell command that fetches the network on this installation."""
    return "sudo -u leafkey " * _on_a_device() + "leafkey fetch deep"


def _on_a_device() -> bool:
    return network_path().is_relative_to(SYSTEM_DATA_FOLDER)


@contextmanager
def from_the_extra() -> Iterator[None]:
    """Turns a failed import of the extra's libraries into a `DeepError` that names the remedy."""
    try:
        yield
    except ImportError as error:
        remedy = (
            "`sudo systemd/install.sh --deep`"
            if _on_a_device()
            else '`pip install ".[deep]"`, then `leafkey fetch deep`'
        )
        raise DeepError(
            f"deep needs its extra ({error.name or 'a library'} cannot be imported); "
            f"in leafkey's folder, run {remedy}"
        ) from None


def save_network(model: bytes) -> None:
    """Writes an ONNX model, after its digest, to `network_path`."""
    write_durably(network_path(), hashlib.sha256(model).digest() + model)


def read_network(path: Path) -> bytes:
    """Returns the ONNX model in a file. Raises `DeepError`, which names the remedy."""
    try:
        with path.open("rb") as file:
            digest, model = file.read(_DIGEST_BYTES), file.read()
    except FileNotFoundError:
        raise DeepError(f"deep has no network yet; run `{fetch_command()}`") from None
    except PermissionError:
        raise DeepError(
            f"{path} is another user's; run leafkey as that user, or set LEAFKEY_DEEP to a "
            "folder of your own and run `leafkey fetch deep`"
        ) from None
    except OSError as error:
        raise DeepError(f"cannot read {path}: {error.strerror}; run `{fetch_command()}`") from None
    if hashlib.sha256(model).digest() != digest:
        raise DeepError(f"{path} is damaged; run `{fetch_command()}`")
    return model


class Network:
    """DINOv2-small in an ONNX Runtime session. Threads may share one."""

    def __init__(self, path: Path) -> None:
        # Read as it is imported. Otherwise it stores a device identifier and reports to its maker.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        with from_the_extra():
            import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        # Leaves come seconds apart, and a worker that spins between them drains the battery.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            read_network(path), options, ["CPUExecutionProvider"]
        )

    def embed(self, square: Picture) -> Floats:
        """Returns the 384-value embedding of a picture that is `SIDE` pixels each way."""
        inputs = {"picture": cv2.cvtColor(square, cv2.COLOR_BGR2RGB)}
        embedding: Floats = self._session.run(None, inputs)[0]
        return embedding


_opened = cache(Network)


def open_network() -> Network:
    """Returns the network, loaded once in a process. Raises `DeepError`, which names the remedy."""
    return _opened(network_path())


def _threads() -> int:
    """Returns how many threads to use: all cores but the viewfinder's, or one in a worker."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() else min(4, max(1, (os.cpu_count() or 1) - 1))


_NO_WHOLE_LEAF = frozenset({Flaw.BUSY_GROUND, Flaw.CUT_OFF})
_ROOM = 1.08


def lies_alone(leaf: Leaf) -> bool:
    """Returns whether a leaf lies whole on a plain ground."""
    return leaf.on_plain_ground and _NO_WHOLE_LEAF.isdisjoint(leaf.flaws)


def lone_leaf(subject: Subject) -> Leaf | None:
    """Returns the picture's leaf if it `lies_alone`, or else None."""
    with suppress(NoLeafError):
        return subject.leaf if lies_alone(subject.leaf) else None
    return None


def upright(leaf: Leaf) -> Picture:
    """Returns the blade, apex up and filling the frame, however it lay under the camera."""
    outline = leaf.upright()
    centre = (outline.min(axis=0) + outline.max(axis=0)) / 2
    # Drawn at twice the size and then averaged, since warping skips pixels.
    scale = 2 * SIDE / (_ROOM * np.ptp(outline, axis=0).max())
    zoom = min(1.0, 1.5 * scale / leaf.length)
    picture = cv2.resize(leaf.picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    corners = np.array([(0, 0), (1000, 0), (0, 1000)], np.float32)
    placed = (leaf.to_upright(corners) - centre) * scale + SIDE
    affine = cv2.getAffineTransform(corners * zoom, placed.astype(np.float32))
    view = cv2.warpAffine(picture, affine, (2 * SIDE,) * 2, borderValue=paper_colour(picture))
    return cv2.resize(view, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def middle(picture: Picture) -> Picture:
    """Returns the largest square about the centre, which is where people aim."""
    height, width = picture.shape[:2]
    length = min(height, width)
    top, left = (height - length) // 2, (width - length) // 2
    square = picture[top : top + length, left : left + length]
    return cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _embedding(subject: Subject) -> Floats:
    network, leaf = open_network(), lone_leaf(subject)
    return network.embed(upright(leaf) if leaf else middle(subject.picture))


def _lone(subject: Subject) -> Floats:
    return np.array([lone_leaf(subject) is not None], np.uint8)


EMBEDDING = Descriptor("dinov2", 1, _embedding, needs_leaf=False)
LONE = Descriptor("lone", 1, _lone, needs_leaf=False)
"""A descriptor that is 1 if the network saw a lone leaf, and 0 if the picture's middle."""
