"""`fused`, the default method. An answer needs only its model, so training is imported on use."""

from leafkey.recognition.methods.fused_model import FusedModel
from leafkey.recognition.methods.method import Arrays, Examples, Method, TaughtLeaves
from leafkey.vision.descriptors.description import MARGIN, SERRATION, SHAPE, SYMBOLS, TEXTURE


def _fit(examples: Examples) -> Arrays:
    from leafkey.recognition.methods.fused_training import (
        fit_fused,
    )

    return fit_fused(examples)


def _teach(arrays: Arrays, lesson: TaughtLeaves) -> Arrays:
    from leafkey.recognition.methods.fused_training import teach_fused

    return teach_fused(arrays, lesson)


METHOD = Method(
    "fused",
    (MARGIN, SERRATION, SHAPE, SYMBOLS, TEXTURE),
    _fit,
    lambda arrays: FusedModel.read(arrays).score,
    _teach,
    copies=3,
    uses_outsiders=True,
    added=(SYMBOLS,),
)
