"""A pretrained network, and the state that it is in."""

from collections.abc import Iterator
from typing import Any

import torch
import transformers

from assay_pytorch import engine, meter, tensors
from assay_pytorch.faults import ModelError
from assay_pytorch.optimizer import Optimizer
from assay_pytorch.pretrained import tasks
from assay_pytorch.pretrained.network import Network
from assay_pytorch.pretrained.survey import Survey
from assay_pytorch.rows import Rows, records
from assay_pytorch.tensors import Groups, Tensors
from assay_pytorch.wire import Header

# A language model has a score for each word at each position, so even without gradients few rows fit.
_ROWS_TO_SCORE = 8


class PretrainedModel:
    # Nothing but its state changes, and loading a base takes long.
    rebuilds = False
    has_metrics = False

    def __init__(self, definition: dict[str, Any], rows: Rows, device: torch.device) -> None:
        base, self._tuning = definition["folders"]["base"], definition["fineTuning"]
        self._rows = rows
        self._device = device
        engine.seed(0, device)
        self._network = Network(base, self._tuning, rows.outputs, device)
        config = self._network.bare.config
        self._task = tasks.TextTask(base, self._tuning, config) if rows.records else tasks.ImageTask(base, config)
        self._layout = tensors.layout(self._network.state)
        self._optimizer: Optimizer | None = None
        self._pass_rows: int | None = None
        self._survey: Survey | None = None
        self.meter = meter.Meter()
        self.parameters = sum(value.numel() for value in self._network.trained.values())
        self.buffers = [name for name in self._network.state if name not in self._network.trained]

    def initial_weights(self, seed: int) -> Tensors:
        engine.seed(seed, self._device)
        return tensors.portable(self._network.initial())

    def restore(self, weights: Tensors, optimizer_state: Tensors, settings: dict[str, Any]) -> None:
        tensors.require_layout("weights", weights, self._layout)
        with torch.no_grad():
            for name, value in self._network.state.items():
                value.copy_(weights[name])
        self._network.module.zero_grad(set_to_none=True)
        self._pass_rows = settings.get("microBatchSize")
        self._optimizer = Optimizer(settings, self._network.trained, optimizer_state)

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
        self.backward(inputs, labels)
        self._restored().step(index, learning_rate, scheduled)

    def save(self) -> Groups:
        return {"weights": tensors.portable(self._network.state), "optimizer": tensors.portable(self._restored().state)}

    def predict(self, inputs: torch.Tensor) -> torch.Tensor:
        if self._rows.unlabelled:
            raise ModelError("A language model has no scores for a row. Ask for its text.")
        return torch.cat([logits for logits, _ in self._scores(inputs, torch.zeros(len(inputs)))]).float()

    def evaluate(self, inputs: torch.Tensor, labels: torch.Tensor) -> tuple[torch.Tensor, int]:
        losses, correct = [], 0
        for logits, targets in self._scores(inputs, labels):
            losses.append(tasks.losses(logits, targets))
            if self._rows.classes:
                correct += int(((logits.argmax(-1) == targets) & ~losses[-1].isnan()).sum())
        return torch.cat(losses), correct

    def generate(self, inputs: torch.Tensor, seed: int, class_names: list[str]) -> bytes:
        """Always the likeliest token, whatever the base's own settings ask for."""
        task = self._task
        if not isinstance(task, tasks.TextTask) or not task.is_language_model:
            raise ModelError("A classifier makes no files. Ask for its scores.")
        most = min(self._tuning["maxNewTokens"], task.positions - 1)
        prompt = torch.tensor([task.encoder.prompt(records(inputs)[0])[most - task.positions :]], device=self._device)
        bare = self._network.bare
        bare.generation_config = transformers.GenerationConfig(
            max_new_tokens=most, eos_token_id=bare.generation_config.eos_token_id, pad_token_id=task.encoder.padding
        )
        self._network.train(False)
        with torch.no_grad(), self._precision():
            ids = bare.generate(input_ids=prompt, attention_mask=torch.ones_like(prompt))
        return task.encoder.text(ids[0, prompt.shape[1] :].tolist()).encode()

    def examine(self, inputs: torch.Tensor, held_out: bool) -> Header:
        if not isinstance(self._task, tasks.TextTask):
            if inputs.min() < 0 or inputs.max() > 1:
                return {"row": 0, "problem": "these are numbers that Assay has scaled. Save pixels as uint8."}
            return {"more": False}
        survey, self._survey = self._survey or Survey(self._task), None
        answer = survey.examine(inputs, held_out)
        self._survey = None if "problem" in answer else survey
        return answer

    def findings(self) -> Header:
        survey, self._survey = self._survey, None
        return survey.findings() if survey else {"settings": {}, "notes": [], "samples": []}

    def _restored(self) -> Optimizer:
        if self._optimizer is None:
            raise ValueError("no state has been restored")
        return self._optimizer

    def _passes(self, inputs: torch.Tensor, labels: torch.Tensor, rows: int) -> list[tasks.Pass]:
        return [self._task(*piece) for piece in zip(inputs.split(rows), labels.split(rows), strict=True)]

    def _precision(self) -> torch.autocast:
        return torch.autocast(self._device.type, torch.bfloat16, enabled=self._tuning["dtype"] == "bfloat16")

    def _logits(self, one: tasks.Pass) -> torch.Tensor:
        given = {name: v.to(self._device) if isinstance(v, torch.Tensor) else v for name, v in one.inputs.items()}
        with self._precision():
            logits: torch.Tensor = self._network.bare(**given).logits
        return logits

    def _scores(self, inputs: torch.Tensor, labels: torch.Tensor) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
        engine.seed(0, self._device)
        self._network.train(False)
        for one in self._passes(inputs, labels, self._pass_rows or _ROWS_TO_SCORE):
            with torch.no_grad():
                logits = self._logits(one)
            yield logits, one.targets.to(self._device)

    def backward(self, inputs: torch.Tensor, labels: torch.Tensor) -> None:
        """The loss is the mean over all labels of the step, however they fall into passes. With none, nothing moves."""
        self._network.train(True)
        passes = [one for one in self._passes(inputs, labels, self._pass_rows or len(inputs)) if one.labels]
        count = sum(one.labels for one in passes)
        total = torch.zeros((), device=self._device)
        for one in passes:
            targets = one.targets.to(self._device)
            loss = self._rows.weighted(tasks.losses(self._logits(one), targets), targets).sum() / count
            loss.backward()
            total += loss.detach()
        if passes:
            self.meter.add(total, sum(one.tokens for one in passes))
