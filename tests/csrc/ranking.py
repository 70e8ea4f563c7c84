"""Drives programs/edit_rank.c."""

import numpy as np


def _encode(workload):
    parts = [np.float32(workload.weights.as_tuple())]
    for sequences in (workload.members, workload.queries):
        parts += [np.uint32([len(sequences), *map(len, sequences)]), *sequences]
    return b"".join(part.tobytes() for part in parts)


def distances(program, workload):
    output = program.run(len(workload.queries), stdin=_encode(workload))
    return np.frombuffer(output, np.float32).reshape(len(workload.queries), len(workload.members))


def instructions(program, workload):
    """For all the queries together, without starting up and building the bank."""
    idle, busy = (
        program.count_instructions(count, stdin=_encode(workload))
        for count in (0, len(workload.queries))
    )
    return busy - idle
