"""Timing and table printing for the benchmarks."""

import time
import tracemalloc


def measure_best_time(call, repeats=5, budget=3, clock=time.perf_counter):
    """Return the shortest time of up to `repeats` calls, stopping after `budget` seconds."""
    times = []
    while len(times) < repeats and sum(times) < budget:
        start = clock()
        call()
        times.append(clock() - start)
    return min(times)


def measure_peak_memory(call):
    """Return the peak memory that `call` allocates, in MB."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def print_table(header, rows):
    """Print a Markdown table, row by row as `rows` yields them. Floats get 3 digits."""
    print(f"| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        cells = (
            f"{float(f'{value:.3g}'):,g}" if isinstance(value, float) else str(value)
            for value in row
        )
        print(f"| {' | '.join(cells)} |", flush=True)
    print()
