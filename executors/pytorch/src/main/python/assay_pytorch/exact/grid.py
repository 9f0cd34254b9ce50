"""Sums and products whose order cannot matter.

The terms are first rounded to a grid so coarse that every partial sum is exact in float64. Adding a large number and
taking it away again does that rounding: the sum has no room for what lies below the grid.
"""

import functools
import math
import os
import weakref
from collections.abc import Callable, Iterable, Sequence

import torch
from torch import Tensor

from assay_pytorch.exact import slices
from assay_pytorch.exact.values import F32, F64, block_size, single

Dims = Sequence[int]
_SIGNIFICAND = 53
# Up to here a factor can be rounded in float32, and fits three slices of int8.
_MOST_BITS_OF_A_FACTOR = 22
_MOST_BITS_OF_A_TERM = 50
# On one grid for a whole vocabulary, the unlikely words' gradients would all round to zero, and they add up.
_LONGEST_PRODUCT = 2048
# In float64 that is 24 MiB, which glibc still keeps for the next panel.
_FACTORS_IN_A_PANEL = 3 << 20
_SLICED = os.environ.get("ASSAY_EXACT_PRODUCTS") == "int8"
_FROZEN: weakref.WeakKeyDictionary[torch.UntypedStorage, dict[object, Tensor]] = weakref.WeakKeyDictionary()


def freeze(weights: Iterable[Tensor]) -> None:
    """Promises that these never change, so that their grids are found once."""
    _FROZEN.update({weight.untyped_storage(): {} for weight in weights})


def factor_bits(terms: int) -> int:
    return min(_MOST_BITS_OF_A_FACTOR, (_SIGNIFICAND - (terms - 1).bit_length()) // 2)


def factors(values: Tensor, dims: Dims, terms: int) -> Tensor:
    """In float64, and ready for sums of so many products. Each line along `dims` has its own grid."""
    values = single(values)
    return _on_grid(values, _factor_offset(values, dims, factor_bits(terms)))


def terms(values: Tensor, dims: Dims, count: int) -> Tensor:
    """In float64, and ready for sums of so many of them. Each line along `dims` has its own grid."""
    values = single(values)
    if values.numel() == 0:
        return values.to(F64)
    offset = _term_offset(values, dims, count)
    return values.to(F64).add_(offset).sub_(offset)


def total(values: Tensor, dims: Dims, keep: bool = True) -> Tensor:
    values = single(values)
    if values.dim() == 0:
        return total(values[None], [0], keep=False)
    dims = [dim % values.dim() for dim in dims]
    count = math.prod(values.shape[dim] for dim in dims)
    if values.numel() <= 2 * block_size(values):
        return terms(values, dims, count).sum(dims, keep).to(F32)
    offset = _term_offset(values, dims, count)
    rows = max(1, block_size(values) // values[0].numel())
    blocks = zip(values.split(rows), offset.expand(len(values), *offset.shape[1:]).split(rows), strict=True)
    parts = torch.cat([block.to(F64).add_(its).sub_(its).sum(dims, True) for block, its in blocks])
    sums = (parts.sum(0, True) if 0 in dims else parts).to(F32)
    return sums if keep else sums.squeeze(dims)


def mean(values: Tensor, dims: Dims, keep: bool = True) -> Tensor:
    sums = total(values, dims, keep)
    return sums / sums.new_full((), values.numel() // max(1, sums.numel()))


def spread(add_up: Callable[[Tensor], Tensor], values: Tensor) -> Tensor:
    """For any operation that only moves values and adds those that meet, each at most once in one place."""
    return add_up(terms(values, range(values.dim()), values.numel())).to(F32)


def product(left: Tensor, right: Tensor) -> Tensor:
    """Of two matrices, or two equally long stacks of them."""
    left, right = single(left), single(right)
    if left.numel() == 0 or right.numel() == 0 or left.shape[-1] != right.shape[-2]:
        return left @ right
    if left.shape[-1] > _LONGEST_PRODUCT:
        parts = zip(left.split(_LONGEST_PRODUCT, -1), right.split(_LONGEST_PRODUCT, -2), strict=True)
        return functools.reduce(Tensor.add_, (product(*part) for part in parts))
    bits = factor_bits(left.shape[-1])
    offsets = _factor_offset(left, [-1], bits), _factor_offset(right, [-2], bits)
    if left.dim() == 2 and _SLICED:
        return slices.product(left, right, *offsets)
    if not left.is_cpu or max(left.numel(), right.numel()) <= _FACTORS_IN_A_PANEL:
        return (_on_grid(left, offsets[0]) @ _on_grid(right, offsets[1])).to(F32)
    return (_in_panels if left.dim() == 2 else _in_stacks)(left, right, *offsets)


def _in_stacks(left: Tensor, right: Tensor, left_offset: Tensor, right_offset: Tensor) -> Tensor:
    result = left.new_empty(*left.shape[:2], right.shape[2])
    count = max(1, block_size(left) // max(left[0].numel(), right[0].numel()))
    parts = (part.split(count) for part in (result, left, left_offset, right, right_offset))
    for into, *sides in zip(*parts, strict=True):
        into.copy_(_on_grid(*sides[:2]) @ _on_grid(*sides[2:]))
    return result


def _in_panels(left: Tensor, right: Tensor, left_offset: Tensor, right_offset: Tensor) -> Tensor:
    """Cuts the longer side of the result, so that no large matrix is ever whole in float64."""
    (rows, length), columns = left.shape, right.shape[1]
    result = left.new_empty(rows, columns)
    width = max(256, _FACTORS_IN_A_PANEL // length)
    if columns >= rows:
        whole = _on_grid(left, left_offset)
        for into, *panel in zip(*(part.split(width, 1) for part in (result, right, right_offset)), strict=True):
            into.copy_(whole @ _on_grid(*panel))
    else:
        whole = _on_grid(right, right_offset)
        for into, *panel in zip(*(part.split(width, 0) for part in (result, left, left_offset)), strict=True):
            into.copy_(_on_grid(*panel) @ whole)
    return result


def _on_grid(values: Tensor, offset: Tensor) -> Tensor:
    if values.numel() <= 4 * block_size(values):
        return (values + offset).sub_(offset).to(F64)
    wide = torch.empty_like(values, dtype=F64)
    outer = max(range(wide.dim()), key=lambda dim: (wide.shape[dim] > 1, wide.stride(dim)))
    count = max(1, 2 * block_size(values) * wide.shape[outer] // wide.numel())
    parts = (part.split(count, outer) for part in (wide, values, offset.expand_as(values)))
    for into, block, its in zip(*parts, strict=True):
        into.copy_((block + its).sub_(its))
    return wide


def _factor_offset(values: Tensor, dims: Dims, bits: int) -> Tensor:
    known = _FROZEN.get(values.untyped_storage(), {})
    view = values.storage_offset(), values.shape, values.stride(), tuple(dims)
    if view not in known:
        known[view] = _binade(values, dims)
    # The first product overflows for a line that reaches 2 ** 100, which then is NaN throughout.
    return (known[view] * 2.0**28).mul_(1.5 * 2.0 ** (24 - bits - 28))


def _term_offset(values: Tensor, dims: Dims, count: int) -> Tensor:
    bits = min(_MOST_BITS_OF_A_TERM, _SIGNIFICAND - (count - 1).bit_length())
    return _binade(values, dims).to(F64).mul_(1.5 * 2.0 ** (_SIGNIFICAND - bits))


def _binade(values: Tensor, dims: Dims) -> Tensor:
    """The largest power of two that a line's magnitudes reach, at least 2 ** -126. It is infinite if they are not."""
    dims = list(dims)
    largest = torch.maximum(values.amax(dims, True), values.amin(dims, True).neg_())
    return largest.view(torch.int32).bitwise_and_(0xFF << 23).clamp_min_(1 << 23).view(F32)
