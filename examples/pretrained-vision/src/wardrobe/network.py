"""The first half of a ResNet that was trained on ImageNet, frozen, under a new head."""

import torch
from einops import rearrange, repeat
from torch import nn
from transformers import ResNetModel


class Classifier(nn.Module):
    def __init__(self, base: str, classes: int) -> None:
        super().__init__()
        resnet = ResNetModel.from_pretrained(base)
        self.backbone = nn.Sequential(resnet.embedder, *resnet.encoder.stages[:2]).requires_grad_(False)
        self.pool = nn.AdaptiveAvgPool2d(4)
        self.head = nn.Sequential(nn.Dropout(0.1), nn.Linear(resnet.config.hidden_sizes[1] * 16, classes))

    def train(self, mode: bool = True) -> "Classifier":
        """The backbone keeps the statistics that it was trained with."""
        super().train(mode)
        self.backbone.eval()
        return self

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        coloured = repeat(images, "rows 1 height width -> rows 3 height width")
        features = self.pool(self.backbone((coloured - 0.45) / 0.225))
        return self.head(rearrange(features, "rows channels height width -> rows (channels height width)"))
