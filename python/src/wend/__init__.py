"""Move, see, route and check game levels. `check` and `Level` are the ways in."""

from . import _native
from .checking import check
from .errors import Error, InputError, Unsupported
from .game import Body, Flow, Game, Outcome, Route, RouteStatus
from .level import Cell, Door, Level, Spot
from .report import Doubt, Finding, LevelReport, Remedy, Report, Severity, Step, Verdict

__version__ = _native.version()
__all__ = [
    "Body", "Cell", "Door", "Doubt", "Error", "Finding", "Flow", "Game", "InputError", "Level", "LevelReport",
    "Outcome", "Remedy", "Report", "Route", "RouteStatus", "Severity", "Spot", "Step", "Unsupported", "Verdict",
    "check",
]
