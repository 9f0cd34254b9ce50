"""Runs the test vectors and 100 steps of each family, and times wider models against native float32."""

import argparse
import contextlib
import json
import os
import platform
import sys
import time
from collections.abc import Callable

# cuBLAS reads it as it loads, and PyTorch's deterministic mode insists on it.
os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")

import torch

from assay_pytorch import engine
from assay_pytorch.exact import VERSION
from assay_pytorch.exact.check import families, record
from assay_pytorch.exact.check.vectors import VECTORS
from assay_pytorch.exact.mode import exact


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m assay_pytorch.exact.check", description=__doc__)
    parser.add_argument("--device", default="cpu", help="cpu, or cuda:0")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--short", action="store_true", help="run the test vectors alone")
    parser.add_argument("--width", type=int, default=256, help="of the models that are timed; 0 for no timing")
    parser.add_argument("--json", action="store_true", help="print this machine's hashes, and nothing else")
    options = parser.parse_args()
    device = engine.start("cuda:0" if options.device == "cuda" else options.device, options.threads)
    hashes = {name: _attempt(record.of_vector, name, device) for name in VECTORS}
    if not options.short:
        hashes |= {name: _attempt(record.of_family, name, device) for name in families.FAMILIES}
    expected = record.stored()
    wrong = [name for name in hashes if hashes[name] != expected.get(name)]
    if options.json:
        print(json.dumps(hashes, indent=2))
        return bool(wrong)
    kernels = torch.backends.cpu.get_cpu_capability() if device.type == "cpu" else torch.cuda.get_device_name(device)
    print(f"Exact arithmetic {VERSION}, PyTorch {torch.__version__}, {platform.machine()}, {kernels}")
    for name in wrong:
        print(f"{name}: {hashes[name]}, but {expected.get(name)} is on record")
    print(f"{len(hashes) - len(wrong)} of {len(hashes)} hashes agree")
    for name in families.FAMILIES if options.width and not options.short else ():
        native, exactly = (_seconds(name, options.width, device, is_exact) for is_exact in (False, True))
        print(f"{name}: a step takes {exactly * 1000:.0f} ms, {exactly / native:.1f} times native")
    return bool(wrong)


def _attempt(hash_of: Callable[[str, torch.device], str], name: str, device: torch.device) -> str:
    try:
        return hash_of(name, device)
    except Exception as error:  # noqa: BLE001 - one run should show all that a new device lacks
        return f"{type(error).__name__}: {error}"


def _seconds(name: str, width: int, device: torch.device, is_exact: bool) -> float:
    with exact() if is_exact else contextlib.nullcontext():
        steps = families.training(families.FAMILIES[name](width), device, is_exact, rows=32)
        times = []
        for _ in range(5):
            started = time.perf_counter()
            next(steps).item()
            times.append(time.perf_counter() - started)
    return min(times)


sys.exit(main())
