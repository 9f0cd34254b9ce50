"""Random changes to an image. Assay seeds the generators for each step, so a replay makes the same ones."""

import random

import torch
from torch.nn import functional

SHIFT = 1


def augment(image: torch.Tensor) -> torch.Tensor:
    _, height, width = image.shape
    top, left = random.randint(0, 2 * SHIFT), random.randint(0, 2 * SHIFT)
    shifted = functional.pad(image, [SHIFT] * 4)[:, top : top + height, left : left + width]
    return shifted.flip(-1) if random.random() < 0.5 else shifted
