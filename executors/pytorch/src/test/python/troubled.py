"""A model that does what the first input of its batch says."""

import os
import signal
import socket
import subprocess

import torch
from torch import nn

RAISE, EXHAUST, CRASH, HANG, LOOK_AROUND = range(100, 105)


def fail() -> None:
    raise ValueError("no such luck")


def reaches(port: int) -> bool:
    with socket.socket() as connection:
        return connection.connect_ex(("127.0.0.1", port)) == 0


class Troubled(nn.Linear):
    def __init__(self, file: str) -> None:
        super().__init__(2, 5)
        self.file = file

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        order, detail = rows[0].tolist()
        if order == RAISE:
            fail()
        if order == EXHAUST:
            torch.empty(1 << 60)
        if order == CRASH:
            os.kill(os.getpid(), signal.SIGKILL)
        if order == HANG:
            subprocess.Popen(["sleep", "600"])
            # This holds the interpreter's lock, so no thread of this process could end it.
            sum(range(1 << 62))
        if order == LOOK_AROUND:
            portable = torch.backends.cpu.get_cpu_capability() in ("DEFAULT", "NO AVX")
            seen = [reaches(int(detail)), os.path.exists(self.file), "OPT_OUT_TRACKING" in os.environ]
            return torch.tensor([[*seen, torch.get_num_threads(), portable]], dtype=torch.float32)
        return super().forward(rows)


def build(file: str = "") -> nn.Module:
    return Troubled(file)
