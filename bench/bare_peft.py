"""LoRA on rows of text with plain peft, in one process on one thread. It uses nothing of Assay, and prints JSON."""

import argparse
import json
import random
import time
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer


def read(file: Path, tokenizer: Any, max_length: int) -> list[list[int]]:
    texts = [json.loads(line)["text"] for line in file.read_text().splitlines()]
    return [tokenizer(text + tokenizer.eos_token)["input_ids"][:max_length] for text in texts]


def batch(rows: list[list[int]], tokenizer: Any) -> dict[str, torch.Tensor]:
    padded = dict(tokenizer.pad({"input_ids": rows}, return_tensors="pt"))
    return padded | {"labels": padded["input_ids"].masked_fill(padded["attention_mask"] == 0, -100)}


def held_out_loss(model: Any, rows: list[list[int]], tokenizer: Any) -> float:
    model.eval()
    with torch.no_grad():
        total = sum(float(model(**batch([row], tokenizer)).loss) * (len(row) - 1) for row in rows)
    return total / sum(len(row) - 1 for row in rows)


def train(model: Any, rows: list[list[int]], tokenizer: Any, options: argparse.Namespace) -> float:
    """Returns the tokens a second."""
    optimizer = torch.optim.AdamW([value for value in model.parameters() if value.requires_grad], options.rate)
    model.train()
    order: list[list[int]] = []
    tokens, started = 0, time.perf_counter()
    for _ in range(options.steps):
        if len(order) < options.batch:
            order += random.sample(rows, len(rows))
        taken, order = order[: options.batch], order[options.batch :]
        model(**batch(taken, tokenizer), use_cache=False).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        tokens += sum(map(len, taken))
    return tokens / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with train.jsonl and validation.jsonl")
    parser.add_argument("--base", default="distilbert/distilgpt2")
    parser.add_argument("--adapter", help="only score this one")
    parser.add_argument("--steps", type=int, default=50)
    parser.add_argument("--batch", type=int, default=8)
    parser.add_argument("--rate", type=float, default=0.002)
    parser.add_argument("--max-length", type=int, default=64)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)
    random.seed(1)
    tokenizer = AutoTokenizer.from_pretrained(options.adapter or options.base)
    tokenizer.pad_token = tokenizer.eos_token
    held_out = read(options.data / "validation.jsonl", tokenizer, options.max_length)
    base = AutoModelForCausalLM.from_pretrained(options.base, dtype=torch.float32)
    if options.adapter:
        print(
            json.dumps({"loss": held_out_loss(PeftModel.from_pretrained(base, options.adapter), held_out, tokenizer)})
        )
        return
    lora = LoraConfig(r=8, lora_alpha=16, lora_dropout=0.05, target_modules=["c_attn"], fan_in_fan_out=True)
    model = get_peft_model(base, lora)
    rows = read(options.data / "train.jsonl", tokenizer, options.max_length)
    figures = {"startLoss": held_out_loss(model, held_out, tokenizer), "tokensInEpoch": sum(map(len, rows))}
    started = time.perf_counter()
    figures["tokensPerSecond"] = train(model, rows, tokenizer, options)
    figures["seconds"] = time.perf_counter() - started
    print(json.dumps(figures | {"loss": held_out_loss(model, held_out, tokenizer)}))


main()
