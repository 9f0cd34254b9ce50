"""Softmax, the likelihood loss, and the normalisations."""

from collections.abc import Sequence

import torch
from torch import Tensor

from assay_pytorch.exact import functions, grid
from assay_pytorch.exact.functions import divide
from assay_pytorch.exact.rules.table import kernel
from assay_pytorch.exact.values import by_rows, single

_NO_REDUCTION, _MEAN = 0, 1
Gradients = tuple[Tensor | None, Tensor | None, Tensor | None]


@kernel("_softmax")
def softmax(values: Tensor, dim: int, widen: bool = False) -> Tensor:
    def rule(x: Tensor) -> Tensor:
        odds = functions.exp(x - x.amax(-1, True))
        return odds.div_(grid.total(odds, [-1]))

    return by_rows(rule, dim, values)


@kernel("_softmax_backward_data")
def softmax_backward(grad: Tensor, result: Tensor, dim: int, kind: torch.dtype) -> Tensor:
    return by_rows(lambda g, y: (g - grid.total(g * y, [-1])).mul_(y), dim, grad, result)


@kernel("_log_softmax")
def log_softmax(values: Tensor, dim: int, widen: bool = False) -> Tensor:
    def rule(x: Tensor) -> Tensor:
        shifted = x - x.amax(-1, True)
        return shifted.sub_(functions.log(grid.total(functions.exp(shifted), [-1])))

    return by_rows(rule, dim, values)


@kernel("_log_softmax_backward_data")
def log_softmax_backward(grad: Tensor, result: Tensor, dim: int, kind: torch.dtype) -> Tensor:
    return by_rows(lambda g, y: g - functions.exp(y).mul_(grid.total(g, [-1])), dim, grad, result)


@kernel("nll_loss_forward", "nll_loss2d_forward")
def likelihood(scores: Tensor, labels: Tensor, weight: Tensor | None, reduction: int, ignored: int) -> Sequence[Tensor]:
    dim, index, weights = _chosen(scores, labels, weight, ignored)
    losses = (single(scores).gather(dim, index).squeeze(dim) * -weights).masked_fill_(labels == ignored, 0.0)
    count = grid.total(weights, range(labels.dim()), keep=False)
    if reduction == _NO_REDUCTION:
        return losses, count
    loss = grid.total(losses, range(labels.dim()), keep=False)
    return divide(loss, count) if reduction == _MEAN else loss, count


@kernel("nll_loss_backward", "nll_loss2d_backward")
def likelihood_backward(
    grad: Tensor, scores: Tensor, labels: Tensor, weight: Tensor | None, reduction: int, ignored: int, count: Tensor
) -> Tensor:
    dim, index, weights = _chosen(scores, labels, weight, ignored)
    each = ((divide(grad, count) if reduction == _MEAN else grad) * -weights).masked_fill_(labels == ignored, 0.0)
    return scores.new_zeros(scores.shape).scatter_(dim, index, each.unsqueeze(dim))


@kernel()
def native_layer_norm(
    values: Tensor, shape: Sequence[int], weight: Tensor | None, bias: Tensor | None, eps: float
) -> Sequence[Tensor]:
    centred, centre, variance = _moments(values.contiguous(), range(-len(shape), 0))
    scale = functions.rsqrt(variance + eps)
    return _affine(centred.mul_(scale), weight, bias), centre, scale


@kernel()
def native_layer_norm_backward(
    grad: Tensor,
    values: Tensor,
    shape: Sequence[int],
    centre: Tensor,
    scale: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    wanted: Sequence[bool],
) -> Gradients:
    within = range(-len(shape), 0)
    normal = (values - centre).mul_(scale)
    inner = grad if weight is None else grad * weight
    return (
        _tangent(inner, normal, grid.mean(inner, within), grid.mean(inner * normal, within)).mul_(scale)
        if wanted[0]
        else None,
        grid.total((grad * normal).reshape(-1, *shape), [0], keep=False) if wanted[1] else None,
        grid.total(grad.reshape(-1, *shape), [0], keep=False) if wanted[2] else None,
    )


@kernel()
def native_batch_norm(
    values: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_variance: Tensor | None,
    training: bool,
    momentum: float,
    eps: float,
) -> Sequence[Tensor]:
    if training:
        centred, centre, variance = _moments(values, _but_channels(values))
        if running_mean is not None and running_variance is not None:
            count = values.numel() // values.shape[1]
            running_mean.mul_(1 - momentum).add_(centre.flatten() * momentum)
            running_variance.mul_(1 - momentum).add_(variance.flatten() * (momentum * count / max(1, count - 1)))
    else:
        assert running_mean is not None and running_variance is not None
        centre, variance = _channels(running_mean, values), _channels(running_variance, values)
        centred = single(values) - centre
    scale = functions.rsqrt(variance + eps)
    factor = scale if weight is None else scale * _channels(weight, values)
    result = _affine(centred, factor, None if bias is None else _channels(bias, values))
    return result, centre.flatten().clone(), scale.flatten()


@kernel()
def native_batch_norm_backward(
    grad: Tensor,
    values: Tensor,
    weight: Tensor | None,
    running_mean: Tensor | None,
    running_variance: Tensor | None,
    centre: Tensor,
    scale: Tensor,
    training: bool,
    eps: float,
    wanted: Sequence[bool],
) -> Gradients:
    dims, count = _but_channels(values), values.numel() // values.shape[1]
    scale = _channels(scale, values)
    normal = (values - _channels(centre, values)).mul_(scale)
    of_weight, of_bias = grid.total(grad * normal, dims), grid.total(grad, dims)
    inner = _tangent(grad, normal, divide(of_bias, count), divide(of_weight, count)) if training else grad
    return (
        inner * (scale if weight is None else scale * _channels(weight, values)) if wanted[0] else None,
        of_weight.flatten() if wanted[1] else None,
        of_bias.flatten() if wanted[2] else None,
    )


def _chosen(scores: Tensor, labels: Tensor, weight: Tensor | None, ignored: int) -> tuple[int, Tensor, Tensor]:
    """The dimension of the classes, where each label lies in it, and what it weighs."""
    dim = min(1, scores.dim() - 1)
    index = labels.long().masked_fill(labels == ignored, 0)
    weights = scores.new_ones(labels.shape) if weight is None else weight.take(index)
    return dim, index.unsqueeze(dim), weights.masked_fill_(labels == ignored, 0.0)


def _moments(values: Tensor, dims: Sequence[int]) -> tuple[Tensor, Tensor, Tensor]:
    centre = grid.mean(values, dims)
    centred = values - centre
    return centred, centre, grid.mean(centred * centred, dims)


def _tangent(grad: Tensor, normal: Tensor, along_ones: Tensor, along_normal: Tensor) -> Tensor:
    return (grad - along_ones).sub_(normal * along_normal)


def _affine(values: Tensor, weight: Tensor | None, bias: Tensor | None) -> Tensor:
    values = values if weight is None else values.mul_(weight)
    return values if bias is None else values.add_(bias)


def _but_channels(values: Tensor) -> list[int]:
    return [0, *range(2, values.dim())]


def _channels(each: Tensor, values: Tensor) -> Tensor:
    return each.view(1, -1, *[1] * (values.dim() - 2))
