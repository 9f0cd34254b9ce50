"""Writes a network as ONNX by tracing it, and checks that the trace holds for other rows."""

import io
import warnings
from typing import Any

import torch

from assay_pytorch.faults import ModelError

_OPERATOR_SET = 17
_TOLERANCE = 1e-3


class _Shaped(torch.nn.Module):
    def __init__(self, network: torch.nn.Module, row_shape: tuple[int, ...]) -> None:
        super().__init__()
        self.network = network
        self.row_shape = row_shape

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs: torch.Tensor = self.network(inputs)
        return outputs.float().reshape(-1, *self.row_shape)


def to_onnx(network: torch.nn.Module, inputs: torch.Tensor, row_shape: tuple[int, ...]) -> bytes:
    """The last row of `inputs` is tried alone, and the others are traced."""
    try:
        import onnx
    except ImportError as error:
        raise ModelError("Writing ONNX takes the package onnx. Install it into this Python.") from error
    shaped, file = _Shaped(network, row_shape).eval(), io.BytesIO()
    # With gradients, PyTorch's attention layers leave their fused kernels, which ONNX has no operator for.
    with warnings.catch_warnings(), torch.enable_grad():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            shaped,
            (inputs[:-1],),
            file,  # type: ignore[arg-type, unused-ignore]
            input_names=["inputs"],
            output_names=["outputs"],
            dynamic_axes={"inputs": {0: "rows"}, "outputs": {0: "rows"}},
            opset_version=_OPERATOR_SET,
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    if not model.graph.input:
        raise ModelError("Its trace does not depend on the inputs. Compute with tensors alone.")
    with torch.no_grad():
        _require_same(model, inputs[-1:], shaped(inputs[-1:]))
    content: bytes = onnx.compose.add_prefix(model, "model/").SerializeToString()
    return content


def _require_same(model: Any, row: torch.Tensor, expected: torch.Tensor) -> None:
    from onnx.reference import ReferenceEvaluator

    wrong = "Its trace does not hold for other rows. Let no Python value depend on the rows or on their number."
    try:
        traced = torch.tensor(ReferenceEvaluator(model).run(None, {"inputs": row.cpu().numpy()})[0])
    except NotImplementedError:
        # The evaluator that comes with onnx lacks some operators that runtimes have.
        return
    except (ValueError, TypeError, IndexError) as error:
        raise ModelError(wrong) from error
    if traced.shape != expected.shape or not torch.allclose(traced, expected.cpu(), _TOLERANCE, _TOLERANCE):
        raise ModelError(wrong)
