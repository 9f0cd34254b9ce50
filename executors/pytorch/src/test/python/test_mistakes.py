"""What the owner is told about each mistake. These run in one process, since starting PyTorch takes seconds."""

import os
import unittest
from unittest import mock

import torch
from assay_pytorch import faults
from assay_pytorch.model import Model
from assay_pytorch.rows import Rows

SGD = {"type": "SGD", "momentum": 0, "weightDecay": 0, "clipNorm": 0, "proximal": 0}
LINEAR = "def build(): return nn.Linear(2, 3)\n"


def trained(code: str, classes: int = 3) -> Model:
    definition = {"file": "model.py", "text": "import torch; from torch import nn\n" + code, "arguments": {}}
    model = Model(definition, Rows((2,), 0, (), classes), torch.device("cpu"))
    model.restore(model.initial_weights(1), {}, SGD)
    labels = torch.tensor([0, 1, 2, 0]) if classes else torch.tensor([0.0, 1, 2, 0])
    model.step(0, 0, 0.1, torch.arange(8.0).view(4, 2), labels)
    return model


class MistakesTest(unittest.TestCase):
    def test_each_mistake_is_named(self) -> None:
        mistakes = {
            "def build(:\n": "model.py:2: SyntaxError",
            "": "model.py defines no build()",
            "def build(): pass": "build() in model.py returned NoneType",
            "def build(width): pass": "missing a required argument: 'width'. It can take input_shape",
            "import sys; sys.exit(3)": "model.py:2 in <module>: SystemExit: 3",
            "def build(): return nn.ReLU()": "has nothing to train",
            "def build(): return nn.Linear(2, 3).double()": "weight is of the type torch.float64",
            "def build(): return nn.Linear(2, 7)": "returned a tensor of [4, 7]. Return a tensor of [4, 3]",
            "def build(): return nn.Linear(5, 3)": "The model of model.py failed: RuntimeError: mat1 and mat2",
            LINEAR + "def loss(outputs, labels): return outputs": "loss() in model.py returned a tensor of [4, 3]",
            LINEAR + "def loss(outputs, labels): return outputs.sum().detach()": "depends on no parameter",
            LINEAR + "loss = 0.5": "'loss' is not a function",
        }
        for code, words in mistakes.items():
            with self.subTest(code):
                self.assertIn(words, self.report(code, "model"))

    def test_a_missing_package_is_the_trouble_of_one_machine(self) -> None:
        self.assertIn("named 'my_layers'. Put a module of your own into", self.report("import my_layers", "machine"))

    def test_a_path_that_the_sandbox_hides_is_reported_as_that(self) -> None:
        pretrained = "import transformers; transformers.AutoConfig.from_pretrained('/some/folder')"
        for code in (pretrained, "open('/some/folder')"):
            with self.subTest(code), mock.patch.dict(os.environ, ASSAY_SANDBOXED="1"):
                self.assertIn("model.py:2 in <module>: /some/folder is not in the sandbox", self.report(code, "model"))
        self.assertNotIn("sandbox", self.report(code, "model"))

    def test_regression_takes_outputs_with_or_without_a_last_dimension(self) -> None:
        column = "def build(): return nn.Sequential(nn.Linear(2, 1))\n"
        flat = "def build(): return nn.Sequential(nn.Linear(2, 1), nn.Flatten(0))\n"
        own_loss = "def loss(outputs, labels): return ((outputs - labels) ** 2).mean()\n"
        first, *others = (trained(code, 0).predict(torch.eye(2)) for code in (column, flat, column + own_loss))
        self.assertEqual(first.shape, (2, 1))
        for other in others:
            torch.testing.assert_close(other, first)

    def test_the_files_own_loss_is_the_one_that_trains(self) -> None:
        model = trained(LINEAR + "def loss(outputs, labels): return outputs.sum()")
        torch.testing.assert_close(model.save()["weights"]["bias"], model.initial_weights(1)["bias"] - 0.1 * 4)

    def report(self, code: str, fault: str) -> str:
        try:
            trained(code)
        except BaseException as error:  # noqa: BLE001
            report = faults.report(error, faults.Code("model.py"))
            self.assertEqual(report["fault"], fault)
            return report["message"]
        self.fail("nothing was refused")
