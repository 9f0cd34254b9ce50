"""Functions of float32 values, correctly rounded.

Each is computed in float64, where machines differ by a few units in the last place. That shows in float32 only next to
a tie, about once in ten million values, and those are computed again with as many digits as it takes.
"""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from assay_pytorch.exact.values import F32, F64, Operand, by_values, single

# In units of the last place of float64. No vendor allows its functions here more than 5.
_DOUBT = 32
_DROPPED_BITS = 29
_SMALLEST_NORMAL = 2.0**-126


def divide(numerator: Operand, divisor: Operand) -> Tensor:
    """By a tensor, since CUDA would multiply by the reciprocal of a number. Adding 0 makes a zero positive."""
    tensors = [operand for operand in (numerator, divisor) if isinstance(operand, Tensor)]
    kind = torch.result_type(numerator, divisor)
    kind = kind if kind == F64 else single(torch.empty(0, dtype=kind)).dtype
    device = tensors[-1].device if tensors[0].is_cpu else tensors[0].device
    above, below = (torch.as_tensor(operand, dtype=kind, device=device) for operand in (numerator, divisor))
    return above / (below + 0.0)


def sqrt(values: Tensor) -> Tensor:
    """No root is near enough to a tie for an error in float64 to show. Some libraries' float32 is not exact."""
    return by_values(lambda block: block.to(F64).sqrt_().to(F32), values)


def rsqrt(values: Tensor) -> Tensor:
    return divide(1.0, sqrt(values))


def exp(values: Tensor) -> Tensor:
    # Beyond these the result is the same, and libraries take a slow path.
    return by_values(
        lambda block: torch.threshold_(_rounded("exp", block.clamp(-88, 89)), _SMALLEST_NORMAL, 0.0), values
    )


def power(base: Tensor, exponent: Operand) -> Tensor:
    if not isinstance(exponent, Tensor):
        base = single(base)
        if exponent in _PLAIN_POWERS:
            return _PLAIN_POWERS[exponent](base)
        exponent = base.new_full((), exponent)
    return by_values(lambda one, other: _without_subnormals(_rounded("pow", one + 0.0, other)), base, exponent)


def sigmoid(values: Tensor) -> Tensor:
    return by_values(lambda block: divide(1.0, exp(-block).add_(1.0)), values)


def erfinv(values: Tensor) -> Tensor:
    """Libraries lose too many digits near 1 to be rounded, so this is Winitzki's estimate and two Newton steps."""
    size = single(values).abs()
    logarithm = log1p(-size) + log1p(size)
    centre = logarithm * 0.5 + 4.330747
    root = sqrt((sqrt(centre * centre - logarithm * 6.802721) - centre).clamp_min_(0))
    for _ in range(2):
        excess = torch.where(size < 0.5, erf(root) - size, (1 - size) - erfc(root))
        root = root - excess * exp(root * root) * 0.8862269
    return torch.where(size == 1, math.inf, root) * values.sign()


def _function(name: str) -> Callable[[Tensor], Tensor]:
    return lambda values: by_values(lambda block: _rounded(name, block), values)


log, log1p, log2, log10 = map(_function, ("log", "log1p", "log2", "log10"))
expm1, tanh, sin, cos, erf = map(_function, ("expm1", "tanh", "sin", "cos", "erf"))


def erfc(values: Tensor) -> Tensor:
    return by_values(lambda block: _without_subnormals(_rounded("erfc", block)), values)


_PLAIN_POWERS: dict[float, Callable[[Tensor], Tensor]] = {
    1: torch.clone,
    2: lambda base: base * base,
    3: lambda base: (base * base).mul_(base),
    0.5: sqrt,
    -0.5: rsqrt,
    -1: lambda base: divide(1.0, base),
}


def _without_subnormals(values: Tensor) -> Tensor:
    """Their ties lie at other bits than those that are watched."""
    return values.masked_fill_(values.abs() <= _SMALLEST_NORMAL, 0.0)


def _rounded(name: str, *arguments: Tensor) -> Tensor:
    wide = getattr(arguments[0].to(F64), name + "_")(*(other.to(F64) for other in arguments[1:]))
    result: Tensor = wide.to(F32)
    if result.numel() == 0:
        return result
    # With the dropped bits moved to the top, a value next to a tie is next to the largest or the least integer.
    dropped = wide.view(torch.int64).bitwise_left_shift_(64 - _DROPPED_BITS)
    limit = (1 << 63) - (_DOUBT << 64 - _DROPPED_BITS)
    least, most = dropped.aminmax()
    if most.item() >= limit or least.item() <= -limit:
        doubtful = ((dropped >= limit) | (dropped <= -limit)) & result.isfinite()
        cases = list(zip(*(argument[doubtful].tolist() for argument in arguments), strict=True))
        settled = {case: precisely(name, *case) for case in set(cases)}
        result[doubtful] = result.new_tensor([settled[case] for case in cases], dtype=F64).to(F32)
    return result


def precisely(name: str, *arguments: float) -> float:
    """The true value, rounded to 24 bits. PyTorch brings mpmath with it."""
    import mpmath

    function: Any = {"pow": mpmath.power, "log2": lambda x: mpmath.log(x, 2)}.get(name) or getattr(mpmath, name)
    with mpmath.workprec(300):
        value = function(*map(mpmath.mpf, arguments))
    # A power can be a tie exactly, which the first rounding brings out.
    for bits in (200, 24):
        with mpmath.workprec(bits):
            value = +value
    return float(value)
