"""The same matrix product from slices of int8, for a GPU whose float64 is slow."""

import torch
from torch import Tensor
from torch.nn import functional

from assay_pytorch.exact.values import F32, F64

# CUDA's kernel takes only sides that are multiples of 8, and over 16 rows.
_MULTIPLE = 32


def product(left: Tensor, right: Tensor, left_offset: Tensor, right_offset: Tensor) -> Tensor:
    rows, columns = left.shape[0], right.shape[1]
    sums = left.new_zeros(rows, columns, dtype=torch.int64)
    ones, others = _slices(left, left_offset), _slices(right.T, right_offset.T)
    for place in range(5):
        pairs = [(ones[index], others[place - index].T) for index in range(max(0, place - 2), min(place, 2) + 1)]
        # A line has few enough values for three such products to fit in int32.
        part = torch._int_mm(*pairs[0])
        for pair in pairs[1:]:
            part += torch._int_mm(*pair)
        sums.add_(part[:rows, :columns], alpha=1 << 8 * place)
    return sums.to(F64).mul_(_step(left_offset)).mul_(_step(right_offset)).to(F32)


def _slices(values: Tensor, offset: Tensor) -> list[Tensor]:
    """Each value's number of grid steps, in three signed digits to the base 256."""
    steps = (values + offset).view(torch.int32) - offset.view(torch.int32)
    steps = functional.pad(steps, [0, -steps.shape[1] % _MULTIPLE, 0, -steps.shape[0] % _MULTIPLE]).contiguous()
    digits = []
    for _ in range(3):
        rest = (steps + 128) >> 8
        digits.append((steps - (rest << 8)).to(torch.int8))
        steps = rest
    return digits


def _step(offset: Tensor) -> Tensor:
    """NaN for a line that is not finite."""
    wide = offset.to(F64)
    return wide / wide.new_full((), 1.5 * 2**23) + (wide - wide)
