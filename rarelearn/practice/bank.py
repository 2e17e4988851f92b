"""The public API for declaring exercises, in the built-in bank and in custom banks."""

from .cases import Case
from .draws import Draw
from .exercise import Exercise
from .parts.base import Mistake, Values
from .parts.choice import Choice, Option
from .parts.custom import Custom
from .parts.function import Function
from .parts.number import Count, Number

__all__ = [
    "Case",
    "Choice",
    "Count",
    "Custom",
    "Draw",
    "Exercise",
    "Function",
    "Mistake",
    "Number",
    "Option",
    "Values",
]
