"""Goes through the owner's rows of text before a job starts."""

import torch

from assay_pytorch.faults import ModelError
from assay_pytorch.pretrained.tasks import TextTask
from assay_pytorch.pretrained.text import RowError
from assay_pytorch.rows import records
from assay_pytorch.wire import Header


class Survey:
    def __init__(self, task: TextTask) -> None:
        self._task = task
        self._rows = self._cut = self._empty = 0
        self._labels = {False: 0, True: 0}
        self._training_rows = self._padded_tokens = 0

    def examine(self, inputs: torch.Tensor, held_out: bool) -> Header:
        longest = 0
        for index, row in enumerate(records(inputs)):
            try:
                tokens = self._task.encode(row)
            except RowError as error:
                return {"row": index, "problem": str(error)}
            labels = tokens.labels if self._task.is_language_model else 1
            self._rows += 1
            self._cut += tokens.was_cut
            self._empty += labels == 0
            self._labels[held_out] += labels
            longest = max(longest, len(tokens.ids))
        if not held_out:
            self._training_rows += len(inputs)
            self._padded_tokens += longest * len(inputs)
        return {"more": True}

    def findings(self) -> Header:
        limit = f"model.maxLength ({self._task.encoder.max_length})"
        if not all(self._labels.values()):
            which = "held-out" if self._labels[False] else "training"
            raise ModelError(
                f"Within {limit}, no {which} row has a token to predict. Raise it, or shorten the prompts."
            )
        notes = []
        if self._cut:
            notes.append(f"{self._cut} of {self._rows} rows are longer than {limit}, and are cut at their end.")
        if self._empty:
            notes.append(
                f"{self._empty} of {self._rows} rows have no token to predict within {limit}, and do not count."
            )
        usual = max(1, round(self._padded_tokens / self._training_rows))
        settings = {"usualLength": usual, "tokenizerClass": self._task.tokenizer_class}
        return {"settings": settings, "notes": notes, "samples": []}
