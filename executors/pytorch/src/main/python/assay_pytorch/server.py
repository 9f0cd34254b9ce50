"""Answers Assay's messages, one after the other."""

import base64
import contextlib
import functools
import traceback
from typing import TYPE_CHECKING

import torch

from assay_pytorch import engine, faults, meter, tensors
from assay_pytorch.exact import VERSION, values
from assay_pytorch.model import Model
from assay_pytorch.rows import Rows
from assay_pytorch.tensors import Groups, Tensors
from assay_pytorch.wire import Channel, Header

if TYPE_CHECKING:
    from assay_pytorch.pretrained.model import PretrainedModel


class Server:
    def __init__(self, channel: Channel, device: torch.device) -> None:
        self._channel = channel
        self._device = device
        self._code = faults.Code("")
        self._loaded: Header = {}
        self._exact: contextlib.ExitStack | None = None
        self._model: Model | PretrainedModel | None = None

    def serve(self) -> None:
        failed_step = False
        while True:
            header = self._channel.receive_header()
            groups = tensors.receive(self._channel, header)
            is_step = header["type"] == "step"
            if failed_step:
                # The error that went out stands as the answer to the first message that expects one.
                failed_step = is_step
                continue
            try:
                answer = self._act(header, groups)
                if not is_step:
                    engine.require_enough_memory(self._device)
            # A model may call sys.exit(), which is its mistake like any other.
            except BaseException as error:  # noqa: BLE001
                if not isinstance(error, faults.ModelError):
                    traceback.print_exc()
                answer = faults.report(error, self._code), {}
                failed_step = is_step
            if answer is not None:
                tensors.send(self._channel, answer[0], {name: self._fit(group) for name, group in answer[1].items()})

    def _fit(self, group: Tensors) -> Tensors:
        return {name: values.canonical(value) for name, value in group.items()} if self._exact else group

    def _act(self, header: Header, groups: Groups) -> tuple[Header, Groups] | None:
        if header["type"] == "checkExact":
            self._check(header["exact"])
            return {"type": "checked"}, {}
        if not self._loaded:
            self._load(header)
            return {"type": "loaded"}, {}
        if header.get("reload") and self._model and self._model.rebuilds:
            # Dropped first, or a device would need room for both.
            self._model = None
        model, batch = self._model or self._load(self._loaded), groups["batch"]
        match header["type"]:
            case "step":
                seed, rate, scheduled = int(header["seed"]), header["learningRate"], header.get("scheduled", 1)
                model.step(header["index"], seed, rate, batch["inputs"], batch["labels"], scheduled)
                return None
            case "initialize":
                return {"type": "state"}, {"weights": model.initial_weights(int(header["seed"]))}
            case "restore":
                settings = header["optimizer"] | {"exact": bool(self._exact)}
                model.restore(groups["weights"], groups["optimizer"], settings)
                return {"type": "restored", "metrics": model.has_metrics}, {}
            case "save":
                return {"type": "state"} | model.meter.take(), model.save()
            case "evaluate":
                losses, correct = model.evaluate(batch["inputs"], batch["labels"])
                return {"type": "score", "correct": correct}, {"batch": tensors.portable({"losses": losses})}
            case "predict":
                return {"type": "prediction"}, {"batch": tensors.portable({"outputs": model.predict(batch["inputs"])})}
            case "generate":
                content = model.generate(batch["inputs"], int(header["seed"]), header["classNames"])
                return {"type": "file", "content": base64.b64encode(content).decode()}, {}
            case "measure":
                flops = self._count_flops(model, batch["inputs"], batch["labels"])
                return {"type": "size", "parameters": model.parameters, "flops": flops, "buffers": model.buffers}, {}
            case "collect" if isinstance(model, Model):
                model.collect(batch["inputs"], batch["labels"])
                return {"type": "collected"}, {}
            case "metrics" if isinstance(model, Model):
                return {"type": "figures", "figures": model.metrics()}, {}
            case "export":
                if not isinstance(model, Model):
                    raise faults.ModelError("A pretrained model is saved in its library's own files.")
                content = model.to_onnx(batch["inputs"])
                # The protocol's tensors have no type for bytes.
                words = torch.frombuffer(bytearray(content + bytes(-len(content) % 8)), dtype=torch.int64)
                return {"type": "onnx", "bytes": len(content)}, {"batch": {"file": words}}
            case "examine":
                return {"type": "examined"} | model.examine(batch["inputs"], header["heldOut"]), {}
            case "findings":
                return {"type": "findings", "findings": model.findings()}, {}
            case unknown:
                return {"type": "error", "fault": "machine", "message": f"Unknown message '{unknown}'."}, {}

    def _count_flops(self, model: "Model | PretrainedModel", inputs: torch.Tensor, labels: torch.Tensor) -> int:
        work = functools.partial(model.backward, inputs, labels)
        if not self._exact:
            return meter.count_flops(work, model.parameters, len(inputs))
        # This shows an operation without a rule. The counter would put some of its own in, so it runs natively.
        work()
        self._exact.close()
        try:
            return meter.count_flops(work, model.parameters, len(inputs))
        finally:
            self._exact = _exact()

    def _check(self, version: int) -> None:
        from assay_pytorch.exact.check import record

        try:
            if version != VERSION:
                raise ArithmeticError(f"it has version {VERSION} of the rules, not {version}")
            record.require_vectors(self._device)
        except Exception as error:
            raise faults.MachineError(
                f"PyTorch {torch.__version__} on {self._device} fails the check of exact arithmetic: {error}"
            ) from error

    def _load(self, header: Header) -> "Model | PretrainedModel":
        definition = header["definition"]
        if "exact" in header and not self._exact:
            self._check(header["exact"])
            # For good, since this process runs one model in its life. What a model computes as it is built counts too.
            self._exact = _exact()
        shapes = tuple(header["inputShape"]), header["tokens"], tuple(header["labelShape"])
        rows = Rows(*shapes, header["classes"], header.get("records", ""), tuple(header.get("classWeights", ())))
        if "fineTuning" in definition:
            # Importing transformers takes seconds.
            from assay_pytorch.pretrained.model import PretrainedModel

            self._code = faults.Code("the base", quoted=False)
            self._model = PretrainedModel(definition, rows, self._device)
        else:
            project = definition.get("folders", {}).get("project")
            self._code = faults.Code(definition["file"], project, quoted=project is None)
            self._model = Model(definition, rows, self._device)
        self._loaded = header
        return self._model


def _exact() -> contextlib.ExitStack:
    from assay_pytorch.exact.mode import exact

    entered = contextlib.ExitStack()
    entered.enter_context(exact())
    return entered
