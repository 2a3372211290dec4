"""Runs the classify example as a user would, and holds it against ncnn on the CPU.

usage: check_classify.py PROGRAM
"""

import json
import os
import pty
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.metadata import distribution
from pathlib import Path

import ncnn_models
import numpy as np
from ncnn_models import Floats
from numpy.typing import NDArray
from PIL import Image
from safetensors.numpy import load_file, save_file

SIDE = 224
DOWNLOADS = "gles-compute-classify"
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
LOGIT_TOLERANCE = 1e-3
# How far a logit may move when the weights are rounded to 16 bits.
ROUNDING_TOLERANCE = 0.05
# In levels of 255. The JPEG standard leaves the rounding and the chroma's filter to the decoder.
PIXEL_TOLERANCE = {".png": 0.01, ".jpg": 4.0}


def require(is_true: object, message: str) -> None:
    if not is_true:
        sys.exit(f"FAILED: {message}")


def require_refusal(command: list[str | Path], cause: str, environment: Mapping[str, str]) -> None:
    result = subprocess.run(command, check=False, capture_output=True, text=True, env=environment)
    require(result.returncode == 1 and cause in result.stderr, f"not {cause!r}: {result}")


def photograph(name: str) -> Path:
    return Path(str(distribution("scikit-image").locate_file(f"skimage/data/{name}")))


def expected_pixels(picture: Path) -> Floats:
    """The middle 95% of the shorter side, with each pixel the mean of the area that it covers."""
    pixels = np.asarray(Image.open(picture).convert("RGB"), dtype=np.float64)
    side = min(pixels.shape[:2]) - min(pixels.shape[:2]) // 20
    top, left = ((length - side) // 2 for length in pixels.shape[:2])
    edges = np.clip(np.linspace(0, side, SIDE + 1)[:, None] - np.arange(side), 0, 1)
    shares = np.diff(edges, axis=0) * SIDE / side
    square = pixels[top : top + side, left : left + side].transpose(2, 0, 1)
    return np.asarray(shares @ square @ shares.T, dtype=np.float32)


def run_in_terminal(command: list[str | Path], cache: Path) -> tuple[str, str]:
    """Gives a command's output, and what it drew on the terminal that was its standard error."""
    ours, theirs = pty.openpty()
    environment = os.environ | {"XDG_CACHE_HOME": str(cache), "TERM": "xterm"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=theirs, text=True, env=environment
    ) as process:
        os.close(theirs)
        drawn = b""
        try:
            while chunk := os.read(ours, 4096):
                drawn += chunk
        except OSError:
            pass  # This is how Linux says that the other end has closed.
        os.close(ours)
        output, _ = process.communicate()
    screen = drawn.decode(errors="replace")
    require(process.returncode == 0, f"{command} failed: {screen}")
    return output, screen


def saved_input(saved: Path) -> Floats:
    """The network's input, as rows of normalised red, green and blue."""
    values = np.array(json.loads(saved.read_text())["input"], dtype=np.float32)
    return values.reshape(SIDE, SIDE, 4)[..., :3]


def compare_input(saved: Path, picture: Path) -> None:
    levels = (255 * (saved_input(saved) * DEVIATION + MEAN)).transpose(2, 0, 1)
    error = np.abs(levels - expected_pixels(picture)).max()
    print(f"{picture.name}: pixels within {error:.1e} levels of Pillow's")
    require(error <= PIXEL_TOLERANCE[picture.suffix], "the network's input is wrong")


def compare_logits(title: str, saved: Path, reference: ncnn_models.Graph, tolerance: float) -> None:
    planes = np.ascontiguousarray(saved_input(saved).transpose(2, 0, 1))
    expected = ncnn_models.run(reference.load(use_vulkan=False), [planes])
    error = np.abs(np.array(json.loads(saved.read_text())["logits"]) - expected).max()
    print(f"{title}: logits within {error:.1e}")
    require(error <= tolerance, "the logits are wrong")


def check_results(program: str, folder: Path) -> None:
    weights, saved = ncnn_models.weights_file(), folder / "saved.json"
    tensors = load_file(weights)
    common: list[str | Path] = [program, "--runs", "1", "--save", saved]

    cup = folder / "cup.jpg"
    Image.open(photograph("coffee.png")).save(cup, quality=90)
    output, screen = run_in_terminal([*common, cup], folder / "hub")
    print(output)
    require("model.safetensors" in screen and "MiB" in screen, f"no progress bar in {screen!r}")
    require("espresso" in output.splitlines()[0], "the cup of coffee is not an espresso")
    require("conv2d/conv2d.comp" in output, "there is no profile")
    compare_input(saved, cup)
    exact = ncnn_models.resnet18(tensors, fuse=False)
    compare_logits("f32, against ncnn", saved, exact, LOGIT_TOLERANCE)

    cat = photograph("chelsea.png")
    command: list[str | Path] = [*common, "--f16", "--model", weights.parent, cat]
    output, _ = run_in_terminal(command, folder / "unused")
    require(not (folder / "unused" / DOWNLOADS).exists(), "--model still used the hub")
    # Classes 281 to 285 are the domestic cats.
    likeliest = np.argmax(json.loads(saved.read_text())["logits"])
    require(281 <= likeliest <= 285, f"the cat is in class {likeliest}")
    require(f"class {likeliest}" in output.splitlines()[0], f"another class is first in {output}")
    compare_input(saved, cat)
    rounded = ncnn_models.resnet18(tensors, fuse=True, halves=True)
    compare_logits("F16, against ncnn with the same weights", saved, rounded, LOGIT_TOLERANCE)
    compare_logits("F16, against ncnn with f32 weights", saved, exact, ROUNDING_TOLERANCE)


def check_mistakes(program: str, folder: Path) -> None:
    picture, weights = photograph("rocket.jpg"), folder / "model.safetensors"

    def refused(image: Path, cause: str) -> None:
        require_refusal([program, image, "--model", folder], cause, os.environ)

    refused(folder / "missing.jpg", "cannot read the picture")
    refused(Path(__file__), "cannot read the picture")
    refused(picture, f"cannot load ResNet-18 from {weights}")
    weights.write_bytes(ncnn_models.weights_file().read_bytes()[:100_000])
    refused(picture, "not a whole safetensors file")
    wrong_tensors: list[tuple[NDArray[np.floating], str]] = [
        (np.zeros((64, 3, 7, 7), np.float32), "no tensor called bn1.weight"),
        (np.zeros((64, 3, 3, 3), np.float32), "has the shape [64, 3, 3, 3], not [64, 3, 7, 7]"),
        (np.zeros((64, 3, 7, 7), np.float16), "holds F16, not F32"),
        (np.full((64, 3, 7, 7), np.nan, np.float32), "holds a NaN"),
    ]
    for tensor, cause in wrong_tensors:
        save_file({"conv1.weight": tensor}, weights)
        refused(picture, cause)
    print("Bad pictures and bad weights are refused.")


class BrokenHub(BaseHTTPRequestHandler):
    """Promises a file, and hangs up after its first bytes."""

    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Length", "1000000")
        self.end_headers()
        self.wfile.write(bytes(100))

    def log_message(self, format: str, *args: object) -> None:
        pass


def check_broken_download(program: str, folder: Path) -> None:
    with HTTPServer(("127.0.0.1", 0), BrokenHub) as hub:
        threading.Thread(target=hub.handle_request, daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        settings = {"HF_ENDPOINT": address, "NO_PROXY": "127.0.0.1", "XDG_CACHE_HOME": str(folder)}
        command: list[str | Path] = [program, photograph("rocket.jpg")]
        require_refusal(command, "cannot download", os.environ | settings)
    require(not any((folder / DOWNLOADS).iterdir()), "a part of the file was kept")
    print("A download that is cut short is refused, and leaves nothing.")


if __name__ == "__main__":
    for check in (check_results, check_mistakes, check_broken_download):
        with tempfile.TemporaryDirectory() as temporary:
            check(sys.argv[1], Path(temporary))
