"""Tensors on their way to and from Assay, which knows only F32 and I64."""

import ctypes
from collections import defaultdict

import torch

from assay_pytorch.faults import ModelError
from assay_pytorch.wire import Channel, Header

Tensors = dict[str, torch.Tensor]
Groups = dict[str, Tensors]

_TYPES = {"F32": torch.float32, "I64": torch.int64}
_NAMES = {dtype: name for name, dtype in _TYPES.items()}
# Each of these widens without loss, so a state comes back as it left.
_WIDENED = dict.fromkeys((torch.float32, torch.float16, torch.bfloat16), torch.float32) | dict.fromkeys(
    (torch.int64, torch.int32, torch.int16, torch.int8, torch.uint8, torch.bool), torch.int64
)


def receive(channel: Channel, header: Header) -> Groups:
    """Reads straight into PyTorch's own memory: the order of a sum can depend on alignment."""
    groups: Groups = defaultdict(dict)
    for entry in header.get("tensors", ()):
        tensor = torch.empty(entry["shape"], dtype=_TYPES[entry["dtype"]], device="cpu")
        channel.receive_into(memory(tensor))
        groups[entry["group"]][entry["name"]] = tensor
    return groups


def send(channel: Channel, header: Header, groups: Groups) -> None:
    """Sends tensors that `portable` returned."""
    members = [(group, name, tensor) for group, tensors in groups.items() for name, tensor in tensors.items()]
    listed = [
        {"group": group, "name": name, "dtype": _NAMES[tensor.dtype], "shape": list(tensor.shape)}
        for group, name, tensor in members
    ]
    channel.send(header | {"tensors": listed}, (memory(tensor) for _, _, tensor in members))


def portable(tensors: Tensors) -> Tensors:
    return {name: tensor.detach().to("cpu", _type(name, tensor)).contiguous() for name, tensor in tensors.items()}


def layout(tensors: Tensors) -> dict[str, str]:
    """The type and shape in which each tensor travels."""
    return {name: f"{_NAMES[_type(name, tensor)]}{list(tensor.shape)}" for name, tensor in tensors.items()}


def require_layout(part: str, tensors: Tensors, expected: dict[str, str]) -> None:
    found = layout(tensors)
    for name, needed in expected.items():
        if found.get(name) != needed:
            raise ModelError(f"In the {part}, {name} is {found.get(name, 'missing')}, but the model needs {needed}.")
    if others := found.keys() - expected.keys():
        raise ModelError(f"In the {part}, {min(others)} is no tensor of this model.")


def _type(name: str, tensor: object) -> torch.dtype:
    if not isinstance(tensor, torch.Tensor) or tensor.layout != torch.strided:
        raise ModelError(f"The model's state holds {name}, which is no dense tensor. Keep such state in a buffer.")
    if tensor.dtype not in _WIDENED:
        raise ModelError(f"{name} is of the type {tensor.dtype}, which a checkpoint cannot hold. Use torch.float32.")
    return _WIDENED[tensor.dtype]


def memory(tensor: torch.Tensor) -> memoryview:
    """A contiguous tensor's bytes, without a copy and without NumPy. The caller keeps the tensor alive."""
    return memoryview((ctypes.c_char * tensor.nbytes).from_address(tensor.data_ptr()) if tensor.nbytes else bytearray())
