"""A worked sum as LaTeX, for slides."""

import re
from functools import lru_cache

from aplab.engine.explain import Decision, Message, Terms

SPECIAL = {c: "\\" + c for c in "#$%&_{}"}
SPECIAL |= {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}"}
ESCAPES = str.maketrans(SPECIAL)
EXPONENT = re.compile(r"e(-?\d+)")
SYMBOLS = {"−": "-", "×": r"\times", "∞": r"\infty", "min(": r"\min("}


def message_latex(why: Message, symbol: str) -> str:
    cell = f"{symbol}({_name(why.names[why.i])},{_name(why.names[why.k])})"
    new = rf"{cell}_{{\text{{new}}}} &= {_sum(why.with_numbers)} = {_sum(why.number(why.raw))}"
    damped = f"{cell} &= {_sum(why.damping_sum)} = {_sum(why.number(why.value))}"
    return _aligned([new, damped] if why.damping else [new])


def decision_latex(why: Decision, rows: list[Terms]) -> str:
    me, sums = _name(why.names[why.i]), _sum("\n".join([row.sum for row in rows])).split("\n")
    pairs = [f"({me},{_name(why.names[row.k])})" for row in rows]
    return _aligned([f"a{p} + r{p} &= {text}" for p, text in zip(pairs, sums, strict=False)])


@lru_cache(maxsize=256)
def _name(name: str) -> str:
    return rf"\text{{{name.translate(ESCAPES)}}}"


def _sum(text: str) -> str:
    for sign, command in SYMBOLS.items():
        text = text.replace(sign, command)
    return EXPONENT.sub(r" \\times 10^{\1}", text)


def _aligned(lines: list[str]) -> str:
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"
