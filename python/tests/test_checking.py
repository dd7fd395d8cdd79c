import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import wend
from wend import Cell, Level

PROJECT = Path(__file__).parents[2]
EXAMPLES = PROJECT / "examples"


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_report_has_verdicts_findings_and_a_plan():
    report = wend.check(EXAMPLES / "broken/ledge.wend.toml")
    (level,) = report.levels
    assert level.verdict == "completable" and f"{level.verdict}" == "completable"
    assert not report and not level
    finding = level.findings[0]
    assert (finding.rule, finding.severity) == ("softlock", "error")
    assert finding.file.endswith("ledge.wend.toml") and finding.line > 0 and finding.steps
    assert "exit" in level.plan[-1].text
    assert "[softlock]" in str(report)
    assert wend.check(str(EXAMPLES / "levels"))


@pytest.mark.parametrize("folder", ["levels", "broken"])
def test_the_module_and_its_command_give_the_native_json(folder):
    arguments = ("check", EXAMPLES / folder, "--format", "json")
    native = output_of(PROJECT / "build/release/bin/wend", *arguments)
    own = output_of(Path(sys.executable).with_name("wend"), *arguments)
    assert (own.returncode, own.stdout) == (native.returncode, native.stdout)
    assert [level.data for level in wend.check(EXAMPLES / folder).levels] == json.loads(native.stdout)["levels"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads ELF")
def test_the_module_needs_only_the_c_library():
    needed = re.findall(r"NEEDED\s+(\S+?)\.so", output_of("objdump", "-p", wend._native.__file__).stdout)
    assert needed and all(name in ("libc", "libm", "libpthread", "libdl") or name.startswith("ld-") for name in needed)


def test_only_a_level_that_passed_is_true():
    verdicts = {"SK.DE": "completable", "S.DKE": "not-completable", "..E": "unknown"}
    for row, verdict in verdicts.items():
        report = Level.from_grid([row]).check()
        assert report.verdict == verdict == report.data["verdict"]
        assert bool(report) == bool(report.verdict) == (verdict == "completable")
    hurried = Level.from_grid(["SK.D.E"]).check(budget=1)
    assert hurried.cut_short and not hurried


def test_options_reach_the_check():
    path = EXAMPLES / "levels/pumphouse.wend.toml"
    assert wend.check(path) and not wend.check(path, radius=500)
    assert Level.open(path).check() and not Level.open(path, radius=500).check()
    keep = EXAMPLES / "levels/keep.wend.toml"
    start = Level.open(keep).locate("start")[:2]
    assert len(wend.check(keep, goal=start).levels[0].plan) < len(wend.check(keep).levels[0].plan)


@pytest.mark.parametrize("read", [wend.check, Level.open])
def test_an_error_has_its_file_and_line(read, tmp_path):
    path = tmp_path / "-höhle.wend.toml"
    path.write_text("version = 1\n[tiles]\nmap = '''\nS?E'''")
    with pytest.raises(wend.InputError, match="not in the legend") as caught:
        read(path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.column) == (str(path), 4, 2)
    with pytest.raises(wend.InputError):
        read(tmp_path / "missing.tmx")
    with pytest.raises(ValueError):
        read(f"{EXAMPLES}/levels/keep.wend.toml\0more")
    with pytest.raises(ValueError):
        read(EXAMPLES / "levels/keep.wend.toml", radius=float("nan"))


def test_cells_come_in_any_form():
    codes = np.array([[Cell.START, Cell.WALL, Cell.EXIT], [0, 0, 0]])
    forms = [codes, codes.tolist(), np.asfortranarray(codes), np.repeat(codes, 2, 1)[:, ::2], codes.astype(">i2"),
             ["S#E", "..."], np.array([list("S#E"), list("...")])]
    assert [wend.Game(Level.from_grid(form)).route("start", "exit").length for form in forms] == [4] * len(forms)


@pytest.mark.parametrize("cells", [
    None, 3, [], [[]], [1, 2], np.zeros((2, 2, 2), int), [[0.5]], [[np.nan]], [[256]], [[-1]], [[9]], ["S?"], ["S", "SS"],
    [["S", "SS"]], ["Sé"], "S.E", np.array([[None]]),
])
def test_wrong_cells_are_refused(cells):
    with pytest.raises((ValueError, TypeError)):
        Level.from_grid(cells)


def test_a_legend_a_controller_and_a_mesh_come_from_memory():
    legend = "[legend]\nr = { class = 'key', key = 'red' }\nR = { class = 'door', key = 'red' }"
    assert Level.from_grid(["SrRE"], legend).check() and not Level.from_grid(["SKRE"], legend).check()
    gap = [".........", ".........", ".........", "S.......E", "###!!!###"]
    assert Level.from_grid(gap, "controller = { jump_height = 2, jump_across = 5 }").check()
    assert not Level.from_grid(gap, "controller = { jump_height = 1, jump_across = 1.5 }").check()
    assert Level.from_text("version = 1\ntiles.map = 'S.E'").check()

    corners = np.array([[0, 0, 0], [20, 0, 0], [20, 0, 4], [0, 0, 4]], np.float32)
    ends = "object = [{ class = 'start', at = [2, 0, 2] }, { class = 'exit', at = [18, 0, 2] }]"
    assert Level.from_mesh(corners, [[0, 2, 1], [0, 3, 2]], ends).check()
    for vertices, triangles in [(corners, [[0, 1, 4]]), (corners, [[0, 1, -1]]), (corners * np.nan, [[0, 1, 2]]),
                                (corners[:, :2], [[0, 1, 2]]), (corners, [])]:
        with pytest.raises(ValueError):
            Level.from_mesh(vertices, triangles, ends)


def test_levels_and_reports_show_as_pictures():
    level = Level.from_grid(["S.E"], name="<b>")
    for shown in (level, level.check(), *wend.check(EXAMPLES / "levels").levels):
        assert "<svg" in shown._repr_svg_() and "<b>" not in shown._repr_svg_()


def test_the_generator_prints_a_cave_that_can_be_finished():
    lines = output_of(sys.executable, EXAMPLES / "python/generate.py", "1").stdout.splitlines()
    assert Level.from_grid(lines[:12]).check()
    assert int(lines[12].split()[0]) > 0


@pytest.mark.parametrize("guide", [PROJECT / "docs/python.md", *sorted(PROJECT.glob("tests/promises/*/python.md"))])
def test_the_guide_runs_and_so_do_those_of_releases(guide, monkeypatch):
    monkeypatch.chdir(PROJECT)
    blocks = re.findall(r"```python\n(.*?)```", guide.read_text(encoding="utf-8"), re.S)
    assert blocks
    exec("\n".join(blocks), {})
