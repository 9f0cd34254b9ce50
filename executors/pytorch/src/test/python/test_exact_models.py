"""Real models in exact arithmetic, and what it refuses."""

import unittest
from unittest import mock

import torch
import transformers
from assay_pytorch import engine, faults
from assay_pytorch.exact.check import record
from assay_pytorch.exact.mode import exact
from assay_pytorch.exact.values import NoExactRule
from batches import CPU
from test_mistakes import trained
from torch import nn

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
WIDE = SIZES | {"intermediate_size": 48}


def families() -> dict:
    ids, mask = torch.randint(3, 50, [3, 9]), torch.arange(9) < torch.tensor([[9], [4], [7]])
    text = {"input_ids": ids, "attention_mask": mask.long()}
    images = {"pixel_values": torch.randn(3, 3, 32, 32), "labels": torch.tensor([0, 1, 1])}
    language = text | {"labels": ids.masked_fill(~mask, -100)}
    return {
        transformers.GPT2LMHeadModel(transformers.GPT2Config(vocab_size=50, **SIZES)): language,
        transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=50, num_key_value_heads=2, **WIDE)): language,
        transformers.BertForSequenceClassification(transformers.BertConfig(vocab_size=50, **WIDE)): text
        | {"labels": images["labels"]},
        transformers.ViTForImageClassification(transformers.ViTConfig(image_size=32, patch_size=8, **WIDE)): images,
        transformers.ResNetForImageClassification(
            transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8, 16], depths=[1, 1])
        ): images,
    }


def gradient(network: nn.Module, inputs: dict) -> torch.Tensor:
    return torch.cat([part.flatten() for part in torch.autograd.grad(network(**inputs).loss, [*network.parameters()])])


class ModelsTest(unittest.TestCase):
    def test_each_family_of_transformers_has_the_gradient_of_native_float64_within_a_hundred_thousandth(self) -> None:
        with exact():
            torch.manual_seed(0)
            built = families()
        for network, inputs in built.items():
            with self.subTest(type(network).__name__):
                with exact():
                    self.assertTrue(gradient(network.train(), inputs).isfinite().all())
                    found = gradient(network.eval(), inputs)
                wide = {name: value.double() if value.is_floating_point() else value for name, value in inputs.items()}
                true = gradient(network.double(), wide)
                self.assertLess((found - true).norm() / true.norm(), 1e-5)

    def test_gradient_checkpointing_draws_the_same_dropout_again(self) -> None:
        with exact():
            network, inputs = next(iter(families().items()))
            torch.manual_seed(1)
            plain = gradient(network.train(), inputs)
            network.gradient_checkpointing_enable({"use_reentrant": False})
            torch.manual_seed(1)
            self.assertTrue(torch.equal(gradient(network, inputs), plain))

    def test_recurrent_layers_and_inference_mode_keep_to_the_rules(self) -> None:
        for layer in (nn.LSTM(4, 5), nn.GRU(4, 5), nn.TransformerEncoderLayer(4, 2, 8, batch_first=True).eval()):
            inputs = torch.randn(6, 3, 4)
            with exact():
                found = layer(inputs)[0]
                found.sum().backward()
                with torch.inference_mode():
                    self.assertTrue(torch.equal(layer(inputs)[0], found))
            torch.testing.assert_close(found, layer(inputs)[0])


class RefusalsTest(unittest.TestCase):
    def test_an_operation_without_a_rule_is_named_with_its_line(self) -> None:
        code = "def build(): return nn.Linear(2, 3)\ndef loss(outputs, labels):\n    return outputs.atan().sum()"
        with self.assertRaises(NoExactRule), exact():
            try:
                trained(code)
            except NoExactRule as error:
                report = faults.report(error, faults.Code("model.py"))
                raise
        self.assertEqual(report["fault"], "model")
        self.assertRegex(report["message"], r"^model.py:4 in loss: .*no rule for aten.atan\b")

    def test_nothing_falls_back_to_a_native_kernel(self) -> None:
        values, whole = torch.rand(4, 4), torch.arange(4)
        attempts = [
            lambda: values.double() @ values.double(),
            lambda: values.bfloat16().sum(),
            lambda: values.half() * 0.1,
            lambda: values.double().exp(),
            lambda: values.view(torch.int32),
            lambda: torch.fft.rfft(values),
            lambda: values.inverse(),
            lambda: whole.atan(),
            lambda: whole.random_(),
            lambda: values.fmod(0.3),
            lambda: torch.hann_window(8),
        ]
        for index, attempt in enumerate(attempts):
            with self.subTest(index), exact(), self.assertRaises(NoExactRule):
                attempt()

    def test_a_machine_that_flushes_subnormals_fails_the_check(self) -> None:
        self.addCleanup(torch.set_flush_denormal, False)
        torch.set_flush_denormal(True)
        with self.assertRaisesRegex(ArithmeticError, "edges_of_"), mock.patch.object(torch, "set_flush_denormal"):
            record.require_vectors(CPU)

    def test_a_devices_own_failure_is_never_the_models_fault(self) -> None:
        failures = [
            "CUDA error: uncorrectable ECC error encountered",
            "CUDA driver error: unknown error",
            "cuDNN error: CUDNN_STATUS_INTERNAL_ERROR",
            "CUDA out of memory. Tried to allocate 2.00 GiB",
            "NVML_SUCCESS == r INTERNAL ASSERT FAILED",
            "GET was unable to find an engine to execute this computation",
        ]
        with mock.patch.object(torch.cuda, "memory_stats", return_value={"num_ooms": 1}):
            self.assertRaises(faults.MachineError, engine.require_enough_memory, torch.device("cuda:0"))
        for words in failures:
            self.assertEqual(faults.report(RuntimeError(words), faults.Code("model.py"))["fault"], "machine", words)
