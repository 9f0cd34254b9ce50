"""The test vectors: for each rule some inputs, and a call whose result and gradients are on record."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as nn

from assay_pytorch import tensors
from assay_pytorch.exact import draws
from assay_pytorch.exact.values import canonical

# Sides that are no multiple of any vector's width, so a kernel's main loop and its remainder both run.
LINE, MATRIX, IMAGES = (211,), (19, 37), (3, 4, 9, 11)
_EDGES = [0.0, 1e-45, 1e-40, 2.0**-126, 1e-20, 0.5, 1.0, 3.0, 87.2, 87.4, 88.8, 104.0, 1e20, 3e38, math.inf, math.nan]
# In float64, each function's value here lies next to a tie of float32, and the logarithm's right on one.
NEAR_TIES = {"exp": "0x1.344e9cp-5", "log": "0x1.2f1fd6p+3", "sin": "0x1.e7061ep-2", "tanh": "0x1.dc0accp-2"}


@dataclass(frozen=True)
class Vector:
    call: Callable[..., Tensor]
    shapes: tuple[tuple[int, ...], ...]

    def inputs(self) -> list[Tensor]:
        return [_numbers(key, shape) for key, shape in enumerate(self.shapes, 1)]

    def results(self, inputs: list[Tensor]) -> list[Tensor]:
        """The call's own, and then the gradient of each input."""
        torch.default_generator.manual_seed(0)
        inputs = [value.requires_grad_() for value in inputs]
        result = self.call(*inputs)
        if not result.requires_grad:
            return [result]
        return [result.detach(), *torch.autograd.grad(result, inputs, _numbers(0, result.shape).to(result))]


def fingerprint(results: list[Tensor]) -> str:
    digest = hashlib.sha256()
    for tensor in tensors.portable({str(index): canonical(value) for index, value in enumerate(results)}).values():
        digest.update(tensors.memory(tensor))
    return digest.hexdigest()[:16]


def _numbers(key: int, shape: Any) -> Tensor:
    with torch._C._DisableTorchDispatch():
        return draws.uniform(key, shape) * 4 - 2


def _on(*shapes: tuple[int, ...], **calls: Callable[..., Tensor]) -> dict[str, Vector]:
    return {name: Vector(call, shapes) for name, call in calls.items()}


def _ids(like: Tensor, count: int, below: int) -> Tensor:
    return torch.arange(count, device=like.device) ** 2 % below


def _batch_norm(x: Tensor, weight: Tensor, bias: Tensor, training: bool) -> Tensor:
    mean, variance = x.new_full([4], 0.25), x.new_full([4], 1.5)
    return torch.cat([nn.batch_norm(x, mean, variance, weight, bias, training).flatten(), mean, variance])


def _at_edges(call: Callable[[Tensor], Tensor]) -> Vector:
    edges = _EDGES + [float.fromhex(value) for value in NEAR_TIES.values()]
    return Vector(lambda like: call(like.new_tensor((edges + [-edge for edge in edges]) * 3)), ((),))


_FUNCTIONS = [torch.exp, torch.expm1, torch.tanh, torch.sin, torch.cos, torch.erf, torch.erfc, torch.sigmoid]
_OF_POSITIVES = [torch.log, torch.log1p, torch.log2, torch.log10, torch.sqrt, torch.rsqrt, torch.reciprocal]
_ACTIVATIONS = ["gelu", "silu", "leaky_relu", "softplus", "logsigmoid", "mish", "elu", "hardswish", "relu6"]

# Native PyTorch computes the same as these, but for rounding.
SMOOTH = {
    **{call.__name__: Vector(call, (LINE,)) for call in (*_FUNCTIONS, torch.relu, nn.hardsigmoid)},
    **{call.__name__: Vector(lambda x, call=call: call(x + 2.5), (LINE,)) for call in _OF_POSITIVES},
    **{name: Vector(getattr(nn, name), (LINE,)) for name in _ACTIVATIONS},
    **_on(
        LINE,
        erfinv=lambda x: (x * 0.49).erfinv(),
        gelu_tanh=lambda x: nn.gelu(x, approximate="tanh"),
        powers=lambda x: torch.stack([x**2, x**3, (x + 2.5) ** 1.7, 10**x]),
        by_a_number=lambda x: x / 3 + 0.1 * x,
        sequences=lambda x: x * torch.linspace(-1, 2, 211).to(x) + torch.arange(0.1, 21.15, 0.1).to(x),
        sorted=lambda x: x.topk(100).values,
    ),
    **_on(
        LINE,
        LINE,
        add=lambda x, y: torch.add(x, y, alpha=0.3) - torch.sub(y, x, alpha=0.7),
        divide=lambda x, y: x / (y + 2.5),
        remainder=lambda x, y: x % (y + 2.5) + x.detach() // 0.3,
        addcmul=lambda x, y: torch.addcmul(x, x, y, value=0.3) + torch.addcdiv(x, x, y + 2.5, value=0.3),
        lerp=lambda x, y: torch.lerp(x, y, 0.3),
        divergence=lambda x, y: nn.kl_div(x.log_softmax(0), y.softmax(0), reduction="sum"),
        log_divergence=lambda x, y: nn.kl_div(x, y, reduction="sum", log_target=True),
        poisson=lambda x, y: nn.poisson_nll_loss(x, y + 2.5, full=True) + nn.poisson_nll_loss(x + 2.5, y, False),
        similarity=lambda x, y: nn.cosine_similarity(x, y, 0),
        distance=lambda x, y: nn.pairwise_distance(x, y) + x.dot(y),
        mse=nn.mse_loss,
        huber=lambda x, y: nn.huber_loss(x, y) + nn.smooth_l1_loss(x, y, beta=0.5) + nn.l1_loss(x, y),
        binary_entropy=lambda x, y: nn.binary_cross_entropy(x.sigmoid(), y.sigmoid()),
        binary_entropy_of_scores=lambda x, y: nn.binary_cross_entropy_with_logits(x, y.sigmoid()),
    ),
    **_on(
        MATRIX,
        sum=lambda x: torch.cat([x.sum(0), x.sum(1), x.sum()[None]]),
        mean=lambda x: x.mean(1),
        cumsum=lambda x: x.cumsum(1),
        variance=lambda x: x.var(1) + x.std(1, correction=0),
        norm=lambda x: x.norm(dim=1) + x.norm(1, dim=1),
        moments=lambda x: torch.cat(torch.var_mean(x, 1)),
        weight_norm=lambda x: torch._weight_norm(x, x[:, :1].contiguous(), 0),
        take=lambda x: x.take(_ids(x, 50, 99)),
        logsumexp=lambda x: x.logsumexp(1),
        softmax=lambda x: x.softmax(1) + x.softmax(0),
        log_softmax=lambda x: x.log_softmax(1),
        cross_entropy=lambda x: nn.cross_entropy(x, _ids(x, 19, 37), ignore_index=4),
        weighted_entropy=lambda x: nn.cross_entropy(x, _ids(x, 19, 37), x[0].detach() + 2, label_smoothing=0.1),
        embedding=lambda x: nn.embedding(_ids(x, 50, 19), x, padding_idx=1),
        indexing=lambda x: x[_ids(x, 50, 19)] + x.index_select(0, _ids(x, 50, 17)),
        gather=lambda x: x.gather(1, _ids(x, 19 * 9, 37).view(19, 9)),
    ),
    **_on(MATRIX, (23, 37), (23,), linear=nn.linear),
    **_on((5, 3001), (3001, 7), long_product=torch.mm),
    **_on((3, *MATRIX), (3, 37, 5), stacked_product=torch.bmm),
    **_on(MATRIX, (37,), (37,), layer_norm=lambda x, w, b: nn.layer_norm(x, [37], w, b)),
    **_on(MATRIX, (37,), rms_norm=lambda x, w: nn.rms_norm(x, [37], w, 1e-6)),
    **_on(
        *[(2, 3, 11, 7)] * 3,
        causal_attention=lambda q, k, v: nn.scaled_dot_product_attention(q, k, v, is_causal=True),
        masked_attention=lambda q, k, v: nn.scaled_dot_product_attention(q, k, v, _ids(q, 121, 7).view(11, 11) != 1),
    ),
    **_on(
        IMAGES,
        (4,),
        (4,),
        batch_norm=lambda x, w, b: _batch_norm(x, w, b, training=True),
        frozen_batch_norm=lambda x, w, b: _batch_norm(x, w, b, training=False),
        group_norm=lambda x, w, b: nn.group_norm(x, 2, w, b),
    ),
    **_on(IMAGES, (5, 4, 3, 3), (5,), convolution=lambda x, w, b: nn.conv2d(x, w, b, padding=1)),
    **_on(
        IMAGES,
        (4, 2, 3, 2),
        grouped_convolution=lambda x, w: nn.conv2d(x, w, stride=2, dilation=2, groups=2),
        transposed_convolution=lambda x, w: nn.conv_transpose2d(x, w, stride=2, padding=1, groups=2),
        line_convolution=lambda x, w: nn.conv1d(x.flatten(2), w.flatten(2), groups=2),
    ),
    **_on(
        IMAGES,
        max_pool=lambda x: nn.max_pool2d(x, 2),
        overlapping_max_pool=lambda x: nn.max_pool2d(x, 3, 2, 1),
        average_pool=lambda x: nn.avg_pool2d(x, 3, 2, 1) + nn.avg_pool2d(x, 2, 2, 0, True, False),
        adaptive_pool=lambda x: nn.adaptive_avg_pool2d(x, (4, 3)) + nn.adaptive_avg_pool2d(x, 1),
        adaptive_max_pool=lambda x: nn.adaptive_max_pool2d(x, (4, 3)),
        nearest_on_a_line=lambda x: nn.interpolate(x[0], scale_factor=3),
        nearest=lambda x: nn.interpolate(x, scale_factor=2),
        bilinear=lambda x: sum(nn.interpolate(x, (13, 7), mode="bilinear", align_corners=a) for a in (False, True)),
        smoothed_bilinear=lambda x: nn.interpolate(x, (13, 4), mode="bilinear", antialias=True),
        padding=lambda x: nn.pad(x, [2] * 4, "reflect") + nn.pad(x, [2] * 4, "replicate"),
        windows=lambda x: nn.unfold(x, 3).sum() + x.unfold(-1, 3, 2),
    ),
}

VECTORS = {
    **SMOOTH,
    **_on(
        MATRIX,
        dropout=lambda x: nn.dropout(x.T, 0.1),
        uniform=lambda x: torch.empty_like(x).uniform_(-1, 3),
        truncated_normal=lambda x: torch.nn.init.trunc_normal_(torch.empty_like(x), 0.1, 0.7),
        normal=torch.randn_like,
        whole_numbers=lambda x: torch.randint(3, 1000, [50], device=x.device) + torch.randperm(50, device=x.device),
        multinomial=lambda x: torch.multinomial(x + 2, 3) * 37 + torch.multinomial(x + 2, 3, replacement=True),
    ),
    **{f"edges_of_{call.__name__}": _at_edges(call) for call in (*_FUNCTIONS, torch.relu, *_OF_POSITIVES)},
    "edges_of_arithmetic": _at_edges(lambda x: torch.stack([x[:, None] * x, x[:, None] + x, x[:, None] / x])),
    "edges_of_powers": _at_edges(lambda x: x[:40, None] ** x[:40]),
    "edges_of_sums": _at_edges(lambda x: x.unfold(0, 3, 1).sum(1)),
    "edges_of_products": _at_edges(lambda x: x.unfold(0, 2, 1) @ x.unfold(0, 2, 1).T),
    "edges_of_conversions": _at_edges(lambda x: torch.stack([x.long(), x.int(), x.to(torch.uint8), x.bool()])),
    "edges_of_order": _at_edges(lambda x: torch.cat([x.argsort(), x.unfold(0, 5, 1).argmax(1)])),
}
