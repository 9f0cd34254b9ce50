"""Fine-tuning, and the usual faults in it that no error shows."""

import shutil
import tempfile
import unittest
from pathlib import Path

import peft
import safetensors.torch
import tiny
import torch
import transformers
from assay_pytorch.faults import ModelError
from assay_pytorch.pretrained.model import PretrainedModel
from assay_pytorch.rows import Rows
from batches import CPU, SGD, copied, packed

LORA = {"peft_type": "LORA", "r": 2, "lora_alpha": 4, "target_modules": "all-linear"}
TEXTS = [{"text": "a"}, {"text": "b c d e f g h a b"}, {"text": "c d"}, {"text": "h g f e"}]
FOLDER = tempfile.TemporaryDirectory()
LANGUAGE, ENCODER, RESNET = (f"{FOLDER.name}/{name}" for name in ("language", "encoder", "resnet"))


def setUpModule() -> None:
    tiny.save_language_model(LANGUAGE)
    tiny.save_encoder(ENCODER)
    tiny.save_resnet(RESNET)


def tearDownModule() -> None:
    FOLDER.cleanup()


def loaded(base=LANGUAGE, rows=None, micro=None, **changes) -> PretrainedModel:
    tuning = {"task": "causalLm", "maxLength": 16, "usualLength": None, "maxNewTokens": 3, "dtype": "float32"}
    tuning |= {"gradientCheckpointing": False, "lora": LORA} | changes
    rows = rows or Rows((9,), 0, (), 0, "UNLABELLED")
    model = PretrainedModel({"folders": {"base": base}, "fineTuning": tuning}, rows, CPU)
    model.restore(copied(model.initial_weights(1)), {}, SGD | {"microBatchSize": micro})
    return model


def trained(model, inputs, labels=None, steps=2, rate=0.5):
    for step in range(steps):
        model.step(step, step, rate, inputs, torch.zeros(len(inputs)) if labels is None else labels)
    return copied(model.save()["weights"])


def losses(model, *rows):
    return model.evaluate(packed(*rows), torch.zeros(len(rows)))[0]


def plain_losses(words, first=1, network=None):
    """Of the words from the first on, by transformers alone."""
    ids = torch.tensor([tiny.WORDS.index(word) for word in words.split()])
    network = network or transformers.AutoModelForCausalLM.from_pretrained(LANGUAGE)
    with torch.no_grad():
        return torch.nn.functional.cross_entropy(network(ids[None]).logits[0, :-1], ids[1:], reduction="none")[
            first - 1 :
        ]


class SilentFaultsTest(unittest.TestCase):
    def test_the_end_token_is_learnt_although_it_pads(self) -> None:
        expected = torch.cat([plain_losses("<s> a </s>"), plain_losses("<s> b c d </s>")])
        torch.testing.assert_close(losses(loaded(), {"text": "a"}, {"text": "b c d"}), expected)

    def test_a_row_that_is_cut_before_its_completion_moves_nothing_and_makes_no_nan(self) -> None:
        model = loaded(maxLength=4)
        cut, whole = {"prompt": "a b c d e ", "completion": "yes"}, {"prompt": "a ", "completion": "no"}
        torch.testing.assert_close(trained(model, packed(cut, cut)), model.initial_weights(1), rtol=0, atol=0)
        self.assertEqual(len(losses(model, cut)), 0)
        torch.testing.assert_close(trained(model, packed(cut, whole)), trained(loaded(maxLength=4), packed(whole)))

    def test_the_start_token_stands_once(self) -> None:
        model = loaded()
        torch.testing.assert_close(losses(model, {"text": "<s> a b"}), plain_losses("<s> a b </s>"))
        chat = {"messages": [{"role": "user", "content": "a"}, {"role": "assistant", "content": "no"}]}
        torch.testing.assert_close(losses(model, chat), plain_losses("<s> user : a </s> assistant : no </s>"))

    def test_passes_are_averaged_by_token(self) -> None:
        whole = trained(loaded(), packed(*TEXTS))
        self.assertGreater(max(float(value.abs().max()) for name, value in whole.items() if "lora_B" in name), 0.01)
        for rows in (1, 3):
            torch.testing.assert_close(trained(loaded(micro=rows), packed(*TEXTS)), whole)

    def test_a_classifiers_new_head_is_in_the_adapter(self) -> None:
        lora = LORA | {"task_type": "SEQ_CLS", "modules_to_save": ["classifier", "score"]}
        lora["exclude_modules"] = r".*(classifier|score)(\..*)?"
        for base in (ENCODER, LANGUAGE):
            with self.subTest(base), tempfile.TemporaryDirectory() as out:
                model = loaded(base, Rows((9,), 0, (), 3, "LABELLED"), task="textClassification", lora=lora)
                weights = trained(model, packed(*TEXTS), torch.tensor([0, 1, 2, 0]))
                safetensors.torch.save_file(weights, f"{out}/adapter_model.safetensors")
                peft.LoraConfig(**lora).save_pretrained(out)
                plain = transformers.AutoModelForSequenceClassification.from_pretrained(base, num_labels=3)
                scores = peft.PeftModel.from_pretrained(plain, out)(input_ids=torch.tensor([[0, 8, 9]])).logits
                torch.testing.assert_close(model.predict(packed(*TEXTS))[2], scores[0].detach())

    def test_a_decoder_classifies_a_row_by_its_last_token_whichever_id_its_config_pads_with(self) -> None:
        with tempfile.TemporaryDirectory() as base:
            shutil.copytree(LANGUAGE, base, dirs_exist_ok=True)
            transformers.AutoConfig.from_pretrained(base, pad_token_id=2).save_pretrained(base)
            model = loaded(base, Rows((9,), 0, (), 3, "LABELLED"), task="textClassification", lora=None)
        torch.testing.assert_close(model.predict(packed(*TEXTS))[:1], model.predict(packed(TEXTS[0])))

    def test_a_calibration_shows_a_machine_that_writes_chats_otherwise(self) -> None:
        with tempfile.TemporaryDirectory() as base:
            shutil.copytree(LANGUAGE, base, dirs_exist_ok=True)
            same = losses(loaded(base), 1, 2)
            Path(base, "chat_template.jinja").write_text(tiny.TEMPLATE.replace(":", ": :"))
            self.assertFalse(torch.equal(losses(loaded(base), 1, 2), same))
        self.assertTrue(torch.equal(losses(loaded(), 1, 2), same))

    def test_a_new_weight_that_no_adapter_would_hold_is_refused(self) -> None:
        with self.assertRaisesRegex(ModelError, "no weights for .*classifier.*modulesToSave"):
            loaded(ENCODER, Rows((9,), 0, (), 3, "LABELLED"), task="textClassification")


class FineTuningTest(unittest.TestCase):
    def test_only_a_completion_counts(self) -> None:
        model = loaded()
        plain = {"prompt": "a b ", "completion": "yes"}
        torch.testing.assert_close(losses(model, plain), plain_losses("<s> a b yes </s>", first=3))
        chat = {"prompt": [{"role": "user", "content": "a"}], "completion": [{"role": "assistant", "content": "no"}]}
        torch.testing.assert_close(losses(model, chat), plain_losses("<s> user : a </s> assistant : no </s>", first=7))

    def test_the_state_is_the_adapter_alone_and_starts_by_the_seed(self) -> None:
        model = loaded()
        first = copied(model.initial_weights(1))
        self.assertTrue(all(".lora_" in name for name in first))
        trained(model, packed(*TEXTS))
        torch.testing.assert_close(model.initial_weights(1), first, rtol=0, atol=0)
        self.assertFalse(torch.equal(model.initial_weights(2)[min(first)], first[min(first)]))

    def test_checkpointing_changes_no_gradient_even_with_dropout(self) -> None:
        lora = LORA | {"lora_dropout": 0.3}
        saving = trained(loaded(lora=lora, gradientCheckpointing=True), packed(*TEXTS))
        torch.testing.assert_close(saving, trained(loaded(lora=lora), packed(*TEXTS)))

    def test_bfloat16_rounds_the_passes_and_not_the_weights_that_train(self) -> None:
        for lora in (LORA, None):
            with self.subTest(lora=lora):
                exact, model = loaded(lora=lora), loaded(lora=lora, dtype="bfloat16")
                before = losses(model, *TEXTS)
                self.assertFalse(torch.equal(before, losses(exact, *TEXTS)))
                torch.testing.assert_close(before, losses(exact, *TEXTS), rtol=0.05, atol=0.05)
                weights = trained(model, packed(*TEXTS))
                self.assertLess(losses(model, *TEXTS).mean(), before.mean())
                self.assertTrue(all(not torch.equal(value, value.bfloat16().float()) for value in weights.values()))

    def test_transformers_loads_a_model_that_was_trained_whole(self) -> None:
        model = loaded(lora=None)
        with tempfile.TemporaryDirectory() as out:
            safetensors.torch.save_file(trained(model, packed(*TEXTS)), f"{out}/model.safetensors")
            Path(out, "config.json").write_bytes(Path(LANGUAGE, "config.json").read_bytes())
            expected = plain_losses("<s> c d </s>", network=transformers.AutoModelForCausalLM.from_pretrained(out))
        torch.testing.assert_close(losses(model, {"text": "c d"}), expected)

    def test_an_adapter_on_images_leaves_the_bases_statistics_alone(self) -> None:
        lora = LORA | {"target_modules": ["convolution"], "modules_to_save": ["classifier"]}
        model = loaded(RESNET, Rows((1, 8, 8), 0, (), 3), task="imageClassification", lora=lora)
        images, labels = torch.rand(4, 1, 8, 8), torch.tensor([0, 1, 2, 0])
        before = model.predict(images)
        trained(model, images, labels)
        self.assertFalse(torch.equal(model.predict(images), before))
        model.restore(model.initial_weights(1), {}, SGD)
        torch.testing.assert_close(model.predict(images), before, rtol=0, atol=0)
        self.assertIn("problem", model.examine(images - 0.5, False))
        whole = loaded(RESNET, Rows((1, 8, 8), 0, (), 3), task="imageClassification", lora=None)
        self.assertTrue(any(name.endswith("running_mean") for name in whole.buffers))

    def test_it_writes_what_it_has_learnt_and_stops_at_the_end_token(self) -> None:
        model = loaded(lora=None)
        trained(model, packed({"prompt": "a b ", "completion": "yes"}), steps=30, rate=0.05)
        self.assertEqual(model.generate(packed({"prompt": "a b ", "completion": "no"}), 0, []), b"yes")

    def test_cut_and_empty_rows_are_counted_and_a_bad_one_is_named(self) -> None:
        model = loaded(maxLength=4)
        self.assertEqual(model.examine(packed(TEXTS[0], {"one": "a", "two": "b"}), False)["row"], 1)
        model.examine(packed(*TEXTS, {"prompt": "a b c d ", "completion": "no"}), False)
        model.examine(packed(TEXTS[0]), True)
        cut, empty = model.findings()["notes"]
        self.assertRegex(cut, "^3 of 6 rows are longer")
        self.assertRegex(empty, "^1 of 6 rows have no token")

    def test_unknown_target_modules_are_answered_with_those_that_there_are(self) -> None:
        with self.assertRaisesRegex(ModelError, "the base has .*q_proj"):
            loaded(lora=LORA | {"target_modules": ["c_attn"]})

    def test_code_that_comes_with_a_base_is_not_run(self) -> None:
        with tempfile.TemporaryDirectory() as base:
            Path(base, "config.json").write_text('{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}')
            Path(base, "own.py").write_text(f"open('{base}/ran', 'w').close()")
            with self.assertRaisesRegex(ModelError, "runs no code"):
                loaded(base)
            self.assertFalse(Path(base, "ran").exists())
