"""The definition in docs/exact-rules.md, written again in fractions. It shares no code with the engine."""

import ctypes
import math
import random
from fractions import Fraction

PART = 2048
EDGES = [0.0, -0.0, 2.0**-149, -(2.0**-140), 2.0**-126, 1.0, 2.0**99, 2.0**100, 3e38, math.inf, -math.inf, math.nan]


def single(value: float) -> float:
    return ctypes.c_float(value).value


def numbers(chance: random.Random, count: int) -> list[float]:
    """Around one size or of all sizes, and now and then with values at the edges of float32."""
    centre, spread = chance.choice([(0, 0), (0, 3), (0, 40), (-135, 12), (90, 8), (-20, 110)])
    values = [single(chance.uniform(-1, 1) * 2.0 ** (centre + chance.randint(-spread, spread))) for _ in range(count)]
    if chance.random() < 0.2:
        # The largest partial sums that the grid has to leave room for.
        values = [single((1 - chance.randint(1, 9) * 2.0**-24) * 2.0**centre) for _ in values]
    for _ in range(chance.choice([0, 0, 0, 1, 3])):
        values[chance.randrange(count)] = single(chance.choice(EDGES))
    return values


def rounded(value: Fraction) -> float:
    """To float32, with a tie to the even neighbour."""
    step = Fraction(2) ** (_exponent(abs(value)) - 23)
    result = round(value / step) * step
    return float(result) if abs(result) < 2**128 else math.copysign(math.inf, result)


def total(line: list[float]) -> float:
    if not all(map(math.isfinite, line)):
        return math.nan
    return rounded(sum(_on_grid(line, min(50, 53 - _log(len(line))))))


def product(left: list[float], right: list[float], terms: int | None = None, lines=None) -> float:
    """`lines` are those that the grids come from, where they are longer than the factors."""
    lines = lines or (left, right)
    if not all(abs(value) < 2.0**100 for line in lines for value in line):
        return math.nan
    bits = min(22, (53 - _log(terms or len(left))) // 2)
    pairs = zip(_on_grid(left, bits, lines[0]), _on_grid(right, bits, lines[1]), strict=True)
    return rounded(sum((one * other for one, other in pairs), Fraction()))


def matrix_product(row: list[float], column: list[float]) -> float:
    result = 0.0
    for start in range(0, len(row), PART):
        result = single(result + product(row[start : start + PART], column[start : start + PART]))
    return result


def splitmix(seed: int, count: int) -> list[int]:
    words = []
    for _ in range(count):
        word = seed = (seed + 0x9E3779B97F4A7C15) % 2**64
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        words.append(word ^ word >> 31)
    return words


def _on_grid(values: list[float], bits: int, line: list[float] | None = None) -> list[Fraction]:
    step = Fraction(2) ** (_exponent(Fraction(max(map(abs, line or values)))) + 1 - bits)
    return [round(Fraction(value) / step) * step for value in values]


def _exponent(size: Fraction) -> int:
    guess = size.numerator.bit_length() - size.denominator.bit_length()
    return max(-126, guess - (Fraction(2) ** guess > size)) if size else -126


def _log(count: int) -> int:
    return math.ceil(math.log2(count))
