"""PyTorch's process-wide state: its settings and its generators."""

import contextlib
import importlib
import random
import sys

import torch
import torch.utils.deterministic

from assay_pytorch.faults import MachineError

_OLDEST = (2, 3)


def start(device_name: str, threads: int) -> torch.device:
    if tuple(int(part) for part in torch.__version__.split(".")[:2]) < _OLDEST:
        raise RuntimeError(f"it is version {torch.__version__}. Install 2.3 or newer.")
    device = torch.device(device_name)
    if device.type == "cuda":
        found = torch.cuda.device_count()
        if device.index >= found:
            raise RuntimeError(
                f"cannot use {device}, as PyTorch {torch.__version__} finds {found} CUDA devices."
                " Install a CUDA build of PyTorch and an NVIDIA driver, or use the device cpu."
            )
        torch.cuda.set_device(device)
    torch.set_num_threads(threads)
    torch.set_num_interop_threads(1)
    make_deterministic(device)
    # NumPy 2 loads this at its first use, which would be after the step was seeded.
    with contextlib.suppress(ImportError):
        importlib.import_module("numpy.random")
    return device


def make_deterministic(device: torch.device) -> None:
    # What PyTorch cannot vouch for mostly repeats on a CPU all the same, and calibration finds what does not.
    torch.use_deterministic_algorithms(True, warn_only=device.type == "cpu")
    torch.utils.deterministic.fill_uninitialized_memory = False
    torch.backends.cudnn.benchmark = False
    # TorchScript rewrites a function after its first calls, which changes the bits.
    torch._C._set_graph_executor_optimize(False)


def require_enough_memory(device: torch.device) -> None:
    """Short of memory, cuDNN takes another algorithm without a word, and keeps to it. This host would look false."""
    if device.type == "cuda" and torch.cuda.memory_stats(device).get("num_ooms"):
        raise MachineError(f"{device} ran out of memory, so its results may not be the job's.")


def seed(value: int, device: torch.device) -> None:
    """Seeds every generator that a model is likely to use. This runs for each step, and torch.manual_seed is slow."""
    # The CPU's generator and NumPy's keep only 32 bits.
    folded = (value ^ (value >> 32)) & 0xFFFFFFFF
    torch.default_generator.manual_seed(folded)
    if device.type == "cuda":
        torch.cuda.manual_seed(value)
    random.seed(value)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(folded)
