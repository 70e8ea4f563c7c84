"""Averages of margins (Cerutti and others, 2014, equations 3 to 5), and their stored form."""

from collections.abc import Mapping, Sequence

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.core.errors import FloraError, UsageError
from leafkey.margin.distance import SequenceBank, Weights
from leafkey.margin.sequence import CURVATURE, MAX_SYMBOLS, POSITION, SCALE, Symbols
from leafkey.native import edit
from leafkey.native.edit import Batch

MAX_ROUNDS = 20
"""The vote need not converge on real-valued symbols, so it is bounded."""


def pair_median(first: Symbols, second: Symbols, weights: Weights) -> Symbols:
    """Returns the midpoints of the symbols that the two share, and drops the rest."""
    target = edit.Batch([second])
    _, _, partners = edit.align(first, target, weights.as_tuple())
    shared = partners != edit.INSERTED
    from_first = np.asarray(first, np.float32).reshape(-1, 3)[partners[shared]]
    midpoints: Symbols = (from_first + target.symbols[shared]) / 2
    return midpoints


def set_median(sequences: Sequence[Symbols], weights: Weights) -> Symbols:
    """Returns a copy of the member with the least summed distance to the others."""
    if len(sequences) == 0:
        raise UsageError("there is no median of no margins: give at least one")
    bank = SequenceBank(sequences, weights)
    central = min(sequences, key=lambda member: float(bank.distances(member).sum()))
    return np.array(central, np.float32).reshape(-1, 3)


def generalised_median(sequences: Sequence[Symbols], weights: Weights) -> Symbols:
    """Returns a new sequence whose summed distance to the members is at most the set median's.

    Starting from the set median, the members vote on how to edit the estimate, again and again.
    The best estimate met on the way is returned.
    """
    members = edit.Batch(sequences)
    best = estimate = set_median(sequences, weights)
    least_total = np.inf
    for _ in range(MAX_ROUNDS):
        _, distances, partners = edit.align(estimate, members, weights.as_tuple())
        if (total := distances.sum()) < least_total:
            best, least_total = estimate, total
        revised = _vote(len(estimate), members, partners)
        if len(revised) > MAX_SYMBOLS or np.array_equal(revised, estimate):
            break
        estimate = revised
    return best


def _vote(length: int, members: edit.Batch, partners: Integers) -> Symbols:
    """Returns the next estimate, from each member's alignment with this one of `length` symbols.

    At each symbol a member votes to delete it, or to substitute a tooth or a pit for it, and may
    also vote to insert a tooth or a pit after it. Place 0 stands before the first symbol, where the
    paper has no vote: without it an estimate could never grow towards the base.
    """
    voters = len(members.lengths)
    places = partners.astype(np.intp) + 1
    substituted = partners != edit.INSERTED

    # Only the first of a run of insertions votes. The others get their turn in later rounds.
    opens_member = np.zeros(len(places) + 1, bool)
    opens_member[np.cumsum(members.lengths)] = True
    opens_member[0] = True
    place_before = np.where(opens_member[:-1], 0, np.roll(places, 1))
    inserted = ~substituted & (opens_member[:-1] | np.roll(substituted, 1))

    replacing, for_replacing, against_deleting = _tally(
        members.symbols[substituted], places[substituted], length + 1
    )
    following, for_following, _ = _tally(
        members.symbols[inserted], place_before[inserted], length + 1
    )
    carried = np.stack([for_replacing >= voters - against_deleting, 2 * for_following > voters], 1)
    revised: Symbols = np.stack([replacing, following], 1)[carried].astype(np.float32)
    return revised


def _tally(
    symbols: Symbols, places: Integers, place_count: int
) -> tuple[Floats, Integers, Integers]:
    """Returns each place's mean of the commoner kind, tooth or pit, its votes, and all votes."""
    ballots = 2 * places + (symbols[:, CURVATURE] < 0)
    votes = np.bincount(ballots, minlength=2 * place_count)
    sums = np.stack([np.bincount(ballots, column, 2 * place_count) for column in symbols.T], 1)
    for_teeth, for_pits = votes[0::2], votes[1::2]
    winners = 2 * np.arange(place_count) + (for_pits > for_teeth)
    means = sums[winners] / np.maximum(votes[winners], 1)[:, None]
    return means, votes[winners], for_teeth + for_pits


_STEPS = 255


def pack_sequences(sequences: Sequence[Symbols]) -> dict[str, Integers]:
    """Returns the byte arrays `lengths` and `symbols`. Packing them again changes nothing."""
    batch = Batch(sequences)
    shares = batch.symbols.astype(np.float64)
    # An odd number of steps leaves no code at zero, so a faint tooth never turns into a pit.
    shares[:, CURVATURE] = (shares[:, CURVATURE] + 1) / 2
    if not np.all((shares >= 0) & (shares <= 1)) or np.any(batch.lengths > MAX_SYMBOLS):
        raise UsageError(
            f"a margin cannot be stored: keep it to {MAX_SYMBOLS} symbols, with curvature within "
            "-1 to 1, and scale and position within 0 to 1"
        )
    # Most teeth are tiny, and a gap costs the root of the scale: spend the codes evenly on that.
    shares[:, SCALE] = np.sqrt(shares[:, SCALE])
    return {
        "lengths": batch.lengths.astype(np.uint8),
        "symbols": np.rint(shares * _STEPS).astype(np.uint8),
    }


def unpack_sequences(arrays: Mapping[str, Integers]) -> tuple[Symbols, ...]:
    """Returns the sequences that were packed, with each value at the nearest of 256 levels."""
    lengths, codes = arrays.get("lengths"), arrays.get("symbols")
    if (
        lengths is None
        or codes is None
        or not lengths.dtype == codes.dtype == np.uint8
        or lengths.ndim != 1
        or codes.shape != (lengths.sum(), 3)
    ):
        raise FloraError("the flora's margins are damaged: restore a copy or train it again")
    shares = codes / _STEPS
    symbols = np.empty(codes.shape, np.float32)
    symbols[:, CURVATURE] = 2 * shares[:, CURVATURE] - 1
    symbols[:, SCALE] = shares[:, SCALE] ** 2
    symbols[:, POSITION] = shares[:, POSITION]
    return tuple(np.split(symbols, np.cumsum(lengths, dtype=np.intp))[:-1])
