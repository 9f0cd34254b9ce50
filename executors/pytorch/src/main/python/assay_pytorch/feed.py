"""Makes a network's inputs and labels of a batch, with the file's own collate() if it has one."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from assay_pytorch.faults import ModelError
from assay_pytorch.rows import Record, Rows, records
from assay_pytorch.source import Source


class Feed:
    def __init__(self, source: Source, rows: Rows, device: torch.device) -> None:
        self._source = source
        self._rows = rows
        self._device = device
        folder = source.folders.get("samples")
        self._samples = Path(folder, ".samples.jsonl").read_bytes().splitlines() if folder else []

    def __call__(self, inputs: torch.Tensor, labels: torch.Tensor | None, training: bool) -> tuple[Any, torch.Tensor]:
        """Rows to predict on have no labels, and get zeros."""
        if labels is None:
            kind = torch.int64 if self._rows.classes else torch.float32
            labels = torch.zeros(len(inputs), *self._rows.label_shape, dtype=kind)
        if self._source.collate is None:
            return inputs.to(self._device), labels.to(self._device)
        made = self._source.collate(self._dicts(inputs, labels), training)
        if not isinstance(made, (tuple, list)) or len(made) != 2 or not isinstance(made[1], torch.Tensor):
            raise ModelError(f"collate() in {self._source.file} has to return the inputs and a tensor of labels.")
        return self._moved(made[0]), made[1].to(self._device)

    def _dicts(self, inputs: torch.Tensor, labels: torch.Tensor) -> list[Record]:
        rows = [self._real(row) for row in records(inputs)] if self._rows.records else [{"inputs": r} for r in inputs]
        if self._rows.unlabelled:
            return rows
        return [
            row | {"label": label if label.dim() else label.item()} for row, label in zip(rows, labels, strict=True)
        ]

    def _real(self, row: Record | int) -> Record:
        if isinstance(row, dict):
            return row
        if not self._samples:
            raise ModelError("The pytorch executor tries a model on some of its records, so they cannot stay on sites.")
        sample: Record = json.loads(self._samples[row % len(self._samples)])
        return sample

    def _moved(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {name: self._moved(part) for name, part in value.items()}
        if type(value) in (tuple, list):
            return type(value)(self._moved(part) for part in value)
        return value.to(self._device) if isinstance(value, torch.Tensor) else value


def call(network: torch.nn.Module, inputs: Any) -> Any:
    """A dict holds keyword arguments, and a tuple positional ones."""
    if isinstance(inputs, dict):
        return network(**inputs)
    return network(*inputs) if type(inputs) is tuple else network(inputs)
