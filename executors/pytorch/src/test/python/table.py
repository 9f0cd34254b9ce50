"""The same network as the layers [{linear: 16}, batchNorm, relu, dropout, {linear: outputs}]."""

from torch import nn


def build(input_shape: tuple[int], outputs: int, dropout: float = 0.1) -> nn.Module:
    return nn.Sequential(
        nn.Linear(input_shape[0], 16, bias=False),
        nn.BatchNorm1d(16),
        nn.ReLU(),
        nn.Dropout(dropout),
        nn.Linear(16, outputs),
    )
