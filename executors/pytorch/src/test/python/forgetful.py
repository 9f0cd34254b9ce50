"""A model with state that no checkpoint holds."""

import torch
from torch import nn


class Forgetful(nn.Linear):
    calls = 0

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        self.calls += 1
        return super().forward(rows) / self.calls


def build() -> nn.Module:
    return Forgetful(2, 5)
