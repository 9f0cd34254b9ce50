"""Trains with nothing but PyTorch. It reads cases as JSON, and prints the weights that each ends with."""

import json
import sys
from typing import Any

import table
import torch
from torch.nn import functional


def train(case: dict[str, Any]) -> dict[str, list[float]]:
    network = table.build((6,), max(1, case["classes"]), dropout=0)
    network.load_state_dict({name: tensor(value) for name, value in case["weights"].items()}, strict=True)
    settings = case["optimizer"]
    decay = settings["weightDecay"]
    if settings["type"] == "SGD":
        optimizer = torch.optim.SGD(network.parameters(), momentum=settings["momentum"], weight_decay=decay, fused=True)
    else:
        rule = torch.optim.AdamW if settings["type"] == "ADAMW" else torch.optim.Adam
        betas = (settings["beta1"], settings["beta2"])
        optimizer = rule(network.parameters(), betas=betas, eps=settings["epsilon"], weight_decay=decay)
    anchors = [parameter.detach().clone() for parameter in network.parameters()]
    for step in case["steps"]:
        optimizer.param_groups[0]["lr"] = step["learningRate"]
        optimizer.zero_grad()
        outputs, labels = network(tensor(step["inputs"])), tensor(step["labels"])
        loss = (
            functional.cross_entropy(outputs, labels) if case["classes"] else functional.mse_loss(outputs[:, 0], labels)
        )
        loss.backward()
        if settings["clipNorm"]:
            torch.nn.utils.clip_grad_norm_(network.parameters(), settings["clipNorm"])
        if settings["proximal"]:
            distances = (now - then for now, then in zip(network.parameters(), anchors, strict=True))
            (settings["proximal"] / 2 * sum(distance.square().sum() for distance in distances)).backward()
        optimizer.step()
    return {name: value.flatten().tolist() for name, value in network.state_dict().items()}


def tensor(described: dict[str, Any]) -> torch.Tensor:
    return torch.tensor(described["values"]).reshape(described["shape"])


torch.set_num_threads(1)
print(json.dumps([train(case) for case in json.load(sys.stdin)]))
