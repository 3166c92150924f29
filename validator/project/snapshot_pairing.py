"""Pairs what a report has now with the entries of one of the snapshot's lists."""

from collections import deque
from collections.abc import Callable, Container, Hashable

from validator.project.snapshot import Accepted


class Pairing:
    """What the report has is known by its position there, and an entry of the snapshot by its own."""

    def __init__(
        self, now: dict[int, Accepted], stored: list[Accepted], not_run: Container[str], may_change: bool
    ) -> None:
        """With `may_change`, another value at the same place is a change. Otherwise it is one gone and one new."""
        self._now = now
        self.added = dict(now)
        self.resolved = dict(enumerate(stored))
        self.matched = self._pair(lambda entry: entry.identity)
        self.changed = self._pair(lambda entry: entry.place) if may_change else {}
        for at in [at for at, entry in self.changed.items() if entry.value is None]:  # it matches any, until updated
            self.matched[at] = self.changed.pop(at)._replace(value=now[at].value)
        # A rule that did not run, as for want of an optional fact, has not resolved anything.
        self._unknown = [self.resolved.pop(at) for at, entry in list(self.resolved.items()) if entry.rule in not_run]

    def _pair(self, key: Callable[[Accepted], Hashable]) -> dict[int, Accepted]:
        """Takes out those that match an entry, and returns that entry for each."""
        waiting: dict[Hashable, deque[int]] = {}
        for index, entry in self.resolved.items():
            waiting.setdefault(key(entry), deque()).append(index)
        pairs = {}
        for at, entry in list(self.added.items()):
            if candidates := waiting.get(key(entry)):
                pairs[at] = self.resolved.pop(candidates.popleft())
                del self.added[at]
        return pairs

    @property
    def differs(self) -> bool:
        return bool(self.added or self.changed or self.resolved)

    def updated(self, reason: str | None, adds: bool) -> list[Accepted]:
        """With no new reason, one whose value changed keeps its old one: the reviewer sees the two together."""
        changed = [self._now[at]._replace(reason=reason or old.reason) for at, old in self.changed.items()]
        added = [entry._replace(reason=reason) for entry in self.added.values()] if adds else []
        return [*self.matched.values(), *changed, *added, *self._unknown]
