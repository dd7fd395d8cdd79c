"""Checks that each folder includes only what its floor allows. See docs/architecture.md."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

FLOORS = {
    "base": 1,
    "geom": 2,
    "search": 2,
    "text": 2,
    "grid": 3,
    "edges": 3,
    "volume": 3,
    "sectors": 3,
    "scene": 3,
    "side": 3,
    "level": 3,
    "rules/tiles": 4,
    "rules/walls": 4,
    "rules/relic": 4,
    "rules/doom": 4,
    "rules/scene": 4,
    "check": 4,
    "walk": 4,
    "formats": 5,
    "report": 5,
    "cli": 6,
    "capi": 6,
}
# The stages within a module. Each may include only lower ones. The module's own files stand above them
# all, and its public headers below.
STAGES = {
    "scene/collision": 1,
    "scene/nav": 2,
    "side/physics": 1,
    "side/bound": 2,
    "side/flight": 3,
    "rules/tiles/board": 1,
    "rules/tiles/meaning": 2,
    "rules/tiles/movement": 2,
    "rules/tiles/assembly": 3,
    "rules/tiles/doubts": 4,
    "rules/tiles/side_on": 5,
    "rules/doom/map": 1,
    "rules/doom/engine": 2,
    "rules/doom/logic": 2,
    "rules/doom/nav": 3,
    "rules/doom/derive": 4,
    "rules/doom/bot": 5,
    "check/planning": 1,
    "formats/document": 1,
}
# Folders that may use one on their own floor.
BESIDE: dict[str, set[str]] = {"edges": {"grid"}, "walk": {"check"}}
# The outside libraries that a folder's sources may include. Its public headers may include none.
LIBRARIES = {
    "text": {"utf8proc.h", "fast_float"},
    "formats": {
        "draco",
        "meshoptimizer.h",
        "nlohmann",
        "pugixml.hpp",
        "toml++",
        "unzip.h",
        "zlib.h",
        "zstd.h",
    },
    "scene/nav": {"Recast.h"},
    "report": {"nlohmann"},
    "cli": {"CLI", "unistd.h", "fcntl.h"},
}
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')


def folder_of(path: str, folders: Iterable[str]) -> str | None:
    """The deepest of the folders that holds the path."""
    holders = [each for each in folders if path.startswith(each + "/")]
    return max(holders, key=len) if holders else None


def library_fault(path: str, public: bool, name: str) -> str | None:
    allowed = LIBRARIES.get(folder_of(path, LIBRARIES) or "", set())
    if re.fullmatch(r"[a-z_]+", name) or (not public and name.split("/")[0] in allowed):
        return None
    return f"{'a public header' if public else 'this folder'} may not include <{name}>"


def stage_fault(path: str, name: str) -> str | None:
    stage, used = folder_of(path, STAGES), folder_of(name, STAGES)
    if stage is None or used == stage or (used is not None and STAGES[used] < STAGES[stage]):
        return None
    return f"{stage} may include only lower stages, and not {name}"


def fault_in(path: str, folder: str, public: bool, bracket: str, name: str) -> str | None:
    if bracket == "<" and not name.startswith("wend/"):
        return library_fault(path, public, name)
    if public and bracket == '"':
        return f"a public header may not include the private {name}"
    used = "capi" if name == "wend/wend.h" else folder_of(name.removeprefix("wend/"), FLOORS)
    if used is None or ".." in name:
        return f"{name} is on no floor"
    if used == folder:
        return stage_fault(path, name) if bracket == '"' else None
    if FLOORS[used] < FLOORS[folder] or used in BESIDE.get(folder, set()):
        return None
    return f"{folder} (floor {FLOORS[folder]}) may not include {used} (floor {FLOORS[used]})"


def main() -> int:
    faults = []
    for root in (Path("include/wend"), Path("src")):
        for path in sorted(root.rglob("*.[ch]pp")):
            inner = path.relative_to(root).as_posix()
            folder = folder_of(inner, FLOORS)
            if folder is None:
                faults.append(f"{path}: its folder is on no floor")
                continue
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                match = INCLUDE.match(line)
                fault = match and fault_in(inner, folder, root.name == "wend", match[1], match[2])
                if fault:
                    faults.append(f"{path}:{number}: {fault}")
    print("\n".join(faults) or "floors: every include is allowed")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
