"""The owner's network, and the state that it is in."""

import json
import math
from typing import Any

import torch
from torch.nn import functional

from assay_pytorch import engine, export, meter, tensors
from assay_pytorch.faults import ModelError
from assay_pytorch.feed import Feed, call
from assay_pytorch.optimizer import Optimizer
from assay_pytorch.own_optimizer import OwnOptimizer
from assay_pytorch.rows import IGNORED, Rows, records
from assay_pytorch.source import Source
from assay_pytorch.tensors import Groups, Tensors
from assay_pytorch.wire import Header

_CPU = torch.device("cpu")
_LARGEST_FILE = 4 << 20
_SAMPLES = 8
_MOST_METRICS = 32
_LONGEST_NAME = 64


class Model:
    # Its code may keep what no checkpoint holds, so each task builds it anew.
    rebuilds = True

    def __init__(self, definition: dict[str, Any], rows: Rows, device: torch.device) -> None:
        self._rows = rows
        self._device = device
        threads = torch.get_num_threads()
        # Whatever the file draws outside the state, such as a fixed projection, is then the same in every process.
        engine.seed(0, device)
        self._source = Source(definition, rows)
        self._feed = Feed(self._source, rows, device)
        self._network = self._build(0).to(device)
        # Training scripts often set these for speed, but they are the machine's to choose.
        torch.set_num_threads(threads)
        engine.make_deterministic(device)
        self._layout = tensors.layout(self._state(self._network))
        self._optimizer: Optimizer | OwnOptimizer | None = None
        self._pass_rows: int | None = None
        self._training: bool | None = None
        self._samples: list[str] = []
        self._collected: list[tuple[torch.Tensor, torch.Tensor]] = []
        self.meter = meter.Meter()
        self.has_metrics = self._source.metrics is not None
        if self.parameters == 0:
            raise ModelError(f"The model of {self._source.file} has nothing to train. Leave a parameter unfrozen.")
        if rows.class_weights and self._source.loss is not None:
            raise ModelError(f"{self._source.file} has its own loss(). Weigh the classes there, not in the job file.")

    @property
    def parameters(self) -> int:
        return sum(parameter.numel() for parameter in self._network.parameters() if parameter.requires_grad)

    @property
    def buffers(self) -> list[str]:
        state = self._network.state_dict(keep_vars=True)
        return [name for name, value in state.items() if not isinstance(value, torch.nn.Parameter)]

    def initial_weights(self, seed: int) -> Tensors:
        return tensors.portable(self._state(self._build(seed)))

    def restore(self, weights: Tensors, optimizer_state: Tensors, settings: dict[str, Any]) -> None:
        tensors.require_layout("weights", weights, self._layout)
        # Without its version numbers, a module would take the state for an old one and convert it.
        state = self._network.state_dict()
        state.update(weights)
        self._network.load_state_dict(state, strict=True)
        # A step that failed may have left some.
        self._network.zero_grad(set_to_none=True)
        self._collected = []
        self._pass_rows = settings.get("microBatchSize")
        # A tied parameter is listed once, under its first name.
        trained: Tensors = {name: value for name, value in self._network.named_parameters() if value.requires_grad}
        if self._source.optimizer is None:
            self._optimizer = Optimizer(settings, trained, optimizer_state)
            return
        made = self._source.optimizer(self._network)
        if not isinstance(made, torch.optim.Optimizer):
            raise ModelError(f"optimizer() in {self._source.file} returned {_describe(made)}. Return an Optimizer.")
        self._optimizer = OwnOptimizer(settings, trained, optimizer_state, made)

    def step(
        self,
        index: int,
        seed: int,
        learning_rate: float,
        inputs: torch.Tensor,
        labels: torch.Tensor,
        scheduled: float = 1,
    ) -> None:
        engine.seed(seed, self._device)
        self.meter.add(self.backward(inputs, labels), inputs.numel() if self._rows.tokens else 0)
        self._restored().step(index, learning_rate, scheduled)

    def save(self) -> Groups:
        weights = self._state(self._network)
        tensors.require_layout("state after training", weights, self._layout)
        return {"weights": tensors.portable(weights), "optimizer": tensors.portable(self._restored().state)}

    def predict(self, inputs: torch.Tensor) -> torch.Tensor:
        return self._score(inputs, None)[0]

    def generate(self, inputs: torch.Tensor, seed: int, class_names: list[str]) -> bytes:
        engine.seed(seed, self._device)
        # The owner's function may switch modes, so the next call must not rely on this one.
        self._training = None
        self._network.eval()
        with torch.no_grad():
            given = self._feed(inputs, None, training=False)[0]
            made = self._source.predict(self._network, given, seed=seed, class_names=class_names)
        if not isinstance(made, (str, bytes, bytearray)):
            raise ModelError(f"predict() in {self._source.file} returned {_describe(made)}. Return bytes or a str.")
        content = made.encode() if isinstance(made, str) else bytes(made)
        if len(content) > _LARGEST_FILE:
            raise ModelError(f"predict() in {self._source.file} returned {len(content)} bytes. Return at most 4 MiB.")
        return content

    def to_onnx(self, inputs: torch.Tensor) -> bytes:
        if self._source.collate is not None:
            raise ModelError(f"collate() in {self._source.file} makes its inputs, and ONNX cannot hold that.")
        self._training = None
        return export.to_onnx(self._network, inputs.to(self._device), (*self._rows.label_shape, self._rows.outputs))

    def evaluate(self, inputs: torch.Tensor, labels: torch.Tensor) -> tuple[torch.Tensor, int]:
        """Each label's standard loss, and how many were predicted."""
        outputs, labels = self._score(inputs, labels)
        losses = self._standard_loss(outputs, labels, "none")
        if self._rows.classes == 0:
            return losses[labels.flatten() != IGNORED] if self._rows.unlabelled else losses, 0
        return losses, int(((outputs.argmax(-1) == labels).flatten() & ~losses.isnan()).sum())

    def collect(self, inputs: torch.Tensor, labels: torch.Tensor) -> None:
        outputs, labels = self._score(inputs, labels)
        if self._rows.unlabelled:
            # Batches differ in length, so their positions are laid end to end.
            counted = labels != IGNORED
            outputs, labels = outputs[counted], labels[counted]
        self._collected.append(
            (outputs.squeeze(-1).cpu() if labels.is_floating_point() else outputs.cpu(), labels.cpu())
        )

    def metrics(self) -> dict[str, float]:
        """Of all that was collected at once, since a figure such as F1 is no mean over batches."""
        outputs, labels = (torch.cat(parts) for parts in zip(*self._collected, strict=True))
        self._collected = []
        made = self._source.metrics(outputs, labels) if self._source.metrics else {}
        try:
            figures = {name: float(value) for name, value in made.items()}
            if len(figures) <= _MOST_METRICS and all(len(name) <= _LONGEST_NAME for name in figures):
                return {name: value for name, value in figures.items() if math.isfinite(value)}
        except (AttributeError, TypeError, ValueError):
            pass
        raise ModelError(f"metrics() in {self._source.file} has to return a dict of up to 32 short names and numbers.")

    def examine(self, inputs: torch.Tensor, held_out: bool) -> Header:
        if not held_out:
            self._samples += [json.dumps(row) for row in records(inputs)]
        return {"more": not held_out and len(self._samples) < _SAMPLES}

    def findings(self) -> Header:
        samples, self._samples = self._samples[:_SAMPLES], []
        return {"settings": {}, "notes": self._source.notes, "samples": samples}

    def _state(self, network: torch.nn.Module) -> Tensors:
        """Beside a base, what is frozen is taken to come from that, and is no part of the state."""
        if "base" not in self._source.folders:
            return network.state_dict()
        state = network.state_dict(keep_vars=True).items()
        return {
            name: value for name, value in state if not isinstance(value, torch.nn.Parameter) or value.requires_grad
        }

    def _build(self, seed: int) -> torch.nn.Module:
        engine.seed(seed, self._device)
        network = self._source.build()
        if any(torch.nn.parameter.is_lazy(value) for value in (*network.parameters(), *network.buffers())):
            whole = self._rows.tokens or self._rows.records
            zeros = torch.zeros(2, *self._rows.input_shape, dtype=torch.int64 if whole else torch.float32)
            with torch.no_grad():
                call(network.to(_CPU).eval(), Feed(self._source, self._rows, _CPU)(zeros, None, training=False)[0])
        return network

    def _restored(self) -> Optimizer | OwnOptimizer:
        if self._optimizer is None:
            raise ValueError("no state has been restored")
        return self._optimizer

    def _set_training(self, training: bool) -> None:
        if self._training != training:
            self._network.train(training)
            self._training = training

    def _score(self, inputs: torch.Tensor, labels: torch.Tensor | None) -> tuple[torch.Tensor, torch.Tensor]:
        engine.seed(0, self._device)
        self._set_training(False)
        with torch.no_grad():
            given, labels = self._feed(inputs, labels, training=False)
            return self._shaped(call(self._network, given), labels), labels

    def backward(self, inputs: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        self._set_training(True)
        if self._pass_rows is None or self._pass_rows >= len(inputs):
            loss = self._loss(*self._feed(inputs, labels, training=True))
            loss.backward()
            return loss.detach()
        pieces = zip(inputs.split(self._pass_rows), labels.split(self._pass_rows), strict=True)
        passes = [self._feed(*piece, training=True) for piece in pieces]
        counts = [int((made != IGNORED).sum()) if self._rows.unlabelled else len(made) for _, made in passes]
        total = torch.zeros((), device=self._device)
        for made, count in zip(passes, counts, strict=True):
            if count:
                loss = self._loss(*made) * (count / sum(counts))
                loss.backward()
                total += loss.detach().sum()
        return total

    def _loss(self, inputs: Any, labels: torch.Tensor) -> torch.Tensor:
        outputs = call(self._network, inputs)
        if self._rows.class_weights:
            each = self._standard_loss(self._shaped(outputs, labels), labels, "none")
            loss: object = self._rows.weighted(each, labels).sum() / max(1, len(each))
        elif self._source.loss is None:
            loss = self._standard_loss(self._shaped(outputs, labels), labels, "mean")
        else:
            # Against labels of [rows], outputs of [rows, 1] would broadcast to a square, and train on nonsense.
            if self._rows.classes == 0 and isinstance(outputs, torch.Tensor) and outputs.shape == (*labels.shape, 1):
                outputs = outputs.squeeze(-1)
            loss = self._source.loss(outputs, labels)
        if not isinstance(loss, torch.Tensor) or loss.numel() != 1:
            raise ModelError(f"loss() in {self._source.file} returned {_describe(loss)}. Return a tensor of one value.")
        if not loss.requires_grad:
            raise ModelError(f"In {self._source.file}, the loss depends on no parameter. Look for a stray detach().")
        return loss

    def _standard_loss(self, outputs: torch.Tensor, labels: torch.Tensor, reduction: str) -> torch.Tensor:
        if labels.is_floating_point():
            return functional.mse_loss(outputs.flatten(), labels.flatten(), reduction=reduction)
        if self._rows.unlabelled and reduction == "mean" and not (labels != IGNORED).any():
            return outputs.sum() * 0
        return functional.cross_entropy(outputs.flatten(0, -2), labels.flatten(), reduction=reduction)

    def _shaped(self, outputs: object, labels: torch.Tensor) -> torch.Tensor:
        rows = len(labels)
        if self._rows.unlabelled and not labels.is_floating_point():
            if isinstance(outputs, torch.Tensor) and outputs.shape[:-1] == labels.shape:
                return outputs.float()
            raise ModelError(
                f"For labels of {list(labels.shape)}, the model of {self._source.file} returned {_describe(outputs)}."
                " Return a tensor with one more dimension: a score for each class."
            )
        needed = (*(labels.shape if self._rows.unlabelled else (rows, *self._rows.label_shape)), self._rows.outputs)
        if isinstance(outputs, torch.Tensor):
            if outputs.shape == needed:
                return outputs.float()
            if self._rows.classes == 0 and outputs.shape == needed[:-1]:
                return outputs.unsqueeze(-1).float()
        given = f"{rows} records" if self._rows.records else f"inputs of {[rows, *self._rows.input_shape]}"
        meaning = f"a score for each of {self._rows.classes} classes" if self._rows.classes else "one number"
        raise ModelError(
            f"For {given}, the model of {self._source.file} returned"
            f" {_describe(outputs)}. Return a tensor of {list(needed)}: {meaning} for each label."
        )


def _describe(value: object) -> str:
    return f"a tensor of {list(value.shape)}" if isinstance(value, torch.Tensor) else f"a {type(value).__name__}"
