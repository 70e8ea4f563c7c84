"""The random draws that scenes are made of. Colours are blue, green and red, from 0 to 255."""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np

from leafkey.core.arrays import Floats

T = TypeVar("T")


class Chance(np.random.Generator):
    """A seeded generator, with the draws that painting needs."""

    def __init__(self, *seed: int) -> None:
        super().__init__(np.random.PCG64(seed))

    def odds(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.integers(len(options)))]

    def log_uniform(self, low: float, high: float) -> float:
        return float(low * (high / low) ** self.random())

    def colour(self) -> Floats:
        """Any colour, dull ones more often than vivid ones."""
        hue = self.uniform(0, 1, 3) ** 1.3
        vividness = self.uniform(0, 1)
        colour: Floats = (1 - vividness + vividness * hue / hue.max()) * self.uniform(15, 255)
        return colour.astype(np.float32)

    def near(self, colour: Sequence[float], spread: float = 0.08) -> Floats:
        varied: Floats = colour * np.exp(self.normal(0, spread, 3) + self.normal(0, spread))
        return varied.clip(0, 255).astype(np.float32)

    def clouds(self, shape: Sequence[int], cells: float) -> Floats:
        """Smooth noise of about unit deviation, with so many bumps across the shorter side."""
        grid = [max(2, round(cells * side / min(shape[:2]))) for side in shape[:2]]
        coarse = self.standard_normal(grid, np.float32)
        return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)

    def patches(self, shape: Sequence[int], cells: float, level: float, sharpness: float) -> Floats:
        """A plane from 0 to 1 that shows where ragged noise rises above `level` deviations."""
        noise = self.clouds(shape, cells) + np.float32(0.35) * self.clouds(shape, 3 * cells)
        return np.clip((noise - np.float32(level)) * np.float32(sharpness), 0, 1)
