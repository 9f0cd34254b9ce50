"""The model of jobs/fashion-mlp.yaml, for the pytorch executor."""

from torch import nn


def build() -> nn.Module:
    return nn.Sequential(
        nn.Flatten(), nn.Linear(784, 200), nn.ReLU(), nn.Linear(200, 200), nn.ReLU(), nn.Linear(200, 10)
    )
