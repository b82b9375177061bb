"""A worked sum as LaTeX, for slides."""

import re

from aplab.engine.explain import Decision, Message

SPECIAL = {c: "\\" + c for c in "#$%&_{}"}
SPECIAL |= {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}"}
ESCAPES = str.maketrans(SPECIAL)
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
        total = (
            f"{why.number(why.a[k])} + {why.operand(why.r[k])} = {why.number(why.a[k] + why.r[k])}"
        )
        lines.append(f"a{pair} + r{pair} &= {_sum(total)}")
    return _aligned(lines)


def _name(why: Message | Decision, point: int) -> str:
    return rf"\text{{{why.names[point].translate(ESCAPES)}}}"


def _sum(text: str) -> str:
    text = text.translate(SYMBOLS).replace("min(", r"\min(")
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text)


def _aligned(lines: list[str]) -> str:
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"
