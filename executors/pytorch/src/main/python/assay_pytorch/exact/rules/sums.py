"""Operations that add values up."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from assay_pytorch.exact import grid
from assay_pytorch.exact.rules.table import KERNELS, Rule, kernel
from assay_pytorch.exact.values import F32, NoExactRule, single

aten = torch.ops.aten
Dims = Sequence[int] | None
_PADDINGS = ("reflection_pad1", "reflection_pad2", "replication_pad1", "replication_pad2")


@kernel("sum")
def total(values: Tensor, dim: Dims = None, keepdim: bool = False, dtype: torch.dtype | None = None) -> Tensor:
    values = KERNELS["_to_copy"](values, dtype=dtype) if dtype not in (None, values.dtype) else values
    if not values.is_floating_point():
        return values.sum(dim, keepdim, dtype=dtype)
    return grid.total(values, dim or range(values.dim()), keepdim)


@kernel()
def mean(values: Tensor, dim: Dims = None, keepdim: bool = False, dtype: torch.dtype | None = None) -> Tensor:
    return grid.mean(values.to(dtype or values.dtype), dim or range(values.dim()), keepdim)


@kernel()
def cumsum(values: Tensor, dim: int, dtype: torch.dtype | None = None) -> Tensor:
    values = KERNELS["_to_copy"](values, dtype=dtype) if dtype not in (None, values.dtype) else values
    if not values.is_floating_point():
        return values.cumsum(dim, dtype=dtype)
    if values.dim() == 0:
        return values.clone()
    # On a GPU, PyTorch's deterministic mode refuses this, not knowing that the order cannot matter.
    return grid.terms(values, [dim], values.shape[dim]).cpu().cumsum(dim).to(values.device, F32)


@kernel("mm", "bmm")
def product(left: Tensor, right: Tensor) -> Tensor:
    return grid.product(left, right) if left.is_floating_point() else left @ right


@kernel()
def mv(matrix: Tensor, vector: Tensor) -> Tensor:
    return product(matrix, vector[:, None])[:, 0]


@kernel("dot", "vdot")
def dot(left: Tensor, right: Tensor) -> Tensor:
    return mv(left[None], right)[0]


@kernel("addmm", "baddbmm", "addmv")
def product_plus(start: Tensor, left: Tensor, right: Tensor, beta: float = 1, alpha: float = 1) -> Tensor:
    result = (mv if right.dim() == 1 else product)(left, right)
    result = result if alpha == 1 else result.mul_(alpha)
    return result if beta == 0 else result.add_(start if beta == 1 else start * beta)


@kernel()
def embedding_dense_backward(grad: Tensor, ids: Tensor, count: int, padding: int, by_frequency: bool) -> Tensor:
    if by_frequency:
        raise NoExactRule("an embedding with scale_grad_by_freq")
    used, places = ids.flatten().unique(return_inverse=True)
    rows = grid.terms(grad.reshape(-1, grad.shape[-1]), [0], ids.numel())
    result = grad.new_zeros(count, grad.shape[-1])
    result[used] = rows.new_zeros(len(used), rows.shape[1]).index_add_(0, places, rows).to(F32)
    if padding >= 0:
        result[padding] = 0
    return result


@kernel()
def index_add(start: Tensor, dim: int, index: Tensor, source: Tensor, alpha: float = 1) -> Tensor:
    return _added(start, source * alpha, lambda zeros, terms: zeros.index_add_(dim, index, terms))


@kernel()
def scatter_add(start: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    return _added(start, source, lambda zeros, terms: zeros.scatter_add_(dim, index, terms))


@kernel()
def put(start: Tensor, index: Tensor, source: Tensor, accumulate: bool = False) -> Tensor:
    return index_put(start.flatten(), [index.flatten()], source.flatten(), accumulate).view(start.shape)


@kernel()
def scatter(start: Tensor, dim: int, index: Tensor, source: Any, reduce: str | None = None) -> Tensor:
    if reduce is not None:
        raise NoExactRule("scatter with reduce")
    return start.scatter(dim, index, source)


@kernel("index_put", "_index_put_impl", "_unsafe_index_put")
def index_put(start: Tensor, indices: Any, source: Tensor, accumulate: bool = False, unsafe: bool = False) -> Tensor:
    if not accumulate:
        replaced: Tensor = aten.index_put(start, indices, source)
        return replaced
    source = source.to(start.device).expand(aten.index(start, indices).shape)
    return _added(start, source, lambda zeros, terms: aten.index_put_(zeros, indices, terms, True))


@kernel()
def sort(values: Tensor, dim: int = -1, descending: bool = False, stable: bool | None = None) -> tuple[Tensor, Tensor]:
    """A radix sort tells the zeros apart, and the NaNs."""
    keys = torch.where(values.isnan(), torch.nan, values + 0.0) if values.is_floating_point() else values
    ordered, indices = keys.sort(stable=True, dim=dim, descending=descending)
    return ordered, indices


@kernel()
def topk(values: Tensor, k: int, dim: int = -1, largest: bool = True, ordered: bool = True) -> tuple[Tensor, ...]:
    return tuple(part.narrow(dim, 0, k).contiguous() for part in sort(values, dim, largest))


def _added(start: Tensor, source: Tensor, add_up: Rule) -> Tensor:
    if not start.is_floating_point():
        whole: Tensor = add_up(start.clone(), source)
        return whole
    return grid.spread(lambda terms: add_up(terms.new_zeros(start.shape), terms), source).add_(single(start))


def _spreading(operation: Rule) -> Rule:
    def rule(grad: Tensor, *rest: Any) -> Tensor:
        # On the CPU, since deterministic mode refuses these on a GPU too.
        others = [other.double().cpu() if isinstance(other, Tensor) else other for other in rest]
        return grid.spread(lambda terms: operation(terms.cpu(), *others), grad).to(grad.device)

    return rule


KERNELS.update(
    (name, _spreading(getattr(aten, name)))
    for name in ("col2im", "unfold_backward", *(f"{pad}d_backward" for pad in _PADDINGS))
)
