"""An optimizer that the owner's file makes, over state that a checkpoint can hold."""

import struct
from typing import Any

import torch

from assay_pytorch.faults import ModelError
from assay_pytorch.optimizer import clip
from assay_pytorch.tensors import Tensors


class OwnOptimizer:
    """Its state goes by `NAME/KEY/TYPE`. No sketch knows such names, so none claims to bound a lie in it."""

    def __init__(self, settings: dict[str, Any], parameters: Tensors, saved: Tensors, made: Any) -> None:
        if settings["proximal"]:
            raise ModelError("training.optimizer.proximal cannot apply to the file's own optimizer(). Remove one.")
        self._settings = settings
        self._parameters = parameters
        self._optimizer = made
        self._rates = [group["lr"] for group in made.param_groups]
        if settings.get("exact"):
            # Left to itself, PyTorch takes other steps on a GPU.
            for group in made.param_groups:
                group.update({key: False for key in ("foreach", "fused") if key in group})
        for entry, value in saved.items():
            name, key, kind = entry.rsplit("/", 2)
            made.state[parameters[name]][key] = _restored(value, kind, parameters[name], key)

    @property
    def state(self) -> Tensors:
        saved = {}
        for name, parameter in self._parameters.items():
            for key, value in self._optimizer.state.get(parameter, {}).items():
                kind, tensor = _saved(key, value)
                saved[f"{name}/{key}/{kind}"] = tensor
        return saved

    def step(self, index: int, learning_rate: float, scheduled: float) -> None:
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = None if rate is None else rate * scheduled
        with torch.no_grad():
            clip([value for value in self._parameters.values() if value.grad is not None], self._settings)
        self._optimizer.step()
        for parameter in self._parameters.values():
            parameter.grad = None


def _saved(key: str, value: object) -> tuple[str, torch.Tensor]:
    if isinstance(value, torch.Tensor):
        return str(value.dtype).removeprefix("torch."), value
    if value is None:
        return "None", torch.tensor(0)
    if isinstance(value, int):
        return "Int", torch.tensor(int(value))
    if isinstance(value, float):
        return "Float", torch.tensor(struct.unpack("q", struct.pack("d", value))[0])
    raise ModelError(
        f"The optimizer keeps a {type(value).__name__} as '{key}'. A checkpoint holds tensors and numbers."
    )


def _restored(value: torch.Tensor, kind: str, parameter: torch.Tensor, key: str) -> object:
    if kind == "None":
        return None
    if kind == "Int":
        return int(value)
    if kind == "Float":
        return struct.unpack("d", struct.pack("q", int(value)))[0]
    # As in PyTorch's own load_state_dict, a step count stays on the CPU.
    return value.to("cpu" if key == "step" else parameter.device, getattr(torch, kind))
