"""Quantisation-aware training, whose observers start at infinity."""

from torch import nn
from torch.ao import quantization


def build() -> nn.Module:
    network = nn.Sequential(nn.Linear(4, 3))
    network.qconfig = quantization.get_default_qat_qconfig("x86")
    return quantization.prepare_qat(network)
