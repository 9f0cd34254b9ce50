"""A small residual network for 28 by 28 grey images."""

import torch
from torch import nn


def convolution(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False), nn.BatchNorm2d(outputs)
    )


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first = convolution(channels, channels)
        self.second = convolution(channels, channels)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        return torch.relu(images + self.second(torch.relu(self.first(images))))


def build(classes: int = 10, width: int = 16) -> nn.Module:
    network = nn.Sequential(
        convolution(1, width, kernel=4, stride=2),
        nn.ReLU(),
        convolution(width, 2 * width),
        nn.MaxPool2d(2),
        nn.ReLU(),
        Residual(2 * width),
        nn.Flatten(),
        nn.Dropout(0.1),
        nn.Linear(2 * width * 7 * 7, classes),
    )
    # On a CPU, pooling and BatchNorm are much faster with the channels innermost.
    return network.to(memory_format=torch.channels_last)
