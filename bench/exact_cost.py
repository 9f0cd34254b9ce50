"""What a step costs in exact arithmetic, against native float32 on the same core. Steps of the two take turns."""

import argparse
import contextlib
import cProfile
import ctypes
import itertools
import json
import pstats
import statistics
import time
from pathlib import Path
from typing import Any

import torch
from assay_pytorch import engine
from assay_pytorch.exact.mode import exact
from assay_pytorch.model import Model
from assay_pytorch.rows import Rows

CPU = torch.device("cpu")
PLAIN = {"weightDecay": 0, "clipNorm": 0, "proximal": 0}
CNN = """
from torch.nn import *
def build():
    features = Conv2d(1, 16, 5), ReLU(), MaxPool2d(2), Conv2d(16, 32, 5), ReLU(), MaxPool2d(2), Flatten()
    return Sequential(*features, Linear(512, 128), ReLU(), Linear(128, 10))
"""
Setup = tuple[Any, dict[str, Any], torch.Tensor, torch.Tensor]


def cnn(options: argparse.Namespace) -> Setup:
    """As in jobs/fashion-cnn.yaml."""
    model = Model({"file": "cnn.py", "text": CNN, "arguments": {}}, Rows((1, 28, 28), 0, (), 10), CPU)
    return model, PLAIN | {"type": "SGD", "momentum": 0.9}, torch.rand(64, 1, 28, 28), torch.randint(10, [64])


def lora(options: argparse.Namespace) -> Setup:
    """As in examples/newton-lora, with rows that are all as long as they may be."""
    from assay_pytorch.pretrained.model import PretrainedModel
    from huggingface_hub import snapshot_download

    base = snapshot_download("distilbert/distilgpt2", allow_patterns=["*.json", "*.txt", "model.safetensors"])
    adapter = {"peft_type": "LORA", "r": 8, "lora_alpha": 16, "lora_dropout": 0.05, "target_modules": ["c_attn"]}
    tuning = {"task": "causalLm", "maxLength": options.length, "usualLength": None, "dtype": "float32"}
    definition = {"folders": {"base": base}, "fineTuning": tuning | {"gradientCheckpointing": False, "lora": adapter}}
    model = PretrainedModel(definition, Rows((9,), 0, (), 0, "UNLABELLED"), CPU)
    text = Path(argparse.__file__).read_text()
    rows = [json.dumps({"text": text[at * 4000 : at * 4000 + 4000]}).encode().ljust(8192, b"\0") for at in range(4)]
    inputs = torch.frombuffer(bytearray(b"".join(rows)), dtype=torch.int64).view(4, -1)
    return model, PLAIN | {"type": "ADAMW", "beta1": 0.9, "beta2": 0.999, "epsilon": 1e-8}, inputs, torch.zeros(4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=["cnn", "lora"])
    parser.add_argument("--pairs", type=int, default=7)
    parser.add_argument("--length", type=int, default=64, help="the tokens in each of the 4 rows of lora")
    parser.add_argument("--profile", action="store_true", help="also show where an exact step's time goes")
    options = parser.parse_args()
    # As in a host's child process, freed memory is kept.
    for setting, size in ((-3, 32 << 20), (-1, 256 << 20)):
        ctypes.CDLL(None).mallopt(setting, size)
    engine.start("cpu", 1)
    model, optimizer, inputs, labels = {"cnn": cnn, "lora": lora}[options.model](options)
    weights, steps = {name: value.clone() for name, value in model.initial_weights(0).items()}, itertools.count()

    def seconds(is_exact: bool, profile: cProfile.Profile | None = None) -> float:
        repeats = 20 if options.model == "cnn" else 1
        with exact() if is_exact else contextlib.nullcontext():
            model.restore(weights, {}, optimizer | {"exact": is_exact})
            started = time.process_time()
            with profile or contextlib.nullcontext():
                for index in range(repeats):
                    model.step(index, next(steps), 0.002, inputs, labels)
            return (time.process_time() - started) / repeats

    pairs = [(seconds(False), seconds(True)) for _ in range(1 + options.pairs)][1:]
    native, exactly = (statistics.median(side) * 1000 for side in zip(*pairs, strict=True))
    ratios = sorted(exactly / native for native, exactly in pairs)
    print(f"{options.model}: native {native:.1f} ms, exact {exactly:.1f} ms")
    print(f"{statistics.median(ratios):.2f} times, from {ratios[0]:.2f} to {ratios[-1]:.2f} in {len(ratios)} pairs")
    if options.profile:
        seconds(True, profile := cProfile.Profile())
        pstats.Stats(profile).strip_dirs().sort_stats("tottime").print_stats(16)


main()
