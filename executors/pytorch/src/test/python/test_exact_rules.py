"""Holds the exact rules against their definition, and against native float64."""

import itertools
import math
import random
import unittest
from fractions import Fraction
from unittest import mock

import mpmath
import rational
import torch
from assay_pytorch.exact import draws, grid, values
from assay_pytorch.exact.check import vectors
from assay_pytorch.exact.mode import exact
from assay_pytorch.optimizer import Optimizer
from batches import CPU
from torch.nn import functional

LENGTHS = [1, 2, 3, 8, 9, 64, 512, 513, 2048, 2049]


class ExactTest(unittest.TestCase):
    def setUp(self) -> None:
        self.chance = random.Random(1)

    def lines(self, count: int, length: int) -> list[list[float]]:
        return [rational.numbers(self.chance, length) for _ in range(count)]

    def shuffled(self, length: int) -> list[int]:
        return self.chance.sample(range(length), length)

    def assert_bits(self, found: torch.Tensor, expected) -> None:
        torch.testing.assert_close(found, torch.as_tensor(expected), rtol=0, atol=0, equal_nan=True)


class SumsTest(ExactTest):
    def test_a_sum_is_the_rational_one_in_any_order(self) -> None:
        for length, block in itertools.product(LENGTHS, (1 << 15, 16)):
            lines = self.lines(8, length)
            with mock.patch.object(values, "_CACHED", block), exact():
                shuffled = torch.tensor(lines)[:, self.shuffled(length)]
                found = shuffled.sum(1), shuffled.T.contiguous().sum(0)
            for sums in found:
                self.assert_bits(sums, [rational.total(line) for line in lines])

    def test_a_product_is_the_rational_one_in_any_order_and_on_each_back_end(self) -> None:
        for length in [*LENGTHS, 4200]:
            rows, columns = self.lines(3, length), self.lines(3, length)
            expected = [[rational.matrix_product(row, column) for column in columns] for row in rows]
            for sliced in (False, True):
                order = sorted(self.shuffled(length), key=lambda place: place // rational.PART)
                with self.subTest(length=length, sliced=sliced), mock.patch.object(grid, "_SLICED", sliced), exact():
                    self.assert_bits(torch.tensor(rows)[:, order] @ torch.tensor(columns)[:, order].T, expected)

    def test_the_unlikely_words_of_a_vocabulary_keep_their_share_of_a_gradient(self) -> None:
        # Together they hold a twentieth of the probability, and the embeddings have much in common.
        gradient = torch.full((1, 50_000), 1e-6)
        gradient[0, :2] = torch.tensor([-1, 0.95])
        embeddings = 1 + torch.rand(50_000, 4, generator=torch.Generator().manual_seed(1)) / 10
        with exact():
            found = gradient @ embeddings
        torch.testing.assert_close(found, (gradient.double() @ embeddings.double()).float(), rtol=0, atol=2e-4)

    def test_cutting_a_product_into_panels_changes_no_bit(self) -> None:
        for shapes in ([(9, 600), (600, 7)], [(600, 9), (9, 7)], [(7, 9), (9, 600)], [(300, 9, 20), (300, 20, 9)]):
            left, right = (torch.randn(shape) * 10 ** (3 * torch.randn(shape)) for shape in shapes)
            with mock.patch.object(grid, "_FACTORS_IN_A_PANEL", 1):
                cut = grid.product(left, right)
            self.assert_bits(cut, grid.product(left, right))

    def test_a_convolution_and_its_gradients_are_the_rational_ones(self) -> None:
        for _ in range(20):
            x, w, g = (
                torch.tensor(self.lines(shape[0], math.prod(shape[1:]))).view(shape)
                for shape in ([2, 2, 6], [3, 2, 3], [2, 3, 4])
            )
            with exact():
                y = functional.conv1d(x.requires_grad_(), w.requires_grad_())
                dx, dw = torch.autograd.grad(y, (x, w), g)

            def product(left, right, *lines):
                flat = [part.flatten().tolist() for part in (left, right, *lines)]
                return rational.product(*flat[:2], lines=flat[2:])

            for n, o, i in itertools.product(range(2), range(3), range(2)):
                self.assert_bits(y[n, o, 1], product(x[n, :, 1:4], w[o], x[n], w[o]))
                self.assert_bits(dx[n, i, 2], product(g[n, :, :3].flip(1), w[:, i], g[n], w[:, i]))
                self.assert_bits(dw[o, i, 1], product(g[:, o], x[:, i, 1:5], g[:, o], x[:, i]))

    def test_gradients_that_meet_in_an_embedding_add_up_alike_in_any_order(self) -> None:
        columns, order = self.lines(12, 40), self.shuffled(40)
        table = torch.zeros(2, 12, requires_grad=True)
        with exact():
            functional.embedding(torch.ones(40, dtype=torch.int64), table).backward(torch.tensor(columns).T[order])
        self.assert_bits(table.grad[1], [rational.total(column) for column in columns])


class FunctionsTest(ExactTest):
    def test_each_function_is_correctly_rounded(self) -> None:
        given = [rational.single(self.chance.uniform(0, 9) * 2.0 ** self.chance.randint(-30, 0)) for _ in range(200)]
        given += [2.0**-149, 2.0**-127, *map(float.fromhex, vectors.NEAR_TIES.values())]
        for name in ["exp", "expm1", "log", "log1p", "log10", "tanh", "sin", "cos", "erf", "sqrt"]:
            with self.subTest(name), mpmath.workprec(400), exact():
                true = [getattr(mpmath, name)(mpmath.mpf(value)) for value in given]
                fractions = [int(mpmath.sign(value)) * int(value.man) * Fraction(2) ** int(value.exp) for value in true]
                self.assert_bits(getattr(torch, name)(torch.tensor(given)), [*map(rational.rounded, fractions)])

    def test_a_library_that_is_off_by_sixteen_units_changes_no_bit(self) -> None:
        for (name, tie), error in itertools.product(vectors.NEAR_TIES.items(), (-16, 16)):
            native, given = getattr(torch, name), torch.full([3], float.fromhex(tie))

            def erring(wide, native=native, error=error):
                return (native(wide).view(torch.int64) + error).view(torch.float64)

            with exact():
                true = native(given)
                with mock.patch.object(torch.Tensor, name + "_", erring):
                    self.assert_bits(native(given), true)

    def test_a_power_that_is_a_tie_goes_to_the_even_neighbour(self) -> None:
        with exact():
            self.assert_bits(torch.tensor([29.0**4, 31.0**4]) ** 1.25, [rational.single(k**5) for k in (29.0, 31.0)])

    def test_the_sign_of_a_zero_never_shows(self) -> None:
        zeros = torch.tensor([0.0, -0.0])
        with exact():
            for result in (1 / zeros, zeros.rsqrt(), zeros**-3, torch.ones(2) / -0.0):
                self.assert_bits(result, [math.inf] * 2)

    def test_no_value_depends_on_whether_a_vector_loop_or_its_remainder_takes_it(self) -> None:
        calls = {name: vector.call for name, vector in vectors.SMOOTH.items() if vector.shapes == (vectors.LINE,)}
        calls = {name: call for name, call in calls.items() if name not in ("sequences", "sorted")}
        calls |= {name: getattr(torch, name) for name in ("abs", "sign", "floor", "ceil", "trunc", "nan_to_num")}
        calls |= {"clamp": lambda x: x.clamp(-1, 1), "maximum": lambda x: x.maximum(x * x).minimum(x + 1)}
        for (name, call), edge in itertools.product(calls.items(), (*rational.EDGES, 6.0, -3.0)):
            given = torch.full([67], edge, requires_grad=True)
            with self.subTest(name, edge=edge), exact():
                result = call(given)
                for found in (result.detach(), *torch.autograd.grad(result, given, torch.ones_like(result))):
                    self.assert_bits(found[..., 0], found[..., -1])

    def test_a_remainder_and_a_saturated_entropy_are_as_in_pytorch(self) -> None:
        def results():
            odds = torch.tensor([0.0, 1.0], requires_grad=True)
            loss = functional.binary_cross_entropy(odds, torch.tensor([1.0, 0.0]))
            return torch.tensor([1e9, 5, 1]) % torch.tensor([7, math.inf, 0.1]), loss, *torch.autograd.grad(loss, odds)

        with exact():
            found = results()
        torch.testing.assert_close(found, results())

    def test_draws_are_splitmix64(self) -> None:
        for key, bits in itertools.product((0, 2**63 - 1), (24, 63)):
            expected = [word >> 64 - bits for word in rational.splitmix(key, 35)]
            self.assertEqual(draws.words(key, (5, 7), CPU, bits).flatten().tolist(), expected)


class AgreementTest(ExactTest):
    def test_results_and_gradients_are_those_of_native_float64_within_five_millionths_of_the_largest(self) -> None:
        for name, vector in vectors.SMOOTH.items():
            native = vector.results([value.double() for value in vector.inputs()])
            with self.subTest(name), exact():
                found = vector.results(vector.inputs())
                for own, true in zip(found, native, strict=True):
                    self.assertLess((own.double() - true).abs().max().item(), 5e-6 * true.abs().max().item())

    def test_cutting_values_into_blocks_changes_no_bit(self) -> None:
        for name, vector in vectors.VECTORS.items():
            with self.subTest(name), exact():
                whole = vector.results(vector.inputs())
                with mock.patch.object(values, "_CACHED", 100):
                    self.assertEqual(vectors.fingerprint(vector.results(vector.inputs())), vectors.fingerprint(whole))

    def test_each_optimizer_moves_as_pytorchs_own_does(self) -> None:
        shared = {"weightDecay": 0.1, "clipNorm": 2, "proximal": 0.2, "beta1": 0.9, "beta2": 0.99, "epsilon": 1e-8}
        for kind, momentum in (("SGD", 0), ("SGD", 0.9), ("ADAM", 0), ("ADAMW", 0)):
            start, ends = torch.linspace(-2, 2, 50), []
            for is_exact in (False, True):
                weight = start.clone()
                settings = shared | {"type": kind, "momentum": momentum, "exact": is_exact}
                optimizer = Optimizer(settings, {"weight": weight}, {})
                for index in range(30):
                    weight.grad = (start * index).cos()
                    with exact() if is_exact else torch.no_grad():
                        optimizer.step(index, 0.01, 1)
                ends.append(weight)
            torch.testing.assert_close(*ends, rtol=0, atol=2e-6)
