"""One level, from a file or from memory."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Literal, NamedTuple

from . import _arrays, _native
from .checking import PathLike, place_text
from .report import LevelReport, Verdict

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_LAYOUTS = ("four-way", "eight-way", "hex")
_VERDICTS = tuple(Verdict)


class Cell(IntEnum):
    """A cell may also be any ASCII character of a text level's legend."""

    FLOOR = 0
    WALL = 1
    DOOR = 2
    START = 3
    EXIT = 4
    ITEM = 5
    KEY = ord("K")
    LOCKED_DOOR = ord("D")
    PLATFORM = ord("=")
    LADDER = ord("H")
    HAZARD = ord("!")
    WATER = ord("~")


class Spot(NamedTuple):
    """A position. `frame` is 0, unless warps join several maps."""

    x: float
    y: float
    z: float = 0
    frame: int = 0


class Door(NamedTuple):
    name: str
    at: tuple[float, ...]
    starts_open: bool


class Level:
    """Geometry and contents, which never change. `open` and the `from_` methods make one."""

    def __init__(self, native: _native.Level) -> None:
        self._native = native
        name, self.kind, self.dimensions = native.about()
        self.name = name.decode(errors="replace")

    @classmethod
    def open(
        cls,
        path: PathLike,
        *,
        map: str = "",
        rules: PathLike = "",
        start: str | Sequence[float] | None = None,
        goal: str | Sequence[float] | None = None,
        radius: float | None = None,
        height: float | None = None,
        step: float | None = None,
        skill: int = 0,
    ) -> Level:
        """From a file or a folder that holds one level, or the one that `map` picks."""
        ends = place_text(start), place_text(goal)
        return cls(_native.open(os.fsencode(path), map, os.fsencode(rules), *ends, radius, height, step, skill))

    @classmethod
    def from_text(cls, text: str, *, name: str = "level") -> Level:
        """From the text of a NAME.wend.toml."""
        return cls(_native.from_text(text, name))

    @classmethod
    def from_grid(
        cls,
        cells: ArrayLike,
        text: str = "",
        *,
        layout: Literal["four-way", "eight-way", "hex"] = "four-way",
        body: int = 1,
        name: str = "grid",
    ) -> Level:
        """From `cells[y, x]`, which are `Cell` values or characters.

        `text` is what else a NAME.wend.toml would say, such as `[legend]` or `[controller]`.
        """
        if layout not in _LAYOUTS:
            raise ValueError(f"layout must be one of {', '.join(_LAYOUTS)}, not {layout!r}")
        return cls(_native.from_grid(_arrays.cell_codes(cells), _LAYOUTS.index(layout), body, text, name))

    @classmethod
    def from_mesh(cls, vertices: ArrayLike, triangles: ArrayLike, text: str = "", *, name: str = "mesh") -> Level:
        """A scene, with y up. `text` has its `[body]`, `[[door]]` and `[[object]]` tables."""
        points = _arrays.table(vertices, "float64", "vertices", (3,))
        return cls(_native.from_mesh(points, _arrays.table(triangles, "uint32", "triangles", (3,)), text, name))

    @property
    def doors(self) -> list[Door]:
        """Those that a game can open and shut."""
        found = self._native.doors()
        return [Door(name.decode(errors="replace"), at[: self.dimensions], is_open) for name, at, is_open in found]

    def locate(self, place: str) -> Spot:
        """Reads a place's name, such as "start"."""
        return Spot(*self._native.locate(place))

    def check(self, *, budget: int = 0) -> LevelReport:
        """`budget` is in steps of work, and 0 is the default."""
        report = self._native.check(budget)
        code, cut_short, has_error = report.outcome()
        verdict = _VERDICTS[code]
        passed = verdict is Verdict.COMPLETABLE and not cut_short and not has_error
        return LevelReport(verdict, passed, lambda: dict(json.loads(report.json())["levels"][0]), report.svg)

    def _repr_svg_(self) -> str:
        return self.check().svg()

    def __repr__(self) -> str:
        return f"<Level {self.name!r} of {self.kind}>"
