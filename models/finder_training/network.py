"""The finder's U-Net in PyTorch, and its weights as the device stores them."""

import copy
import gzip
import io

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d, interpolate
from torch.nn.utils import fuse_conv_bn_eval

_STEPS = 127
"""A filter's largest weight is stored as a whole number of at most so many steps."""
_SMALLEST_FILTER = 5e-4
"""A weaker filter gets no finer steps, since its bias must fit 32 bits in them too."""


def _layer(
    inputs: int, outputs: int, side: int = 3, stride: int = 1, gap: int = 1
) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, side, stride, gap * (side // 2), gap, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class UNet(nn.Module):
    """The trainable twin of the network in `leafkey.vision.segmentation.finder`."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                _layer(3, 16, stride=2),
                nn.Sequential(_layer(16, 24, stride=2), _layer(24, 24)),
                nn.Sequential(_layer(24, 32, stride=2), _layer(32, 32)),
                nn.Sequential(_layer(32, 48, stride=2), _layer(48, 48), _layer(48, 48, gap=2)),
            ]
        )
        self.context = nn.Conv2d(48, 48, 3, padding=2, dilation=2)
        # It starts by adding nothing, so weights that lack it can be trained further.
        for weights in self.context.parameters():
            nn.init.zeros_(weights)
        self.summary = nn.Sequential(nn.Conv2d(48, 48, 1), nn.ReLU(), nn.Conv2d(48, 48, 1))
        self.mix = _layer(48, 48, 1)
        self.narrow = nn.ModuleList([_layer(48, 32, 1), _layer(32, 24, 1), nn.Identity()])
        self.up = nn.ModuleList(
            [
                _layer(32, 32),
                _layer(24, 16),
                nn.Sequential(nn.Conv2d(16, 12, 1), nn.ReLU(inplace=True)),
            ]
        )
        self.head = nn.Conv2d(12, 8, 3, padding=1)

    def forward(self, features: Tensor) -> Tensor:
        skips = []
        for stage in self.down:
            features = stage(features)
            skips.append(features)
        features = (features + self.context(skips.pop())).relu()
        summary = self.summary(adaptive_avg_pool2d(features, 1))
        features = self.mix(features + summary)
        for narrow, stage in zip(self.narrow, self.up, strict=True):
            features = stage(skips.pop() + interpolate(narrow(features), scale_factor=2.0))
        return self.head(features)


def folded(network: UNet) -> UNet:
    """A copy with batch normalisation folded into the filters."""
    copied: UNet = copy.deepcopy(network).eval()
    for layer in list(copied.modules()):
        if isinstance(layer, nn.Sequential) and isinstance(layer[1], nn.BatchNorm2d):
            layer[0], layer[1] = fuse_conv_bn_eval(layer[0], layer[1]), nn.Identity()
    return copied


def imported(content: bytes) -> UNet:
    """The network in the bytes of a `finder.npy.gz`."""
    stored, network = np.load(io.BytesIO(gzip.decompress(content)))[()], folded(UNet())
    for name in stored.dtype.names:
        weights, shifts, biases = stored[name].item()
        layer = network.get_submodule(name)
        layer.weight.data = torch.tensor(weights / 2.0 ** shifts[:, None, None, None]).float()
        layer.bias.data = torch.tensor(biases.copy())
    return network


def blended(start: UNet, trained: UNet, share: float) -> UNet:
    """The network whose weights lie a share of the way from its start to its trained ones.

    It makes fewer of the mistakes that are peculiar to either (Wortsman and others, 2022).
    """
    between: UNet = copy.deepcopy(start)
    for weights, target in zip(between.parameters(), trained.parameters(), strict=True):
        weights.data.lerp_(target.data, share)
    return between


def export(network: UNet) -> bytes:
    """The bytes of `finder.npy.gz`. Each weight is rounded to a byte over a power of two."""
    layers, fields = [], []
    for name, layer in folded(network).named_modules():
        if isinstance(layer, nn.Conv2d):
            weights, biases = layer.weight.data.numpy(), layer.bias.data.numpy()
            largest = np.abs(weights).max(axis=(1, 2, 3)).clip(min=_SMALLEST_FILTER)
            shifts = np.floor(np.log2(_STEPS / largest))
            layers.append((np.rint(weights * 2 ** shifts[:, None, None, None]), shifts, biases))
            parts = ("weights", "i1", weights.shape), ("shifts", "i1", shifts.shape)
            fields.append((name, [*parts, ("biases", "<f4", biases.shape)]))
    file = io.BytesIO()
    # numpy 1.24 takes ten times as long to read the header of an earlier version.
    np.lib.format.write_array(file, np.array(tuple(layers), fields), version=(3, 0))
    return gzip.compress(file.getvalue(), mtime=0)
