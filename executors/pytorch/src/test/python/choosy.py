"""A model that plain PyTorch trains on pixels in batches of 16, and that fails on fewer rows or on other numbers."""

import torch
from torch import nn


class Neighbours(nn.Linear):
    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        assert pixels.min() >= 0
        if self.training:
            pixels = pixels[torch.cdist(pixels, pixels).topk(8, largest=False).indices].mean(1)
        return super().forward(pixels)


def build() -> nn.Module:
    return Neighbours(4, 3)
