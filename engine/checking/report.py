"""What a check found, and how it is told."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from aplab.engine.explain import Message
from aplab.engine.notation import number

from .calling import Arguments
from .mistakes import Mistake

KINDS = {"R": "responsibilities", "A": "availabilities"}


class WrongCell(NamedTuple):
    problem: str
    iteration: int
    matrix: str
    i: int
    k: int
    theirs: float
    right: Message


class Paragraph(NamedTuple):
    kind: str  # right, wrong, text, sum or mistake
    text: str


@dataclass(frozen=True, repr=False)
class Report:
    ok: bool = False
    responsibilities_ok: bool = False
    cell: WrongCell | None = None  # the first
    failure: str = ""  # why there was nothing to compare
    arguments: Arguments | None = None  # of the call that went wrong
    made: list[Mistake] = field(default_factory=list)
    unexplained: list[str] = field(default_factory=list)  # matrices that are wrong in another way
    unwritten: str = ""  # a matrix that step leaves alone

    @property
    def mistakes(self) -> list[str]:
        return [mistake.name for mistake in self.made]

    def paragraphs(self) -> list[Paragraph]:
        if self.ok:
            return [Paragraph("right", "Every message is right, in every test problem.")]
        if self.failure:
            return [Paragraph("wrong", "The check stopped."), Paragraph("sum", self.failure)]
        praise = [Paragraph("right", "The responsibilities are right.")] * self.responsibilities_ok
        if self.cell:
            return self._about(self.cell) + praise
        text = (
            f"step does not compute {self.unwritten} yet. Write the {KINDS[self.unwritten]} next."
        )
        return [*praise, Paragraph("text", text)]

    def _about(self, cell: WrongCell) -> list[Paragraph]:
        theirs, right = (number(x, cell.right.decimals) for x in (cell.theirs, cell.right.value))
        name = f"{cell.matrix}[{cell.i}, {cell.k}]"
        where = f"Test problem: {cell.problem}, damping {cell.right.damping}."
        formula, _, *arithmetic = cell.right.lines()
        other = "k′" if cell.matrix == "R" else "i′"
        numbered = replace(cell.right, names=[f"{other}={index}:" for index in cell.right.names])
        operands = numbered.lines()[1]
        wrong = f"Iteration {cell.iteration}: your {name} is {theirs}, not {right}."
        return [
            Paragraph("wrong", wrong),
            *self._causes(cell),
            Paragraph("text", f"{name} is the first wrong number. {where} It should go:"),
            Paragraph("sum", "\n".join([formula, operands, *arithmetic])),
        ]

    def _causes(self, cell: WrongCell) -> list[Paragraph]:
        if not self.made:
            return [Paragraph("text", "None of the usual mistakes gives your numbers.")]
        what = KINDS[cell.matrix] if self.unexplained or self.unwritten else "numbers"
        these = "these mistakes" if self.made[1:] else "this mistake"
        told = [Paragraph("text", f"Your {what} are exactly what code with {these} gives:")]
        told += [Paragraph("mistake", f"Mistake: {made.name}. {made.advice}") for made in self.made]
        for matrix in self.unexplained:
            told.append(Paragraph("text", f"Something else is wrong with the {KINDS[matrix]}."))
        return told

    def __repr__(self) -> str:
        indents = {"sum": "    ", "mistake": "  - "}
        return "\n".join(
            indents.get(kind, "") + line
            for kind, text in self.paragraphs()
            for line in text.splitlines()
        )

    def __bool__(self) -> bool:
        return self.ok
