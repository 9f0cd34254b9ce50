"""Starts the child. PyTorch is imported last, because it reads its settings from the environment as it loads."""

import contextlib
import ctypes
import fcntl
import os
import sys

from assay_pytorch import guard, wire

PROTOCOL = 1
PIPE_BYTES = 1 << 20
# From glibc's malloc.h.
M_TRIM_THRESHOLD = -1
M_MMAP_THRESHOLD = -3


def main() -> None:
    guard.split()
    channel = take_over_standard_streams()
    start = channel.receive_header()
    try:
        if start["protocol"] != PROTOCOL:
            raise ValueError(f"this process speaks protocol {PROTOCOL}, not {start['protocol']}")
        os.environ.update(settings(start["threads"], start["portable"]))
        keep_freed_memory()
        from assay_pytorch import engine, server

        device = engine.start(start["device"], start["threads"])
    except Exception as error:  # noqa: BLE001 - a broken installation can raise anything
        message = f"PyTorch does not start in {sys.executable}: {error}"
        channel.send({"type": "error", "fault": "machine", "message": message})
        return
    channel.send({"type": "started", "protocol": PROTOCOL})
    server.Server(channel, device).serve()


def take_over_standard_streams() -> wire.Channel:
    """Moves the protocol to descriptors of its own, so that a model may print."""
    incoming, outgoing = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    for pipe in (incoming, outgoing):
        # With room for whole batches, the next one is already there when a step ends. Only Linux can do this.
        with contextlib.suppress(AttributeError, OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    return wire.Channel(os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb"))


def keep_freed_memory() -> None:
    """Left alone, glibc returns a step's activations to the kernel and faults them in again. This changes no result."""
    with contextlib.suppress(AttributeError):
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, 32 << 20)
        mallopt(M_TRIM_THRESHOLD, 256 << 20)


def settings(threads: int, portable: bool) -> dict[str, str]:
    variables = {
        "OMP_NUM_THREADS": str(threads),
        "MKL_NUM_THREADS": str(threads),
        "OPENBLAS_NUM_THREADS": str(threads),
        "MKL_DYNAMIC": "FALSE",
        # A base comes with the job, and no machine that runs it asks a hub for anything.
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "TOKENIZERS_PARALLELISM": "false",
        # cuBLAS repeats its results only with a workspace of a fixed size.
        "CUBLAS_WORKSPACE_CONFIG": ":4096:8",
    }
    if portable:
        variables |= {"ATEN_CPU_CAPABILITY": "default", "ONEDNN_MAX_CPU_ISA": "SSE41", "MKL_CBWR": "COMPATIBLE"}
    return variables


with contextlib.suppress(EOFError, BrokenPipeError):
    main()
