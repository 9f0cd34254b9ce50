"""Batches and settings as Assay sends them."""

import json

import torch

SGD = {"type": "SGD", "momentum": 0, "weightDecay": 0, "clipNorm": 0, "proximal": 0}
CPU = torch.device("cpu")


def packed(*rows: object) -> torch.Tensor:
    texts = [json.dumps(row).encode() for row in rows]
    width = (max(map(len, texts)) // 8 + 1) * 8
    together = bytearray(b"".join(text.ljust(width, b"\0") for text in texts))
    return torch.frombuffer(together, dtype=torch.int64).view(len(rows), -1)


def copied(state: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {name: value.clone() for name, value in state.items()}
