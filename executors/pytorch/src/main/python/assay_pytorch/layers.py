"""The model file of a job that gives a list of layers. Assay has fitted them to the data."""

from typing import Any

from torch import nn


def build(layers: list[list[Any]]) -> nn.Module:
    return nn.Sequential(*(getattr(nn, kind)(**arguments) for kind, arguments in layers))
