"""The owner's file, and what it defines."""

import inspect
import linecache
import sys
import types
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

from assay_pytorch.faults import ModelError


@dataclass(frozen=True)
class Rows:
    """What the data looks like. `tokens` is 0 for real inputs, and `classes` is 0 for regression."""

    input_shape: tuple[int, ...]
    tokens: int
    label_shape: tuple[int, ...]
    classes: int

    @property
    def outputs(self) -> int:
        return max(1, self.classes)


class Source:
    def __init__(self, file: str, text: str, arguments: dict[str, Any], rows: Rows) -> None:
        self.file = file
        # Tracebacks and inspect find the text here, and dataclasses look for their module in sys.modules.
        linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
        module = sys.modules["assay_model"] = types.ModuleType("assay_model")
        module.__file__ = file
        exec(compile(text, file, "exec"), module.__dict__)  # noqa: S102 - running it is the point

        build = getattr(module, "build", None)
        if not callable(build):
            raise ModelError(f"{file} defines no build(). Add a function of that name that returns an nn.Module.")
        self._build: Callable[..., object] = build
        self._arguments = self._bind(arguments, rows)
        self._predict: object = getattr(module, "predict", None)
        self.loss: Callable[[Any, torch.Tensor], object] | None = getattr(module, "loss", None)
        if self.loss is not None and not callable(self.loss):
            raise ModelError(f"In {file}, 'loss' is not a function. Define loss(outputs, labels), or rename it.")

    def predict(self, network: torch.nn.Module, inputs: torch.Tensor, **facts: object) -> object:
        """Calls the file's own predict(), with those of the facts that it names."""
        if not callable(self._predict):
            raise ModelError(f"{self.file} defines no predict(), so it makes no files. Ask for its scores.")
        named = inspect.signature(self._predict).parameters
        return self._predict(network, inputs, **{name: value for name, value in facts.items() if name in named})

    def build(self) -> torch.nn.Module:
        network = self._build(**self._arguments)
        if not isinstance(network, torch.nn.Module):
            raise ModelError(f"build() in {self.file} returned {type(network).__name__}. Return an nn.Module.")
        return network

    def _bind(self, arguments: dict[str, Any], rows: Rows) -> dict[str, Any]:
        signature = inspect.signature(self._build)
        facts = vars(rows) | {"outputs": rows.outputs}
        bound = {name: value for name, value in facts.items() if name in signature.parameters} | arguments
        try:
            signature.bind(**bound)
        except TypeError as error:
            raise ModelError(
                f"Cannot call build() in {self.file}: {error}. It can take {', '.join(facts)},"
                " and what the job file gives under model.arguments."
            ) from None
        return bound
