"""The margin paper's ways to rank species from a vector: a Gaussian, a mean or a nearest leaf."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.recognition.methods.calibration import Scorer, calibrate, calibrated
from leafkey.recognition.methods.folia import surface_distances
from leafkey.recognition.methods.method import Arrays, Examples, Method, corrupt_flora_error, stored
from leafkey.vision.descriptors.description import Description, Descriptor


def calibrated_method(
    name: str,
    descriptor: Descriptor,
    fit: Callable[[Examples], Arrays],
    scorer: Callable[[Arrays], Scorer],
    usual: tuple[float, float],
) -> Method:
    """Returns a method that is fitted to the original pictures, with its scores calibrated."""

    def fit_calibrated(examples: Examples) -> Arrays:
        examples = examples.where(examples.originals)
        return {**fit(examples), f"{name}.calibration": calibrate(examples, fit, scorer, usual)}

    return Method(
        name,
        (descriptor,),
        fit_calibrated,
        lambda arrays: calibrated(scorer(arrays), arrays, f"{name}.calibration"),
    )


def by_species(values: Floats, species: Integers) -> list[Floats]:
    """Returns the rows of each species in turn."""
    return [values[species == each] for each in range(species.max() + 1)]


def group_starts(arrays: Arrays, name: str, members: int) -> Integers:
    """Returns where each species begins among stored leaves, from how many leaves each has."""
    counts = stored(arrays, name, None).astype(np.intp)
    if counts.min() < 1 or counts.sum() != members:
        raise corrupt_flora_error(name)
    starts: Integers = counts.cumsum() - counts
    return starts


def _usual_spreads(groups: list[Floats]) -> Floats:
    """Returns each value's standard deviation within a species, by which unlike ones are scaled."""
    spreads: Floats = np.sqrt(np.mean([group.var(axis=0) for group in groups], axis=0)) + 1e-3
    return spreads


def gaussian_method(descriptor: Descriptor, size: int, usual: tuple[float, float]) -> Method:
    """Returns a method that ranks by the distance to the surface of each species' ellipsoid."""
    name = descriptor.name

    def fit(examples: Examples) -> Arrays:
        groups = by_species(examples.vectors(name), examples.species)
        units = _usual_spreads(groups)
        models = [
            (group.mean(axis=0) / units, np.sqrt((group / units).var(axis=0) + 1 / len(group)))
            for group in groups
        ]
        return {f"{name}.units": units, f"{name}.gaussians": np.array(models, np.float32)}

    def scorer(arrays: Arrays) -> Scorer:
        units = stored(arrays, f"{name}.units", size)
        means, spreads = stored(arrays, f"{name}.gaussians", None, 2, size).transpose(1, 0, 2)
        return lambda each: -surface_distances(each[name] / units - means, spreads)

    return calibrated_method(name, descriptor, fit, scorer, usual)


@dataclass(frozen=True)
class Space:
    """Vectors that are compared by Euclidean distance, at their best alignment."""

    descriptor: Descriptor
    size: int
    alignments: Callable[[Floats], Floats] = np.atleast_2d
    """A function that gives a row for each way in which a vector may be read."""
    of_unlike_values: bool = False
    matcher: Callable[[Floats], Callable[[Floats], Floats]] | None = None
    """A function that gives squared distances to stored vectors, in place of the rigid ones."""

    def average_method(self, usual: tuple[float, float]) -> Method:
        """Returns a method that ranks by the distance to each species' average."""
        return self._method(self.descriptor.name, lambda group: self.average(group)[None], usual)

    def matching_method(self, usual: tuple[float, float]) -> Method:
        """Returns a method that ranks by the distance to each species' nearest leaf."""
        return self._method(f"{self.descriptor.name}-matching", lambda group: group, usual)

    def _rigid_matcher(self, known: Floats) -> Callable[[Floats], Floats]:
        squares = (known**2).sum(axis=1)

        def distances(vector: Floats) -> Floats:
            products = (self.alignments(vector) @ known.T).max(axis=0)
            squared: Floats = squares - 2 * products + vector @ vector
            return squared

        return distances

    def average(self, group: Floats) -> Floats:
        """Returns the mean of some vectors, after each is turned to fit a first mean."""
        rough = group.mean(axis=0)
        turned = [ways[(ways @ rough).argmax()] for ways in map(self.alignments, group)]
        mean: Floats = np.mean(turned, axis=0)
        return mean

    def _method(
        self, name: str, keep: Callable[[Floats], Floats], usual: tuple[float, float]
    ) -> Method:
        def fit(examples: Examples) -> Arrays:
            groups = by_species(examples.vectors(self.descriptor.name), examples.species)
            kept = [keep(group) for group in groups]
            units = _usual_spreads(groups) if self.of_unlike_values else np.ones(self.size)
            return {
                f"{name}.vectors": np.concatenate(kept).astype(np.float16),
                f"{name}.counts": np.array([len(group) for group in kept], np.int32),
                f"{name}.units": units.astype(np.float16),
            }

        def scorer(arrays: Arrays) -> Scorer:
            units = stored(arrays, f"{name}.units", self.size).astype(np.float32)
            vectors = stored(arrays, f"{name}.vectors", None, self.size) / units
            starts = group_starts(arrays, f"{name}.counts", len(vectors))
            distances = (self.matcher or self._rigid_matcher)(vectors)

            def score(description: Description) -> Floats:
                squared = distances(description[self.descriptor.name] / units)
                nearest: Floats = np.sqrt(np.minimum.reduceat(squared, starts).clip(0))
                return -nearest[None]

            return score

        return calibrated_method(name, self.descriptor, fit, scorer, usual)
