"""Python's own containers, with what queries and PPQ add to them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from opscope._core import Node

Entry = TypeVar("Entry")


class Attributes(dict[str, Any]):
    """A node's attributes and their defaults, by key or after a dot. One that is not there is None."""

    def __missing__(self, name: str) -> None:
        return None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def _refuse(self, *arguments: Any, **keywords: Any) -> Any:
        """Refused, since the change would be lost."""
        raise TypeError("a model never changes; model.set(node, name=value) gives one with other attributes")

    __setitem__ = __delitem__ = __setattr__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return Attributes, (dict(self),)


class Path(list["Node"]):
    """The nodes of a path, in walking order."""

    def tolist(self) -> list[Node]:
        """The same as a plain list."""
        return list(self)


class OperationSet(set["Node"]):
    """The nodes that a walk matches."""

    def filter(self, condition: Callable[[Node], object]) -> None:
        """Removes those for which the condition holds, as PPQ's does."""
        self.difference_update([node for node in self if condition(node)])


def flattened(next_batch: Callable[[], list[Entry]]) -> Iterator[Entry]:
    while batch := next_batch():
        yield from batch
