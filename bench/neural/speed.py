"""Times the library on llvmpipe against ncnn on lavapipe, which is the same driver under Vulkan.

The two take turns. Each figure is the best round's CPU time for the whole process, which other
work on the machine disturbs less than it does the clock.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import ncnn
import ncnn_models
import numpy as np
from ncnn_models import Floats
from safetensors.numpy import load_file

SIDE = 1024
OUR_ROWS = {"matmul": "matmul, f32", "resnet": "ResNet-18, f32"}


class Peer:
    """One way for ncnn to do one section's work, whose result is checked."""

    def __init__(
        self, section: str, graph: ncnn_models.Graph, inputs: Sequence[Floats], expected: Floats
    ) -> None:
        self.section, self.net, self.inputs = section, graph.load(use_vulkan=True), inputs
        found = ncnn_models.run(self.net, inputs).reshape(expected.shape)
        if not np.allclose(found, expected, rtol=1e-3, atol=1e-2):
            sys.exit(f"ncnn's result for {section} is wrong")

    def milliseconds(self) -> float:
        start = time.process_time()
        ncnn_models.run(self.net, self.inputs)
        return 1e3 * (time.process_time() - start)


def make_peers() -> dict[str, Peer]:
    rng = np.random.default_rng(1)
    left, right = rng.standard_normal((2, SIDE, SIDE), dtype=np.float32)
    pointwise, product = ncnn_models.pointwise_convolution(left), left @ right
    resnet = ncnn_models.resnet18(load_file(ncnn_models.weights_file()), fuse=True)
    picture = [rng.standard_normal((3, 224, 224), dtype=np.float32)]
    logits = ncnn_models.run(resnet.load(use_vulkan=False), picture)
    return {
        "Matmul, as Gemm": Peer("matmul", ncnn_models.gemm(), [left, right], product),
        "Matmul, as Convolution": Peer("matmul", pointwise, [right.reshape(SIDE, 32, 32)], product),
        "ResNet-18": Peer("resnet", resnet, picture, logits),
    }


def our_milliseconds(command: Sequence[str]) -> dict[str, float]:
    """One round of each section, after a run that compiles the kernels and checks their results."""
    options = [*OUR_ROWS, "--cpu-time", "--rounds", "1"]
    printed = subprocess.check_output([*command, *options], text=True)
    if not printed.startswith("llvmpipe"):
        sys.exit(f"the library did not run on llvmpipe: {printed}")
    return {
        section: float(re.findall(rf"{row} +([0-9.]+) ms", printed)[0])
        for section, row in OUR_ROWS.items()
    }


def main() -> None:
    manifest = Path(__file__).parents[2] / "crates/kernels/Cargo.toml"
    cargo = ["cargo", "run", "--quiet", "--release", f"--manifest-path={manifest}"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, choices=range(1, 101), default=5, metavar="COUNT")
    parser.add_argument("--program", help="a bench_kernels that is already built")
    options = parser.parse_args()
    command = [options.program] if options.program else [*cargo, "--example=bench_kernels", "--"]

    os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
    if ncnn.get_gpu_count() == 0 or "llvmpipe" not in ncnn.get_gpu_info().device_name():
        sys.exit("ncnn's GPU is not lavapipe: install mesa-vulkan-drivers, or set VK_ICD_FILENAMES")
    peers = make_peers()
    ours: list[dict[str, float]] = []
    theirs: list[dict[str, float]] = []
    for _ in range(options.rounds):
        ours.append(our_milliseconds(command))
        theirs.append({name: peer.milliseconds() for name, peer in peers.items()})

    print(f"{'CPU time':24}{'ncnn':>12}{'ours':>12}{'our speed':>12}")
    for name, peer in peers.items():
        their_best = min(times[name] for times in theirs)
        our_best = min(times[peer.section] for times in ours)
        print(f"{name:24}{their_best:9.0f} ms{our_best:9.0f} ms{their_best / our_best:11.2f}x")


if __name__ == "__main__":
    main()
