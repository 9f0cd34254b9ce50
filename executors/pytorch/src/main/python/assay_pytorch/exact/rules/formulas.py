"""Operations that are defined by others. PyTorch would choose their kernels by the device, or by its version."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from assay_pytorch.exact.rules.table import FORMULAS, Rule, formula
from assay_pytorch.exact.values import NoExactRule

Dims = Sequence[int] | None
_MEAN, _SUM = 1, 2


@formula()
def dropout(values: Tensor, p: float, train: bool) -> Tensor:
    if not train or p == 0:
        return values
    return values * values.new_empty(values.shape).bernoulli_(1 - p).mul_(1 / (1 - p) if p < 1 else 0)


@formula()
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    if enable_gqa:
        key, value = (each.repeat_interleave(query.shape[-3] // each.shape[-3], -3) for each in (key, value))
    scores = query @ key.mT * (1 / math.sqrt(query.shape[-1]) if scale is None else scale)
    if is_causal:
        scores = scores.masked_fill(scores.new_ones(scores.shape[-2:], dtype=torch.bool).triu(1), -math.inf)
    if attn_mask is None:
        return dropout(scores.softmax(-1), dropout_p, train=True) @ value
    boolean = attn_mask.dtype == torch.bool
    scores = scores.masked_fill(~attn_mask, -math.inf) if boolean else scores + attn_mask
    # A query that may look at nothing gets zeros.
    blind = scores.detach().amax(-1, True) == -math.inf
    return dropout(scores.masked_fill(blind, 0).softmax(-1).masked_fill(blind, 0), dropout_p, train=True) @ value


@formula()
def rms_norm(values: Tensor, shape: Sequence[int], weight: Tensor | None = None, eps: float | None = None) -> Tensor:
    squares = (values * values).mean(list(range(-len(shape), 0)), True)
    normal = values * (squares + (torch.finfo(values.dtype).eps if eps is None else eps)).rsqrt()
    return normal if weight is None else normal * weight


@formula()
def group_norm(
    values: Tensor, groups: int, weight: Tensor | None = None, bias: Tensor | None = None, eps: float = 1e-5, *_: bool
) -> Tensor:
    grouped = values.reshape(len(values), groups, -1)
    normal = functional.layer_norm(grouped, grouped.shape[-1:], eps=eps).reshape(*values.shape[:2], -1)
    normal = normal if weight is None else normal * weight[:, None]
    return (normal if bias is None else normal + bias[:, None]).reshape(values.shape)


@formula("var.correction")
def variance(values: Tensor, dim: Dims = None, correction: float | None = None, keepdim: bool = False) -> Tensor:
    centred = values - values.mean(dim, True)
    squares = (centred * centred).sum(dim, keepdim)
    return squares / max(0, values.numel() // squares.numel() - (1 if correction is None else correction))


@formula("std.correction")
def deviation(values: Tensor, dim: Dims = None, correction: float | None = None, keepdim: bool = False) -> Tensor:
    return _root(variance(values, dim, correction, keepdim))


@formula()
def linalg_vector_norm(
    values: Tensor, order: float = 2, dim: Dims = None, keepdim: bool = False, dtype: torch.dtype | None = None
) -> Tensor:
    values = values.to(dtype or values.dtype)
    if order == 2:
        return _root((values * values).sum(dim, keepdim))
    if order == 1:
        return values.abs().sum(dim, keepdim)
    if order == math.inf:
        return values.abs().amax(dim or (), keepdim)
    raise NoExactRule(f"a norm of the order {order}")


@formula("norm.ScalarOpt_dim")
def norm(values: Tensor, order: float | None, dim: Dims, keepdim: bool = False) -> Tensor:
    return linalg_vector_norm(values, 2 if order is None else order, dim, keepdim)


@formula("_weight_norm")
def weight_norm(direction: Tensor, length: Tensor, dim: int = 0) -> Tensor:
    others = [other for other in range(direction.dim()) if other != dim]
    return direction * (length / linalg_vector_norm(direction, 2, others, keepdim=True))


@formula("var_mean.correction")
def moments(
    values: Tensor, dim: Dims = None, correction: float | None = None, keepdim: bool = False
) -> tuple[Tensor, Tensor]:
    return variance(values, dim, correction, keepdim), values.mean(dim, keepdim)


@formula("xlogy.Tensor")
def xlogy(factor: Tensor, values: Tensor) -> Tensor:
    return factor * torch.where(factor == 0, 1, values).log()


@formula()
def logsumexp(values: Tensor, dim: Sequence[int], keepdim: bool = False) -> Tensor:
    top = values.detach().amax(dim, True).nan_to_num(0, 0, 0)
    result = (values - top).exp().sum(dim, True).log() + top
    return result if keepdim else result.squeeze(tuple(dim))


@formula()
def softplus(values: Tensor, beta: float = 1, threshold: float = 20) -> Tensor:
    scaled = values * beta
    return torch.where(scaled > threshold, values, scaled.clamp_max(threshold).exp().log1p() / beta)


@formula()
def log_sigmoid(values: Tensor) -> Tensor:
    return -softplus(-values)


@formula()
def mish(values: Tensor) -> Tensor:
    return values * softplus(values).tanh()


@formula()
def elu(values: Tensor, alpha: float = 1, scale: float = 1, input_scale: float = 1) -> Tensor:
    return torch.where(values > 0, values, (values.clamp_max(0) * input_scale).expm1() * alpha) * scale


@formula()
def hardsigmoid(values: Tensor) -> Tensor:
    return (values + 3).clamp(0, 6) / 6


@formula()
def hardswish(values: Tensor) -> Tensor:
    return values * hardsigmoid(values)


@formula()
def glu(values: Tensor, dim: int = -1) -> Tensor:
    passed, gate = values.chunk(2, dim)
    return passed * gate.sigmoid()


@formula("_prelu_kernel")
def prelu(values: Tensor, slope: Tensor) -> Tensor:
    return torch.where(values > 0, values, values * slope)


@formula()
def mse_loss(values: Tensor, targets: Tensor, reduction: int = _MEAN) -> Tensor:
    return _reduced((values - targets).square(), reduction)


@formula()
def huber_loss(values: Tensor, targets: Tensor, reduction: int = _MEAN, delta: float = 1) -> Tensor:
    error = (values - targets).abs()
    return _reduced(torch.where(error < delta, error * error * 0.5, (error - 0.5 * delta) * delta), reduction)


@formula()
def smooth_l1_loss(values: Tensor, targets: Tensor, reduction: int = _MEAN, beta: float = 1) -> Tensor:
    return huber_loss(values, targets, reduction, beta) / beta if beta else _reduced(abs(values - targets), reduction)


@formula()
def binary_cross_entropy(odds: Tensor, targets: Tensor, weight: Tensor | None = None, reduction: int = _MEAN) -> Tensor:
    fixed = odds.detach()
    yes, no = (side.log().clamp_min(-100) for side in (fixed, 1 - fixed))
    # The last term is zero, and carries PyTorch's gradient, which stays finite where a logarithm's does not.
    slope = (fixed - targets.detach()) / ((1 - fixed) * fixed).clamp_min(1e-12)
    losses = (targets - 1) * no - targets * yes + (odds - fixed) * slope
    return _reduced(losses if weight is None else losses * weight, reduction)


@formula()
def binary_cross_entropy_with_logits(
    scores: Tensor,
    targets: Tensor,
    weight: Tensor | None = None,
    pos_weight: Tensor | None = None,
    reduction: int = _MEAN,
) -> Tensor:
    yes = targets if pos_weight is None else targets * pos_weight
    losses = yes * softplus(-scores) + (1 - targets) * softplus(scores)
    return _reduced(losses if weight is None else losses * weight, reduction)


# PyTorch writes the next three in C++, whose compilers take an operator's two sides in either order. That changes the
# order in which gradients are added.
@formula()
def kl_div(values: Tensor, targets: Tensor, reduction: int = _MEAN, log_target: bool = False) -> Tensor:
    if log_target:
        return _reduced(targets.exp() * (targets - values), reduction)
    crossed = targets * values
    return _reduced(xlogy(targets, targets) - crossed, reduction)


@formula()
def poisson_nll_loss(values: Tensor, targets: Tensor, is_log: bool, full: bool, eps: float, reduction: int) -> Tensor:
    losses = values.exp() - targets * values if is_log else values - targets * (values + eps).log()
    if full:
        stirling = targets * targets.log() - targets + (targets * math.tau).log() * 0.5
        losses = losses + stirling.masked_fill(targets <= 1, 0)
    return _reduced(losses, reduction)


@formula()
def cosine_similarity(one: Tensor, other: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    one, other = (
        side / linalg_vector_norm(side, 2, [dim], keepdim=True).clamp_min(eps)
        for side in torch.broadcast_tensors(one, other)
    )
    return (one * other).sum(dim)


def _root(squares: Tensor) -> Tensor:
    """As in PyTorch, the gradient at zero is zero."""
    return squares.masked_fill(squares == 0, 1).sqrt().masked_fill(squares == 0, 0)


def _reduced(losses: Tensor, reduction: int) -> Tensor:
    return losses.mean() if reduction == _MEAN else losses.sum() if reduction == _SUM else losses


def _in_place(rule: Rule) -> Rule:
    return lambda values, *settings: values.copy_(rule(values.clone(), *settings))


FORMULAS.update({f"{rule.__name__}_": _in_place(rule) for rule in (dropout, elu, hardsigmoid, hardswish, mish)})
