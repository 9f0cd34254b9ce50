"""Operations on each value. Whatever a kernel might fuse is done in steps that each round."""

import math
from typing import Any

import torch
from torch import Tensor

from assay_pytorch.exact import functions
from assay_pytorch.exact.functions import divide
from assay_pytorch.exact.rules.table import KERNELS, kernel
from assay_pytorch.exact.values import F32, F64, NoExactRule, Operand, by_values, single

_HALF_ROOT = math.sqrt(0.5)
_DENSITY = math.sqrt(0.5 / math.pi)
_CUBIC = 0.044715

KERNELS.update(
    (name, getattr(functions, name))
    for name in "cos erf erfc erfinv exp expm1 log log1p log2 log10 rsqrt sigmoid sin sqrt tanh".split()  # noqa: SIM905
)


def plain(result: Tensor) -> Tensor:
    """Machines compute the narrow types in different widths, and fuse the parts of a complex product."""
    return result if result.dtype == F64 or not (result.is_floating_point() or result.is_complex()) else single(result)


@kernel()
def add(left: Operand, right: Operand, alpha: float = 1) -> Tensor:
    return plain(torch.add(left, right if alpha == 1 else right * alpha))


@kernel()
def add_(left: Tensor, right: Operand, alpha: float = 1) -> Tensor:
    return plain(left.add_(right if alpha == 1 else right * alpha))


@kernel()
def sub(left: Operand, right: Operand, alpha: float = 1) -> Tensor:
    return plain(torch.sub(left, right if alpha == 1 else right * alpha))


@kernel()
def sub_(left: Tensor, right: Operand, alpha: float = 1) -> Tensor:
    return plain(left.sub_(right if alpha == 1 else right * alpha))


@kernel()
def rsub(left: Tensor, right: Operand, alpha: float = 1) -> Tensor:
    return sub(right, left, alpha)


@kernel()
def mul(left: Operand, right: Operand) -> Tensor:
    return plain(torch.mul(left, right))


@kernel()
def mul_(left: Tensor, right: Operand) -> Tensor:
    return plain(left.mul_(right))


@kernel()
def div(left: Operand, right: Operand, rounding_mode: str | None = None) -> Tensor:
    if rounding_mode is None:
        return divide(left, right)
    if torch.result_type(left, right).is_floating_point:
        quotient = divide(*_widened(left, right))
        return (quotient.floor_() if rounding_mode == "floor" else quotient.trunc_()).to(torch.result_type(left, right))
    return torch.div(left, right, rounding_mode=rounding_mode)


@kernel()
def floor_divide(left: Operand, right: Operand) -> Tensor:
    return div(left, right, "floor")


@kernel()
def remainder(left: Operand, right: Operand) -> Tensor:
    kind = torch.result_type(left, right)
    if not kind.is_floating_point:
        return torch.remainder(left, right)
    above, below = _widened(left, right)
    times = floor_divide(above, below)
    return torch.where(times == 0, above, above - times * below).to(kind)


@kernel()
def reciprocal(values: Tensor) -> Tensor:
    return divide(1.0, values)


@kernel()
def addcmul(start: Tensor, left: Tensor, right: Tensor, value: float = 1) -> Tensor:
    return add(start, left * right, value)


@kernel()
def addcdiv(start: Tensor, left: Tensor, right: Tensor, value: float = 1) -> Tensor:
    return add(start, divide(left, right), value)


@kernel()
def lerp(start: Tensor, end: Tensor, weight: Operand) -> Tensor:
    return add(start, (end - start) * weight)


@kernel("pow")
def power(base: Operand, exponent: Operand) -> Tensor:
    if not torch.result_type(base, exponent).is_floating_point:
        return torch.pow(base, exponent)
    if not isinstance(base, Tensor):
        assert isinstance(exponent, Tensor)
        base = exponent.new_full((), base, dtype=F32)
    return functions.power(base, exponent)


@kernel("round")
def nearest(values: Tensor, decimals: int = 0) -> Tensor:
    if decimals:
        raise NoExactRule("rounding to decimals")
    return values.round()


@kernel("_to_copy")
def converted(values: Tensor, **options: Any) -> Tensor:
    result: Tensor = torch.ops.aten._to_copy(_in_range(values, options.get("dtype")), **options)
    return result


@kernel()
def copy_(into: Tensor, values: Operand, non_blocking: bool = False) -> Tensor:
    if not isinstance(values, Tensor):
        return into.fill_(values)
    return into.copy_(_in_range(values, into.dtype), non_blocking)


@kernel()
def arange(*bounds: float, **options: Any) -> Tensor:
    made: Tensor = torch.arange(*bounds, **options)
    if not made.is_floating_point():
        return made
    start, step = bounds[0] if len(bounds) > 1 else 0, bounds[2] if len(bounds) > 2 else 1
    return _sequence(made, start, step)


@kernel()
def linspace(start: float, end: float, steps: int, **options: Any) -> Tensor:
    made = torch.linspace(start, end, steps, **options)
    _sequence(made, float(start), (float(end) - float(start)) / max(1, steps - 1))
    made[max(1, steps - 1) :] = end
    return made


@kernel()
def tanh_backward(grad: Tensor, result: Tensor) -> Tensor:
    return by_values(lambda g, y: (1 - y * y).mul_(g), grad, result)


@kernel()
def sigmoid_backward(grad: Tensor, result: Tensor) -> Tensor:
    return by_values(lambda g, y: (1 - y).mul_(y).mul_(g), grad, result)


@kernel()
def silu(values: Tensor) -> Tensor:
    return by_values(lambda x: functions.sigmoid(x).mul_(x), values)


@kernel()
def silu_backward(grad: Tensor, values: Tensor) -> Tensor:
    def rule(g: Tensor, x: Tensor) -> Tensor:
        share = functions.sigmoid(x)
        return (1 - share).mul_(x).add_(1.0).mul_(share).mul_(g)

    return by_values(rule, grad, values)


@kernel()
def gelu(values: Tensor, approximate: str = "none") -> Tensor:
    return by_values(lambda x: _gate(x, approximate).add_(1.0).mul_(0.5).mul_(x), values)


@kernel()
def gelu_backward(grad: Tensor, values: Tensor, approximate: str = "none") -> Tensor:
    def rule(g: Tensor, x: Tensor) -> Tensor:
        gate = _gate(x, approximate)
        if approximate == "tanh":
            density = (1 - gate * gate).mul_((x * x).mul_(3 * _CUBIC).add_(1.0))
        else:
            density = functions.exp((x * x).mul_(-0.5))
        return gate.add_(1.0).mul_(0.5).add_(density.mul_(_DENSITY).mul_(x)).mul_(g)

    return by_values(rule, grad, values)


@kernel()
def hardtanh_backward(grad: Tensor, values: Tensor, low: float, high: float) -> Tensor:
    """PyTorch's own treats NaN in one way in its vector loop, and in another in the remainder."""
    return grad.masked_fill((values <= low) | (values >= high), 0.0)


@kernel()
def leaky_relu(values: Tensor, negative_slope: float = 0.01) -> Tensor:
    return torch.where(values > 0, values, single(values) * negative_slope)


@kernel()
def leaky_relu_backward(grad: Tensor, values: Tensor, negative_slope: float, is_result: bool) -> Tensor:
    return torch.where(values > 0, grad, grad * negative_slope)


def _gate(x: Tensor, approximate: str) -> Tensor:
    if approximate == "tanh":
        return functions.tanh((x * x).mul_(x).mul_(_CUBIC).add_(x).mul_(2 * _DENSITY))
    return functions.erf(x * _HALF_ROOT)


def _widened(left: Operand, right: Operand) -> list[Tensor]:
    return [torch.as_tensor(operand, dtype=torch.result_type(left, right)).to(F64) for operand in (left, right)]


def _sequence(into: Tensor, start: float, step: float) -> Tensor:
    return copy_(into, torch.arange(len(into), device=into.device).to(F64).mul_(step).add_(start))


def _in_range(values: Tensor, kind: torch.dtype | None) -> Tensor:
    """What a whole type cannot hold, one processor wraps and another saturates."""
    if not values.is_floating_point() or kind is None or kind.is_floating_point or kind in (torch.bool, values.dtype):
        return values
    if kind.is_complex:
        raise NoExactRule("complex numbers")
    limits = torch.iinfo(kind)
    return values.to(F64).nan_to_num(0.0).clamp_(max(limits.min, -(2.0**62)), min(limits.max, 2.0**62))
