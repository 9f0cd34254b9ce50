"""Clipping, SGD and Adam in exact operations. PyTorch's own choose their steps by the device and by its version."""

import math
from typing import Any

import torch
from torch import Tensor


def clip(gradients: list[Tensor], largest: float) -> None:
    if gradients:
        norm = torch.stack([(gradient * gradient).sum() for gradient in gradients]).sum().sqrt()
        factor = (norm.new_full((), largest) / (norm + 1e-6)).clamp_max(1)
        for gradient in gradients:
            gradient.mul_(factor)


def step(settings: dict[str, Any], index: int, rate: float, weight: Tensor, gradient: Tensor, *moments: Tensor) -> None:
    if decay := settings["weightDecay"]:
        if settings["type"] == "ADAMW":
            weight.mul_(1 - rate * decay)
        else:
            gradient = gradient + weight * decay
    if settings["type"] == "SGD":
        direction = moments[0].mul_(settings["momentum"]).add_(gradient) if moments else gradient
        weight.sub_(direction * rate)
        return
    (mean, squares), first, second = moments, settings["beta1"], settings["beta2"]
    mean.mul_(first).add_(gradient * (1 - first))
    squares.mul_(second).add_((gradient * gradient).mul_(1 - second))
    size = squares.sqrt().mul_(1 / math.sqrt(1 - _power(second, index + 1))).add_(settings["epsilon"])
    weight.sub_((mean / size).mul_(rate / (1 - _power(first, index + 1))))


def _power(base: float, exponent: int) -> float:
    """By squaring, from the top bit down. Python's own operator is the C library's, which differs between machines."""
    result = 1.0
    for bit in f"{exponent:b}":
        result = result * result * base if bit == "1" else result * result
    return result
