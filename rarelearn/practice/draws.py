"""Random numbers that are the same on every machine and in every release.

Neither NumPy nor Python guarantees that for its samplers, so these are derived from SHA-256.
Students' notebooks depend on the exact output of this module: never change what a method returns.
"""

import hashlib
from collections.abc import Sequence


class Draw:
    """A stream of random numbers, determined by the string `seed`.

    Examples
    --------
    >>> draw = Draw("example")
    >>> draw.integer(100, 200, step=10) in range(100, 201, 10)
    True
    """

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._draw_count = 0

    def _draw_index(self, n: int) -> int:
        self._draw_count += 1
        digest = hashlib.sha256(f"{self._seed}#{self._draw_count}".encode()).digest()
        return int.from_bytes(digest) % n

    def integer(self, low: int, high: int, step: int = 1) -> int:
        """Return an integer from `low` to `high`, inclusive."""
        return self.choice(range(low, high + 1, step))

    def decimal(self, low: float, high: float, places: int = 2) -> float:
        """Return a number with `places` decimals from `low` to `high`, inclusive."""
        return self.integer(round(low * 10**places), round(high * 10**places)) / 10**places

    def decimals(self, n: int, low: float, high: float, places: int = 2) -> list[float]:
        """Return `n` results of `decimal`."""
        return [self.decimal(low, high, places) for _ in range(n)]

    def choice[T](self, options: Sequence[T]) -> T:
        """Return one of `options`."""
        return options[self._draw_index(len(options))]

    def sample[T](self, options: Sequence[T], n: int | None = None) -> list[T]:
        """Return `n` options, without replacement, in random order; by default all of them."""
        remaining = list(options)
        count = len(remaining) if n is None else n
        return [remaining.pop(self._draw_index(len(remaining))) for _ in range(count)]

    def outcomes(self, n: int, events: int) -> list[int]:
        """Return `n` zeros and ones in random order, of which `events` are ones."""
        return self.sample([1] * events + [0] * (n - events))
