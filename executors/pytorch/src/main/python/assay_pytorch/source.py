"""The owner's file, and what it defines."""

import inspect
import linecache
import os
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from assay_pytorch.faults import ModelError
from assay_pytorch.rows import Rows

_HOOKS = {"collate": ["rows", "training"], "optimizer": ["module"], "metrics": ["outputs", "labels"]}


class Source:
    def __init__(self, definition: dict[str, Any], rows: Rows) -> None:
        self.file: str = definition["file"]
        self.folders: dict[str, str] = definition.get("folders", {})
        self.notes: list[str] = []
        module = self._run(definition)

        build = getattr(module, "build", None)
        if not callable(build):
            raise ModelError(f"{self.file} defines no build(). Add a function of that name that returns an nn.Module.")
        self._build: Callable[..., object] = build
        self._arguments = self._bind(definition["arguments"], rows)
        self._predict: object = getattr(module, "predict", None)
        self.loss: Callable[[Any, torch.Tensor], object] | None = getattr(module, "loss", None)
        if self.loss is not None and not callable(self.loss):
            raise ModelError(f"In {self.file}, 'loss' is not a function. Define loss(outputs, labels), or rename it.")
        certain = definition.get("isProject") or bool(rows.records)
        self.collate, self.optimizer, self.metrics = (self._hook(module, name, certain) for name in _HOOKS)
        if rows.records and self.collate is None:
            raise ModelError(f"The rows are records. Define collate(rows, training) in {self.file}, to make tensors.")

    def predict(self, network: torch.nn.Module, inputs: object, **facts: object) -> object:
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

    def _run(self, definition: dict[str, Any]) -> types.ModuleType:
        module = sys.modules["assay_model"] = types.ModuleType("assay_model")
        module.__file__ = self.file
        if "text" in definition:
            text = definition["text"]
        else:
            main = Path(self.folders["project"], self.file)
            text = main.read_bytes().decode("utf-8-sig")
            if definition["isProject"]:
                module.__file__ = str(main)
                _enter(self.folders["project"], str(main.parent))
        # Tracebacks and inspect find the text here, and dataclasses look for their module in sys.modules.
        for name in (self.file, module.__file__):
            linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
        exec(compile(text, self.file, "exec"), module.__dict__)  # noqa: S102 - running it is the point
        return module

    def _hook(self, module: types.ModuleType, name: str, certain: bool) -> Callable[..., Any] | None:
        """A lone file from before these had a meaning may use their names for its own ends, and keeps its bits."""
        found: object = getattr(module, name, None)
        if not inspect.isfunction(found) or "project" not in self.folders:
            return None
        if certain or list(inspect.signature(found).parameters) == _HOOKS[name]:
            return found
        self.notes.append(f"{name}() in {self.file} is not used. For that, write it {name}({', '.join(_HOOKS[name])}).")
        return None

    def _bind(self, arguments: dict[str, Any], rows: Rows) -> dict[str, Any]:
        signature = inspect.signature(self._build)
        facts = {name: getattr(rows, name) for name in ("input_shape", "tokens", "label_shape", "classes", "outputs")}
        if "base" in self.folders:
            facts["base"] = self.folders["base"]
        bound = {name: value for name, value in facts.items() if name in signature.parameters} | arguments
        try:
            signature.bind(**bound)
        except TypeError as error:
            raise ModelError(
                f"Cannot call build() in {self.file}: {error}. It can take {', '.join(facts)},"
                " and what the job file gives under model.arguments."
            ) from None
        return bound


def _enter(project: str, beside_file: str) -> None:
    """Makes the project's modules importable, and afresh: nothing may pass from one task to the next in them."""
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(project + os.sep):
            del sys.modules[name]
    sys.path[:0] = [folder for folder in dict.fromkeys((beside_file, project)) if folder not in sys.path]
    os.chdir(project)
