"""csrc/vision/curves.h against numpy, and on shapes whose answer is known."""

import numpy as np
import pytest

from leafkey.native import curves
from leafkey.vision.curves import smooth
from leafkey.vision.descriptors.teeth import SIGMAS


def scribble(rng, count):
    return rng.normal(size=count) + 1j * rng.normal(size=count)


def test_measures_of_a_triangle():
    triangle = np.array([0, 4, 3j]) + (10 + 20j)
    assert curves.perimeter(triangle) == pytest.approx(12)
    assert (curves.area(triangle), curves.area(triangle[::-1])) == pytest.approx((6, -6))
    assert curves.centroid(triangle) == pytest.approx(triangle.mean())
    assert curves.perimeter(triangle[:0]) == curves.area(triangle[:0]) == 0


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(("count", "wanted"), [(1, 3), (2, 5), (40, 7), (40, 300)])
def test_resampling_interpolates_along_the_length(rng, closed, count, wanted):
    path = scribble(rng, count).repeat(2)
    whole = np.append(path, path[0]) if closed else path
    along = np.append(0, np.abs(np.diff(whole)).cumsum())
    expected = np.interp(np.linspace(0, along[-1], wanted, endpoint=not closed), along, whole)
    np.testing.assert_allclose(curves.resample(path, wanted, closed), expected, atol=1e-10)


@pytest.mark.parametrize("count", [7, 256, 1001])
def test_turnings_are_the_angles_between_chords(isa, rng, count):
    curve, spans = scribble(rng, count), (1, 3, count - 2)
    expected = [np.angle((np.roll(curve, -s) - curve) / (curve - np.roll(curve, s))) for s in spans]
    np.testing.assert_allclose(curves.turnings(curve, spans, isa), expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize("count", [1, 2, 50, 4096])
def test_order_statistics_are_those_of_a_sort(rng, count):
    normal = rng.normal(size=count)
    rows = np.float32([normal, normal**15, normal.round(), 0 * normal, normal.clip(-1, 1) * 3e38])
    ranks = [0, count - 1, *rng.integers(0, count, 20).tolist()]
    assert np.array_equal(curves.order_statistics(rows, ranks), np.sort(rows)[:, ranks])
    rows[1, -1] = np.nan
    assert np.isnan(curves.order_statistics(rows, ranks)).all(axis=1).tolist() == [0, 1, 0, 0, 0]


@pytest.mark.parametrize("count", [101, 1024])
def test_scale_space_matches_blurring_by_fourier_transform(isa, rng, count):
    signal = rng.normal(0, 0.1, count)
    gains = SIGMAS[:, None] * np.exp(-2 * (np.pi * SIGMAS[:, None] * np.fft.rfftfreq(count)) ** 2)
    expected = np.fft.irfft(np.fft.rfft(signal) * gains, count)
    np.testing.assert_allclose(curves.scale_space(signal, SIGMAS, isa), expected, atol=5e-6)


def test_chains_drift_merge_fade_and_start_late():
    space = np.zeros((3, 40), np.float32)
    space[(0, 1, 2), (0, 39, 38)] = 0.5  # drifts round the end
    space[(0, 0, 1), (10, 12, 11)] = 0.3, 0.6, 0.4  # the sharper of two lives on
    space[(0, 1), (20, 20)] = -0.25, -0.05  # a pit falls through the floor, 3/4 of the way
    space[(1, 2, 2), (30, 30, 25)] = 0.2  # one starts in time, and one too late
    chains = curves.link_extrema(space, np.full(3, 0.1), np.full(3, 2), seed_scales=2)
    expected = [
        (0, 38, 2, 1.5, 0),
        (10, 11, 0.5, 0.3, 0),
        (12, 11, 1.5, 1.0, 0),
        (20, 20, 0.745, -0.25, 0),
        (30, 30, 2, 0.4, 1),
    ]
    np.testing.assert_allclose(chains, expected, atol=1e-6)


@pytest.mark.parametrize("span", [1, 4, 25])
def test_tips_are_the_highest_peaks_of_winding_that_lie_apart(rng, span):
    bends = rng.normal(0, 0.5, 400).astype(np.float32)
    winding = sum(np.roll(bends, at) * (1 - abs(at) / span) for at in range(-span, span))
    is_peak = (winding > np.roll(winding, 1)) & (winding >= np.roll(winding, -1)) & (winding >= 0.4)
    expected = [7]
    for peak in sorted(np.flatnonzero(is_peak), key=lambda at: -winding[at]):
        if all(span < (peak - tip) % 400 < 400 - span for tip in expected):
            expected.append(peak)
    assert len(expected) > 2
    assert curves.add_tips(bends, span, 0.4, [7], 20) == expected[:21]


def test_a_width_profile_measures_a_stalk_and_finds_none_elsewhere():
    corners = np.array([0, -2j, 60 - 2j, 60 - 50j, 160 - 50j, 160 + 50j, 60 + 50j, 60 + 2j, 2j])
    curve = curves.resample(corners, 520, closed=True)
    profile = curves.WidthProfile(curve, spacing=1, widest=20)
    projection = profile.projection_at(0)
    assert (projection.near_tip, projection.midway, projection.near_blade) == pytest.approx(
        (4, 4, 4), abs=0.2
    )
    assert (projection.width, projection.neck) == pytest.approx((4, 4), abs=0.2)
    assert projection.cut.middle == pytest.approx(60, abs=2)
    assert projection.half.middle == pytest.approx(30, abs=2)
    assert (projection.chord, projection.length) == pytest.approx((60, 62), abs=1.5)
    assert profile.section_at(22).middle == pytest.approx(20, abs=1)
    assert curves.WidthProfile(curve, spacing=1, widest=3).projection_at(260) is None
    assert curves.WidthProfile(curve, spacing=1, widest=500).projection_at(0) is None


@pytest.mark.parametrize(
    "call",
    [
        lambda row: curves.resample(row[:0], 4, closed=True),
        lambda row: curves.turnings(row, [11]),
        lambda row: curves.order_statistics(row, [10]),
        lambda row: curves.scale_space(row, SIGMAS),
        lambda row: curves.add_tips(row, 0, 1, [], 1),
        lambda row: curves.WidthProfile(row, 1, 1).projection_at(10),
        lambda row: curves.link_extrema(row[None], np.zeros(1), np.ones(1), 1),
        lambda row: curves.area(row.reshape(5, 2)),
    ],
)
def test_a_refusal_is_raised(call):
    with pytest.raises(ValueError):
        call(np.arange(10.0))


@pytest.mark.parametrize("count", [960, 967])
def test_smoothing_shrinks_a_circle_alike_at_a_round_length_and_at_a_prime(count):
    circle = np.exp(2j * np.pi * np.arange(count) / count)
    assert np.allclose(smooth(circle, count / 20), circle * np.exp(-2 * (np.pi / 20) ** 2))


def test_an_apex_faces_its_base_and_a_chord_divides_unevenly():
    circle = np.exp(2j * np.pi * np.arange(256) / 256) / np.sqrt(np.pi)
    point = np.zeros(256)
    plain = curves.Blade(circle, np.arange(257) / 256, point, 1)
    assert [plain.apex_from(base) for base in (0, 200)] == [128, 72]
    assert plain.unevenness(192, 0) == pytest.approx((0.5 + 1 / np.pi, 0.5))
    point[133] = 1.5
    assert curves.Blade(circle, np.arange(257) / 256, point, 1).apex_from(0) == 133
