"""What each task feeds a network, and what it takes for the loss."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from torch.nn import functional

from assay_pytorch.faults import ModelError
from assay_pytorch.pretrained.text import Encoder, Tokens, next_tokens
from assay_pytorch.rows import IGNORED, Record, records

_USUAL_MAX_LENGTH = 512


@dataclass(frozen=True)
class Pass:
    """The rows of one forward pass. `labels` counts the targets that are not ignored."""

    inputs: dict[str, Any]
    targets: torch.Tensor
    labels: int
    tokens: int = 0


class TextTask:
    def __init__(self, base: str, tuning: dict[str, Any], config: Any) -> None:
        self.is_language_model = tuning["task"] == "causalLm"
        tokenizer = transformers.AutoTokenizer.from_pretrained(base, local_files_only=True, trust_remote_code=False)
        # From a folder without a vocabulary, transformers makes a tokenizer that knows only its special tokens.
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ModelError("The base has no tokenizer. Save one into its folder with save_pretrained().")
        self.tokenizer_class = type(tokenizer).__name__
        self.positions = min(getattr(config, "max_position_embeddings", None) or 1 << 30, tokenizer.model_max_length)
        if (tuning["maxLength"] or 0) > self.positions:
            raise ModelError(f"model.maxLength is more than the {self.positions} tokens that the base takes. Lower it.")
        max_length = tuning["maxLength"] or min(_USUAL_MAX_LENGTH, self.positions)
        self.encoder = Encoder(tokenizer, max_length, tuning["usualLength"])
        if not self.is_language_model:
            # A decoder finds a row's last token by the id in its config, whatever the tokenizer would pad with.
            if getattr(config, "pad_token_id", None) not in range(len(tokenizer)):
                config.pad_token_id = self.encoder.padding
            self.encoder.padding = config.pad_token_id

    def encode(self, row: Record | int) -> Tokens:
        return self.encoder.for_language_model(row) if self.is_language_model else self.encoder.for_classifier(row)

    def __call__(self, inputs: torch.Tensor, labels: torch.Tensor) -> Pass:
        rows = [self.encode(row) for row in records(inputs)]
        tokens = sum(len(row.ids) for row in rows)
        if not self.is_language_model:
            return Pass(self.encoder.padded(rows), labels, len(rows), tokens)
        given = self.encoder.padded(rows) | {"use_cache": False}
        return Pass(given, next_tokens(rows), sum(row.labels for row in rows), tokens)


class ImageTask:
    """Brings pixels from 0 to 1 to the size and the scale that the base was trained on."""

    def __init__(self, base: str, config: Any) -> None:
        file = Path(base, "preprocessor_config.json")
        settings = json.loads(file.read_bytes()) if file.exists() else {}
        size = getattr(config, "image_size", None) or settings.get("crop_size") or settings.get("size")
        if isinstance(size, dict):
            size = [size.get(side, size.get("shortest_edge")) for side in ("height", "width")]
        self._size = [size, size] if isinstance(size, int) else size and list(size)
        self._channels = getattr(config, "num_channels", 3)
        scaled = settings.get("do_normalize", True)
        self._mean, self._deviation = (
            torch.tensor(settings.get(key, plain) if scaled else plain).reshape(-1, 1, 1)
            for key, plain in (("image_mean", 0.0), ("image_std", 1.0))
        )

    def __call__(self, inputs: torch.Tensor, labels: torch.Tensor) -> Pass:
        if inputs.shape[1] not in (1, self._channels):
            raise ModelError(f"The base takes images of {self._channels} channels. Set data.channels to that.")
        if self._size and list(inputs.shape[2:]) != self._size:
            inputs = functional.interpolate(inputs, self._size, mode="bilinear", antialias=True)
        pixels = (inputs.expand(-1, self._channels, -1, -1) - self._mean) / self._deviation
        return Pass({"pixel_values": pixels}, labels, len(labels))


def losses(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """One for each target that counts."""
    if targets.is_floating_point():
        return functional.mse_loss(logits.float().flatten(), targets, reduction="none")
    targets = targets.flatten()
    return functional.cross_entropy(logits.float().flatten(0, -2), targets, reduction="none")[targets != IGNORED]
