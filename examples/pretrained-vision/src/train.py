"""What Assay calls: the network, how rows become a batch, and a figure of our own."""

from typing import Any

import torch
from torch import nn
from wardrobe.augmentation import augment
from wardrobe.network import Classifier


def build(base: str, classes: int) -> nn.Module:
    return Classifier(base, classes)


def collate(rows: list[dict[str, Any]], training: bool) -> tuple[torch.Tensor, torch.Tensor]:
    images = [augment(row["inputs"]) if training else row["inputs"] for row in rows]
    return torch.stack(images), torch.tensor([row["label"] for row in rows])


def metrics(outputs: torch.Tensor, labels: torch.Tensor) -> dict[str, float]:
    among_best_three = (outputs.topk(3).indices == labels[:, None]).any(dim=1)
    return {"top3": among_best_three.float().mean().item()}
