"""Figures of docs/accuracy.md: `python -m tests.benchmarks.accuracy DATA [field|parts]...`."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import leafkey
from leafkey.learning.dataset import read_dataset
from leafkey.learning.evaluation.splits import by_folds
from leafkey.learning.evaluation.trial import evaluate_together
from leafkey.learning.training.trainer import training_recipe
from leafkey.recognition.methods import fused, margin
from leafkey.recognition.methods.fused_training import fit_fused
from leafkey.vision.descriptors.description import SYMBOLS
from tests.accuracy import measures, ranks


def field(data):
    """The shipped flora on the phone photos, and with each of their other species taught."""
    europe, photos = leafkey.load_flora(), measures.field_photos(data)
    labelled = measures.labelled_answers(europe, photos)
    for measure, rate in ranks.rates(europe.species, labelled).items():
        print(f"{measure:32} {rate:.3f}")
    taught = [
        measures.hits(species, measures.answers(flora, others))
        for species, flora, others in measures.taught_one_at_a_time(data, europe)
    ]
    print(f"taught species, top-1: {np.mean(taught):.3f}", np.mean(taught, axis=1).round(2))


def without_copies(method):
    """The method, trained as the papers' are: on the pictures alone."""
    return replace(method, fit=lambda examples: method.fit(examples.where(examples.originals)))


def shuffled(method):
    """The method, with each leaf's symbols in a random order."""
    rng = np.random.default_rng(0)

    def shuffle(description):
        return {**description, SYMBOLS.name: rng.permutation(description[SYMBOLS.name])}

    def fit(examples):
        return method.fit(replace(examples, descriptions=list(map(shuffle, examples.descriptions))))

    def load(arrays):
        classifier = method.load(arrays)
        return lambda description: classifier(shuffle(description))

    return replace(method, fit=fit, load=load)


def parts(data):
    """Top-1 on the plain folds with one part of a method taken out, and the change that makes."""
    methods = {
        "fused": fused.METHOD,
        "margin": margin.METHOD,
        "fused, no copies": without_copies(fused.METHOD),
        "fused, no margin": replace(fused.METHOD, fit=partial(fit_fused, with_margin=False)),
        "margin, no copies": without_copies(margin.METHOD),
        "margin, shuffled": shuffled(margin.METHOD),
    }
    split = by_folds(read_dataset(data / "plantleaves").samples)
    recipe = training_recipe([fused.METHOD])
    evaluated = evaluate_together(split, list(methods.values()), recipe, "plain", False, print)
    results = dict(zip(methods, evaluated, strict=True))
    for title, each in results.items():
        changes = np.subtract(each.hits(1), results[each.method].hits(1), dtype=float)
        low, high = each.interval(changes)
        print(
            f"{title:18} top-1 {each.hits(1).mean():.3f}, change {changes.mean():+.3f} "
            f"({low:+.3f} to {high:+.3f}), top-5 {each.hits(5).mean():.3f}"
        )


if __name__ == "__main__":
    reports = {"field": field, "parts": parts}
    for name in sys.argv[2:] or reports:
        reports[name](Path(sys.argv[1]))
