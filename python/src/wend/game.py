"""A level in play: doors, edits, routes, sight and a body."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _arrays, _native
from .level import Level
from .report import Word

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

#: A place's name, (x, y), (x, y, z) or a `Spot`.
Place = str | Sequence[float]
Cells = Iterable[Sequence[int]]


class RouteStatus(Word):
    NO_WAY = "no-way"
    FOUND = "found"
    SHUT = "shut"
    START_BLOCKED = "start-blocked"
    GOAL_BLOCKED = "goal-blocked"


class Outcome(Word):
    PLAYING = "playing"
    FINISHED = "finished"
    DEAD = "dead"


_STATUSES = tuple(RouteStatus)


@dataclass(slots=True)
class Route:
    """It is true only if one was found."""

    status: RouteStatus
    length: float
    cost: float
    #: The start, each turn, and the goal.
    points: list[tuple[float, ...]]

    def __bool__(self) -> bool:
        return self.status is RouteStatus.FOUND


class Flow(NamedTuple):
    #: `costs[y, x]` to the cheapest goal, or infinity.
    costs: NDArray[np.float64]
    #: `steps[y, x]` is (dx, dy) of the first step.
    steps: NDArray[np.int8]


@dataclass(frozen=True, slots=True)
class Body:
    at: tuple[float, ...]
    frame: int
    velocity: tuple[float, ...]
    outcome: Outcome
    grounded: bool
    #: Collision cut its last move short.
    refused: bool


def _body_of(state: tuple[tuple[float, ...], int, tuple[float, ...], int, bool, bool]) -> Body:
    at, frame, velocity, outcome, grounded, refused = state
    return Body(at, frame, velocity, tuple(Outcome)[outcome], grounded, refused)


class Game:
    """What changes in a level. Threads may share one, and its queries run without the GIL."""

    def __init__(self, level: Level) -> None:
        if not isinstance(level, Level):
            raise TypeError(f"a game needs a Level, not {type(level).__name__}")
        self.level = level
        self._native = _native.Game(level._native)

    def __copy__(self) -> Game:
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, _native=_native.Game(self._native))
        return other

    def __deepcopy__(self, memo: object) -> Game:
        return copy.copy(self)

    def prepare(self) -> None:
        """Spends time now to make routes faster. Call it again after edits."""
        self._native.prepare()

    def set_door(self, door: int | str, open: bool) -> None:
        """By its name, or by its index in `level.doors`."""
        self._native.set_door(self._door(door), bool(open))

    def is_open(self, door: int | str) -> bool:
        return self._native.is_open(self._door(door))

    def route(self, start: Place, goal: Place, *, blockers: Cells | None = None) -> Route:
        """The cheapest route. It keeps out of `blockers`, but for any at its two ends."""
        barred = _arrays.cell_list(blockers, "blockers")
        status, length, cost, points = self._native.route(self._spot(start), self._spot(goal), barred)
        return Route(_STATUSES[status], length, cost, points)

    def distances(self, starts: ArrayLike, goals: ArrayLike, *, blockers: Cells | None = None) -> NDArray[np.float64]:
        """The cost of the route from each start to its goal, or infinity."""
        ends = self._points(starts, "starts"), self._points(goals, "goals")
        return self._native.distances(*ends, _arrays.cell_list(blockers, "blockers"))

    def sees(self, eye: Place, target: Place) -> bool:
        return self._native.sees(self._spot(eye), self._spot(target))

    def sees_each(self, eyes: ArrayLike, targets: ArrayLike) -> NDArray[np.bool_]:
        return self._native.sees_each(self._points(eyes, "eyes"), self._points(targets, "targets")).view("bool")

    def cells_in_view(
        self, eye: Place, radius: int | None = None, *, facing: Sequence[float] | None = None, degrees: float = 90
    ) -> NDArray[np.int32]:
        """(x, y) of each cell that the eye `sees`. With `facing`, only those in a cone `degrees` wide."""
        if radius is not None and not 0 <= radius < 2**32:
            raise ValueError(f"the radius must be a number of cells, not {radius}")
        cone = None if facing is None else (*self._spot(facing)[:2], degrees)
        return self._native.view(self._spot(eye), 2**32 - 1 if radius is None else radius, cone)

    # These are for a plain grid. In their arrays, [0, 0] is the cell `origin`.

    @property
    def origin(self) -> tuple[int, int]:
        x, y, _, _ = self._native.area()
        return x, y

    def view(
        self, eye: Place, radius: int | None = None, *, facing: Sequence[float] | None = None, degrees: float = 90
    ) -> NDArray[np.bool_]:
        """`cells_in_view` as a mask of the whole map."""
        import numpy

        x, y, width, height = self._native.area()
        cells = self.cells_in_view(eye, radius, facing=facing, degrees=degrees)
        mask = numpy.zeros((height, width), bool)
        mask[cells[:, 1] - y, cells[:, 0] - x] = True
        return mask

    @property
    def costs(self) -> NDArray[np.uint8]:
        """A copy that cannot be written to, without the doors."""
        return _frozen(self._native.cells()[0])

    @property
    def opaque(self) -> NDArray[np.bool_]:
        return _frozen(self._native.cells()[1].view("bool"))

    def set_cell(self, cell: Sequence[int], cost: int, *, opaque: bool | None = None) -> None:
        """`cost` is from 1 to 255, or 0 for a wall. By default just the walls are opaque."""
        x, y = cell
        self._native.set_cell(x, y, cost, bool(cost == 0 if opaque is None else opaque))

    def set_cells(self, costs: ArrayLike, *, opaque: ArrayLike | None = None) -> None:
        values = _arrays.table(costs, "uint8", "costs")
        self._native.set_cells(values, _arrays.table(values == 0 if opaque is None else opaque, "uint8", "opaque"))

    def range(self, start: Place, most: float, *, blockers: Cells | None = None) -> dict[tuple[int, int], float]:
        """The cost of each cell that costs `most` or less to get to, cheapest first."""
        return self._native.range(self._spot(start), most, _arrays.cell_list(blockers, "blockers"))

    def flow(self, goals: Cells, *, blockers: Cells | None = None) -> Flow:
        """The way from every cell to its cheapest goal."""
        if goals is None:
            raise TypeError("goals must be cells, not None")
        return Flow(*self._native.flow(_arrays.cell_list(goals, "goals"), _arrays.cell_list(blockers, "blockers")))

    def spawn(self) -> Body:
        """Puts the body at the start. Called again, it undoes all that the body has done."""
        return _body_of(self._native.spawn())

    def step(
        self,
        wish: Sequence[float] = (0, 0, 0),
        *,
        face: Sequence[float] = (0, 0, 0),
        use: bool = False,
        fire: bool = False,
        jump: bool = False,
        dash: bool = False,
    ) -> Body:
        """Plays one frame. A wish of length 1 is full speed."""
        buttons = bool(use), bool(fire), bool(jump), bool(dash)
        return _body_of(self._native.step(self._spot(wish), self._spot(face), *buttons))

    def _spot(self, place: Place) -> tuple[float, float, float, int]:
        if isinstance(place, str):
            return self.level.locate(place)
        count = len(place)
        if not self.level.dimensions <= count <= 4:
            raise ValueError(f"a position has {self.level.dimensions} numbers here, not {count}")
        return float(place[0]), float(place[1]), float(place[2]) if count > 2 else 0, int(place[3]) if count > 3 else 0

    def _points(self, points: ArrayLike, name: str) -> NDArray[np.float64]:
        return _arrays.table(points, "float64", name, (2, 3) if self.level.dimensions == 2 else (3,))

    def _door(self, door: int | str) -> int:
        if not isinstance(door, str):
            if door < 0:
                raise ValueError(f"there is no door {door}")
            return door
        found = [index for index, each in enumerate(self.level.doors) if each.name == door]
        if len(found) != 1:
            raise ValueError(f"{len(found)} doors are named {door!r}; give an index into level.doors")
        return found[0]


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array
