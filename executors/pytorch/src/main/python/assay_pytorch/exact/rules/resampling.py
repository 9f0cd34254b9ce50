"""Pooling and resizing. What averages is a matrix product along the width, and then one along the height."""

import functools
import itertools
import math
from collections.abc import Sequence

import torch
from torch import Tensor

from assay_pytorch.exact.rules.table import formula

Sizes = Sequence[int]
# For each place of the result, what each place of the image weighs.
Weights = tuple[tuple[float, ...], ...]


@formula()
def avg_pool2d(
    images: Tensor,
    size: Sizes,
    stride: Sizes = (),
    padding: Sizes = (0,),
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    sides = [
        _windows(length, size[at], (stride or size)[at], padding[at], ceil_mode)
        for length, at in zip(images.shape[-2:], (0, -1), strict=True)
    ]
    sums = _resampled(images, *(weights for weights, _ in sides))
    if divisor_override:
        return sums / divisor_override
    height, width = (images.new_tensor(padded if count_include_pad else [*map(sum, rows)]) for rows, padded in sides)
    return sums / (height[:, None] * width)


@formula("_adaptive_avg_pool2d")
def adaptive_avg_pool2d(images: Tensor, size: Sizes) -> Tensor:
    sides = [_shares(length, count) for length, count in zip(images.shape[-2:], size, strict=True)]
    height, width = (images.new_tensor([*map(sum, rows)]) for rows in sides)
    return _resampled(images, *sides) / (height[:, None] * width)


@formula()
def upsample_nearest2d(images: Tensor, size: Sizes, *scales: float | None) -> Tensor:
    for dim, count, scale in zip((-2, -1), size, (*scales, None, None), strict=False):
        length = images.shape[dim]
        places = [min(length - 1, int(at / scale) if scale else at * length // count) for at in range(count)]
        images = images.index_select(dim, torch.tensor(places, device=images.device))
    return images


@formula()
def upsample_nearest1d(lines: Tensor, size: Sizes, scale: float | None = None) -> Tensor:
    return upsample_nearest2d(lines[..., None, :], (1, *size), None, scale).squeeze(-2)


@formula()
def adaptive_max_pool2d(images: Tensor, size: Sizes) -> tuple[Tensor, Tensor]:
    height, width = images.shape[-2:]
    places = torch.arange(height * width, device=images.device).view(height, width)
    windows = itertools.product(_bounds(height, size[0]), _bounds(width, size[1]))
    flat, chosen = images.flatten(-2), []
    for rows, columns in windows:
        within = places[slice(*rows), slice(*columns)].flatten()
        chosen.append(within[flat.detach()[..., within].argmax(-1)])
    indices = torch.stack(chosen, -1)
    return flat.gather(-1, indices).unflatten(-1, size), indices.unflatten(-1, size)


@formula()
def upsample_bilinear2d(images: Tensor, size: Sizes, corners: bool, *scales: float | None) -> Tensor:
    sides = zip(images.shape[-2:], size, (*scales, None, None), strict=False)
    return _resampled(images, *(_tents(*side, corners, smooth=False) for side in sides))


@formula("_upsample_bilinear2d_aa")
def smoothed_bilinear(images: Tensor, size: Sizes, corners: bool, *scales: float | None) -> Tensor:
    sides = zip(images.shape[-2:], size, (*scales, None, None), strict=False)
    return _resampled(images, *(_tents(*side, corners, smooth=True) for side in sides))


def _resampled(images: Tensor, height: Weights, width: Weights) -> Tensor:
    for weights in (width, height):
        images = (images.flatten(0, -2) @ images.new_tensor(weights).T).unflatten(0, images.shape[:-1]).mT
    return images.contiguous()


@functools.lru_cache
def _windows(length: int, size: int, stride: int, padding: int, ceil: bool) -> tuple[Weights, list[int]]:
    """With the size that each has within the padded image."""
    count = (length + 2 * padding - size + (stride - 1 if ceil else 0)) // stride + 1
    starts = [start for start in range(-padding, count * stride - padding, stride) if start < length]
    weights = tuple(tuple(float(start <= at < start + size) for at in range(length)) for start in starts)
    return weights, [min(size, length + padding - start) for start in starts]


@functools.lru_cache
def _shares(length: int, count: int) -> Weights:
    return tuple(tuple(float(start <= at < end) for at in range(length)) for start, end in _bounds(length, count))


def _bounds(length: int, count: int) -> list[tuple[int, int]]:
    return [(index * length // count, -(-(index + 1) * length // count)) for index in range(count)]


@functools.lru_cache
def _tents(length: int, count: int, scale: float | None, corners: bool, smooth: bool) -> Weights:
    ratio = (length - 1) / max(1, count - 1) if corners else 1 / scale if scale else length / count
    reach = max(1.0, ratio) if smooth else 1.0
    rows = []
    for index in range(count):
        centre = index * ratio if corners and not smooth else (index + 0.5) * ratio - 0.5
        row = [max(0.0, 1 - abs(at - centre) / reach) for at in range(length)]
        whole = math.fsum(row)
        rows.append(tuple(weight / whole for weight in row))
    return tuple(rows)
