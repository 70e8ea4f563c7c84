"""The 16-bit pixels that panels and framebuffers take."""

import cv2
import numpy as np
from PIL import Image

from leafkey.arrays import Integers


def rgb565(image: Image.Image) -> Integers:
    """Height x width words: five bits of red at the top, six of green, five of blue."""
    # OpenCV names the layout from its lowest bits.
    pairs = cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR565)
    return pairs.view(np.uint16)[..., 0]
