"""Makes random caves with a key and a locked door, and prints the first that a player can finish.

usage: generate.py [SEED]
"""

import sys

import numpy as np
from numpy.typing import NDArray

import wend
from wend import Cell


def random_cave(random: np.random.Generator, width: int = 40, height: int = 12) -> NDArray[np.uint8]:
    cave = np.where(random.random((height, width)) < 0.35, Cell.WALL, Cell.FLOOR).astype(np.uint8)
    middle = width // 2
    cave[:, middle] = Cell.WALL
    rows = random.integers(height, size=4)
    cave[rows, [0, middle // 2, middle, width - 1]] = [Cell.START, Cell.KEY, Cell.LOCKED_DOOR, Cell.EXIT]
    return cave


def main() -> None:
    random = np.random.default_rng(int(sys.argv[1]) if len(sys.argv) > 1 else None)
    rejected = 0
    while True:
        cave = random_cave(random)
        report = wend.Level.from_grid(cave).check()
        if report.passed:
            break
        rejected += 1

    signs = {Cell.FLOOR: ".", Cell.WALL: "#", Cell.START: "S", Cell.EXIT: "E"}
    print("\n".join("".join(signs.get(cell, chr(cell)) for cell in row) for row in cave))
    print(f"{rejected} caves were rejected. In this one:", *report.plan, sep="\n  ")


if __name__ == "__main__":
    main()
