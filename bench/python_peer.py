"""The Python half of `wend_bench python`: python_peer.py FOLDER MAP...

Checks the caves in FOLDER/caves, routes on the Moving AI maps beside networkx, and writes FOLDER/figures.
"""

import math
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

import networkx  # type: ignore[import]
import numpy as np

import wend

Cell = tuple[int, int]


def best_seconds(runs: int, work: Callable[[], object]) -> float:
    def once() -> float:
        begin = time.process_time()
        work()
        return time.process_time() - begin

    return min(once() for _ in range(runs))


def octile(a: Cell, b: Cell) -> float:
    across, down = abs(a[0] - b[0]), abs(a[1] - b[1])
    return max(across, down) + (math.sqrt(2) - 1) * min(across, down)


def speed_ups(path: str) -> tuple[float, float]:
    """Unprepared and prepared, one call for each route. Making the graph is not counted."""
    game = wend.Game(wend.Level.open(path))
    floor = {(x, y) for y, x in np.argwhere(game.costs).tolist()}
    graph = networkx.Graph()
    graph.add_weighted_edges_from(
        ((x, y), (x + dx, y + dy), math.hypot(dx, dy))
        for x, y in floor
        for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
        if (x + dx, y + dy) in floor and (x + dx, y) in floor and (x, y + dy) in floor
    )
    rows = [line.split()[-5:-1] for line in Path(path + ".scen").read_text(encoding="ascii").splitlines()[1:] if line]
    trips = [((int(x), int(y)), (int(u), int(v))) for x, y, u, v in rows if (int(x), int(y)) in graph]
    trips = trips[len(trips) // 20 :: len(trips) // 10]

    lengths: list[float] = []
    peer = best_seconds(1, lambda: lengths.extend(networkx.astar_path_length(graph, *trip, octile) for trip in trips))
    ratios = []
    for _ in ("unprepared", "prepared"):
        if not np.allclose([game.route(*trip).length for trip in trips], lengths):
            sys.exit(f"{path}: the lengths differ")
        ratios.append(peer / best_seconds(1, lambda: [game.route(*trip) for trip in trips]))
        game.prepare()
    print(f"{Path(path).stem}: networkx takes {1e3 * peer / len(trips):.0f} ms; {ratios[0]:.0f}x, {ratios[1]:.0f}x")
    return ratios[0], ratios[1]


def main() -> None:
    folder = Path(sys.argv[1])
    caves = np.fromfile(folder / "caves", np.uint8).reshape(-1, 64, 64)

    def completable() -> int:
        return sum(wend.Level.from_grid(cave).check().verdict == "completable" for cave in caves)

    figures = [completable(), best_seconds(5, completable), *map(geometric_mean, zip(*map(speed_ups, sys.argv[2:])))]
    (folder / "figures").write_text(" ".join(map(str, figures)), encoding="ascii")


if __name__ == "__main__":
    main()
