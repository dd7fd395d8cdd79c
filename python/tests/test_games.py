import copy
import gc
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import networkx
import numpy as np
import pytest

import wend
from wend import Game, Level

NAN = float("nan")


def open_game(side):
    return Game(Level.from_grid(np.zeros((side, side), np.uint8)))


@pytest.mark.parametrize("seed", range(20))
def test_routes_ranges_and_flows_agree_with_networkx(seed):
    costs = np.random.default_rng(seed).integers(5, size=(9, 9))
    costs[0, 0] = 1
    game = open_game(9)
    game.set_cells(costs)
    assert (game.costs == costs).all() and (game.opaque == (costs == 0)).all()
    graph = networkx.grid_2d_graph(9, 9).to_directed()
    graph.remove_nodes_from([(x, y) for y, x in np.argwhere(costs == 0).tolist()])
    away = networkx.single_source_dijkstra_path_length(graph, (0, 0), weight=lambda a, b, _: costs[b[1], b[0]])

    cells = [(x, y) for y in range(9) for x in range(9)]
    wanted = [away.get(cell, np.inf) for cell in cells]
    assert game.distances([(0, 0)] * 81, cells).tolist() == wanted
    assert [route.cost if route else np.inf for route in (game.route((0, 0), cell) for cell in cells)] == wanted
    assert game.range((0, 0), 7) == {cell: cost for cell, cost in away.items() if cost <= 7}
    assert (game.flow([(0, 0)]).costs == np.reshape(wanted, (9, 9)) - costs + 1).all()
    assert (game.view((0, 0)).ravel() == game.sees_each([(0, 0)] * 81, cells)).all()


def test_one_door_governs_routes_sight_and_the_body():
    game = Game(Level.from_grid(["SD.E"]))
    assert game.route("start", "exit").status == "shut" and not game.sees("start", "exit")
    other = copy.copy(game)
    game.set_door(game.level.doors[0].name, True)
    assert game.route("start", "exit").points == [(0, 0), (3, 0)] and game.view("start").all()
    assert game.is_open(0) and not other.is_open(0)
    assert game.route("start", "exit", blockers={(2, 0)}).status == "shut"
    game.spawn()
    assert [game.step((1, 0)).outcome for _ in range(3)] == ["playing", "playing", "finished"]


def test_a_cone_and_a_flow_have_x_first():
    game = open_game(3)
    assert game.cells_in_view((0, 1), facing=(1, 0), degrees=10).tolist() == [[0, 1], [1, 1], [2, 1]]
    assert game.flow(np.array([[2, 0]])).steps[0, 0].tolist() == [1, 0]


@pytest.mark.parametrize("mistake", [
    lambda game: game.route((NAN, 0), (0, 0)),
    lambda game: game.route((0,), (0, 0)),
    lambda game: game.route(None, (0, 0)),
    lambda game: game.route((0, 0, 0, -1), (0, 0)),
    lambda game: game.route("attic", (0, 0)),
    lambda game: game.route((0, 0), (1, 1), blockers=[(1, 2, 3)]),
    lambda game: game.route((0, 0), (1, 1), blockers=[(2**40, 0)]),
    lambda game: game.distances([(0, 0)], [(0, 0), (1, 1)]),
    lambda game: game.distances([(0, 0)], [(np.inf, 0)]),
    lambda game: game.distances(np.zeros(2), np.zeros(2)),
    lambda game: game.sees((0, 0), (9, 9)),
    lambda game: game.sees_each([("a", "b")], [(0, 0)]),
    lambda game: game.view((0, 0), -1),
    lambda game: game.view((0, 0), NAN),
    lambda game: game.view((0, 0), facing=(0, 0)),
    lambda game: game.view((0, 0), facing=(1, 0), degrees=NAN),
    lambda game: game.range((0, 0), NAN),
    lambda game: game.flow(None),
    lambda game: game.flow([(0.5, 0)]),
    lambda game: game.set_cell((3, 0), 1),
    lambda game: game.set_cell((0, 0), 256),
    lambda game: game.set_cells(np.ones((3, 2), int)),
    lambda game: game.set_cells(np.ones((3, 3))),
    lambda game: game.set_cells(np.ones((3, 3), int), opaque=np.ones((1, 1), bool)),
    lambda game: game.costs.fill(1),
    lambda game: game.set_door(0, True),
    lambda game: game.set_door(-1, True),
    lambda game: game.step((1, 0)),
    lambda game: Game(None),
    lambda game: wend._native.Game.__new__(wend._native.Game).prepare(),
])
@pytest.mark.filterwarnings("ignore:nanobind")
def test_a_mistake_raises(mistake):
    with pytest.raises((ValueError, TypeError)):
        mistake(open_game(3))


def test_what_a_kind_of_level_cannot_do_is_named():
    with pytest.raises(wend.Unsupported, match="plain grid"):
        Game(Level.from_grid(["..."], layout="hex")).flow([(0, 0)])


def test_results_outlive_what_made_them():
    level = Level.from_grid(["S.E"])
    game, report = Game(level), level.check()
    flow = game.flow([(0, 0)])
    del level, game.level
    gc.collect()
    assert game.flow([(2, 0)]).costs.tolist() == [[2, 1, 0]]
    del game
    gc.collect()
    assert flow.costs.tolist() == [[0, 1, 2]] and report.plan


def test_other_threads_run_during_a_batch():
    game = open_game(200)
    game.set_cells(np.random.default_rng(0).integers(1, 9, size=(200, 200)))
    stamps, done = [], threading.Event()

    def tick():
        while not done.wait(0.001):
            stamps.append(time.monotonic())

    with ThreadPoolExecutor() as pool:
        pool.submit(tick)
        begin = time.monotonic()
        game.distances(np.zeros((300, 2)), np.full((300, 2), 199.0))
        third = (time.monotonic() - begin) / 3
        done.set()
    assert any(begin + third < stamp < begin + 2 * third for stamp in stamps)


def test_threads_may_edit_and_ask_at_once():
    game = open_game(30)

    def work(index):
        game.set_cell((15, 0), index % 2)
        if index % 50 == 0:
            game.prepare()
        return game.route((0, 0), (29, 0)).length

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(1000))) == {29, 31}
