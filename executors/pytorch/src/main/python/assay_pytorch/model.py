"""The owner's network, and the state that it is in."""

from typing import Any

import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from assay_pytorch import engine, tensors
from assay_pytorch.faults import ModelError
from assay_pytorch.optimizer import Optimizer
from assay_pytorch.source import Rows, Source
from assay_pytorch.tensors import Groups, Tensors

_CPU = torch.device("cpu")
_LARGEST_FILE = 4 << 20


class Model:
    def __init__(self, definition: dict[str, Any], rows: Rows, device: torch.device) -> None:
        self._rows = rows
        self._device = device
        threads = torch.get_num_threads()
        # Whatever the file draws outside the state, such as a fixed projection, is then the same in every process.
        engine.seed(0, device)
        self._source = Source(definition["file"], definition["text"], definition["arguments"], rows)
        self._network = self._build(0).to(device)
        # Training scripts often set these for speed, but they are the machine's to choose.
        torch.set_num_threads(threads)
        engine.make_deterministic(device)
        self._layout = tensors.layout(self._network.state_dict())
        self._optimizer: Optimizer | None = None
        self._training: bool | None = None
        if self.parameters == 0:
            raise ModelError(f"The model of {self._source.file} has nothing to train. Leave a parameter unfrozen.")

    @property
    def parameters(self) -> int:
        return sum(parameter.numel() for parameter in self._network.parameters() if parameter.requires_grad)

    @property
    def buffers(self) -> list[str]:
        state = self._network.state_dict(keep_vars=True)
        return [name for name, value in state.items() if not isinstance(value, torch.nn.Parameter)]

    def initial_weights(self, seed: int) -> Tensors:
        return tensors.portable(self._build(seed).state_dict())

    def restore(self, weights: Tensors, optimizer_state: Tensors, settings: dict[str, Any]) -> None:
        tensors.require_layout("weights", weights, self._layout)
        # Without its version numbers, a module would take the state for an old one and convert it.
        state = self._network.state_dict()
        state.update(weights)
        self._network.load_state_dict(state, strict=True)
        # A step that failed may have left some.
        self._network.zero_grad(set_to_none=True)
        self._optimizer = Optimizer(settings, self._network, optimizer_state)

    def step(self, index: int, seed: int, learning_rate: float, inputs: torch.Tensor, labels: torch.Tensor) -> None:
        engine.seed(seed, self._device)
        self._backward(inputs, labels)
        self._restored().step(index, learning_rate)

    def save(self) -> Groups:
        weights = self._network.state_dict()
        tensors.require_layout("state after training", weights, self._layout)
        return {"weights": tensors.portable(weights), "optimizer": tensors.portable(self._restored().state)}

    def predict(self, inputs: torch.Tensor) -> torch.Tensor:
        engine.seed(0, self._device)
        self._set_training(False)
        with torch.no_grad():
            return self._shaped(self._network(inputs.to(self._device)), len(inputs))

    def generate(self, inputs: torch.Tensor, seed: int, class_names: list[str]) -> bytes:
        engine.seed(seed, self._device)
        # The owner's function may switch modes, so the next call must not rely on this one.
        self._training = None
        self._network.eval()
        with torch.no_grad():
            made = self._source.predict(self._network, inputs.to(self._device), seed=seed, class_names=class_names)
        if not isinstance(made, (str, bytes, bytearray)):
            raise ModelError(f"predict() in {self._source.file} returned {_describe(made)}. Return bytes or a str.")
        content = made.encode() if isinstance(made, str) else bytes(made)
        if len(content) > _LARGEST_FILE:
            raise ModelError(f"predict() in {self._source.file} returned {len(content)} bytes. Return at most 4 MiB.")
        return content

    def evaluate(self, inputs: torch.Tensor, labels: torch.Tensor) -> tuple[torch.Tensor, int]:
        """Each label's standard loss, and how many were predicted."""
        outputs, labels = self.predict(inputs), labels.to(self._device)
        losses = self._standard_loss(outputs, labels, "none")
        if self._rows.classes == 0:
            return losses, 0
        return losses, int(((outputs.argmax(-1) == labels).flatten() & ~losses.isnan()).sum())

    def count_flops(self, inputs: torch.Tensor, labels: torch.Tensor) -> int:
        from torch.utils.flop_counter import FlopCounterMode

        counter = FlopCounterMode(display=False)
        # The counter does not know the CPU's fused kernels for attention and recurrent layers.
        fused, torch.backends.mkldnn.enabled = torch.backends.mkldnn.enabled, False
        try:
            with sdpa_kernel(SDPBackend.MATH), counter:
                self._backward(inputs, labels)
        finally:
            torch.backends.mkldnn.enabled = fused
        return int(counter.get_total_flops())

    def _build(self, seed: int) -> torch.nn.Module:
        engine.seed(seed, self._device)
        network = self._source.build()
        if any(torch.nn.parameter.is_lazy(value) for value in (*network.parameters(), *network.buffers())):
            zeros = torch.zeros(2, *self._rows.input_shape, dtype=torch.int64 if self._rows.tokens else torch.float32)
            with torch.no_grad():
                network.to(_CPU).eval()(zeros)
        return network

    def _restored(self) -> Optimizer:
        if self._optimizer is None:
            raise ValueError("no state has been restored")
        return self._optimizer

    def _set_training(self, training: bool) -> None:
        if self._training != training:
            self._network.train(training)
            self._training = training

    def _backward(self, inputs: torch.Tensor, labels: torch.Tensor) -> None:
        self._set_training(True)
        outputs, labels = self._network(inputs.to(self._device)), labels.to(self._device)
        if self._source.loss is None:
            loss: object = self._standard_loss(self._shaped(outputs, len(inputs)), labels, "mean")
        else:
            # Against labels of [rows], outputs of [rows, 1] would broadcast to a square, and train on nonsense.
            if self._rows.classes == 0 and isinstance(outputs, torch.Tensor) and outputs.shape == (*labels.shape, 1):
                outputs = outputs.squeeze(-1)
            loss = self._source.loss(outputs, labels)
        if not isinstance(loss, torch.Tensor) or loss.numel() != 1:
            raise ModelError(f"loss() in {self._source.file} returned {_describe(loss)}. Return a tensor of one value.")
        if not loss.requires_grad:
            raise ModelError(f"In {self._source.file}, the loss depends on no parameter. Look for a stray detach().")
        loss.backward()

    def _standard_loss(self, outputs: torch.Tensor, labels: torch.Tensor, reduction: str) -> torch.Tensor:
        if self._rows.classes == 0:
            return functional.mse_loss(outputs.flatten(), labels.flatten(), reduction=reduction)
        return functional.cross_entropy(outputs.flatten(0, -2), labels.flatten(), reduction=reduction)

    def _shaped(self, outputs: object, rows: int) -> torch.Tensor:
        needed = (rows, *self._rows.label_shape, self._rows.outputs)
        if isinstance(outputs, torch.Tensor):
            if outputs.shape == needed:
                return outputs.float()
            if self._rows.classes == 0 and outputs.shape == needed[:-1]:
                return outputs.unsqueeze(-1).float()
        meaning = f"a score for each of {self._rows.classes} classes" if self._rows.classes else "one number"
        raise ModelError(
            f"For inputs of {[rows, *self._rows.input_shape]}, the model of {self._source.file} returned"
            f" {_describe(outputs)}. Return a tensor of {list(needed)}: {meaning} for each label."
        )


def _describe(value: object) -> str:
    return f"a tensor of {list(value.shape)}" if isinstance(value, torch.Tensor) else f"a {type(value).__name__}"
