"""Checks that each folder includes only what its floor allows. See docs/architecture.md."""

import re
import sys
from pathlib import Path

FLOORS = {
    "base": 1,
    "geom": 2,
    "search": 2,
    "grid": 3,
    "edges": 3,
    "volume": 3,
    "sectors": 3,
    "scene": 3,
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
# Folders that may use one on their own floor.
BESIDE: dict[str, set[str]] = {"edges": {"grid"}, "walk": {"check"}}
# The outside libraries that a folder's sources may include. Its public headers may include none.
LIBRARIES = {
    "formats": {"pugixml.hpp", "nlohmann", "toml++", "zlib.h", "zstd.h"},
    "scene": {"Recast.h"},
    "report": {"fmt", "nlohmann"},
    "cli": {"CLI", "unistd.h", "fcntl.h"},
}
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')


def folder_of(path: str) -> str | None:
    return next((folder for folder in FLOORS if path.startswith(folder + "/")), None)


def fault_in(folder: str, public: bool, bracket: str, name: str) -> str | None:
    if bracket == "<" and not name.startswith("wend/"):
        standard = re.fullmatch(r"[a-z_]+", name)
        if standard or (not public and name.split("/")[0] in LIBRARIES.get(folder, set())):
            return None
        return f"{'a public header' if public else folder} may not include <{name}>"
    if public and bracket == '"':
        return f"a public header may not include the private {name}"
    used = "capi" if name == "wend/wend.h" else folder_of(name.removeprefix("wend/"))
    if used is None or ".." in name:
        return f"{name} is on no floor"
    if used == folder or FLOORS[used] < FLOORS[folder] or used in BESIDE.get(folder, set()):
        return None
    return f"{folder} (floor {FLOORS[folder]}) may not include {used} (floor {FLOORS[used]})"


def main() -> int:
    faults = []
    for root in (Path("include/wend"), Path("src")):
        for path in sorted(root.rglob("*.[ch]pp")):
            folder = folder_of(path.relative_to(root).as_posix())
            if folder is None:
                faults.append(f"{path}: its folder is on no floor")
                continue
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                match = INCLUDE.match(line)
                fault = match and fault_in(folder, root.name == "wend", match[1], match[2])
                if fault:
                    faults.append(f"{path}:{number}: {fault}")
    print("\n".join(faults) or "floors: every include is allowed")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
