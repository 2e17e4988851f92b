"""`Question`, the object through which a learner views and answers an exercise."""

import copy
import sys
from collections.abc import Container, Mapping
from types import SimpleNamespace
from typing import Any, override

from .._text import suggest_closest_name
from . import progress_log
from .answer_serialization import format_code_span
from .exercise import Exercise, Variant, get_variant
from .feedback import Feedback, Note, Verdict
from .parts.choice import Choice


def get_ipython_shell() -> Any:
    """Return the running IPython shell, or None."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


class Question:
    """One variant of an exercise. As the last expression in a cell, it displays the question.

    Attributes
    ----------
    given : namespace
        The numbers in the question, as in ``q.given.events``.
    number : int
        The variant number.
    """

    _last_hint_notice = "That is the last hint. `.solution()` works it through."

    def __init__(self, exercise: Exercise, number: int = 0) -> None:
        if not hasattr(number, "__index__") or number < 0:
            raise ValueError(f"The variant number must be a non-negative integer, not {number!r}.")
        self._set_variant(get_variant(exercise, int(number)))

    def _set_variant(self, variant: Variant) -> None:
        """Initialize the question from `variant`."""
        self._variant, self.id, self.number = variant, variant.exercise.id, variant.number
        self._latest_answers: dict[str, Any] = {}  # serialized, by part name
        self._was_displayed = False
        self.given = SimpleNamespace(**copy.deepcopy(dict(variant.given)))

    @override
    def __repr__(self) -> str:
        return repr(self._render_note())

    def _repr_html_(self) -> str:
        self._was_displayed = True
        return self._render_note()._repr_html_()

    def _display_after_cell(self) -> "Question":
        """Return self, and display it after the current cell if the cell only assigns it."""

        def on_post_run_cell(result: Any) -> None:
            from IPython.display import display

            shell.events.unregister("post_run_cell", on_post_run_cell)
            if not self._was_displayed and any(self is value for value in shell.user_ns.values()):
                display(self)

        if shell := get_ipython_shell():
            shell.events.register("post_run_cell", on_post_run_cell)
        return self

    def _render_note(self) -> Note:
        """Return the note that displays the question."""
        return self._variant.render_question()

    def _grade_answers(self, answers: Mapping[str, Any]) -> Feedback:
        """Grade `answers`, together with the latest answers to the other parts."""
        return self._variant.grade_answers(
            self._update_latest_answers(self._variant.serialize_answers(answers), answers)
        )

    def _update_latest_answers(
        self, serialized: dict[str, Any], answered_parts: Container[str]
    ) -> dict[str, Any]:
        """Store the `serialized` answers to `answered_parts`, and return all the latest answers."""
        self._latest_answers |= {
            name: value for name, value in serialized.items() if name in answered_parts
        }
        return self._latest_answers

    def check(self, /, *positional_answers: Any, **named_answers: Any) -> Feedback:
        """Check answers to any of the parts. This never raises, and never shows a key.

        A part that is omitted keeps its previous answer.

        Returns
        -------
        Feedback
            Its ``status`` is correct, partial, mistake, wrong, blank or invalid, and ``message``
            says why.
        """
        part_names = [part.name for part in self._variant.exercise.parts]
        answers = dict(zip(part_names, positional_answers, strict=False)) | named_answers
        feedback = self._grade_answers(answers)
        usage = f"The parts are {', '.join(f'`{name}`' for name in part_names)}."
        for name in named_answers:
            if name not in part_names:
                suggestion = suggest_closest_name(
                    name, part_names, cutoff=0.6, quote=format_code_span
                )
                message = f"No part has this name. {suggestion} {usage}".replace("  ", " ")
                feedback.parts[format_code_span(name).strip("`")] = Verdict("invalid", message)
        if len(answers) < len(positional_answers) + len(named_answers):
            feedback.parts["check"] = Verdict("invalid", f"Give each part one answer. {usage}")
        self._log_check(feedback)
        return feedback

    def _log_check(self, feedback: Feedback) -> None:
        """Append a check to the progress log, unless none of its answers was graded."""
        verdicts = feedback.parts.values()
        if any(
            verdict.status in ("correct", "partial", "mistake", "wrong") for verdict in verdicts
        ):
            is_guided = any(
                feedback.parts[part.name].status in ("mistake", "wrong")
                for part in self._variant.exercise.parts
                if isinstance(part, Choice)
            )
            mistakes = [verdict.mistake for verdict in verdicts if verdict.mistake]
            progress_log.append_entry(self._variant, "check", bool(feedback), is_guided, mistakes)

    def hint(self) -> Note:
        """Show one more hint than last time."""
        progress_log.append_entry(self._variant, "hint")
        variant_key = self.id, self.number, progress_log.compute_given_digest(self._variant)
        request_count = sum(
            entry.variant_key == variant_key and entry.action == "hint"
            for entry in progress_log.read_entries()
        )
        hints = self._variant.exercise.hints
        text = "\n".join(
            f"{i}. {self._variant.values.fill(hint)}"
            for i, hint in enumerate(hints[:request_count], start=1)
        )
        if request_count >= len(hints):
            text += f"\n\n{self._last_hint_notice}"
        return Note(f"Hint {min(request_count, len(hints))} of {len(hints)}", text)

    def solution(self) -> Note:
        """Show this variant's worked solution. Solving it afterwards does not count as solved."""
        progress_log.append_entry(self._variant, "solution")
        note = self._variant.render_solution()
        next_variant = f'rl.exercise("{self.id}").variant({self.number + 1})'
        return Note(note.title, f"{note.text}\n\nNow solve it yourself, on `{next_variant}`.")

    def variant(self, n: int) -> "Question":
        """Return the same exercise with new numbers. Variant `n` is the same on every machine."""
        question = Question(self._variant.exercise, n)
        return question._display_after_cell() if self._was_displayed else question
