"""Checks files and folders as the command does."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import _native
from .errors import InputError
from .report import LevelReport, Report, Verdict

PathLike = str | os.PathLike[str]


def place_text(place: str | Sequence[float] | None) -> str:
    return place if isinstance(place, str) else ",".join(repr(float(part)) for part in (() if place is None else place))


def _run(command: str, options: dict[str, object], paths: Sequence[PathLike]) -> tuple[int, dict[str, Any]]:
    flags = [f"--{name}={value}" for name, value in options.items() if value not in (None, "")]
    words = [os.fsencode(word) for word in (command, "--format=json", *flags, "--", *paths)]
    if any(b"\0" in word for word in words):
        raise ValueError("embedded null character")
    status, out, err = _native.run(words)
    data: dict[str, Any] = json.loads(out) if out else {}
    errors = [
        InputError(each["message"], each.get("file", ""), each.get("line", 0), each.get("column", 0))
        for each in data.get("errors", [])
    ]
    if errors:
        errors[0].others = tuple(errors[1:])
        raise errors[0]
    if status == 2:
        raise InputError(err.decode(errors="replace").strip().removeprefix("wend: error: "))
    return status, data


def _level_of(data: dict[str, Any], options: dict[str, object], paths: Sequence[PathLike]) -> LevelReport:
    def draw() -> str:
        chosen = {name: value for name, value in options.items() if name != "baseline"}
        # Maps that warps join need their neighbours, and levels that stand alone may share a name.
        files = paths if len(data["maps"]) > 1 else [data["file"]]
        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder, "level.svg")
            _run("draw", {**chosen, "map": chosen["map"] or data["maps"][0], "output": picture}, files)
            return picture.read_text(encoding="utf-8")

    verdict = Verdict(data["verdict"])
    is_sound = "advice" not in data and all(each["severity"] != "error" for each in data["findings"])
    return LevelReport(verdict, bool(verdict) and is_sound, lambda: data, draw)


def check(
    path: PathLike,
    *more: PathLike,
    map: str | None = None,
    rules: PathLike | None = None,
    baseline: PathLike | None = None,
    start: str | Sequence[float] | None = None,
    goal: str | Sequence[float] | None = None,
    radius: float | None = None,
    height: float | None = None,
    step: float | None = None,
    skill: int | None = None,
    budget: int | None = None,
) -> Report:
    """Checks files and folders as one game. The options are the flags of `wend check`.

    A level that cannot be finished is an answer. A file that cannot be used raises `InputError`.
    """
    options: dict[str, object] = {
        "map": map, "rules": rules and os.fspath(rules), "baseline": baseline and os.fspath(baseline),
        "start": place_text(start), "goal": place_text(goal), "radius": radius, "height": height, "step": step,
        "skill": skill, "budget": budget,
    }
    paths = (path, *more)
    status, data = _run("check", options, paths)
    return Report([_level_of(level, options, paths) for level in data["levels"]], status == 0)
