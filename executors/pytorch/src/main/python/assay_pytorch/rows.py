"""What the data looks like, and the records in a batch."""

import json
from dataclasses import dataclass
from typing import Any

import torch

from assay_pytorch import tensors

Record = dict[str, Any]
# The label of a position that does not count, as in PyTorch's cross-entropy.
IGNORED = -100


@dataclass(frozen=True)
class Rows:
    """`tokens` is 0 for real inputs, `classes` is 0 for regression, and `records` is empty for rows of tensors."""

    input_shape: tuple[int, ...]
    tokens: int
    label_shape: tuple[int, ...]
    classes: int
    records: str = ""
    class_weights: tuple[float, ...] = ()

    @property
    def outputs(self) -> int:
        return max(1, self.classes)

    @property
    def unlabelled(self) -> bool:
        return self.records == "UNLABELLED"

    def weighted(self, losses: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        """Each label's loss, times the weight of its class."""
        if not self.class_weights:
            return losses
        return losses * torch.tensor(self.class_weights, device=losses.device)[labels.flatten()]


def records(inputs: torch.Tensor) -> list[Record | int]:
    """A whole number is the seed of a made-up row. So is the empty row that fills a batch up."""
    return [json.loads(bytes(tensors.memory(row)).rstrip(b"\0") or b"0") for row in inputs]
