"""Our int8 network against the publisher's implementation, on the same squares.

    python -m tests.benchmarks.deep_reference DATA

Needs `leafkey fetch deep`, and torch and transformers, which nothing else here does.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from transformers import Dinov2Model

from leafkey import read_picture
from leafkey.learning.dataset import read_dataset
from leafkey.recognition.deep.fetch import REPOSITORY, REVISION
from leafkey.recognition.deep.network import middle, open_network

PICTURES = 24
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
LEAST_COSINE = 0.97


def main(data):
    samples = read_dataset(data).samples
    chosen = [samples[at] for at in np.linspace(0, len(samples) - 1, PICTURES, dtype=int)]
    squares = np.array([middle(read_picture(sample.path)) for sample in chosen])
    ours = np.array([open_network().embed(square) for square in squares])

    model = Dinov2Model.from_pretrained(REPOSITORY, revision=REVISION).eval()
    pixels = torch.tensor((squares[..., ::-1] / 255 - MEAN) / DEVIATION, dtype=torch.float32)
    with torch.no_grad():
        theirs = model(pixels.permute(0, 3, 1, 2)).pooler_output.numpy()

    ours, theirs = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (ours, theirs))
    cosines = ours @ theirs.T
    same, others = np.diag(cosines), cosines[~np.eye(PICTURES, dtype=bool)]
    print(f"cosine to the reference: mean {same.mean():.4f}, least {same.min():.4f}")
    print(f"to its other pictures:   mean {others.mean():.4f}, most {others.max():.4f}")
    return int(same.min() < LEAST_COSINE)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
