"""Loads a base, and sets apart what trains."""

import math
from typing import Any

import torch
import transformers

from assay_pytorch.exact import grid
from assay_pytorch.faults import ModelError
from assay_pytorch.tensors import Tensors

_CLASSES = {
    "causalLm": "AutoModelForCausalLM",
    "textClassification": "AutoModelForSequenceClassification",
    "imageClassification": "AutoModelForImageClassification",
}
_PEFT_PREFIX = "base_model.model."


class Network:
    """`state` is all that training changes, under the names by which peft or transformers loads it."""

    def __init__(self, base: str, tuning: dict[str, Any], outputs: int, device: torch.device) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._adapted = tuning["lora"] is not None
        has_head = tuning["task"] != "causalLm"
        self.bare, loading = getattr(transformers, _CLASSES[tuning["task"]]).from_pretrained(
            base,
            config=_config(base, outputs if has_head else None),
            # Weights that train stay in float32, or small steps would be rounded away.
            dtype=getattr(torch, tuning["dtype"]) if self._adapted else torch.float32,
            local_files_only=True,
            trust_remote_code=False,
            use_safetensors=True,
            output_loading_info=True,
            ignore_mismatched_sizes=has_head,
        )
        self._new = {*loading["missing_keys"], *(entry[0] for entry in loading["mismatched_keys"])}
        if tuning["gradientCheckpointing"]:
            self.bare.gradient_checkpointing_enable({"use_reentrant": False})
        self.module = _adapt(self.bare, tuning["lora"]) if self._adapted else self.bare
        self.module.to(device)
        self.state = self._adapter() if self._adapted else self._whole()
        self.trained = {name: value for name, value in self.state.items() if value.requires_grad}
        for parameter in self.trained.values():
            parameter.data = parameter.data.float()
        grid.freeze(self._frozen())
        self._loaded = {name: value.detach().to("cpu", copy=True) for name, value in self.state.items()}

    def initial(self) -> Tensors:
        """The base's values, and for what it has not, values from PyTorch's generator as it is seeded."""
        return {name: self._first(name, value) for name, value in sorted(self._loaded.items())}

    def train(self, training: bool) -> None:
        self.module.train(training)
        if self._adapted:
            # Their running statistics are the base's, which has to stay as it is.
            for module in self.module.modules():
                if getattr(module, "track_running_stats", False):
                    module.eval()

    def _frozen(self) -> list[torch.Tensor]:
        """Weights that were loaded from one file may share their memory with some that train."""
        changing = {value.untyped_storage().data_ptr() for value in (*self.state.values(), *self.module.buffers())}
        return [value for value in self.module.parameters() if value.untyped_storage().data_ptr() not in changing]

    def _first(self, name: str, loaded: torch.Tensor) -> torch.Tensor:
        if ".lora_A." in name:
            bound = 1 / math.sqrt(loaded[0].numel())
            return torch.empty_like(loaded).uniform_(-bound, bound)
        if name.endswith(".lora_embedding_B"):
            return torch.empty_like(loaded).normal_()
        if name.removeprefix(_PEFT_PREFIX) in self._new and loaded.dim() > 1:
            return torch.empty_like(loaded).normal_(std=getattr(self.bare.config, "initializer_range", 0.02))
        return loaded

    def _adapter(self) -> Tensors:
        import peft

        everything = self.module.state_dict(keep_vars=True)
        state: Tensors = peft.get_peft_model_state_dict(self.module, everything, save_embedding_layers=False)
        if lost := self._new - {name.removeprefix(_PEFT_PREFIX) for name in state}:
            raise ModelError(
                f"The base has no weights for {min(lost)}, and the adapter would not hold them."
                " Name that module in model.lora.modulesToSave, or use a base that was made for this task."
            )
        return state

    def _whole(self) -> Tensors:
        """A tied parameter is listed once, as transformers saves it."""
        own = {name for name, _ in (*self.module.named_parameters(), *self.module.named_buffers())}
        return {name: value for name, value in self.module.state_dict(keep_vars=True).items() if name in own}


def _config(base: str, outputs: int | None) -> Any:
    try:
        config = transformers.AutoConfig.from_pretrained(base, local_files_only=True, trust_remote_code=False)
    except ValueError:
        raise ModelError(
            f"transformers {transformers.__version__} does not know the base's kind of model, and Assay runs no code"
            " that comes with a base. Use another base, or the pytorch executor."
        ) from None
    if getattr(config, "quantization_config", None):
        raise ModelError("The base is quantised, which Assay cannot train. Use the model that it was made from.")
    if outputs is not None:
        config.problem_type = None
        config.num_labels = outputs
    return config


def _adapt(bare: Any, lora: dict[str, Any]) -> Any:
    import peft

    try:
        return peft.get_peft_model(bare, peft.LoraConfig(**lora))
    except ValueError as error:
        kinds = (torch.nn.Linear, torch.nn.Conv2d, transformers.pytorch_utils.Conv1D)
        names = sorted({name.rpartition(".")[2] for name, part in bare.named_modules() if isinstance(part, kinds)})
        cause = str(error).partition("\n")[0][:200]
        raise ModelError(f"model.lora.targetModules: the base has {', '.join(names)}. ({cause})") from None
