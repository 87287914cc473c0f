"""A style: the steps that dig a dungeon, the options that they read, and what holds of the result."""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from lootwright.dungeon.grid.model import DungeonError
from lootwright.dungeon.planning.routes import Route, find_routes
from lootwright.errors import did_you_mean
from lootwright.portable import IN_PYTHON, PythonOnly

if TYPE_CHECKING:
    from lootwright.dungeon.grid.layout import Layout
    from lootwright.dungeon.level import Dungeon
    from lootwright.dungeon.planning.request import Request
    from lootwright.sampling import Stream

Step = Callable[["Dungeon", "Request", "Stream"], object]
Invariant = Callable[["Dungeon"], Iterable[str]]  # it gives a line for each fault


class Style:
    """`steps` run in order, and find `options` in `request.options`; those given here are the defaults.

    invariants: what holds of its dungeons, beyond what holds of all.
    routes: where its hallways and loops could go.
    fewest_rooms: on each floor. With 0, its steps make areas of their own for the start, the goal and keys.
    spacing: how many more cells than usual lie between its rooms, which sets their default number and size.
    defaults: its own for `locks` (on each floor), `sides` and `shapes`. None says that it has no use for one.
    """

    def __init__(
        self,
        name: str,
        steps: Mapping[str, Step],
        *,
        options: Mapping[str, Any] | None = None,
        invariants: PythonOnly[Iterable[Invariant]] = (),
        routes: Callable[["Layout", "Stream", bool], list[Route]] = find_routes,
        fewest_rooms: int = 1,
        spacing: int = 0,
        defaults: Mapping[str, Any] | None = None,
    ) -> None:
        self.name = str(name)
        self.steps: Mapping[str, Step] = MappingProxyType(_functions(by_name("steps", steps, '{"rooms": step}')))
        self.options: Mapping[str, Any] = MappingProxyType(dict(by_name("options", options, '{"water": 0.5}')))
        self.invariants: PythonOnly[tuple[Invariant, ...]] = tuple(invariants)
        self.routes = routes
        self.fewest_rooms = fewest_rooms
        self.spacing = spacing
        self.defaults: Mapping[str, Any] = MappingProxyType(dict(defaults or {}))

    def derive(
        self,
        name: str,
        *,
        replace: Mapping[str, Step] | None = None,
        after: Mapping[str, Step] | None = None,
        options: Mapping[str, Any] | None = None,
        invariants: Iterable[Invariant] = (),
    ) -> "Style":
        """A style like this one, with other steps, and more options and invariants."""
        return Style(
            name,
            arrange(self.steps, replace, after),
            options={**self.options, **by_name("options", options, '{"water": 0.5}')},
            invariants=(*self.invariants, *invariants),
            routes=self.routes,
            fewest_rooms=self.fewest_rooms,
            spacing=self.spacing,
            defaults=self.defaults,
        )

    def verify(self, dungeon: "Dungeon") -> None:
        """As `dungeon.verify()`, and then this style's invariants."""
        dungeon.verify()
        if faults := [fault for invariant in self.invariants for fault in invariant(dungeon)]:
            raise DungeonError("\n".join(faults))

    def __repr__(self) -> str:
        return f"<Style {self.name}: {', '.join(self.steps)}>"


def arrange(steps: Mapping[str, Step], replace: Any, after: Any) -> dict[str, Step]:
    replace = _functions(by_name("replace", replace, '{"rooms": step}'))
    after = _functions(by_name("after", after, '{"rooms": step}'))
    for name in (*replace, *after):
        if name not in steps:
            raise DungeonError(f'there is no step "{name}"', did_you_mean(name, steps, "steps"))
    arranged = {}
    for name, step in steps.items():
        arranged[name] = replace.get(name, step)
        if name in after:
            added = f"after {name}"
            while added in steps:  # as it is in a style that was derived in the same way
                added += " again"
            arranged[added] = after[name]
    return arranged


def by_name(name: str, value: Any, example: str) -> Mapping[str, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise DungeonError(f"{name} is a dict, such as {example}, not this {type(value).__name__}")
    return value or {}


def _functions(steps: Mapping[str, Any]) -> dict[str, Step]:
    for name, step in steps.items():
        if IN_PYTHON and not callable(step):
            raise DungeonError(f'the step given for "{name}" is not a function of (dungeon, request, stream)')
    return dict(steps)
