"""A worked sum as LaTeX, for slides."""

import re

from aplab.engine.explain import Decision, Message

SPECIAL = {c: "\\" + c for c in "#$%&_{}"}
SPECIAL |= {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}"}
ESCAPES = str.maketrans(SPECIAL)
EXPONENT = re.compile(r"e\+?(-?)0*(\d+)")
SYMBOLS = str.maketrans({"−": "-", "×": r"\times", "∞": r"\infty"})


def message_latex(why: Message, symbol: str) -> str:
    cell = f"{symbol}({_name(why, why.i)},{_name(why, why.k)})"
    new = rf"{cell}_{{\text{{new}}}} &= {_sum(why.with_numbers)} = {_sum(why.number(why.raw))}"
    damped = f"{cell} &= {_sum(why.damping_sum)} = {_sum(why.number(why.value))}"
    return _aligned([new, damped] if why.damping else [new])


def decision_latex(why: Decision, candidates: list[int]) -> str:
    lines = []
    for k in candidates:
        pair = f"({_name(why, why.i)},{_name(why, k)})"
        lines.append(f"a{pair} + r{pair} &= {_sum(why.sum_for(k))}")
    return _aligned(lines)


def _name(why: Message | Decision, point: int) -> str:
    return rf"\text{{{why.names[point].translate(ESCAPES)}}}"


def _sum(text: str) -> str:
    text = text.translate(SYMBOLS).replace("min(", r"\min(")
    return EXPONENT.sub(r" \\times 10^{\1\2}", text) if "e" in text else text


def _aligned(lines: list[str]) -> str:
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"
