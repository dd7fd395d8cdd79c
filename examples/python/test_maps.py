"""A pytest for a game's maps. Copy it, and point MAPS at their folder."""

from pathlib import Path

import pytest

import wend

MAPS = Path(__file__).parent.parent / "levels"

# The folder is checked as one game, since warps may join its maps into one level.
LEVELS = wend.check(MAPS).levels


@pytest.mark.parametrize("level", LEVELS, ids=lambda level: level.name)
def test_level_can_be_finished(level):
    assert level.passed, str(level)
