"""csrc/vision/vision.h against numpy, and on pictures whose answer is known."""

import cv2
import numpy as np
import pytest
from numpy.polynomial.polynomial import polygrid2d

from leafkey.native import vision


def painted(surface, shape):
    y, x = ((2 * np.arange(count) + 1) / count - 1 for count in shape)
    return np.dstack([polygrid2d(y, x, channel) for channel in surface])


@pytest.mark.parametrize("shape", [(2, 2), (6, 10), (4, 94)])
def test_halving_gives_the_rounded_mean(isa, rng, shape):
    picture = rng.integers(0, 256, (*shape, 3), np.uint8)
    sums = picture.reshape(shape[0] // 2, 2, -1, 2, 3).sum(axis=(1, 3))
    assert np.array_equal(vision.halve(picture, isa), (sums + 2) // 4)


def test_a_clean_ground_is_fitted_as_by_ridge_regression(rng):
    terms = [(j, i) for j in range(5) for i in range(5 - j)]
    axis = np.linspace(-1, 1, 57)[1::2]
    basis = np.stack([np.outer(axis**j, axis**i).ravel() for j, i in terms], axis=1)
    samples = 2 + basis @ rng.normal(0, 0.02, (15, 3)) + rng.normal(0, 0.005, (784, 3))
    prior_precision = np.diag([(1e-6, 0.05, 0.05, 0.15, 0.15)[i + j] for j, i in terms])
    weights = np.linalg.solve(basis.T @ basis + prior_precision, basis.T @ samples)
    strays = np.sqrt((samples - basis @ weights) ** 2 @ (0.3, 1, 1)).reshape(28, 28)
    seeds = np.pad(np.zeros((26, 26), np.uint8), 1, constant_values=255)
    rim = strays[seeds > 0]

    surface, roughness = vision.fit_ground(samples.reshape(28, 28, 3), seeds)
    np.testing.assert_allclose([surface[:, j, i] for j, i in terms], weights, atol=1e-5)
    assert roughness == pytest.approx(np.sort(rim)[len(rim) * 2 // 5], abs=1e-5)


@pytest.mark.parametrize(("ground", "leaf"), [(5.3, 4), (3.5, 5)])
@pytest.mark.parametrize("on_a_sheet", [False, True])
def test_neither_leaf_nor_table_bends_the_ground(ground, leaf, on_a_sheet):
    truth = np.zeros((3, 5, 5))
    truth[0, 0, :2] = ground, 0.1
    samples, seeds = painted(truth, vision.GRID), np.pad(np.full((22, 22), 255, np.uint8), 3)
    samples[9:19, 10:18], seeds[9:19, 10:18] = (leaf, 0.4, 0.3), 0
    if on_a_sheet:
        samples[np.pad(np.zeros((20, 20), bool), 4, constant_values=True)] = 2
    surface, _ = vision.fit_ground(samples, seeds)
    np.testing.assert_allclose(surface, truth, atol=0.005)
    with pytest.raises(ValueError, match="no seeds"):
        vision.fit_ground(samples, np.zeros(vision.GRID, np.uint8))


@pytest.mark.parametrize(("tint", "lighter"), [(0.05, False), (0.3, False), (2, False), (0, True)])
def test_contrast_discounts_the_colours_of_shadows(isa, rng, tint, lighter):
    surface = rng.normal(0, 0.2, (3, 5, 5))
    hue = np.array([0.6, -0.8])
    surface[1:, 0, 0] = tint * hue
    offsets = rng.normal(size=(9, 29, 3))
    colours = painted(surface, (9, 29)) + offsets
    light, chroma = offsets[..., 0], offsets[..., 1:]
    if lighter:
        expected = np.hypot(0.4 * np.linalg.norm(chroma, axis=2), 0.6 * light.clip(0))
    else:
        shade = (-light).clip(0)
        chroma[..., 0] -= chroma[..., 0].clip(-0.3 * shade, 0)
        if tint > 0.15:
            chroma -= (chroma @ hue).clip(0, min(1.2, 2 * tint) * shade)[..., None] * hue
        expected = np.hypot(np.linalg.norm(chroma, axis=2), 0.25 * shade)
    contrast = vision.contrast(colours, surface, 0.25, lighter, isa)
    np.testing.assert_allclose(contrast, expected, atol=1e-5)


@pytest.mark.parametrize("shape", [(2, 2), (13, 17)])
def test_cover_places_pixels_between_the_local_colours(rng, shape):
    picture = rng.integers(0, 256, (4 * shape[0], 4 * shape[1], 3), np.uint8)
    colours = rng.integers(0, 256, (*shape, 3), np.uint8)
    trimap = rng.choice(np.uint8([0, 128, 128, 128, 255]), shape)
    weights, prior = rng.integers(0, 256, (2, *shape), np.uint8), [30, 90, 20, 0.8]
    weights[1, 5:, 8:] = 0

    weighted = np.dstack((colours, np.ones(shape)))
    leaf, ground = (cv2.blur(weighted * each[..., None], (5, 5)) for each in weights)
    leaf += prior
    states = np.where((trimap == 128) & (ground[..., 3] < 0.01), 255, trimap)
    leaf, ground, states = (each.repeat(4, 0).repeat(4, 1) for each in (leaf, ground, states))
    leaf, ground = (each[..., :3] / (each[..., 3:] + 1e-9) for each in (leaf, ground))
    share = ((picture - ground) * (leaf - ground)).sum(2) / ((leaf - ground) ** 2).sum(2).clip(300)
    expected = np.where(states == 128, 255 * share.clip(0, 1), states)
    cover = vision.cover(picture, colours, trimap, tuple(weights), prior)
    np.testing.assert_allclose(cover, expected, rtol=0, atol=0.51)


@pytest.mark.parametrize("shape", [(1, 3), (7, 21)])
def test_stretched_rows_are_interpolated_and_repeat_beyond_the_ends(rng, shape):
    plane, places = rng.random(shape, np.float32), -1.3 + 0.4 * np.arange(25)
    expected = np.transpose([np.interp(places, range(len(plane)), column) for column in plane.T])
    np.testing.assert_allclose(vision.stretch_rows(plane, -1.3, 0.4, 25), expected, atol=1e-5)


def test_trace_follows_a_soft_disc_clockwise_between_pixels():
    y, x = np.indices((40, 50))
    matte = np.rint(127.5 + 60 * (12.3 - np.hypot(x - 24.4, y - 20))).clip(0, 255).astype(np.uint8)
    points = vision.trace(matte, 13, 20, capacity=200) @ (1, 1j) - (24.4 + 20j)
    np.testing.assert_allclose(np.abs(points), 12.3, atol=0.03)
    assert np.angle(np.roll(points, -1) / points).sum() == pytest.approx(2 * np.pi)
    assert vision.trace(matte, 13, 20, capacity=len(points) - 1) is None
    assert vision.trace(matte, 24, 20, capacity=200) is None


def test_a_mask_is_above_its_level(rng):
    plane = rng.integers(-3, 4, (7, 37)).astype(np.float32)
    assert np.array_equal(vision.above(plane, 1), 255 * (plane > 1))


def test_colours_are_the_sums_of_their_rows(rng):
    picture, table = rng.integers(0, 256, (5, 7, 3), np.uint8), rng.normal(size=(3, 256, 4))
    expected = sum(table[colour, picture[..., colour], :3] for colour in range(3))
    assert vision.mix_colours(picture, table) == pytest.approx(expected, abs=1e-6)
