"""Random numbers that depend on a key and their place alone: SplitMix64, which needs no state."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from assay_pytorch.exact import functions
from assay_pytorch.exact.values import F32, NoExactRule, block_size

_GAMMA, _FIRST, _SECOND = (word - (1 << 64) for word in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))
_CPU = torch.device("cpu")


def next_key(generator: torch.Generator | None = None) -> int:
    """From PyTorch's own generator on the CPU, so seeding it and gradient checkpointing work as they always do."""
    if generator is not None and generator.device.type != "cpu":
        raise NoExactRule("a generator that is not on the CPU")
    return int(torch.empty((), dtype=torch.int64, device=_CPU).random_(generator=generator))


def words(key: int, shape: Sequence[int], device: torch.device, bits: int) -> Tensor:
    """The top bits of SplitMix64's outputs for this seed, in the order of the indices."""
    result = torch.arange(1, math.prod(shape) + 1, device=device)
    for state in result.split(block_size(result)):
        state.mul_(_GAMMA).add_(key)
        state.bitwise_xor_(_shifted(state, 30)).mul_(_FIRST)
        state.bitwise_xor_(_shifted(state, 27)).mul_(_SECOND)
        # The last step of SplitMix64 leaves the top 31 bits as they are.
        state.copy_(_shifted(state if bits <= 31 else state ^ _shifted(state, 31), 64 - bits))
    return result.view(tuple(shape))


def uniform(key: int, shape: Sequence[int], device: torch.device = _CPU) -> Tensor:
    """From 0 to below 1."""
    return words(key, shape, device, 24).to(F32).mul_(2.0**-24)


def normal(key: int, shape: Sequence[int], device: torch.device = _CPU) -> Tensor:
    """By Box and Muller's method."""
    pairs = uniform(key, (*shape, 2), device)
    radius = functions.sqrt(functions.log(1 - pairs[..., 0]).mul_(-2.0))
    return radius.mul_(functions.cos(pairs[..., 1] * math.tau))


def _shifted(values: Tensor, by: int) -> Tensor:
    return (values >> by).bitwise_and_((1 << 64 - by) - 1)
