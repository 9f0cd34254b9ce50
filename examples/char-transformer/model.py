"""A small transformer that predicts the next character."""

import torch
from torch import nn
from torch.nn import functional


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.split = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.join = nn.Linear(width, width)
        self.mix = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        queries, keys, values = self.split(hidden).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(queries, keys, values, is_causal=True)
        hidden = hidden + self.join(attended.transpose(1, 2).flatten(2))
        return hidden + self.mix(hidden)


class Transformer(nn.Module):
    def __init__(self, tokens: int, context: int, width: int, depth: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(tokens, width)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.position = nn.Parameter(0.1 * torch.randn(context, width))
        self.blocks = nn.Sequential(*(Block(width, heads=4) for _ in range(depth)), nn.LayerNorm(width))
        self.head = nn.Linear(width, tokens, bias=False)
        self.head.weight = self.embedding.weight

    def forward(self, characters: torch.Tensor) -> torch.Tensor:
        return self.head(self.blocks(self.embedding(characters) + self.position[: characters.shape[1]]))


def build(tokens: int, input_shape: tuple[int], width: int = 64, depth: int = 2) -> nn.Module:
    return Transformer(tokens, input_shape[0], width, depth)


def predict(network: nn.Module, inputs: torch.Tensor, class_names: list[str]) -> str:
    """For `assay predict --files`: 200 characters that go on from a prompt, drawn by the seeded generator."""
    text = ""
    for _ in range(200):
        drawn = torch.multinomial(network(inputs)[:, -1].softmax(-1), 1)
        inputs = torch.cat([inputs[:, 1:], drawn], dim=1)
        text += class_names[int(drawn)]
    return text
