"""Adding a species, or more leaves of one, without the pictures that a flora was trained on."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from leafkey.botany.tree_lookup import holds_scientific_name, match, resolve, resolve_whole
from leafkey.botany.trees import name_key, tree_named
from leafkey.core.arrays import Floats, Picture
from leafkey.core.errors import FloraError, PictureError, UsageError
from leafkey.core.language import _
from leafkey.learning.dataset import species_name
from leafkey.learning.described_leaves import LeafDescriber, Warn, taught_methods
from leafkey.learning.training.describing import SKETCH
from leafkey.recognition.flora.files import read_flora, shipped_floras
from leafkey.recognition.flora.flora import Flora, KeptLeaf, LinkedLeaf, Species
from leafkey.recognition.flora.portrait import blend, pack_portraits, portray, unpack_portraits
from leafkey.recognition.methods.medians import teach_medians
from leafkey.recognition.methods.method import Arrays, TaughtLeaves, lesson_share
from leafkey.vision.descriptors.description import Description
from leafkey.vision.picture import read_picture

MAX_NAME_LENGTH = 100


def species_meant(typed: str, known: Iterable[Species]) -> Species | None:
    """Returns the known species that a name, a synonym or a common name means, or None.

    A variety is not its species: whoever teaches a fern-leaved beech wants it told from a beech.
    """
    name = species_name(typed)
    if resolve(name) and not resolve_whole(name):
        key = name_key(name)
        called = (one for one in known if key in (name_key(one.name), name_key(one.common_name)))
        return next(called, None)
    return match(name, known)


def species_to_join(stored: str, known: Iterable[Species]) -> Species | None:
    """Returns the known species that one taught earlier under this name is, or None.

    A common name is not enough, with nobody there to see the choice: "Hazel" may be a Turkish one.
    """
    species = species_meant(stored, known)
    if species and (name_key(stored) == name_key(species.name) or holds_scientific_name(stored)):
        return species
    return None


def species_to_teach(typed: str, known: Iterable[Species]) -> Species:
    """Returns `species_meant`, or else a new one. Raises `UsageError` for an unusable name."""
    name = species_name(typed)
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        refusal = _("give the species a name of 1 to {count} printable characters")
        raise UsageError(refusal.format(count=MAX_NAME_LENGTH))
    if species := species_meant(name, known):
        return species
    is_scientific = tree_named(name) and name[0].isupper()
    tree = None if is_scientific else resolve_whole(name)
    return new_species(tree.name if tree and not tree.is_genus else name)


def new_species(name: str) -> Species:
    """Returns a species with no leaves yet, with any common name and family that the table has."""
    tree = tree_named(name)
    if not tree or tree.is_genus:
        return Species(name, taught=True)
    return Species(name, next(iter(tree.common_names), ""), tree.family, taught=True)


def teach(
    flora: Flora, species_name: str, pictures: Sequence[Picture], common_name: str = ""
) -> Flora:
    """Returns a new flora that also knows these leaves. About five are enough for a new species.

    A picture that repeats a leaf is left out. Raises `NoLeafError`, naming the picture by its
    number, if one shows no leaf or its outline is in doubt.

    >>> pictures = [leafkey.read_picture("maple.jpg")]
    >>> leafkey.teach(leafkey.load_flora(), "Gate tree", pictures).species[-1].name
    'Gate tree'
    """
    if not len(pictures):
        raise UsageError("teaching needs at least one picture; five is better")
    species = species_to_teach(species_name, flora.species)
    return teach_named_pictures(flora, species, numbered(pictures), common_name, lambda text: None)


def teach_named_pictures(
    flora: Flora,
    species: Species,
    pictures: Iterable[tuple[str, Picture]],
    common_name: str,
    warn: Warn,
) -> Flora:
    """Does as `teach`, for pictures that have names and are read one at a time."""
    species = replace(species, common_name=" ".join(common_name.split()) or species.common_name)
    leaves = list(LeafDescriber(flora).new(species.name, pictures, warn))
    kept = [KeptLeaf(species.name, leaf.jpeg) for leaf in leaves]
    return learn(flora, species, [leaf.descriptions for leaf in leaves], kept)


def numbered(pictures: Iterable[Picture]) -> Iterator[tuple[str, Picture]]:
    """Yields each picture with a name for messages, such as "picture 3"."""
    for number, picture in enumerate(pictures, 1):
        yield _("picture {number}").format(number=number), picture


def learn(
    flora: Flora,
    species: Species,
    described: Sequence[Sequence[Description]],
    kept: Iterable[KeptLeaf | LinkedLeaf],
) -> Flora:
    """Returns the flora with leaves that a `LeafDescriber` has described. This half is quick.

    `species` is new, or one of the flora's, perhaps with another common name.
    """
    names = [each.name for each in flora.species]
    at = names.index(species.name) if species.name in names else len(names)
    arrays = flora.arrays
    if described:
        lesson = TaughtLeaves(
            at,
            [description for group in described for description in group],
            [group[0] for group in described],
            lesson_share(len(described), max(species.leaves, at < len(names))),
        )
        arrays = {**arrays, **_changed_arrays(flora, lesson)}
    after = replace(species, leaves=species.leaves + len(described))
    return replace(
        flora,
        species=(*flora.species[:at], after, *flora.species[at + 1 :]),
        arrays=arrays,
        parent=_lineage(flora),
        kept=(*flora.kept, *kept),
    )


def relearn(stale: Flora, parent: Flora) -> Flora:
    """Returns a newer `parent`, taught again from the leaves that `stale` kept.

    A taught species that the parent has gained becomes more leaves of that one.
    """
    trained = (species for species in stale.species if not species.taught)
    if not all(species_meant(species.name, parent.species) for species in trained):
        return stale
    flora, describer, names = parent, LeafDescriber(parent), {}
    for old in stale.species:
        if not (kept := [leaf for leaf in stale.kept if leaf.species == old.name]):
            continue
        shipped = species_to_join(old.name, parent.species)
        species = flora.species[flora.index(shipped.name)] if shipped else replace(old, leaves=0)
        species = replace(species, common_name=old.common_name or species.common_name)
        names[old.name] = species.name
        if described := [leaf.descriptions for leaf in describer.again(_readable(kept))]:
            flora = learn(flora, species, described, ())
        elif not shipped:
            return stale
    kept = [leaf._replace(species=names.get(leaf.species, leaf.species)) for leaf in stale.kept]
    return replace(flora, name=stale.name, parent=stale.parent, kept=tuple(kept))


def _readable(kept: Iterable[KeptLeaf | LinkedLeaf]) -> Iterator[Picture]:
    for leaf in kept:
        with suppress(PictureError, FloraError):
            yield read_picture(io.BytesIO(leaf.jpeg))


def _lineage(flora: Flora) -> str:
    """Returns the name of the flora that teaching starts from.

    One that a user trained and called `europe` must never be remade on the shipped one.
    """
    if flora.parent:
        return flora.parent
    namesake = flora.name in shipped_floras() and flora.identity != read_flora(flora.name).identity
    return f"{flora.name}.flora" if namesake else flora.name


def _changed_arrays(flora: Flora, lesson: TaughtLeaves) -> Arrays:
    changed: dict[str, Floats] = {}
    for method in taught_methods(flora):
        assert method.teach
        changed.update(method.teach(flora.arrays, lesson))
    if "portraits" in flora.arrays:
        changed.update(teach_medians(flora.arrays, lesson), portraits=_portraits(flora, lesson))
    return changed


def _portraits(flora: Flora, lesson: TaughtLeaves) -> Floats:
    portrait = portray([description[SKETCH.name] for description in lesson.originals])
    at, packed = lesson.species, flora.arrays["portraits"]
    for before in unpack_portraits(packed[at : at + 1]):
        portrait = blend(before, 1 - lesson.share, portrait, lesson.share)
    return np.concatenate((packed[:at], pack_portraits([portrait]), packed[at + 1 :]))
