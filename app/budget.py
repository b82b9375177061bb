"""The memory that all visitors share. It is claimed before it is allocated."""

import ctypes
import math
import platform
from threading import Lock
from weakref import WeakSet

from aplab.app.data.limits import MEGABYTE

SMALL_CLAIM = 8 * MEGABYTE
LARGE_SHARE = 0.8  # large claims stop here, so that latecomers still get in


def return_freed_matrices() -> None:
    """Left alone, glibc keeps freed blocks of up to 32 MB for each thread's later use."""
    if platform.libc_ver()[0] == "glibc":
        set_option, trim_threshold, mmap_threshold = ctypes.CDLL(None).mallopt, -1, -3
        set_option(mmap_threshold, 2 * MEGABYTE)
        set_option(trim_threshold, 8 * MEGABYTE)


class Full(ValueError):
    def __init__(self) -> None:
        super().__init__(
            "The server has no room for that just now. Try fewer points, or again in a moment."
        )


class Budget:
    def __init__(self, limit: float = math.inf) -> None:
        self.limit = limit
        self._accounts: WeakSet[Account] = WeakSet()
        self._lock = Lock()

    @property
    def used(self) -> int:
        with self._lock:
            return self._total()

    def claim(self, account: "Account", purpose: str, size: int) -> None:
        with self._lock:
            growth = size - account.claims.get(purpose, 0)
            room = self.limit * (1 if size <= SMALL_CLAIM else LARGE_SHARE)
            if growth > 0 and self._total() + growth > room:
                raise Full
            account.claims = account.claims | {purpose: size}
            self._accounts.add(account)

    def _total(self) -> int:
        return sum(sum(account.claims.values()) for account in self._accounts)


memory = Budget()  # only a server sets a limit


class Account:
    """One visitor's claims. They lapse with the account, if nobody releases them first."""

    def __init__(self, budget: Budget = memory) -> None:
        self.claims: dict[str, int] = {}
        self._budget = budget

    def claim(self, purpose: str, size: int) -> None:
        """Replace the claim for this purpose, or raise `Full`. Shrinking always succeeds."""
        self._budget.claim(self, purpose, size)

    def release(self) -> None:
        self.claims = {}
