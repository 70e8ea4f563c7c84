"""DINOv2-small as an ONNX graph with 8-bit weights, built from the publisher's tensors."""

from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from leafkey.core.arrays import Floats

_PATCH, _WIDTH = 14, 384
_LAYERS, _HEADS = 12, 6
_MEAN, _DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
_OPSET, _IR_VERSION = 17, 8
_LEVELS = 63
"""The largest weight, out of 127. With more, sums saturate on x86 without VNNI, unlike Arm's."""


def build_graph(tensors: Mapping[str, Floats], side: int) -> bytes:
    """Returns the model from `picture`, side x side x 3 RGB bytes, to its class token."""
    graph = _Transformer(tensors)
    tokens = graph.embed("picture", side // _PATCH)
    for layer in range(_LAYERS):
        tokens = graph.block(tokens, f"encoder.layer.{layer}")
    first = graph.add("Gather", graph.normalise(tokens), np.array(0, np.int64))
    graph.add(
        "Add", graph.add("Mul", first, tensors["layernorm.weight"]), tensors["layernorm.bias"]
    )
    graph.nodes[-1].output[0] = "embedding"
    body = helper.make_graph(
        graph.nodes,
        "dinov2-small",
        [helper.make_tensor_value_info("picture", TensorProto.UINT8, (side, side, 3))],
        [helper.make_tensor_value_info("embedding", TensorProto.FLOAT, (_WIDTH,))],
        graph.constants,
    )
    opsets = [helper.make_opsetid("", _OPSET)]
    model = helper.make_model(body, opset_imports=opsets, ir_version=_IR_VERSION)
    return bytes(model.SerializeToString())


class _Transformer:
    """A graph's builder. Each method appends nodes, and returns the name of their value."""

    def __init__(self, tensors: Mapping[str, Floats]) -> None:
        self._tensors = tensors
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | Floats, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def embed(self, picture: str, across: int) -> str:
        """Adds the patches' projection, which stays in floats and scales the pixels too."""
        weight, bias = self._layer("embeddings.patch_embeddings.projection")
        weight = weight.transpose(2, 3, 1, 0) / _DEVIATION[:, None]
        bias = bias - (weight * _MEAN[:, None]).sum(axis=(0, 1, 2))
        places = self._tensors["embeddings.position_embeddings"][0]
        first = self._tensors["embeddings.cls_token"][0] + places[0]

        grid = self._reshape(picture, across, _PATCH, across, _PATCH * 3)
        patches = self._reshape(self.add("Transpose", grid, perm=(0, 2, 1, 3)), across**2, -1)
        patches = self.add("Cast", patches, to=TensorProto.FLOAT)
        tokens = self.add("MatMul", patches, weight.reshape(-1, _WIDTH) / 255)
        tokens = self.add("Add", tokens, _resampled(places[1:], across) + bias)
        return self.add("Concat", first, tokens, axis=0)

    def block(self, tokens: str, name: str) -> str:
        mixed = self._attend(self.normalise(tokens), name)
        update = self._scaled(mixed, f"{name}.attention.output.dense", f"{name}.layer_scale1")
        tokens = self.add("Add", tokens, update)
        hidden = self._after_norm(self.normalise(tokens), f"{name}.norm2", f"{name}.mlp.fc1")
        update = self._scaled(self._gelu(hidden), f"{name}.mlp.fc2", f"{name}.layer_scale2")
        return self.add("Add", tokens, update)

    def normalise(self, tokens: str) -> str:
        """Adds a layer norm without its gain and bias, which the next layer takes into its own."""
        return self.add("LayerNormalization", tokens, np.ones(_WIDTH), epsilon=1e-6)

    def _attend(self, tokens: str, name: str) -> str:
        def heads(part: str, *order: int) -> str:
            values = self._after_norm(tokens, f"{name}.norm1", f"{name}.attention.attention.{part}")
            return self.add("Transpose", self._reshape(values, 0, _HEADS, -1), perm=order)

        scores = self.add("MatMul", heads("query", 1, 0, 2), heads("key", 1, 2, 0))
        shares = self.add("Softmax", self.add("Mul", scores, np.array((_HEADS / _WIDTH) ** 0.5)))
        mixed = self.add("MatMul", shares, heads("value", 1, 0, 2))
        return self._reshape(self.add("Transpose", mixed, perm=(1, 0, 2)), 0, _WIDTH)

    def _gelu(self, values: str) -> str:
        """Adds a GELU, in the order that ONNX Runtime knows and replaces with one kernel."""
        curve = self.add("Erf", self.add("Div", values, np.array(2**0.5)))
        doubled = self.add("Mul", values, self.add("Add", curve, np.array(1.0)))
        return self.add("Mul", doubled, np.array(0.5))

    def _after_norm(self, tokens: str, norm: str, layer: str) -> str:
        (gain, shift), (weight, bias) = self._layer(norm), self._layer(layer)
        return self._linear(tokens, weight * gain, bias + weight @ shift)

    def _scaled(self, values: str, layer: str, scale: str) -> str:
        (weight, bias), gain = self._layer(layer), self._tensors[f"{scale}.lambda1"]
        return self._linear(values, weight * gain[:, None], bias * gain)

    def _linear(self, values: str, weight: Floats, bias: Floats) -> str:
        """Adds a linear layer, with a step for each output's weights and dynamic quantisation."""
        steps = np.abs(weight).max(axis=1) / _LEVELS + 1e-30
        weight = np.rint(weight.T / steps).astype(np.int8)
        codes, step, zero = (f"{part}{len(self.nodes)}" for part in ("codes", "step", "zero"))
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [values], [codes, step, zero]))
        sums = self.add("MatMulInteger", codes, weight, zero, np.array(0, np.int8))
        sums = self.add("Cast", sums, to=TensorProto.FLOAT)
        return self.add("Add", self.add("Mul", sums, self.add("Mul", step, steps)), bias)

    def _layer(self, name: str) -> tuple[Floats, Floats]:
        return self._tensors[f"{name}.weight"], self._tensors[f"{name}.bias"]

    def _reshape(self, values: str, *shape: int) -> str:
        return self.add("Reshape", values, np.array(shape, np.int64))

    def _constant(self, array: Floats) -> str:
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)


def _resampled(places: Floats, across: int) -> Floats:
    """Returns the position embeddings resized bicubically, as the publisher does it."""
    trained = round(len(places) ** 0.5)
    blend = cv2.resize(np.eye(trained), (trained, across), interpolation=cv2.INTER_CUBIC)
    grid: Floats = np.kron(blend, blend) @ places
    return grid
