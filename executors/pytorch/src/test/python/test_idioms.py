"""Less common ways to write a model. Plain PyTorch trains each, so it has to pass Assay's checks and its counting."""

import functools
import unittest

import torch
from assay_pytorch import meter
from assay_pytorch.model import Model
from assay_pytorch.rows import Rows
from batches import CPU, SGD, copied

MODEL = """
import torch
from torch import nn
from torch.nn.utils import parametrizations, prune, rnn
from torch.utils.checkpoint import checkpoint
{before}
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.a, self.b = nn.Linear(4, 4), nn.Linear(4, 3)
        {made}
    def forward(self, x):
        {forward}
def build(): return Net()
"""
SLOPE = "torch.autograd.grad(self.a(x.requires_grad_()).tanh().sum(), x, create_graph=True)[0]"
ROUNDED = """
class Rounded(torch.autograd.Function):
    forward = staticmethod(lambda context, x: x.round())
    backward = staticmethod(lambda context, grad: grad)
"""
SCRIPT = "@torch.jit.script\ndef gate(x): return x * torch.sigmoid(1.702 * x) + 0.1 * x"
PACKED = "rnn.pack_padded_sequence(x[..., None], [3] * len(x), batch_first=True)"
STATE = """
class Counted(nn.Module):
    calls = 0
    def get_extra_state(self): return torch.tensor(self.calls)
    def set_extra_state(self, state): self.calls = int(state)
    def forward(self, x):
        self.calls += self.training
        return x / (1 + self.calls)
"""
IDIOMS = {
    "a scripted function": {"before": SCRIPT, "forward": "return self.b(gate(self.a(x)))"},
    "a scripted module": {"made": "self.a = torch.jit.script(nn.Sequential(self.a, nn.GELU(), nn.Dropout()))"},
    "a traced module": {"made": "self.a = torch.jit.trace(self.a, torch.ones(1, 4))"},
    "a gradient in the forward pass": {"forward": f"with torch.enable_grad(): return self.b({SLOPE})"},
    "vmap and jacrev": {"forward": "return self.b(torch.func.vmap(torch.func.jacrev(self.a))(x).sum(1))"},
    "a function of its own": {"before": ROUNDED, "forward": "return self.b(Rounded.apply(self.a(x)))"},
    "checkpointing": {"forward": "return checkpoint(self.b, self.a(x), use_reentrant=False)"},
    "reentrant checkpointing": {"forward": "return checkpoint(self.b, self.a(x), use_reentrant=True)"},
    "spectral norm": {"made": "parametrizations.spectral_norm(self.a)"},
    "the old weight norm": {"made": "nn.utils.weight_norm(self.a)"},
    "an orthogonal weight": {"made": "parametrizations.orthogonal(self.a)"},
    "pruning": {"made": "prune.l1_unstructured(self.a, 'weight', 0.5)"},
    "packed sequences": {"made": "self.a = nn.GRU(1, 4)", "forward": f"return self.b(self.a({PACKED})[1][0])"},
    "a sparse product": {"forward": "return self.b(torch.sparse.mm(torch.eye(len(x)).to_sparse(), self.a(x)))"},
    "a sparse constant": {"made": "self.register_buffer('s', torch.eye(4).to_sparse(), persistent=False)"},
    "nested tensors": {
        "forward": "return self.b(torch.nested.as_nested_tensor(list(self.a(x)[:, None]))).to_padded_tensor(0)[:, 0]"
    },
    "a distribution": {"forward": "return self.b(torch.distributions.Normal(self.a(x), 1).rsample())"},
    "Fourier's transform": {"forward": "return self.b(torch.fft.fft(self.a(x)).real)"},
    "autocast": {"forward": "with torch.autocast('cpu'): return self.b(self.a(x))"},
    "a hook on a gradient": {"made": "self.a.weight.register_hook(torch.sign)"},
    "extra state": {"before": STATE, "made": "self.a = Counted()"},
}


class IdiomsTest(unittest.TestCase):
    def test_each_trains_is_counted_and_goes_on_from_a_checkpoint_with_the_same_bits(self) -> None:
        inputs, labels = torch.linspace(-2, 2, 256).view(64, 4), torch.arange(64) % 3
        for name, parts in IDIOMS.items():
            text = MODEL.format(**{"before": "", "made": "", "forward": "return self.b(self.a(x))"} | parts)
            definition = {"file": "model.py", "text": text, "arguments": {}}
            with self.subTest(name):
                first, second = (Model(definition, Rows((4,), 0, (), 3), CPU) for _ in range(2))
                start = copied(first.initial_weights(1))
                middle = self.trained(first, start, range(3), inputs, labels)
                end = self.trained(first, middle, range(3, 6), inputs, labels)
                torch.testing.assert_close(
                    self.trained(second, middle, range(3, 6), inputs, labels), end, rtol=0, atol=0
                )
                self.assertFalse(torch.equal(end["b.weight"], start["b.weight"]))
                self.assertTrue(first.evaluate(inputs, labels)[0].isfinite().all())
                work = functools.partial(first.backward, inputs, labels)
                self.assertGreaterEqual(meter.count_flops(work, first.parameters, 64), 64 * 48)

    def trained(self, model, weights, steps, inputs, labels):
        model.restore(weights, {}, SGD)
        for step in steps:
            model.step(step, step, 0.1, inputs.clone(), labels)
        return copied(model.save()["weights"])
