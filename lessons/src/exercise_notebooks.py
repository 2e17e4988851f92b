"""Generate the exercise notebooks from the exercise bank."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from rarelearn.course.syllabus import LESSONS
from rarelearn.practice.cells import KERNELSPEC, SETUP_CODE, build_answer_code
from rarelearn.practice.exercise import Exercise

PROGRESS_CODE = "import rarelearn as rl\n\nrl.progress()"
NAVIGATION_LINKS = (
    "[Course map](../lessons/00_welcome.ipynb#The-course) · [Glossary](../docs/glossary.md)"
)


def build_exercise_notebook(stem: str, exercises: list[Exercise]) -> nbformat.NotebookNode:
    """Return the unanswered notebook of `exercises`. `stem` is a lesson's stem or ``review``."""
    lesson_number = next((n for n, lesson in LESSONS.items() if lesson.stem == stem), None)
    title, next_step = "Mixed review", ""
    scope = "ideas from across [the course](../lessons/00_welcome.ipynb), in no set order"
    if lesson_number:
        title = f"Exercises {lesson_number}: {LESSONS[lesson_number].title}"
        scope = f"[lesson {lesson_number}](../lessons/{stem}.ipynb)"
        next_step = " Then try the [mixed review](review.ipynb)."
        if next_lesson := LESSONS.get(lesson_number + 1):
            label = f"lesson {lesson_number + 1}: {next_lesson.title}"
            next_step = f" Next comes [{label}](../lessons/{next_lesson.stem}.ipynb)."
    cells = [
        new_markdown_cell(
            f"# {title}\n\n{NAVIGATION_LINKS}\n\n"
            f"These exercises practise {scope}. Run the cells from the top. In each "
            "answer cell, replace every `...` with a number or with code that works it out, and "
            "run the cell to have it checked.\n\n"
            "Stuck on exercise 1? Run `q1.hint()` in a new cell, again for more, and "
            "`q1.solution()` as a last resort. For fresh numbers, end its first line with "
            "`.variant(1)`, or any other number. (A function is then tried on fresh inputs.) "
            "You have *mastered* an exercise once you solve it with no hints, on numbers whose "
            "solution you have not seen."
        ),
        new_code_cell(SETUP_CODE),
    ]
    for i, exercise in enumerate(exercises, start=1):
        cells += [
            new_markdown_cell(f"## Exercise {i}"),
            new_code_cell(f'q{i} = rl.exercise("{exercise.id}")\nq{i}'),
            new_code_cell(build_answer_code(exercise, f"q{i}"), metadata={"tags": ["answer"]}),
        ]
    cells += [
        new_markdown_cell(f"## How far you are\n\nRun this cell to see your progress.{next_step}"),
        new_code_cell(PROGRESS_CODE, metadata={"tags": ["nbval-ignore-output"]}),
    ]
    return new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})
