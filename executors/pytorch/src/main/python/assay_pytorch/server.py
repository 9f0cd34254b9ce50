"""Answers Assay's messages, one after the other."""

import base64
import traceback

import torch

from assay_pytorch import faults, tensors
from assay_pytorch.model import Model
from assay_pytorch.source import Rows
from assay_pytorch.tensors import Groups
from assay_pytorch.wire import Channel, Header


class Server:
    def __init__(self, channel: Channel, device: torch.device) -> None:
        self._channel = channel
        self._device = device
        self._file = ""
        self._loaded: Header = {}
        self._model: Model | None = None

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
            # A model may call sys.exit(), which is its mistake like any other.
            except BaseException as error:  # noqa: BLE001
                if not isinstance(error, faults.ModelError):
                    traceback.print_exc()
                answer = faults.report(error, self._file), {}
                failed_step = is_step
            if answer is not None:
                tensors.send(self._channel, *answer)

    def _act(self, header: Header, groups: Groups) -> tuple[Header, Groups] | None:
        if not self._loaded:
            self._load(header)
            return {"type": "loaded"}, {}
        if header.get("reload"):
            # Dropped first, or a device would need room for both.
            self._model = None
        model, batch = self._model or self._load(self._loaded), groups["batch"]
        match header["type"]:
            case "step":
                seed = int(header["seed"])
                model.step(header["index"], seed, header["learningRate"], batch["inputs"], batch["labels"])
                return None
            case "initialize":
                return {"type": "state"}, {"weights": model.initial_weights(int(header["seed"]))}
            case "restore":
                model.restore(groups["weights"], groups["optimizer"], header["optimizer"])
                return {"type": "restored"}, {}
            case "save":
                return {"type": "state"}, model.save()
            case "evaluate":
                losses, correct = model.evaluate(batch["inputs"], batch["labels"])
                return {"type": "score", "correct": correct}, {"batch": tensors.portable({"losses": losses})}
            case "predict":
                return {"type": "prediction"}, {"batch": tensors.portable({"outputs": model.predict(batch["inputs"])})}
            case "generate":
                content = model.generate(batch["inputs"], int(header["seed"]), header["classNames"])
                return {"type": "file", "content": base64.b64encode(content).decode()}, {}
            case "measure":
                flops = model.count_flops(batch["inputs"], batch["labels"])
                return {"type": "size", "parameters": model.parameters, "flops": flops, "buffers": model.buffers}, {}
            case unknown:
                return {"type": "error", "fault": "machine", "message": f"Unknown message '{unknown}'."}, {}

    def _load(self, header: Header) -> Model:
        self._file = header["definition"]["file"]
        rows = Rows(tuple(header["inputShape"]), header["tokens"], tuple(header["labelShape"]), header["classes"])
        self._model = Model(header["definition"], rows, self._device)
        self._loaded = header
        return self._model
