"""The head that serves a flora, brought up to date with all that the flora was taught.

Teaching leaves a head as it was trained, and the head learns the kept leaves when it is loaded. So
a lesson counts even if it was given before the extra was installed.
"""

import io

import numpy as np

from leafkey.core.errors import FloraError
from leafkey.core.shipped import SHIPPED
from leafkey.recognition.deep.method import METHOD, SILHOUETTES
from leafkey.recognition.deep.network import open_network
from leafkey.recognition.flora.files import read_flora
from leafkey.recognition.flora.flora import Flora, KeptLeaf, LinkedLeaf
from leafkey.recognition.methods.fused_model import known_in_outline_only
from leafkey.recognition.methods.method import Classifier, TaughtLeaves, lesson_share, stored
from leafkey.vision.descriptors.cache import CacheEntry
from leafkey.vision.descriptors.description import Description, Descriptor, Subject, describe
from leafkey.vision.picture import read_picture


def find_head(flora: Flora) -> Flora | None:
    """Returns the flora if it was trained with `deep`, or a shipped head for the same species."""
    if METHOD.name in flora.methods:
        return flora
    heads = map(read_flora, sorted(SHIPPED.glob("*.deep")))
    return next((head for head in heads if _serves(head, flora)), None)


def require_head(flora: Flora) -> Flora:
    """Does as `find_head`, but raises `FloraError` if there is none."""
    head = find_head(flora)
    if head is None:
        raise FloraError(
            f"the flora {flora.name} has no head for deep; "
            "make one that has with `leafkey train DATA --method fused --method deep`"
        )
    return head


def deep_classifier(flora: Flora) -> Classifier:
    """Returns the classifier of a flora's head, after teaching it the flora's kept leaves."""
    head = require_head(flora)
    descriptors = head.as_trained(METHOD.descriptors)
    open_network()  # Now, so that a missing one is reported before the first picture.

    assert METHOD.teach
    arrays = dict(head.arrays)
    means = stored(arrays, "deep.means", 2, len(_trained(head)), None)
    arrays["deep.means"] = means[:, [head.index(name) for name in _trained(flora)]]
    for at, species in enumerate(flora.species):
        kept = [leaf for leaf in flora.kept if leaf.species == species.name]
        if leaves := [_described(leaf, descriptors) for leaf in kept]:
            before = 0 if species.taught else max(1, species.leaves - len(leaves))
            share = lesson_share(len(leaves), before)
            arrays |= METHOD.teach(arrays, TaughtLeaves(at, leaves, leaves, share))
    silhouettes = np.flatnonzero(known_in_outline_only(flora.arrays, len(flora.species)))
    return METHOD.load({**arrays, SILHOUETTES: silhouettes})


def _serves(head: Flora, flora: Flora) -> bool:
    """Returns whether a head suits a flora. An earlier release's has only some of its species."""
    if head.name in (flora.name, flora.parent):
        return set(_trained(flora)) <= set(_trained(head))
    return _trained(head) == _trained(flora)


def _trained(flora: Flora) -> list[str]:
    return [species.name for species in flora.species if not species.taught]


def _described(leaf: KeptLeaf | LinkedLeaf, descriptors: tuple[Descriptor, ...]) -> Description:
    """Returns a kept leaf's description, from the disk's cache if it can, to spare the network."""
    entry = CacheEntry(leaf.digest, f"kept {descriptors}")
    if cached := entry.read():
        return cached[0]
    description = describe(Subject(read_picture(io.BytesIO(leaf.jpeg))), descriptors)
    entry.write([description])
    return description
