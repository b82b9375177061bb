import math
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aplab.engine.notation import number, numbers, significant


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [
        (100, 2, "100"),
        (100, 0, "100"),
        (-10.5, 2, "−10.5"),
        (-0.004, 2, "0"),
        (-0.4, 0, "0"),
        (-0.05, 2, "−0.05"),
        (2.5e9, 2, "2.5e9"),
        (-1.23456e-7, 10, "−1.235e−7"),
        (-math.inf, 2, "−∞"),
        (math.inf, 8, "∞"),
    ],
)
def test_a_number_is_written_alike_alone_and_among_others(value, decimals, text):
    assert number(value, decimals) == text
    assert numbers([0, value, value, 20], decimals) == ["0", text, text, "20"]


@given(st.lists(st.floats(-9e5, 9e5)), st.integers(0, 5))
def test_numbers_are_rounded_exactly_and_have_no_trailing_zeros(values, decimals):
    for value, text in zip(values, numbers(values, decimals), strict=True):
        exact = round(Decimal(value), decimals).normalize()
        assert text == f"{exact:zf}".replace("-", "−")


def test_significant_digits_have_a_short_exponent():
    written = [significant(value) for value in (1234.5, -1.234e-5, 1e100, -0.0)]
    assert written == ["1230", "−1.23e−5", "1e100", "0"]
