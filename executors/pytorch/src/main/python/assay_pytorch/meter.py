"""Counts what training does: for people to watch, and for the estimate."""

from collections.abc import Callable

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

# For each row: a product forward and two backward, each of a multiplication and an addition.
_FLOPS_FOR_EACH_PARAMETER = 6


class Meter:
    def __init__(self) -> None:
        self._loss: torch.Tensor | None = None
        self._steps = 0
        self._tokens = 0

    def add(self, loss: torch.Tensor, tokens: int) -> None:
        # It stays a tensor, since reading one would make each step wait for the device.
        self._loss = loss if self._loss is None else self._loss + loss
        self._steps += 1
        self._tokens += tokens

    def take(self) -> dict[str, float]:
        """The steps since the last call. JSON has no word for a loss that is not finite."""
        loss, steps, tokens = self._loss, self._steps, self._tokens
        self._loss, self._steps, self._tokens = None, 0, 0
        return {"loss": float(loss) / steps, "tokens": tokens} if loss is not None and loss.isfinite() else {}


def count_flops(work: Callable[[], object], parameters: int, rows: int) -> int:
    from torch.utils.flop_counter import FlopCounterMode

    counter = FlopCounterMode(display=False)
    # The counter does not know the CPU's fused kernels for attention and recurrent layers.
    fused, torch.backends.mkldnn.enabled = torch.backends.mkldnn.enabled, False
    try:
        with sdpa_kernel(SDPBackend.MATH), counter:
            work()
    except Exception:  # noqa: BLE001
        # The counter cannot follow all that PyTorch can do. If the work itself is at fault, it fails here again.
        work()
        return _FLOPS_FOR_EACH_PARAMETER * parameters * rows
    finally:
        torch.backends.mkldnn.enabled = fused
    return int(counter.get_total_flops())
