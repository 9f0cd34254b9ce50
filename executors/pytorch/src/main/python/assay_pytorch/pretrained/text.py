"""Turns records into tokens, by the conventions of TRL."""

import contextlib
import datetime
import functools
import random
from dataclasses import dataclass
from typing import Any

import torch

from assay_pytorch.faults import ModelError
from assay_pytorch.rows import IGNORED, Record

_FIELDS = "Give each row 'text', or 'prompt' and 'completion', or 'messages', or choose one field with data.columns."
_PROBE = " Don't  re-Tokenize\t12345.6, na\u00efve e\u0301 \ufb01 \u4e2d\u6587 \U0001f642 \u00a0<b>x</b>\r\n\n    End. "


class RowError(ModelError):
    """What is wrong with one row, in words that hold nothing of it."""


@dataclass(frozen=True)
class Tokens:
    """One row. A language model learns to predict the tokens from `first_label` on."""

    ids: list[int]
    first_label: int = 1
    was_cut: bool = False
    segments: list[int] | None = None

    @property
    def labels(self) -> int:
        return max(0, len(self.ids) - self.first_label)


class Encoder:
    def __init__(self, tokenizer: Any, max_length: int, usual_length: int | None) -> None:
        self._tokenizer = tokenizer
        self.max_length = max_length
        self._usual_length = min(usual_length or max_length, max_length)
        self.padding: int = next(i for i in (tokenizer.pad_token_id, tokenizer.eos_token_id, 0) if i is not None)

    def for_language_model(self, row: Record | int) -> Tokens:
        if isinstance(row, int):
            return self._made_up(row)
        prompt: list[int] = []
        if "messages" in row:
            ids = self._chat(row["messages"], answer=False)
        elif "prompt" in row and "completion" in row:
            ids, prompt = self._completed(row["prompt"], row["completion"])
        elif "prompt" in row or "completion" in row:
            raise RowError("the row has only one of 'prompt' and 'completion'. Give it both.")
        else:
            ids = self._ended(self._plain(_text(row)))
        # A token that spans the seam is not the prompt's, so it is learnt.
        shared = next(
            (at for at, (one, other) in enumerate(zip(prompt, ids, strict=False)) if one != other), len(prompt)
        )
        return Tokens(ids[: self.max_length], max(1, shared), len(ids) > self.max_length)

    def for_classifier(self, row: Record | int) -> Tokens:
        if isinstance(row, int):
            return self._made_up(row)
        texts = (_text(row), _string(row["text_pair"], "text_pair")) if "text_pair" in row else (_text(row),)
        encoded = self._tokenizer(*texts, verbose=False)
        was_cut = len(encoded["input_ids"]) > self.max_length
        if was_cut:
            # The tokenizer's own cut keeps its closing token.
            encoded = self._tokenizer(*texts, truncation=True, max_length=self.max_length)
        return Tokens(encoded["input_ids"] or [self.padding], was_cut=was_cut, segments=encoded.get("token_type_ids"))

    def prompt(self, row: Record | int) -> list[int]:
        """What a language model is to go on from. An answer that the row has is left out."""
        if isinstance(row, int):
            return self._made_up(row).ids[:8]
        given = row.get("messages", row.get("prompt"))
        if isinstance(given, list):
            answered = len(given) > 1 and isinstance(given[-1], dict) and given[-1].get("role") == "assistant"
            return self._chat(given[:-1] if answered else given, answer=True)
        text = _text(row) if given is None else _string(given, "prompt")
        # In training, a space at the end of a prompt was part of the completion's first token.
        return self._plain(text.rstrip(" ")) or [self.padding]

    def text(self, ids: list[int]) -> str:
        return str(self._tokenizer.decode(ids, skip_special_tokens=True))

    def padded(self, rows: list[Tokens]) -> dict[str, torch.Tensor]:
        """Padding is told by position and never by id, since it is often the end token too."""
        width = max(len(row.ids) for row in rows)

        def filled(parts: list[list[int]], value: int) -> torch.Tensor:
            return torch.tensor([part + [value] * (width - len(part)) for part in parts])

        batch = {
            "input_ids": filled([row.ids for row in rows], self.padding),
            "attention_mask": filled([[1] * len(row.ids) for row in rows], 0),
        }
        if any(row.segments for row in rows):
            batch["token_type_ids"] = filled([row.segments or [] for row in rows], 0)
        return batch

    def _made_up(self, seed: int) -> Tokens:
        """Its tokens depend on how this machine tokenizes, and its length varies, so a calibration shows both."""
        draws = random.Random(f"{seed} {self._habits}")
        length = max(2, self._usual_length - seed % 3)
        return Tokens([draws.randrange(self._tokenizer.vocab_size) for _ in range(length)])

    @functools.cached_property
    def _habits(self) -> list[list[int]]:
        made = [self._plain(_PROBE), self._tokenizer(_PROBE, _PROBE, truncation=True, max_length=24)["input_ids"]]
        with contextlib.suppress(RowError):
            made.append(self._chat([{"role": role, "content": _PROBE} for role in ("user", "assistant", "user")], True))
        return made

    def _completed(self, prompt: object, completion: object) -> tuple[list[int], list[int]]:
        if isinstance(prompt, list) and isinstance(completion, list):
            return self._chat(prompt + completion, answer=False), self._chat(prompt, answer=True)
        start = _string(prompt, "prompt")
        return self._ended(self._plain(start + _string(completion, "completion"))), self._plain(start)

    def _plain(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer(text, verbose=False)["input_ids"]
        start = self._tokenizer.bos_token_id
        # The text has its start token already, and the tokenizer has added another.
        return ids[1:] if start is not None and ids[:2] == [start, start] else ids

    def _ended(self, ids: list[int]) -> list[int]:
        end = self._tokenizer.eos_token_id
        return ids if end is None or ids[-1:] == [end] else [*ids, end]

    def _chat(self, messages: object, answer: bool) -> list[int]:
        if not isinstance(messages, list) or not messages or not all(map(_is_message, messages)):
            raise RowError("the messages are not a list in which each has a 'role' and a text as 'content'.")
        if self._tokenizer.chat_template is None:
            raise RowError("the row is a chat, and the base has no chat template. Use an instruction-tuned base.")
        try:
            text = self._tokenizer.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=answer, strftime_now=_fixed_date
            )
        except Exception as error:  # noqa: BLE001 - a template raises what it likes
            raise RowError(f"the base's chat template refuses the messages: {error}") from None
        # The template has written the special tokens.
        ids: list[int] = self._tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]
        return ids


def next_tokens(rows: list[Tokens]) -> torch.Tensor:
    """At each position of the padded rows, the token that follows it if that is to be learnt."""
    targets = torch.full((len(rows), max(len(row.ids) for row in rows)), IGNORED)
    for target, row in zip(targets, rows, strict=True):
        if row.labels:
            target[row.first_label - 1 : len(row.ids) - 1] = torch.tensor(row.ids[row.first_label :])
    return targets


def _fixed_date(pattern: str) -> str:
    """Some templates write today's date, and a replay on another day has to give the same tokens."""

    return datetime.date(2025, 1, 1).strftime(pattern)


def _is_message(message: object) -> bool:
    if not isinstance(message, dict) or not isinstance(message.get("role"), str):
        return False
    return isinstance(message.get("content"), str) or "tool_calls" in message


def _text(row: Record) -> str:
    if "text" in row:
        return _string(row["text"], "text")
    texts = [value for value in row.values() if isinstance(value, str)]
    if len(texts) != 1:
        raise RowError(f"the row has {len(texts)} fields of text, and none is named 'text'. {_FIELDS}")
    return texts[0]


def _string(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise RowError(f"'{name}' is no text. {_FIELDS}")
    return value
