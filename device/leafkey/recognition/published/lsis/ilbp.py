"""Improved local binary patterns of blocks (equation 8): over the pyramid, and in dense patches."""

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.recognition.published.lsis.pyramid import at_working_size, histograms
from leafkey.vision.descriptors.description import Descriptor, Subject

CODES = 512
SCALES = (1, 2, 3, 4)
PATCH_SCALES = (1, 2)
PATCH_STEP = 8
"""The step between patches, in pixels. A patch is two steps wide."""
_RING = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))


def block_codes(channel: Integers, scale: int) -> Integers:
    """Returns nine bits for each place where 3 x 3 blocks of `scale` pixels fit in the picture.

    Eight say which neighbours, clockwise from the top left, are as bright as the central block.
    The ninth says whether their mean is.
    """
    integral = cv2.integral(channel)
    strips = integral[scale:] - integral[:-scale]
    blocks = (strips[:, scale:] - strips[:, :-scale]).astype(np.uint16)
    height, width = (length - 2 * scale for length in blocks.shape)
    centre, *ring = (
        blocks[row * scale :, column * scale :][:height, :width] for row, column in ((1, 1), *_RING)
    )
    bits = [*(block >= centre for block in ring), sum(ring) >= 8 * centre]
    return np.asarray(sum(bit * np.uint16(1 << at) for at, bit in enumerate(bits)))


def dense_patches(grey: Integers) -> Floats:
    """Returns the root of each code's share at each scale, by row and column of patches."""
    rows, columns = ((length - 3 * max(PATCH_SCALES)) // PATCH_STEP for length in grey.shape)
    down, across = (np.arange(count * PATCH_STEP) // PATCH_STEP for count in (rows, columns))
    places = (down[:, None] * columns + across) * CODES
    counts = np.empty((rows, columns, len(PATCH_SCALES), CODES), np.uint16)
    for at, scale in enumerate(PATCH_SCALES):
        inset = 3 * (max(PATCH_SCALES) - scale) // 2
        codes = block_codes(grey, scale)[inset:, inset:][: len(down), : len(across)]
        found = np.bincount((places + codes).ravel(), minlength=rows * columns * CODES)
        counts[:, :, at] = found.reshape(rows, columns, CODES)
    tall = counts[:-1] + counts[1:]
    patches = (tall[:, :-1] + tall[:, 1:]).reshape(rows - 1, columns - 1, -1)
    roots: Floats = np.sqrt(patches, dtype=np.float32)
    roots /= 2 * PATCH_STEP * len(PATCH_SCALES) ** 0.5
    return roots


def _measure(subject: Subject) -> Integers:
    channels = cv2.split(at_working_size(subject.picture))
    return histograms((block_codes(one, scale) for one in channels for scale in SCALES), CODES)


def _grey(subject: Subject) -> Integers:
    return cv2.cvtColor(at_working_size(subject.picture), cv2.COLOR_BGR2GRAY)


MSCILBP = Descriptor("mscilbp", 1, _measure, needs_leaf=False)
GREY = Descriptor("grey", 1, _grey, needs_leaf=False)
"""What `scspm` keeps of a picture: its patches are far larger, and quick to make again."""
