"""What a check finds. The fields are those of `wend check --format json`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any


class Word(str, Enum):
    """Equal to its string, and printed as that."""

    def __str__(self) -> str:
        return str(self.value)


class Verdict(Word):
    UNKNOWN = "unknown"
    COMPLETABLE = "completable"
    NOT_COMPLETABLE = "not-completable"

    def __bool__(self) -> bool:
        """So that `assert level.verdict` cannot pass a level that fails."""
        return self is Verdict.COMPLETABLE


class Severity(Word):
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True, kw_only=True)
class _Placed:
    subject: str = ""
    map: str = ""
    at: tuple[float, ...] = ()
    file: str = ""
    line: int = 0
    column: int = 0


def _place_in(data: dict[str, Any]) -> dict[str, Any]:
    place = {key: data[key] for key in ("subject", "map", "file", "line", "column") if key in data}
    return {**place, "at": tuple(data.get("at", ()))}


@dataclass(frozen=True)
class Step(_Placed):
    text: str

    def __str__(self) -> str:
        return self.text


def _steps_of(steps: list[dict[str, Any]]) -> tuple[Step, ...]:
    return tuple(Step(step["text"], **_place_in(step)) for step in steps)


@dataclass(frozen=True)
class Finding(_Placed):
    rule: str
    severity: Severity
    message: str
    #: For a softlock or a death trap, the way into it.
    steps: tuple[Step, ...]

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}: {self.severity}: {self.message} [{self.rule}]"


@dataclass(frozen=True)
class Doubt(_Placed):
    """A thing that wend does not model, and that an unknown verdict hangs on."""

    label: str


@dataclass(frozen=True)
class Remedy:
    """The lines for wend.toml that would end a doubt, and when to add them."""

    when: str
    lines: str


class LevelReport:
    """One level's result. It is true only if the level has `passed`."""

    def __init__(
        self, verdict: Verdict, passed: bool, read: Callable[[], dict[str, Any]], draw: Callable[[], str]
    ) -> None:
        self.verdict = verdict
        #: It is completable, no finding is an error, and the search for softlocks was not cut short.
        self.passed = passed
        self._read, self._draw = read, draw

    @cached_property
    def data(self) -> dict[str, Any]:
        """All of its JSON."""
        return self._read()

    @property
    def name(self) -> str:
        return str(self.data["name"])

    @property
    def file(self) -> str:
        return str(self.data["file"])

    @property
    def cut_short(self) -> bool:
        """There may be softlocks that were not found."""
        return "advice" in self.data

    @property
    def reasons(self) -> list[str]:
        """Why it is not completable, or not known to be."""
        return list(self.data["reasons"])

    @cached_property
    def plan(self) -> list[Step]:
        return list(_steps_of(self.data["plan"]))

    @cached_property
    def findings(self) -> list[Finding]:
        return [
            Finding(
                each["rule"], Severity(each["severity"]), each["message"], _steps_of(each.get("steps", [])),
                **_place_in(each),
            )
            for each in self.data["findings"]
        ]

    @property
    def doubts(self) -> list[Doubt]:
        return [Doubt(each["label"], **_place_in(each)) for each in self.data.get("doubted", [])]

    @property
    def remedies(self) -> list[Remedy]:
        return [Remedy(each["when"], each["lines"]) for each in self.data.get("remedies", [])]

    def svg(self) -> str:
        """The level, with its plan and its findings."""
        return self._draw()

    def _repr_svg_(self) -> str:
        return self.svg()

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        advice = [self.data["advice"]] if self.cut_short else []
        lines = [*self.reasons, *advice, *map(str, self.findings)]
        return "\n  ".join([f"{self.name}: {self.verdict}", *lines])

    def __repr__(self) -> str:
        return f"<LevelReport {self.name!r}: {self.verdict}, {'passed' if self.passed else 'not passed'}>"


@dataclass(frozen=True)
class Report:
    """The result of `check`. It is true only if it has `passed`."""

    levels: list[LevelReport]
    #: The command's exit status would be 0.
    passed: bool

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return "\n".join(map(str, self.levels))
