"""Convolution and max pooling.

In float64, and with cuDNN off, each of PyTorch's convolutions is a plain sum of products: none goes by way of Fourier's
or Winograd's transform.
"""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from assay_pytorch.exact import grid
from assay_pytorch.exact.rules.table import kernel
from assay_pytorch.exact.values import F32, F64, block_size, single

aten = torch.ops.aten
Sizes = Sequence[int]


@kernel()
def convolution(images: Tensor, weight: Tensor, bias: Tensor | None, *geometry: Any) -> Tensor:
    transposed, groups = geometry[3], geometry[5]
    filters, terms = _filters(weight, groups, of_rows=not transposed)
    parts = [
        aten.convolution(grid.factors(part, range(1, part.dim()), terms), filters, None, *geometry).to(F32)
        for part in images.split(_images_at_once(images))
    ]
    result = torch.cat(parts) if len(parts) > 1 else parts[0]
    return result if bias is None else result.add_(bias.view(-1, *[1] * (result.dim() - 2)))


@kernel()
def convolution_backward(grad: Tensor, images: Tensor, weight: Tensor, bias: Any, *rest: Any) -> Sequence[Any]:
    *geometry, wanted = rest
    transposed, groups = geometry[3], geometry[5]
    count = _images_at_once(images)
    but_channels = [0, *range(2, grad.dim())]
    of_images = of_weight = None
    if wanted[0]:
        filters, terms = _filters(weight, groups, of_rows=transposed)
        parts = []
        for part in grad.split(count):
            wide = grid.factors(part, range(1, part.dim()), terms)
            like = wide.new_empty(len(part), *images.shape[1:])
            parts.append(aten.convolution_backward(wide, like, filters, None, *geometry, [True, False, False])[0])
        of_images = torch.cat([part.to(F32) for part in parts])
    if wanted[1]:
        places = images if transposed else grad
        terms = places.numel() // places.shape[1]
        sums = weight.new_zeros(weight.shape, dtype=F64)
        sides = (grid.factors(side, but_channels, terms).split(count) for side in (grad, images))
        for pair in zip(*sides, strict=True):
            sums += aten.convolution_backward(*pair, sums, None, *geometry, [False, True, False])[1]
        of_weight = sums.to(F32)
    return of_images, of_weight, grid.total(grad, but_channels, keep=False) if wanted[2] else None


@kernel()
def max_pool2d_with_indices(images: Tensor, *window: Any) -> Sequence[Tensor]:
    """Which index a window of NaN or of minus infinity gets is left to the kernel, so they become plain numbers."""
    largest = torch.finfo(F32).max
    _, indices = aten.max_pool2d_with_indices(single(images).nan_to_num(math.inf, math.inf, -largest), *window)
    return images.flatten(-2).gather(-1, indices.flatten(-2)).view(indices.shape), indices


@kernel()
def max_pool2d_with_indices_backward(
    grad: Tensor, images: Tensor, size: Sizes, stride: Sizes, padding: Sizes, dilation: Sizes, ceil: bool, at: Tensor
) -> Tensor:
    def route(values: Tensor, like: Tensor) -> Tensor:
        routed: Tensor = aten.max_pool2d_with_indices_backward(values, like, size, stride, padding, dilation, ceil, at)
        return routed

    if min(stride or size) >= max(size) and max(dilation) == 1:
        return route(grad, images)
    wide = grid.terms(grad, [-2, -1], size[0] * size[-1])
    return route(wide, torch.empty_like(images, dtype=F64)).to(F32)


def _filters(weight: Tensor, groups: int, of_rows: bool) -> tuple[Tensor, int]:
    """With a grid for each channel of the result, which is a row of the weight or else a column within a group."""
    grouped = weight.reshape(groups, -1, *weight.shape[1:])
    dims = [2 if of_rows else 1, *range(3, grouped.dim())]
    terms = math.prod(grouped.shape[dim] for dim in dims)
    return grid.factors(grouped, dims, terms).reshape(weight.shape), terms


def _images_at_once(images: Tensor) -> int:
    """PyTorch lays each window of each image out in memory, which is slow once that outgrows the cache."""
    return max(1, block_size(images) // max(1, math.prod(images.shape[1:])))
