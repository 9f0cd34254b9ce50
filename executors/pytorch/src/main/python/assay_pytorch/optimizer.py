"""PyTorch's own update rules, over state that a checkpoint can hold.

The functional forms are used because they take the state and the step count as arguments. They also spare each process
the second that torch.optim.Optimizer takes to import the compiler.
"""

from typing import Any

import torch
from torch.optim.adam import adam
from torch.optim.adamw import adamw
from torch.optim.sgd import sgd

from assay_pytorch import tensors
from assay_pytorch.exact import update
from assay_pytorch.tensors import Tensors

_HAS_FUSED_SGD = torch.__version__ >= "2.4"


def clip(parameters: list[torch.Tensor], settings: dict[str, Any]) -> None:
    if settings["clipNorm"] > 0 and settings.get("exact"):
        update.clip([parameter.grad for parameter in parameters], settings["clipNorm"])
    elif settings["clipNorm"] > 0:
        torch.nn.utils.clip_grad_norm_(parameters, settings["clipNorm"])


class Optimizer:
    def __init__(self, settings: dict[str, Any], parameters: Tensors, saved: Tensors) -> None:
        self._settings = settings
        self._parameters = parameters
        moments: tuple[str, ...] = ("exp_avg", "exp_avg_sq")
        if settings["type"] == "SGD":
            moments = ("momentum_buffer",) if settings["momentum"] else ()
        self._moments = {
            moment: {name: torch.zeros_like(value) for name, value in self._parameters.items()} for moment in moments
        }
        self.state = {
            f"{name}.{moment}": value for moment, values in self._moments.items() for name, value in values.items()
        }
        if settings["proximal"]:
            # A round starts with no state, so that is when the parameters are their own anchors.
            self.state |= {f"{name}.anchor": value.detach().clone() for name, value in self._parameters.items()}
        if saved:
            tensors.require_layout("optimizer's state", saved, tensors.layout(self.state))
            for name, value in saved.items():
                self.state[name].copy_(value)
        self._fused = _HAS_FUSED_SGD and all(
            value.is_cpu and value.dtype == torch.float32 and value.is_contiguous()
            for value in self._parameters.values()
        )

    def step(self, index: int, learning_rate: float, scheduled: float) -> None:
        """Applies the gradients and drops them. As in PyTorch, a parameter that has none stays as it is."""
        names, parameters, gradients = [], [], []
        for name, parameter in self._parameters.items():
            if (gradient := parameter.grad) is not None:
                if gradient.is_sparse:
                    gradient = parameter.grad = gradient.to_dense()
                names.append(name)
                parameters.append(parameter)
                gradients.append(gradient)
        moments = [[values[name] for name in names] for values in self._moments.values()]
        with torch.no_grad():
            clip(parameters, self._settings)
            if proximal := self._settings["proximal"]:
                for name, parameter, gradient in zip(names, parameters, gradients, strict=True):
                    gradient.add_(parameter - self.state[f"{name}.anchor"], alpha=proximal)
            self._update(parameters, gradients, moments, index, learning_rate)
        for parameter in parameters:
            parameter.grad = None

    def _update(self, parameters: Any, gradients: Any, moments: Any, index: int, learning_rate: float) -> None:
        settings = self._settings
        if settings.get("exact"):
            for each in zip(parameters, gradients, *moments, strict=True):
                update.step(settings, index, learning_rate, *each)
            return
        shared = {"lr": learning_rate, "weight_decay": settings["weightDecay"], "maximize": False}
        if settings["type"] == "SGD":
            buffers = moments[0] if moments else []
            shared |= {"momentum": settings["momentum"], "dampening": 0, "nesterov": False}
            if self._fused and gradients and all(gradient.is_contiguous() for gradient in gradients):
                # The kernel of SGD(fused=True), which makes one pass over the memory in place of three.
                torch._fused_sgd_(parameters, gradients, buffers, is_first_step=False, **shared)
            else:
                sgd(parameters, gradients, buffers, **shared)
            return
        counts = list(torch.full((len(parameters),), float(index), dtype=torch.float32, device="cpu").unbind())
        rule = adamw if settings["type"] == "ADAMW" else adam
        shared |= {"beta1": settings["beta1"], "beta2": settings["beta2"], "eps": settings["epsilon"]}
        rule(parameters, gradients, moments[0], moments[1], [], counts, amsgrad=False, **shared)
