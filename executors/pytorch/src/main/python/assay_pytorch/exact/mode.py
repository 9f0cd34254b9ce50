"""Sends each of PyTorch's operations to its rule, and refuses those that have none."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from assay_pytorch.exact.rules import arithmetic, chance, formulas, images, norms, resampling, sums  # noqa: F401
from assay_pytorch.exact.rules.table import FORMULAS, KERNELS, UNCHANGED, Rule
from assay_pytorch.exact.values import NoExactRule


@contextlib.contextmanager
def exact() -> Iterator[None]:
    """Within this, all that PyTorch computes on this thread, and for its gradients, is exact."""
    torch.set_flush_denormal(False)
    backends = torch.backends.cudnn, torch.backends.mkldnn
    enabled = [backend.enabled for backend in backends]
    fast_path = torch.backends.mha.get_fastpath_enabled()
    truncated_normal = torch.nn.init._no_grad_trunc_normal_
    # A formula has to stand above autograd, where PyTorch has not yet chosen a kernel for it.
    library = torch.library.Library("aten", "IMPL")
    try:
        for backend in backends:
            backend.enabled = False
        torch.backends.mha.set_fastpath_enabled(False)
        torch.nn.init._no_grad_trunc_normal_ = chance.truncated_normal
        for name, rule in FORMULAS.items():
            for key in ("AutogradCPU", "AutogradCUDA"):
                library.impl(name, rule, key)
        with _Dispatcher():
            yield
    finally:
        library._destroy()
        torch.nn.init._no_grad_trunc_normal_ = truncated_normal
        torch.backends.mha.set_fastpath_enabled(fast_path)
        for backend, was in zip(backends, enabled, strict=True):
            backend.enabled = was


class _Dispatcher(TorchDispatchMode):
    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        """Otherwise the first operation imports the compiler, which takes seconds."""
        return False

    def __torch_dispatch__(self, operation: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        rule = _rule(operation)
        # A library builds a model without values first, to load them later.
        if rule is operation or _has_no_values(args, kwargs):
            return operation(*args, **kwargs)
        if rule is not None:
            return rule(*args, **kwargs)
        # In inference mode an operation comes here whole.
        with self:
            whole = FORMULAS.get(operation.name().removeprefix("aten::"), operation.decompose)(*args, **kwargs)
        if whole is not NotImplemented:
            return whole
        if torch.Tag.nondeterministic_seeded not in operation.tags and _is_whole(args, kwargs):
            result = operation(*args, **kwargs)
            if _is_whole(result):
                return result
        raise NoExactRule(str(operation.overloadpacket))


@functools.cache
def _rule(operation: Any) -> Rule | None:
    """The operation itself, where that is exact as it is."""
    name, overload = operation.overloadpacket.__name__, operation._overloadname
    if operation.namespace != "aten":
        return operation if operation.namespace in ("profiler", "prim") else None
    # The bits of a number would show the sign of a zero or a NaN.
    if name == "view" and overload == "dtype":
        return None
    if name.removesuffix("_") in UNCHANGED:
        return operation  # type: ignore[no-any-return]
    outputs = [argument.name for argument in operation._schema.arguments if argument.is_out]
    if name in KERNELS:
        return _writing(KERNELS[name], outputs) if outputs else KERNELS[name]
    if rule := KERNELS.get(name.removesuffix("_")):
        return lambda into, *args, **kwargs: into.copy_(rule(into, *args, **kwargs))
    return None


def _writing(rule: Rule, outputs: list[str]) -> Rule:
    def write(*args: Any, **kwargs: Any) -> Any:
        places = [kwargs.pop(name) for name in outputs]
        results = tree_leaves(rule(*args, **kwargs))
        written = [place.resize_(result.shape).copy_(result) for place, result in zip(places, results, strict=True)]
        return written[0] if len(written) == 1 else tuple(written)

    return write


def _has_no_values(args: Any, kwargs: dict[str, Any]) -> bool:
    device = kwargs.get("device") or getattr(args[0] if args else None, "device", None)
    return device is not None and device.type == "meta"


def _is_whole(*values: Any) -> bool:
    """Arithmetic on whole numbers is exact in any order."""
    tensors = (value for value in tree_leaves(values) if isinstance(value, torch.Tensor))
    return not any(value.is_floating_point() or value.is_complex() for value in tensors)
