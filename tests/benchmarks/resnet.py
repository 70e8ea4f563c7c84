"""leafkey beside what a maker would use instead: a frozen ResNet-18 with a fitted head.

    python -m tests.benchmarks.resnet DATA [accuracy] [time] [memory]     (default: all three)

It needs the `deep` and `study` extras, and downloads 47 MB. `accuracy` scores the network on the
folds that `leafkey evaluate DATA/plantleaves` scores. For ARM instructions, run it once and then
`.ci/arm64 resnet`.
"""

import math
import subprocess
import sys
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from leafkey.vision.picture import paper_colour, read_picture

REPOSITORY = "timm/resnet18.a1_in1k"
MODEL = Path("build/resnet18.onnx")
SIDE = 224
MEAN, DEVIATION = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])


def build_model():
    """The publisher's weights as an ONNX graph, up to the pooled features."""
    from huggingface_hub import hf_hub_download
    from onnx import TensorProto, helper, numpy_helper
    from safetensors.numpy import load_file

    tensors, nodes, constants = load_file(hf_hub_download(REPOSITORY, "model.safetensors")), [], []

    def add(operator, *inputs, **attributes):
        nodes.append(helper.make_node(operator, inputs, [f"v{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def convolve(maps, name, norm, stride):
        gain = tensors[f"{norm}.weight"] / np.sqrt(tensors[f"{norm}.running_var"] + 1e-5)
        weights = tensors[f"{name}.weight"] * gain[:, None, None, None]
        biases = tensors[f"{norm}.bias"] - gain * tensors[f"{norm}.running_mean"]
        constants.extend(map(numpy_helper.from_array, (weights, biases), (name, norm)))
        side = weights.shape[-1]
        shape = {"kernel_shape": [side] * 2, "pads": [side // 2] * 4, "strides": [stride] * 2}
        return add("Conv", maps, name, norm, **shape)

    maps = add("Relu", convolve("picture", "conv1", "bn1", 2))
    maps = add("MaxPool", maps, kernel_shape=[3, 3], pads=[1] * 4, strides=[2, 2])
    for block in (f"layer{stage}.{number}" for stage in (1, 2, 3, 4) for number in (0, 1)):
        halves = f"{block}.downsample.0.weight" in tensors
        inner = add("Relu", convolve(maps, f"{block}.conv1", f"{block}.bn1", 1 + halves))
        inner = convolve(inner, f"{block}.conv2", f"{block}.bn2", 1)
        if halves:
            maps = convolve(maps, f"{block}.downsample.0", f"{block}.downsample.1", 2)
        maps = add("Relu", add("Add", inner, maps))
    ends = ("picture", (1, 3, SIDE, SIDE)), (add("GlobalAveragePool", maps), (1, 512, 1, 1))
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name, shape in ends]
    graph = helper.make_graph(nodes, "resnet18", *ends, constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 11)], ir_version=8)
    MODEL.parent.mkdir(exist_ok=True)
    MODEL.write_bytes(model.SerializeToString())


def network_input(picture):
    """The whole picture on a square of its own ground, so that no tip is cropped or stretched."""
    zoom = SIDE / max(picture.shape[:2])
    small = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    square = np.full((SIDE, SIDE, 3), paper_colour(small), np.float32)
    top, left = ((SIDE - length) // 2 for length in small.shape[:2])
    square[top : top + small.shape[0], left : left + small.shape[1]] = small
    return np.stack(cv2.split((square[..., ::-1] / 255 - MEAN) / DEVIATION))[None]


def by_onnx_runtime():
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(MODEL, options)
    return lambda picture: session.run(None, {"picture": network_input(picture)})[0].ravel()


def by_opencv():
    network = cv2.dnn.readNetFromONNX(str(MODEL))

    def features(picture):
        network.setInput(network_input(picture))
        return network.forward().ravel()

    return features


def by_leafkey():
    from leafkey import Recogniser

    return Recogniser().identify


CONTENDERS = {"leafkey": by_leafkey, "ONNX Runtime": by_onnx_runtime, "OpenCV": by_opencv}


def accuracy(data):
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import scale

    from leafkey.learning.dataset import read_dataset
    from leafkey.learning.evaluation.splits import by_folds
    from leafkey.learning.evaluation.trial import tested_samples
    from leafkey.learning.training.trainer import training_samples
    from leafkey.recognition.methods.registry import method_named

    samples = training_samples(read_dataset(data / "plantleaves").samples, method_named("fused"))
    split, embed = by_folds(samples), by_onnx_runtime()
    features = scale(np.sqrt([embed(read_picture(one.path)) for one in split.samples], dtype=float))
    species = np.array([one.species for one in split.samples])
    folds = np.array([one.fold for one in split.samples])
    tested = set(tested_samples(split, "plain"))
    tested = np.array([one in tested for one in split.samples])
    for head in (
        LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.1),
        LogisticRegression(C=0.1, class_weight="balanced", max_iter=300),
    ):
        hits = []
        for fold in set(folds[tested]):
            head.fit(features[folds != fold], species[folds != fold])
            rows = tested & (folds == fold)
            ranked = head.classes_[np.argsort(-head.decision_function(features[rows]))]
            hits.extend(ranked[:, :5] == species[rows, None])
        top = np.cumsum(np.mean(hits, axis=0))
        print(f"{type(head).__name__}, {len(hits)} leaves: top-1 {top[0]:.3f}, top-5 {top[4]:.3f}")


def time(data):
    from leafkey.tools.bench.shots import decode, folder_shots
    from leafkey.tools.bench.timing import Budget, Stopwatch

    shots, watch = folder_shots(data / "leafsnap-field", Budget(math.inf), 30)[0], Stopwatch()
    for name, start in CONTENDERS.items():
        answer = start()
        answer(decode(shots[0].jpeg))
        for shot in shots:
            watch.time(name, answer, decode(shot.jpeg))
    for name, stage in watch.stages().items():
        print(f"{name}: {stage.cpu_ms:.1f} ms of CPU time from picture to answer")


def memory(data):
    from leafkey.core.shipped import SHIPPED

    picture = min((data / "leafsnap-field").rglob("*.jpg"))
    for name in CONTENDERS:
        subprocess.run([sys.executable, "-m", __spec__.name, "--once", name, picture], check=True)
    ours = sum((SHIPPED / name).stat().st_size for name in ("europe.flora", "finder.npy.gz"))
    print(f"Flora and finder {ours / 1e6:.2f} MB; ResNet-18 {MODEL.stat().st_size / 1e6:.1f} MB")


def answer_once(name, picture):
    from leafkey.tools.bench.machine import peak_bytes

    CONTENDERS[name]()(read_picture(picture))
    print(f"{name}: a process that gives one answer peaks at {peak_bytes() / 1e6:.0f} MB")


def count_instructions(data, count_file):
    """Under qemu. The second run is counted, since the first also lays out the weights."""
    from tests.arm64.instructions import counter

    picture = read_picture(min(Path(data, "leafsnap-field").rglob("*.jpg")))
    clock, run = counter(count_file), partial(by_opencv(), picture)
    run()
    before = clock()
    run()
    print(f"ResNet-18 through OpenCV: {1e3 * (clock() - before):.0f} million instructions")


def main(data, *parts):
    if not MODEL.exists():
        build_model()
    for part in (time, memory, accuracy):
        if not parts or part.__name__ in parts:
            part(Path(data))


if __name__ == "__main__":
    cv2.setNumThreads(1)
    inner = {"--once": answer_once, "--count": count_instructions}
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    inner[sys.argv[1]](*sys.argv[2:]) if sys.argv[1] in inner else main(*sys.argv[1:])
