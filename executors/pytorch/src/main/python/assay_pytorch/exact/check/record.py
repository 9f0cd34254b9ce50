"""Compares what this machine computes with what is on record."""

import itertools
import json
import pkgutil

import torch

from assay_pytorch.exact import VERSION
from assay_pytorch.exact.check import families
from assay_pytorch.exact.check.vectors import VECTORS, fingerprint
from assay_pytorch.exact.mode import exact

STEPS = 100
_WIDTH = 32


def stored() -> dict[str, str]:
    hashes: dict[str, str] = json.loads(pkgutil.get_data(__package__, f"version-{VERSION}.json") or b"")
    return hashes


def of_vector(name: str, device: torch.device) -> str:
    inputs = [value.to(device) for value in VECTORS[name].inputs()]
    with exact():
        return fingerprint(VECTORS[name].results(inputs))


def of_family(name: str, device: torch.device) -> str:
    with exact():
        torch.default_generator.manual_seed(0)
        network = families.FAMILIES[name](_WIDTH)
        losses = list(itertools.islice(families.training(network, device, exact=True), STEPS))
        return fingerprint([*network.state_dict().values(), *losses])


def require_vectors(device: torch.device) -> None:
    """The short form of the check."""
    expected = stored()
    if wrong := [name for name in VECTORS if of_vector(name, device) != expected[name]]:
        raise ArithmeticError(f"its results for {', '.join(wrong[:5])} are not those on record")
