"""Build an exercise's notebook cells, for the practice notebooks and for assignments."""

from .exercise import Exercise, Variant
from .parts.base import Values

SETUP_CODE = "import numpy as np\nimport pandas as pd\n\nimport rarelearn as rl\n\nrl.setup()"
KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}


def build_answer_code(
    exercise: Exercise, question_variable: str, solved: Variant | None = None
) -> str:
    """Return the source of an answer cell: blank, or with the solution of the variant `solved`."""
    if solved:
        body = [
            solved.values.fill(exercise.code),
            *(part.build_solution_code(solved.values) for part in exercise.parts),
        ]
    else:
        body = [part.build_stub_code() for part in exercise.parts]
    arguments = [f"{part.name}={part.name}" for part in exercise.parts]
    check_call = f"{question_variable}.check({', '.join(arguments)})"
    if len(check_call) > 88:
        check_call = "\n".join(
            [f"{question_variable}.check(", *(f"    {argument}," for argument in arguments), ")"]
        )
    starter = Values(q=question_variable).fill(exercise.starter)
    return "\n\n".join(filter(None, [starter, "\n".join(filter(None, body)).strip(), check_call]))
