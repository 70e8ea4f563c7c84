"""`msclpq`, `mscilbp`, `scspm`, and `lsis-fusion`, which averages their posteriors."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from leafkey.recognition.methods.calibration import log_softmax
from leafkey.recognition.methods.method import (
    Arrays,
    Classifier,
    Examples,
    Method,
    Scores,
    corrupt_flora_error,
)
from leafkey.recognition.published.lsis import ilbp, lpq
from leafkey.recognition.published.lsis.linear import LinearModel, centred, to_unit_range
from leafkey.recognition.published.lsis.sparse import encoder, fit_dictionary
from leafkey.vision.descriptors.description import Description, Descriptor

_SPARSE_MODEL = LinearModel("scspm", power=2, scaling=centred, cost=10)


def _fitted_once(fit: Callable[[Examples], Arrays]) -> Callable[[Examples], Arrays]:
    """Returns `fit` with its results remembered, so that the fusion of fitted parts is free."""
    models: WeakKeyDictionary[Examples, Arrays] = WeakKeyDictionary()

    def remembering(examples: Examples) -> Arrays:
        if examples not in models:
            models[examples] = fit(examples.where(examples.originals))
        return models[examples]

    return remembering


def _histogram_method(descriptor: Descriptor, model: LinearModel) -> Method:
    def fit(examples: Examples) -> Arrays:
        return model.fit([each[descriptor.name] for each in examples.descriptions], examples)

    def load(arrays: Arrays) -> Classifier:
        return model.load(arrays, lambda description: description[descriptor.name])

    return Method(model.name, (descriptor,), _fitted_once(fit), load)


def _fit_sparse(examples: Examples) -> Arrays:
    greys = [each[ilbp.GREY.name] for each in examples.descriptions]
    dictionary = fit_dictionary(greys)
    return {**dictionary, **_SPARSE_MODEL.fit(list(map(encoder(dictionary), greys)), examples)}


def _load_sparse(arrays: Arrays) -> Classifier:
    encode = encoder(arrays)
    return _SPARSE_MODEL.load(arrays, lambda description: encode(description[ilbp.GREY.name]))


MSCLPQ = _histogram_method(lpq.MSCLPQ, LinearModel("msclpq", 2, to_unit_range, cost=100))
MSCILBP = _histogram_method(ilbp.MSCILBP, LinearModel("mscilbp", 1, centred, cost=10))
SCSPM = Method("scspm", (ilbp.GREY,), _fitted_once(_fit_sparse), _load_sparse)
_PARTS = (MSCLPQ, MSCILBP, SCSPM)


def _fit_fusion(examples: Examples) -> Arrays:
    return {name: array for part in _PARTS for name, array in part.fit(examples).items()}


def _load_fusion(arrays: Arrays) -> Classifier:
    classifiers = [part.load(arrays) for part in _PARTS]
    if len({len(arrays[f"{part.name}.biases"]) for part in _PARTS}) > 1:
        raise corrupt_flora_error("lsis-fusion")

    def classifier(description: Description) -> Scores:
        posteriors = log_softmax(
            np.array([np.append(*one(description)[:2]) for one in classifiers])
        )
        mean = np.logaddexp.reduce(posteriors) - np.log(len(classifiers))
        return Scores(mean[:-1], float(mean[-1]))

    return classifier


FUSION = Method("lsis-fusion", (lpq.MSCLPQ, ilbp.MSCILBP, ilbp.GREY), _fit_fusion, _load_fusion)
