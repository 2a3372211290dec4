"""ResNet-18 and a matrix product as ncnn networks, in 32-bit floats throughout."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import ncnn
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

Floats = NDArray[np.float32]

MODEL = "timm/resnet18.a1_in1k"
BATCH_NORM_EPSILON = 1e-5
# In ncnn's weight file, this word says that the numbers after it are 32-bit floats.
FLOAT32_TAG = bytes(4)


class Graph:
    """The layers and weights of a network, in ncnn's file formats."""

    def __init__(self) -> None:
        self.layers: list[str] = []
        self.weights: list[bytes] = []
        self.blobs = 0

    def add(
        self, kind: str, inputs: Sequence[str], settings: str = "", outputs: int = 1
    ) -> list[str]:
        """Adds a layer, and gives the names of its outputs."""
        names = [f"blob{self.blobs + index}" for index in range(outputs)]
        self.blobs += outputs
        blobs = " ".join([*inputs, *names])
        self.layers.append(
            f"{kind} layer{len(self.layers)} {len(inputs)} {outputs} {blobs} {settings}"
        )
        return names

    def load(self, use_vulkan: bool) -> ncnn.Net:
        """Gives the network, with ncnn's defaults but for 16-bit numbers."""
        net = ncnn.Net()
        net.opt.use_vulkan_compute = use_vulkan
        net.opt.use_fp16_packed = net.opt.use_fp16_storage = net.opt.use_fp16_arithmetic = False
        net.opt.use_bf16_storage = False
        with tempfile.TemporaryDirectory() as folder:
            layers, weights = Path(folder, "net.param"), Path(folder, "net.bin")
            layers.write_text(
                "\n".join(["7767517", f"{len(self.layers)} {self.blobs}", *self.layers, ""])
            )
            weights.write_bytes(b"".join(self.weights))
            if net.load_param(str(layers)) != 0 or net.load_model(str(weights)) != 0:
                raise RuntimeError("ncnn did not load the network")
        return net


def run(net: ncnn.Net, inputs: Sequence[Floats]) -> Floats:
    """Gives the output of a network that has one."""
    with net.create_extractor() as extractor:
        for name, values in zip(net.input_names(), inputs, strict=True):
            extractor.input(name, ncnn.Mat(values))
        status, output = extractor.extract(net.output_names()[0])
        if status != 0:
            raise RuntimeError(f"ncnn failed with status {status}")
        return np.array(output, dtype=np.float32)


def gemm() -> Graph:
    """The product of two inputs."""
    graph = Graph()
    graph.add("Gemm", graph.add("Input", []) + graph.add("Input", []))
    return graph


def pointwise_convolution(left: Floats) -> Graph:
    """The product of a constant matrix and the input, which ncnn may repack the constant for."""
    graph = Graph()
    graph.add("Convolution", graph.add("Input", []), f"0={len(left)} 1=1 6={left.size}")
    graph.weights += [FLOAT32_TAG, left.tobytes()]
    return graph


def weights_file() -> Path:
    """ResNet-18's trained weights, from the model hub."""
    return Path(hf_hub_download(MODEL, "model.safetensors"))


def resnet18(tensors: Mapping[str, Floats], fuse: bool, halves: bool = False) -> Graph:
    """ResNet-18 from timm's tensors, for an input of 3 x 224 x 224.

    With `fuse`, batch norms and ReLUs join the convolutions, as ncnn's optimiser joins them.
    With `halves` too, the weights are then rounded to what 16-bit floats can hold.
    """
    graph = Graph()

    def stored(weight: Floats) -> bytes:
        return (weight.astype(np.float16).astype(np.float32) if halves else weight).tobytes()

    def convolve(blob: list[str], name: str, norm: str, stride: int, relu: bool) -> list[str]:
        weight = tensors[f"{name}.weight"]
        gain, mean, variance, shift = (
            tensors[f"{norm}.{part}"] for part in ("weight", "running_mean", "running_var", "bias")
        )
        channels, _, side, _ = weight.shape
        settings = f"0={channels} 1={side} 3={stride} 4={side // 2} 6={weight.size}"
        if fuse:
            scale = gain / np.sqrt(variance + np.float32(BATCH_NORM_EPSILON))
            scaled = weight * scale[:, None, None, None]
            graph.weights += [FLOAT32_TAG, stored(scaled), (shift - mean * scale).tobytes()]
            return graph.add("Convolution", blob, f"{settings} 5=1 9={int(relu)}")
        graph.weights += [
            FLOAT32_TAG,
            *(part.tobytes() for part in (weight, gain, mean, variance, shift)),
        ]
        blob = graph.add("Convolution", blob, settings)
        blob = graph.add("BatchNorm", blob, f"0={channels} 1={BATCH_NORM_EPSILON:e}")
        return graph.add("ReLU", blob) if relu else blob

    blob = convolve(graph.add("Input", [], "0=224 1=224 2=3"), "conv1", "bn1", 2, True)
    blob = graph.add("Pooling", blob, "0=0 1=3 2=2 3=1 5=1")
    for name in (f"layer{stage}.{block}" for stage in range(1, 5) for block in range(2)):
        shrinks = f"{name}.downsample.0.weight" in tensors
        main, *shortcut = graph.add("Split", blob, outputs=2)
        blob = convolve([main], f"{name}.conv1", f"{name}.bn1", 2 if shrinks else 1, True)
        blob = convolve(blob, f"{name}.conv2", f"{name}.bn2", 1, False)
        if shrinks:
            shortcut = convolve(shortcut, f"{name}.downsample.0", f"{name}.downsample.1", 2, False)
        blob = graph.add("ReLU", graph.add("BinaryOp", blob + shortcut, "0=0"))
    blob = graph.add("Pooling", blob, "0=1 4=1")
    weight, bias = tensors["fc.weight"], tensors["fc.bias"]
    graph.add("InnerProduct", blob, f"0={len(weight)} 1=1 2={weight.size}")
    graph.weights += [FLOAT32_TAG, stored(weight), bias.tobytes()]
    return graph
