"""A folder of modules, and the functions that its file may define."""

import os
import tempfile
import unittest
from pathlib import Path

import torch
from assay_pytorch import faults
from assay_pytorch.model import Model
from assay_pytorch.rows import Rows
from batches import CPU, SGD, copied, packed

LINEAR = "import torch\nfrom torch import nn\ndef build(): return nn.Linear(2, 3)\n"
INPUTS, LABELS = torch.arange(8.0).view(4, 2) / 8, torch.tensor([0, 1, 2, 0])
TABLE = Rows((2,), 0, (), 3)


class ProjectsTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        self.folder = folder.name

    def load(self, code, rows=TABLE, project=True, settings=SGD, **folders) -> Model:
        Path(self.folder, "train.py").write_text(code)
        folders |= {"project": self.folder}
        model = Model({"file": "train.py", "arguments": {}, "isProject": project, "folders": folders}, rows, CPU)
        model.restore(copied(model.initial_weights(1)), {}, settings)
        return model

    def test_a_modules_state_does_not_pass_to_the_next_task(self) -> None:
        Path(self.folder, "tally.py").write_text("seen = []")
        code = LINEAR + "import tally\ntally.seen.append(1)\nassert tally.seen == [1]"
        self.assertEqual(self.load(code).parameters, self.load(code).parameters)

    def test_an_error_names_the_projects_line_and_does_not_quote_it(self) -> None:
        Path(self.folder, "parts.py").write_text("def make():\n    return 'secret' / 0")
        try:
            self.load("import parts\ndef build(): return parts.make()")
            self.fail("it was built")
        except TypeError as error:
            message = faults.report(error, faults.Code("train.py", self.folder, quoted=False))["message"]
        self.assertRegex(message, r"^parts.py:2 in make: TypeError: .* \(from train.py:2 in build\)")
        self.assertNotIn("secret", message)

    def test_the_files_own_optimizer_goes_on_from_a_checkpoint_as_in_plain_pytorch(self) -> None:
        code = LINEAR + "def optimizer(module): return torch.optim.NAdam(module.parameters(), lr=0.2)"
        first, second = self.load(code), self.load(code)
        plain = torch.nn.Linear(2, 3)
        plain.load_state_dict(first.initial_weights(1))
        optimizer = torch.optim.NAdam(plain.parameters(), lr=0.1)
        for step in range(4):
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(plain(INPUTS), LABELS).backward()
            optimizer.step()
            if step == 2:
                second.restore(*(copied(part) for part in first.save().values()), SGD)
            (first if step < 2 else second).step(step, step, 99, INPUTS, LABELS, scheduled=0.5)
        torch.testing.assert_close(second.save()["weights"], dict(plain.state_dict()), rtol=0, atol=0)

    def test_collate_gets_records_with_their_labels_and_samples_for_made_up_ones(self) -> None:
        Path(self.folder, ".samples.jsonl").write_text('{"x": [5, 6]}\n')
        code = LINEAR + (
            "def collate(rows, training):\n"
            "    inputs = torch.tensor([row['x'] for row in rows]) * (1.0 if training else 2.0)\n"
            "    return {'input': inputs}, torch.tensor([row['label'] for row in rows])"
        )
        model = self.load(code, Rows((9,), 0, (), 3, "LABELLED"), samples=self.folder)
        losses, _ = model.evaluate(packed({"x": [1, 2]}, 77), torch.tensor([2, 1]))
        expected, _ = self.load(LINEAR).evaluate(torch.tensor([[2.0, 4], [10, 12]]), torch.tensor([2, 1]))
        torch.testing.assert_close(losses, expected)

    def test_passes_add_up_to_the_whole_batch(self) -> None:
        whole, split = self.load(LINEAR), self.load(LINEAR, settings=SGD | {"microBatchSize": 3})
        for model in (whole, split):
            model.step(0, 0, 1, INPUTS, LABELS)
        torch.testing.assert_close(split.save()["weights"], whole.save()["weights"])

    def test_metrics_see_all_batches_at_once(self) -> None:
        model = self.load(LINEAR + "def metrics(outputs, labels): return {'rows': len(outputs), 'top': labels.max()}")
        model.collect(INPUTS, LABELS)
        model.collect(INPUTS[:1], LABELS[:1])
        self.assertEqual(model.metrics(), {"rows": 5, "top": 2})

    def test_a_lone_file_that_uses_a_name_for_its_own_ends_keeps_its_bits(self) -> None:
        model = self.load(LINEAR + "def collate(batch): raise SystemExit", project=False)
        torch.testing.assert_close(model.predict(INPUTS), self.load(LINEAR).predict(INPUTS), rtol=0, atol=0)
        self.assertIn("collate(rows, training)", model.findings()["notes"][0])

    def test_beside_a_base_what_is_frozen_is_no_part_of_the_state(self) -> None:
        code = LINEAR + "def build(): return nn.Sequential(nn.Linear(2, 2).requires_grad_(False), nn.Linear(2, 3))"
        self.assertEqual(set(self.load(code, base=self.folder).save()["weights"]), {"1.weight", "1.bias"})
        self.assertIn("0.weight", self.load(code).save()["weights"])
