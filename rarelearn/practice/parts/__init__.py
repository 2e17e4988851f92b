"""The part types, one module each. `base.Part` is their interface.

`Custom` grades any plain value, so a new type is needed only for a new way to ask. To add one:

1. Subclass `base.Part` or `base.ValuePart` in a new module here, and implement its abstract
   methods. They cover the prompt, the answer cell, grading, and serialization into handouts. List
   the fields that hold the author's code in `callback_names`.
2. Add it to `PART_TYPE_BY_MARKER_FIELD`, under a field that only its `serialize_public_fields`
   returns. Export it from ``practice/bank.py``, and list it in the error in ``exercise.py``.
3. Give it a ``describe_format``, which ``classroom/templates/paper.html`` prints.
4. Extend these only if the type needs the feature:

   - ``practice/exercise.py``: the default ``kind`` of an exercise;
   - ``practice/follow_through.py``: being the source of a later part;
   - ``practice/question.py``: counting a wrong answer as help in the progress log;
   - ``classroom/assignment/validation.py``: testing its mistakes in ``rarelearn check``;
   - ``classroom/assignment/model.py`` and ``classroom/notebook/identity.py``: digests that detect
     a changed key or setting;
   - ``classroom/handout/pools.py``: serialized fields that must not change after hand-out;
   - ``classroom/grading/grader.py``: answers that are correct for a student's earlier id;
   - ``classroom/grading/similarity.py``: plagiarism detection.
5. Test it in ``tests/practice/``, extend the type switches in ``tests/course/test_bank.py``, and
   document it in ``docs/questions.md``.
"""

from .base import JsonObject, Part
from .choice import Choice
from .custom import Custom
from .function import Function
from .number import Number

# A serialized part has no type tag, so each type is identified by a field that only it writes.
# `Number` also deserializes `Count`.
PART_TYPE_BY_MARKER_FIELD: dict[str, type[Part]] = {
    "options": Choice,
    "inputs": Function,
    "answer_type": Custom,
    "decimals": Number,
}


def deserialize_part(data: JsonObject) -> Part:
    """Return the part that `Part.serialize` wrote as `data`."""
    part_type = next(
        (PART_TYPE_BY_MARKER_FIELD[field] for field in PART_TYPE_BY_MARKER_FIELD if field in data),
        Number,
    )
    return part_type.deserialize(data)
