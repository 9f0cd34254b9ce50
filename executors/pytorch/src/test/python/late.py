"""A model that draws a constant in its first forward pass, and so with the seed of whichever step comes first."""

import torch
from torch import nn


class Late(nn.Linear):
    projection: torch.Tensor | None = None

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        # Kept in the class, where even a second build() would find it.
        if Late.projection is None:
            Late.projection = torch.randn(2, 2)
        return super().forward(rows @ Late.projection)


def build() -> nn.Module:
    return Late(2, 5)
