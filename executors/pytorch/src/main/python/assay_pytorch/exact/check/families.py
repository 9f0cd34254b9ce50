"""A small model of each common family, in PyTorch alone, and the steps that they are trained for."""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional

from assay_pytorch.optimizer import Optimizer

_WORDS, _LENGTH, _ROWS, _HEADS, _CLASSES = 61, 16, 4, 4, 5
_PLAIN = {"weightDecay": 0.01, "clipNorm": 1.0, "proximal": 0}
_ADAMW = _PLAIN | {"type": "ADAMW", "beta1": 0.9, "beta2": 0.999, "epsilon": 1e-8}
_SGD = _PLAIN | {"type": "SGD", "momentum": 0.9}


class Gpt2(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.words, self.places = nn.Embedding(_WORDS, width), nn.Embedding(_LENGTH, width)
        self.attend = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.mix, self.last = nn.Linear(width, width), nn.LayerNorm(width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU("tanh"), nn.Linear(4 * width, width), nn.Dropout()
        )

    def forward(self, ids: Tensor) -> Tensor:
        x = self.words(ids) + self.places.weight
        heads = (_heads(part) for part in self.attend(x).chunk(3, -1))
        x = x + self.mix(_joined(functional.scaled_dot_product_attention(*heads, dropout_p=0.1, is_causal=True)))
        return self.last(x + self.feed(x)) @ self.words.weight.T


class Llama(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.words, self.scale = nn.Embedding(_WORDS, width), nn.Parameter(torch.ones(width))
        self.attend, self.mix = nn.Linear(width, 3 * width, bias=False), nn.Linear(width, width, bias=False)
        self.up, self.down = nn.Linear(width, 6 * width, bias=False), nn.Linear(3 * width, width, bias=False)
        self.head = nn.Linear(width, _WORDS, bias=False)
        self.register_buffer("rates", 1 / 10000 ** (torch.arange(0, width // _HEADS, 2) / (width // _HEADS)))

    def forward(self, ids: Tensor) -> Tensor:
        x = self.words(ids)
        query, key, value = (_heads(part) for part in self.attend(self._norm(x)).chunk(3, -1))
        mixed = functional.scaled_dot_product_attention(self._turned(query), self._turned(key), value, is_causal=True)
        x = x + self.mix(_joined(mixed))
        gate, up = self.up(self._norm(x)).chunk(2, -1)
        return self.head(self._norm(x + self.down(functional.silu(gate) * up)))

    def _norm(self, x: Tensor) -> Tensor:
        return x * (x.pow(2).mean(-1, True) + 1e-6).rsqrt() * self.scale

    def _turned(self, x: Tensor) -> Tensor:
        angles = torch.arange(_LENGTH, device=x.device)[:, None] * self.rates
        one, other = x.chunk(2, -1)
        return torch.cat([one * angles.cos() - other * angles.sin(), other * angles.cos() + one * angles.sin()], -1)


class Bert(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.words = nn.Sequential(nn.Embedding(_WORDS, width, padding_idx=0), nn.LayerNorm(width), nn.Dropout(0.1))
        self.layer = nn.TransformerEncoderLayer(width, _HEADS, 4 * width, activation="gelu", batch_first=True)
        self.head = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, _CLASSES))

    def forward(self, ids: Tensor) -> Tensor:
        return self.head(self.layer(self.words(ids), src_key_padding_mask=ids % 7 == 0)[:, 0])


class Vit(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.patches, self.places = nn.Conv2d(3, width, 4, 4), nn.Parameter(torch.randn(17, width) * 0.02)
        self.layer = nn.TransformerEncoderLayer(width, _HEADS, 4 * width, 0, "gelu", batch_first=True, norm_first=True)
        self.head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, _CLASSES))

    def forward(self, images: Tensor) -> Tensor:
        tokens = functional.pad(self.patches(images).flatten(2).mT, [0, 0, 1, 0])
        return self.head(self.layer(tokens + self.places)[:, 0])


class ResNet(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        width //= 4
        self.stem = nn.Sequential(nn.Conv2d(3, width, 5, 1, 2), nn.BatchNorm2d(width), nn.ReLU(), nn.MaxPool2d(3, 2, 1))
        self.block = nn.Sequential(nn.Conv2d(width, width, 3, padding=1, bias=False), nn.BatchNorm2d(width))
        self.head = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Dropout(0.1), nn.Linear(width, _CLASSES))

    def forward(self, images: Tensor) -> Tensor:
        x = self.stem(images)
        return self.head((x + self.block(x)).relu())


FAMILIES: dict[str, Callable[[int], nn.Module]] = {
    "GPT-2": Gpt2,
    "Llama": Llama,
    "BERT": Bert,
    "ViT": Vit,
    "ResNet": ResNet,
}


def training(network: nn.Module, device: torch.device, exact: bool, rows: int = _ROWS) -> Iterator[Tensor]:
    """Takes a step for each loss that is asked of it."""
    convolutional = isinstance(network, ResNet)
    settings = (_SGD if convolutional else _ADAMW) | {"exact": exact}
    optimizer = Optimizer(settings, dict(network.to(device).named_parameters()), {})
    for index in range(1 << 30):
        inputs, labels = _batch(network, rows, device)
        loss = functional.cross_entropy(network(inputs).flatten(0, -2), labels.flatten())
        loss.backward()
        optimizer.step(index, 0.05 if convolutional else 0.003, 1)
        yield loss.detach()


def _batch(network: nn.Module, rows: int, device: torch.device) -> tuple[Tensor, Tensor]:
    labels = torch.randint(_CLASSES, [rows], device=device)
    if isinstance(network, (Vit, ResNet)):
        return torch.rand(rows, 3, 16, 16, device=device) + labels.view(-1, 1, 1, 1) * 0.3, labels
    start = torch.randint(_WORDS, [rows, 1], device=device)
    ids = (start + torch.arange(_LENGTH + 1, device=device) * (labels[:, None] + 1)) % _WORDS
    return ids[:, :-1], ids[:, 0] % _CLASSES if isinstance(network, Bert) else ids[:, 1:]


def _heads(x: Tensor) -> Tensor:
    return x.unflatten(-1, (_HEADS, -1)).transpose(1, 2)


def _joined(x: Tensor) -> Tensor:
    return x.transpose(1, 2).flatten(2)
