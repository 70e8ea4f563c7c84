"""The tray's scale, which the measuring card gives once and the data folder keeps."""

import logging
from pathlib import Path

from leafkey.core.arrays import Picture
from leafkey.core.errors import LeafkeyError
from leafkey.vision.leaf import Leaf
from leafkey.vision.measuring import Plane, find_card, find_leaf_to_scale
from leafkey.vision.measuring.to_scale import load_tray, save_tray

log = logging.getLogger(__name__)


class TrayScale:
    """The tray's calibration, with which leaves are traced in millimetres once there is one.

    `card_scale` is the printed card's true size over its nominal size.
    """

    def __init__(self, data_folder: Path, card_scale: float = 1.0) -> None:
        self._folder, self._card_scale = data_folder, card_scale
        self._plane: Plane | None = None
        try:
            self._plane = load_tray(data_folder)
        except LeafkeyError as error:
            log.warning("going on without a scale: %s", error)

    def calibrate(self, picture: Picture) -> bool:
        """Takes the scale from a frame if the card lies in it, and says whether it does."""
        if (plane := find_card(picture)) is None:
            return False
        self._plane = plane
        try:
            save_tray(plane, self._folder)
        except LeafkeyError as error:
            log.warning("the tray's scale will be lost at a restart: %s", error)
        return True

    def find_leaf(self, picture: Picture) -> Leaf:
        """The frame's most prominent leaf. Raises `NoLeafError` if there is none."""
        return find_leaf_to_scale(picture, self._card_scale, self._plane)
