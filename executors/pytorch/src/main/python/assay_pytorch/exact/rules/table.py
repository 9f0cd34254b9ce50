"""The rules by name."""

from collections.abc import Callable
from typing import Any, TypeVar

Rule = Callable[..., Any]
_Function = TypeVar("_Function", bound=Rule)

# These compute with PyTorch's own kernels, and use only those that are exact. `name_` and `out=` follow from `name`.
KERNELS: dict[str, Rule] = {}
# These are written in other operations, which have rules and which autograd differentiates.
FORMULAS: dict[str, Rule] = {}

# These only make, move, compare or choose values, so PyTorch's own kernels serve.
UNCHANGED = frozenset(
    """
    _assert_async _conj _efficientzerotensor _has_compatible_shallow_copy_type _local_scalar_dense _reshape_alias
    _unique2 _unsafe_index _unsafe_view abs alias all amax amin aminmax any argmax argmin as_strided bucketize cat ceil
    channel_shuffle clamp clamp_max clamp_min clone constant_pad_nd count_nonzero detach diag_embed diagonal
    diagonal_backward embedding empty empty_like empty_strided eq equal expand eye fill flip floor full full_like gather
    ge gt hardtanh im2col index index_copy index_fill index_select is_same_size isin isinf isnan isneginf isposinf le
    lift_fresh lift_fresh_copy logical_and logical_not logical_or logical_xor lt masked_fill masked_scatter
    masked_scatter_backward masked_select max maximum min minimum nan_to_num ne neg new_empty new_empty_strided new_full
    new_ones new_zeros nonzero ones ones_like permute pixel_shuffle pixel_unshuffle reflection_pad1d reflection_pad2d
    relu repeat replication_pad1d replication_pad2d resize roll scalar_tensor searchsorted select select_backward set
    sgn sign slice slice_backward split split_with_sizes squeeze stack t take threshold threshold_backward transpose
    tril triu trunc unbind unfold unsafe_split unsafe_split_with_sizes unsqueeze view where zero zeros zeros_like
    """.split()  # noqa: SIM905
)


def kernel(*names: str) -> Callable[[_Function], _Function]:
    return _entering(KERNELS, names)


def formula(*names: str) -> Callable[[_Function], _Function]:
    """A name that is overloaded needs its overload, as in `var.correction`."""
    return _entering(FORMULAS, names)


def _entering(table: dict[str, Rule], names: tuple[str, ...]) -> Callable[[_Function], _Function]:
    def enter(rule: _Function) -> _Function:
        table.update(dict.fromkeys(names or (rule.__name__,), rule))
        return rule

    return enter
