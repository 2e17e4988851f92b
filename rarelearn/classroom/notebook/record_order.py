"""Order a notebook's records without comparing the clocks of two kernels.

Timestamps order records only within one kernel. A kernel follows those that it found in the saved
notebook when it started, and the kernel that last ran the first cell follows all the others. The
order is partial, so a part can have more than one latest answer.
"""

from collections import defaultdict
from collections.abc import Sequence

from .identity import normalize_id
from .records import FORMAT_2_KERNEL, CellRecord, KernelPair, RecordedAnswer


def list_kernels(records: Sequence[CellRecord]) -> set[str]:
    """Return the id of each kernel that wrote one of `records`, or checked one of their answers."""
    answer_kernels = {answer.kernel for record in records for answer in record.answers}
    return answer_kernels | {record.kernel for record in records}


def compute_kernel_order(records: Sequence[CellRecord]) -> set[KernelPair]:
    """Return each ``(earlier, later)`` pair of the kernels in `records` whose order is known."""
    kernels = list_kernels(records)
    pairs = {pair for record in records for pair in record.kernel_order if kernels.issuperset(pair)}
    setup_kernels = {record.kernel for record in records if record.is_setup}
    if setup_kernels and FORMAT_2_KERNEL in kernels:
        pairs |= {(FORMAT_2_KERNEL, kernel) for kernel in kernels}
    # A copy of the first cell keeps the record of an earlier kernel, so there may be several.
    last_kernels = setup_kernels - {earlier for earlier, _ in pairs}
    if len(last_kernels) == 1:
        pairs |= {(earlier, later) for earlier in kernels for later in last_kernels}
    return {(earlier, later) for earlier, later in pairs if (later, earlier) not in pairs}


class RecordOrder:
    """Selects the latest answers and student id from the `records` of one assignment."""

    def __init__(self, records: Sequence[CellRecord]) -> None:
        self._records = records
        self._later_kernels: dict[str, set[str]] = defaultdict(set)
        for earlier, later in compute_kernel_order(records):
            self._later_kernels[earlier].add(later)

    def find_latest_answers(self, student: str) -> dict[str, list[RecordedAnswer]]:
        """Return the answers of `student` that no other is known to follow, by part key."""
        entries: dict[str, list[tuple[RecordedAnswer, bool]]] = defaultdict(list)
        for record in self._records:
            for answer in record.answers:
                if normalize_id(answer.student) == normalize_id(student):
                    entries[answer.part_key].append((answer, record.is_summary))
        return {key: self._select_latest(part_entries) for key, part_entries in entries.items()}

    def find_latest_students(self) -> list[str]:
        """Return the student id of each record that no other is known to follow."""
        entries = [(record, record.is_summary) for record in self._records]
        return [record.student for record in self._select_latest(entries)]

    def _select_latest[T: (CellRecord, RecordedAnswer)](
        self, entries: list[tuple[T, bool]]
    ) -> list[T]:
        """Return the latest items, by timestamp. An entry is an item and its `is_summary`."""
        by_kernel: dict[str, T] = {}
        format_2_cell_item = None
        for item, is_summary in sorted(entries, key=lambda entry: entry[0].time):
            by_kernel[item.kernel] = item
            if item.kernel == FORMAT_2_KERNEL and not is_summary:
                format_2_cell_item = item
        items = list(by_kernel.values())
        # Format 2 records may come from several clocks. An item that is only in the summary may
        # therefore have been replaced by the one that a cell shows, whatever their timestamps.
        if format_2_cell_item and format_2_cell_item.time < by_kernel[FORMAT_2_KERNEL].time:
            items.insert(0, format_2_cell_item)
        latest = [
            item for item in items if by_kernel.keys().isdisjoint(self._later_kernels[item.kernel])
        ]
        return sorted(latest or items, key=lambda item: item.time)  # a cycle leaves no latest item
