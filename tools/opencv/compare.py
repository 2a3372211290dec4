"""Holds each image operation against OpenCV, on seeded noise of odd sizes.

usage: compare.py COMMAND...    where COMMAND starts image-runner
"""

import json
import random
import subprocess
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Size = tuple[int, int]

ROUNDS = 12
# OpenCV's filters, unlike its warps, cannot wrap.
FILTER_BORDERS = ["CONSTANT", "REPLICATE", "REFLECT", "REFLECT101"]

choose = random.Random(0)
generator = np.random.default_rng(0)


@dataclass
class Case:
    """One operation, with OpenCV's result and how far from it ours may be."""

    label: str
    operation: Mapping[str, object]
    inputs: list[Array]
    expected: Array
    tolerance: float
    # For a tensor, whose shape is not an image's.
    output_size: Size | None = None

    def request(self) -> str:
        inputs = [{"size": size_of(i), "channels": i.ravel().tolist()} for i in self.inputs]
        request = {
            "operation": self.operation,
            "inputs": inputs,
            "input_type": self.inputs[0].dtype.name,
            "output_type": self.expected.dtype.name,
            "output_size": self.output_size or size_of(self.expected),
        }
        return json.dumps(request) + "\n"


def size_of(image: Array) -> Size:
    return image.shape[1], image.shape[0]


def random_size(least: int = 1, most: int = 60) -> Size:
    return choose.randint(least, most), choose.randint(least, most)


def noise(size: Size, channels: int = 4) -> Array:
    return generator.integers(0, 256, (size[1], size[0], channels), np.uint8)


def as_float(image: Array) -> Array:
    return image.astype(np.float32) / np.float32(255)


def both_depths(size: Size) -> list[tuple[Array, bool]]:
    """An 8-bit and a float image, each with whether it is the 8-bit one."""
    image = noise(size)
    return [(image, True), (as_float(image), False)]


def border_type(name: str) -> int:
    return int(getattr(cv2, f"BORDER_{name}"))


def colour_cases() -> Iterator[Case]:
    half = random_size(most=30)
    width, height = 2 * half[0], 2 * half[1]
    y, pairs, u, v = noise((width, height), 1), noise(half, 2), noise(half, 1), noise(half, 1)
    layouts = {"NV12": [y, pairs], "NV21": [y, pairs], "I420": [y, u, v]}
    for layout, planes in (layouts | {"YUYV": [noise((width, height), 2)]}).items():
        stacked = np.concatenate([plane.ravel() for plane in planes]).reshape(-1, width)
        code = getattr(cv2, f"COLOR_YUV2RGBA_{layout}")
        expected = cv2.cvtColor(planes[0] if layout == "YUYV" else stacked, code)
        operation = {"name": "yuv", "layout": layout, "full_range": False}
        yield Case(f"cvtColor from {layout}", operation, planes, expected, 1)

    # OpenCV has full range only for frames whose every pixel has its own chroma.
    y_cr_cb = np.dstack([y, np.dstack([v, u]).repeat(2, axis=0).repeat(2, axis=1)])
    expected = cv2.cvtColor(cv2.cvtColor(y_cr_cb, cv2.COLOR_YCrCb2RGB), cv2.COLOR_RGB2RGBA)
    operation = {"name": "yuv", "layout": "I420", "full_range": True}
    yield Case("cvtColor from YCrCb", operation, [y, u, v], expected, 1)

    for image, is_8_bit in both_depths(random_size()):
        grey = cv2.cvtColor(image, cv2.COLOR_RGBA2GRAY)
        expected = np.dstack([grey, grey, grey, image[..., 3]])
        tolerance = 0 if is_8_bit else 3e-5
        yield Case("cvtColor to grey", {"name": "grey"}, [image], expected, tolerance)


def resize_cases() -> Iterator[Case]:
    part, (x, y) = random_size(), random_size(0, 5)
    smaller = choose.randint(1, part[0]), choose.randint(1, part[1])
    larger = part[0] + choose.randint(0, 40), part[1] + choose.randint(0, 40)
    for image, is_8_bit in both_depths((part[0] + 5, part[1] + 5)):
        crop = np.ascontiguousarray(image[y : y + part[1], x : x + part[0]])
        for flag, size, levels in [
            ("NEAREST", smaller, 0),
            ("NEAREST", larger, 0),
            ("LINEAR_EXACT", random_size(), 0),
            ("LINEAR", random_size(), 1),
            ("AREA", smaller, 1),
            ("AREA", larger, 1),
        ]:
            expected = cv2.resize(crop, size, interpolation=getattr(cv2, f"INTER_{flag}"))
            interpolation = flag.removesuffix("_EXACT")
            operation = {"name": "resize", "crop": [(x, y), part], "interpolation": interpolation}
            tolerance = levels if is_8_bit else 1e-5
            yield Case(f"resize, {flag}", operation, [image], expected, tolerance)


def warp_cases() -> Iterator[Case]:
    size, border = random_size(), choose.choice([*FILTER_BORDERS, "WRAP"])
    centre, angle = (choose.uniform(0, 30), choose.uniform(0, 30)), choose.uniform(0, 360)
    rotation = cv2.getRotationMatrix2D(centre, angle, choose.uniform(0.5, 2))
    tilt = [choose.uniform(-0.002, 0.002), choose.uniform(-0.002, 0.002), 1]
    affine, perspective = np.vstack([rotation, [0, 0, 1]]), np.vstack([rotation, tilt])
    for image, is_8_bit in both_depths(random_size(least=2)):
        for flag in ["NEAREST", "LINEAR"]:
            flags, mode = getattr(cv2, f"INTER_{flag}"), border_type(border)
            by_affine = cv2.warpAffine(image, rotation, size, flags=flags, borderMode=mode)
            tilted = cv2.warpPerspective(image, perspective, size, flags=flags, borderMode=mode)
            tolerance = 0 if flag == "NEAREST" else 1 if is_8_bit else 1e-4
            for name, matrix, expected in [
                ("warpAffine", affine, by_affine),
                ("warpPerspective", perspective, tilted),
            ]:
                operation = {"name": "warp", "interpolation": flag, "border": border}
                with_matrix = operation | {"matrix": matrix.tolist()}
                yield Case(f"{name}, {flag}", with_matrix, [image], expected, tolerance)


def blur_cases() -> Iterator[Case]:
    side, some_sigma = 2 * choose.randint(0, 8) + 1, float(np.float32(choose.uniform(0.3, 6)))
    for image, is_8_bit in both_depths(random_size()):
        for size, sigma in [(side, some_sigma), (side, None), (None, some_sigma)]:
            border, window = choose.choice(FILTER_BORDERS), (size or 0, size or 0)
            expected = cv2.GaussianBlur(image, window, sigma or 0, borderType=border_type(border))
            operation = {"name": "blur", "size": size, "sigma": sigma, "border": border}
            yield Case("GaussianBlur", operation, [image], expected, 0 if is_8_bit else 1e-5)
        expected = cv2.pyrDown(image)
        yield Case("pyrDown", {"name": "pyr_down"}, [image], expected, 0 if is_8_bit else 1e-5)


def sobel_cases() -> Iterator[Case]:
    size, border = choose.choice([3, 3, 5, 7]), choose.choice(FILTER_BORDERS)
    for image, is_8_bit in both_depths(random_size()):
        mode = border_type(border)
        dx = cv2.Sobel(image, cv2.CV_32F, 1, 0, ksize=size, borderType=mode)
        dy = cv2.Sobel(image, cv2.CV_32F, 0, 1, ksize=size, borderType=mode)
        for gradient, exact in [("x", dx), ("y", dy), ("magnitude", np.hypot(dx, dy))]:
            operation = {"name": "sobel", "gradient": gradient, "size": size, "border": border}
            expected = exact.round().clip(0, 255).astype(np.uint8) if is_8_bit else exact
            tolerance = 0 if is_8_bit else 1e-7 * 4**size
            yield Case(f"Sobel, {size} x {size}", operation, [image], expected, tolerance)


def tensor_cases() -> Iterator[Case]:
    image, size, swap_rb = noise(random_size()), random_size(), choose.random() < 0.5
    mean, deviation = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
    blob = cv2.dnn.blobFromImage(as_float(image[..., :3]), 1.0, size, mean, swap_rb)
    expected = blob[0] / np.array(deviation, np.float32).reshape(3, 1, 1)
    operation = {"name": "tensor", "mean": mean, "deviation": deviation, "swap_rb": swap_rb}
    yield Case("blobFromImage", operation, [image], expected, 1e-4, size)


def main() -> int:
    makers = [colour_cases, resize_cases, warp_cases, blur_cases, sobel_cases, tensor_cases]
    cases = [case for _ in range(ROUNDS) for make in makers for case in make()]
    requests = "".join(case.request() for case in cases)
    ran = subprocess.run(
        sys.argv[1:], input=requests, stdout=subprocess.PIPE, text=True, check=True
    )

    largest: dict[str, float] = {}
    failures = 0
    for case, answer in zip(cases, ran.stdout.splitlines(), strict=True):
        actual = np.array(json.loads(answer), np.float64).astype(case.expected.dtype)
        difference = float(np.abs(actual.astype(np.float64) - case.expected.ravel()).max())
        label = f"{case.label}, {case.expected.dtype}"
        largest[label] = max(largest.get(label, 0), difference)
        # A NaN fails too.
        if not difference <= case.tolerance:
            failures += 1
            sizes = f"from {size_of(case.inputs[0])} to {case.expected.shape}"
            print(f"FAILED: {label} {sizes} is off by {difference:.3g}: {case.operation}")

    print(f"The largest differences from OpenCV {cv2.__version__}:")
    for label, difference in sorted(largest.items()):
        print(f"  {label:40}{difference:.2g}")
    print(f"{len(cases) - failures} of {len(cases)} cases agree")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
