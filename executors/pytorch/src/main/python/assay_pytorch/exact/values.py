"""The values that the rules compute on."""

import os
import traceback
from collections.abc import Callable

import torch
from torch import Tensor

F32, F64 = torch.float32, torch.float64
Operand = Tensor | float
# So many values and their copies in float64 stay in a core's own cache between the passes of a rule.
_CACHED = 1 << 15
_ON_A_GPU = 1 << 26


class NoExactRule(Exception):
    def __init__(self, what: str) -> None:
        super().__init__(f"exact arithmetic has no rule for {what}{_asked_by()}. Use training.numerics: native.")


def single(value: Tensor) -> Tensor:
    """As float32, which whole numbers become as they do in PyTorch."""
    if value.dtype == F32:
        return value
    if value.is_floating_point() or value.is_complex():
        raise NoExactRule(f"this operation in {value.dtype}")
    return value.to(F32)


def canonical(value: Tensor) -> Tensor:
    """With one zero and one NaN. Machines differ in the sign of both, which no rule lets show in any other way."""
    if not value.is_floating_point():
        return value
    return (value.detach() + 0.0).nan_to_num_(float("nan"), float("inf"), -float("inf"))


def block_size(value: Tensor) -> int:
    return _CACHED if value.is_cpu else _ON_A_GPU


def by_rows(rule: Callable[..., Tensor], dim: int, *values: Tensor) -> Tensor:
    """Applies a rule that keeps the shape, and in which the lines along `dim` have nothing to do with each other."""
    moved = [torch.atleast_1d(single(value)).movedim(dim, -1) for value in values]
    result = torch.empty(moved[0].shape, dtype=F32, device=moved[0].device)
    if result.numel():
        length = result.shape[-1]
        rows = max(1, block_size(result) // length)
        for into, *blocks in zip(*(value.reshape(-1, length).split(rows) for value in (result, *moved)), strict=True):
            into.copy_(rule(*blocks))
    return result.movedim(-1, dim).contiguous().view(values[0].shape)


def by_values(rule: Callable[..., Tensor], *values: Tensor) -> Tensor:
    """Applies a rule to each value, or each tuple of values. The result is laid out as the first argument is."""
    values = torch.broadcast_tensors(*map(single, values))
    if values[0].numel() <= block_size(values[0]):
        return rule(*values)
    result = torch.empty_like(values[0])
    order = sorted(range(result.dim()), key=result.stride, reverse=True)
    flat = (value.permute(order).reshape(-1).split(block_size(result)) for value in (result, *values))
    for into, *blocks in zip(*flat, strict=True):
        into.copy_(rule(*blocks))
    return result


def _asked_by() -> str:
    """The innermost line of a library that a model uses. The owner's own lines are named by whoever reports this."""
    for frame in reversed(traceback.extract_stack()):
        _, found, path = frame.filename.rpartition("site-packages" + os.sep)
        if found and not path.startswith(("torch" + os.sep, "assay_pytorch" + os.sep)):
            return f", which {path}:{frame.lineno} uses"
    return ""
