import cv2
import numpy as np
import pytest

import leafkey
from leafkey.botany.terms import Form
from leafkey.learning.dataset import read_dataset
from leafkey.presentation.explain.terms import form_of
from leafkey.vision.curves import area, as_curve, as_points
from leafkey.vision.descriptors.teeth import read_margin
from leafkey.vision.descriptors.traits import measure_traits
from leafkey.vision.segmentation.landmarks import orient
from leafkey.vision.segmentation.outline import trace_silhouette
from leafkey.vision.segmentation.petiole import find_stalk
from leafkey.vision.segmentation.segment import find_leaf
from models.fit_axis import RIGHT_BASE, cut_petiole, fit, has_clear_petiole

ALONG = np.linspace(0, 1, 200)
ANGLES = (0, 50, 125, 200, 290)


def part(widths, length=1, degrees=0, foot=0):
    """A blade, lobe, leaflet or stalk, from its full widths along its midrib."""
    side = ALONG * length + 0.5j * widths
    return foot + np.concatenate((side, side[::-1].conj())) * np.exp(1j * np.radians(degrees))


def stalk(length, width=0.02):
    return part(np.full_like(ALONG, width), length + 0.1, 180, 0.1)


def maple(lobes):
    """Lobes that spread from 0 and end in drawn-out tips, the middle one at 1."""
    widths = np.interp(ALONG, (0, 0.42, 0.58, 0.76, 1), (0.03, 0.28, 0.22, 0.07, 0.015))
    fan = [(1, 0), (0.92, 40), (0.72, 82), (0.4, 128)][: lobes // 2 + 1]
    return [part(widths * length, length, side * turn) for length, turn in fan for side in (-1, 1)]


def landmarks(silhouette):
    return orient(silhouette.edge, find_stalk(silhouette.edge, silhouette.thickness))


def read(parts, degrees):
    """The base, the apex and the share of the area cut off, in the drawing's own coordinates."""
    turn, centre = 400 * np.exp(1j * np.radians(degrees)), 400 + 400j
    cover = np.zeros((800, 800), np.uint8)
    for each in parts:
        ring = np.rint(as_points((each - 0.4) * turn + centre) * 16).astype(np.int32)
        cv2.fillPoly(cover, [ring], 255, cv2.LINE_AA, shift=4)
    silhouette = trace_silhouette(cover)
    blade, apex, petiole = landmarks(silhouette)
    cut_off = area(petiole.outline) / area(silhouette.edge) if petiole else 0
    return *((blade[[0, apex]] - centre) / turn + 0.4), cut_off


@pytest.mark.parametrize("degrees", ANGLES)
@pytest.mark.parametrize("petiole", [0, 0.06, 0.45])
@pytest.mark.parametrize("lobes", [5, 7])
def test_a_palmate_leaf_has_its_base_where_the_lobes_meet(lobes, petiole, degrees):
    base, apex, _ = read([*maple(lobes), stalk(petiole)], degrees)
    assert abs(base) < 0.08
    assert abs(apex - 1) < 0.03


@pytest.mark.parametrize("degrees", ANGLES)
def test_a_stalkless_toothed_blade_points_the_way_its_teeth_lean(degrees):
    widths = 0.55 * np.sin(np.pi * ALONG**0.75) * (1 + 0.1 * (ALONG * 14 % 1))
    base, apex, _ = read([part(widths)], degrees)
    assert abs(base) < 0.05
    assert abs(apex - 1) < 0.05


@pytest.mark.parametrize("degrees", ANGLES)
def test_no_narrow_leaflet_is_cut_off_as_the_petiole(degrees):
    widths = np.interp(ALONG, (0, 0.3, 0.6, 1), (0.03, 0.045, 0.042, 0.008))
    feet = np.linspace(0.05, 0.62, 5)
    leaflets = [part(widths, 0.36, side * 45, foot) for foot in feet for side in (-1, 1)]
    rachis = part(np.full_like(ALONG, 0.025), 0.7)
    base, apex, cut_off = read([rachis, *leaflets, part(widths, 0.34, 0, 0.66)], degrees)
    assert cut_off < 0.02
    assert abs(base) < 0.1
    assert abs(apex - 1) < 0.05


@pytest.mark.parametrize("degrees", ANGLES)
def test_a_tapering_strap_is_kept_whole(degrees):
    widths = np.interp(ALONG, (0, 0.6, 0.9, 1), (0.07, 0.048, 0.026, 0.004))
    base, apex, cut_off = read([part(widths)], degrees)
    assert cut_off < 0.02
    assert abs(apex - base) > 0.95


def test_the_fit_finds_the_sign_that_marks_the_right_axis():
    rng = np.random.default_rng(0)
    examples = []
    for form in np.tile(np.eye(3)[1:], (150, 1)):
        signs = rng.normal(size=(6, 3))
        merit = signs[:, 0] if form[1] else -signs[:, 2]
        examples.append((signs[:, :, None] * form, 1.0 * (merit == merit.max())))
    weights = fit(examples, np.array([1.0, 2.0, 3.0]))
    assert weights[:, 0].tolist() == [1, 2, 3]
    assert np.rint(weights[:, 1:] / weights[0, 1]).tolist() == [[1, 0], [0, 0], [0, -1]]


def leaves_of(folder, species, most):
    paths = [each.path for each in read_dataset(folder).samples if each.species == species]
    return [find_leaf(leafkey.read_picture(path)) for path in paths[:most]]


def traits_of(leaf):
    return measure_traits(leaf, read_margin(leaf))


PALMATE = ("Acer campestre", "Acer palmatum", "Ficus carica")
UNLOBED = ("Betula nigra", "Corylus colurna", "Eucommia ulmoides", "Quercus muehlenbergii")


@pytest.mark.parametrize(("names", "floor"), [(PALMATE, 0.7), (UNLOBED, 0.75)])
def test_real_leaves_keep_their_base_when_the_petiole_is_cut(real_leaves, names, floor):
    leaves = [
        each for name in names for each in leaves_of(real_leaves / "leafsnap-field", name, 12)
    ]
    errors = []
    for angle, leaf in enumerate(filter(has_clear_petiole, leaves)):
        for stub in (0, 2):
            cut = cut_petiole(leaf, stub, angle)
            blade, apex, _ = landmarks(cut.silhouette)
            errors.append(cut.errors(blade[0], blade[apex])[0])
    assert len(errors) >= 40
    assert np.mean(np.array(errors) < RIGHT_BASE) >= floor


def test_japanese_maples_with_hardly_a_petiole_read_palmately_lobed(real_leaves):
    leaves = leaves_of(real_leaves / "kew100", "Acer palmatum", 16)
    assert [form_of(traits_of(leaf)) for leaf in leaves].count(Form.PALMATELY_LOBED) >= 15


def hard_scene(real_leaves, name):
    return find_leaf(leafkey.read_picture(real_leaves / "hard-scenes" / f"{name}.jpg"))


def test_a_real_stalkless_maple_has_seven_palmate_lobes(real_leaves):
    traits = traits_of(hard_scene(real_leaves, "flavia-1318"))
    assert (form_of(traits), traits.divisions) == (Form.PALMATELY_LOBED, 7)


@pytest.mark.parametrize("name", ["062710-5", "062710-7", "IE1"])
def test_real_leaflets_and_straps_stay_in_the_blade(real_leaves, name):
    leaf = hard_scene(real_leaves, name)
    cut_off = area(as_curve(leaf.petiole)) if len(leaf.petiole) else 0
    assert cut_off < 0.015 * area(as_curve(leaf.outline))
    assert leaf.length > 0.85 * np.ptp(leaf.outline, axis=0).max()
