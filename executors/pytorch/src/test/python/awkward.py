"""A model of tokens with every kind of state that is easy to lose."""

import random

import numpy as np
import torch
from torch import nn
from torch.nn import functional


class Awkward(nn.Module):
    def __init__(self, tokens: int, context: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(tokens, 8)
        self.position = nn.Embedding(context, 8, sparse=True)
        self.frozen = nn.Linear(8, 8).requires_grad_(False)
        self.unused = nn.Linear(2, 2)
        self.lazy = nn.LazyLinear(8)
        self.head = nn.Linear(8, tokens, bias=False)
        self.head.weight = self.embedding.weight
        self.register_buffer("steps", torch.zeros((), dtype=torch.int32))
        self.register_buffer("odd", torch.zeros(1, dtype=torch.bool))
        self.register_buffer("projection", torch.randn(8, 8), persistent=False)
        self.places: torch.Tensor | None = None

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        print("A model may print.")
        if self.places is None:
            self.places = torch.arange(tokens.shape[1])
        hidden = self.embedding(tokens) + self.position(self.places)
        if self.training:
            self.steps = self.steps + 1
            self.odd.logical_not_()
            hidden = functional.dropout(hidden) * (1 + random.random() + np.random.rand()) / self.steps
        return self.head(self.lazy(self.frozen(hidden) @ self.projection))


def build(tokens: int, input_shape: tuple[int]) -> nn.Module:
    return Awkward(tokens, input_shape[0])


def loss(outputs: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    return functional.cross_entropy(outputs.transpose(1, 2), labels, label_smoothing=0.1)


def predict(network: nn.Module, inputs: torch.Tensor, class_names: list[str]) -> str:
    drawn = torch.multinomial(torch.ones_like(network(inputs)[0, -1]), 20, replacement=True)
    return "".join(class_names[int(index)] for index in drawn)
