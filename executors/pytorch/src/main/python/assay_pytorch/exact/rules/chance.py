"""Operations that draw random numbers. Each takes one key."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import torch
from torch import Tensor

from assay_pytorch.exact import draws, functions, grid
from assay_pytorch.exact.rules.table import KERNELS, Rule, kernel
from assay_pytorch.exact.values import F32, Operand, single

Generator: TypeAlias = torch.Generator | None


@kernel()
def uniform_(into: Tensor, low: float = 0, high: float = 1, generator: Generator = None) -> Tensor:
    return into.copy_(_uniform(into, generator).mul_(high - low).add_(low))


@kernel()
def normal_(into: Tensor, mean: float = 0, std: float = 1, generator: Generator = None) -> Tensor:
    return into.copy_(draws.normal(draws.next_key(generator), into.shape, into.device).mul_(std).add_(mean))


@kernel()
def normal(mean: Operand, std: Operand = 1, size: Any = None, generator: Generator = None, **options: Any) -> Tensor:
    noise = torch.empty_like(torch.add(mean, std)) if size is None else torch.empty(size, **options)
    return normal_(single(noise), generator=generator).mul_(std).add_(mean)


@kernel()
def bernoulli_(into: Tensor, p: Operand = 0.5, generator: Generator = None) -> Tensor:
    return into.copy_(_uniform(into, generator) < p)


@kernel()
def bernoulli(values: Tensor, p: Operand | None = None, generator: Generator = None) -> Tensor:
    return bernoulli_(torch.empty_like(values), values if p is None else p, generator)


@kernel()
def exponential_(into: Tensor, rate: float = 1, generator: Generator = None) -> Tensor:
    return into.copy_(functions.divide(-functions.log(1 - _uniform(into, generator)), rate))


@kernel()
def randint(*arguments: Any, generator: Generator = None, **options: Any) -> Tensor:
    *bounds, size = arguments
    return _whole(torch.empty(size, **options | {"dtype": options.get("dtype") or torch.int64}), bounds, generator)


@kernel()
def randint_like(values: Tensor, *bounds: int, generator: Generator = None, **options: Any) -> Tensor:
    return _whole(torch.empty_like(values, **options), list(bounds), generator)


@kernel()
def randperm(count: int, generator: Generator = None, **options: Any) -> Tensor:
    into = torch.empty(count, **options | {"dtype": options.get("dtype") or torch.int64})
    return into.copy_(draws.words(draws.next_key(generator), [count], into.device, 63).argsort(stable=True))


@kernel()
def multinomial(odds: Tensor, count: int, replacement: bool = False, generator: Generator = None) -> Tensor:
    """The class that comes first wins, when each waits for a time that is exponential with its odds as the rate."""
    if not (odds >= 0).all() or not (grid.total(odds, [-1]) > 0).all():
        raise RuntimeError("multinomial needs odds that are finite, not negative, and not all zero")
    rates = odds.unsqueeze(-2).expand(*odds.shape[:-1], count, -1) if replacement else odds
    waits = exponential_(torch.empty(rates.shape, dtype=F32, device=odds.device), generator=generator)
    speeds = functions.divide(rates, waits.clamp_min_(2.0**-25))
    return speeds.argmax(-1) if replacement else speeds.argsort(stable=True, descending=True)[..., :count].contiguous()


def truncated_normal(
    into: Tensor, mean: float, std: float, low: float, high: float, generator: Generator = None
) -> Tensor:
    """In place of that of `nn.init`, whose method depends on PyTorch's version. It runs above the rules."""
    with torch.no_grad():
        least, most = (torch.tensor([low - mean, high - mean], device="cpu") / (std * math.sqrt(2))).erf().tolist()
        return (
            into.uniform_(least, most, generator=generator)
            .erfinv_()
            .mul_(std * math.sqrt(2))
            .add_(mean)
            .clamp_(low, high)
        )


def _uniform(like: Tensor, generator: Generator) -> Tensor:
    return draws.uniform(draws.next_key(generator), like.shape, like.device)


def _whole(into: Tensor, bounds: list[int], generator: Generator) -> Tensor:
    low, high = [0, *bounds][-2:]
    return into.copy_(draws.words(draws.next_key(generator), into.shape, into.device, 63) % (high - low) + low)


def _filling(empty: Callable[..., Tensor], fill: Rule) -> Rule:
    return lambda like, generator=None, **options: fill(empty(like, **options), generator=generator)


KERNELS.update(
    rand=_filling(torch.empty, uniform_),
    randn=_filling(torch.empty, normal_),
    rand_like=_filling(torch.empty_like, uniform_),
    randn_like=_filling(torch.empty_like, normal_),
)
