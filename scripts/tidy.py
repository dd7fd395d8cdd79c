"""Runs clang-tidy on each file of a build, but for those that passed as they stand.

usage: tidy.py BUILD_DIR [FILE...]

A pass is remembered under a hash of the tool's version, its configuration, the flags, and the text
of the file and of everything that it includes.

Most of clang-tidy's time goes on the standard library and GoogleTest, so the files of a folder
are linted together, as one translation unit. Only a file linted alone can fail.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-19"
CLANG = "clang++-19"
CONFIG = Path(".clang-tidy").resolve()
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wend-tidy"
LARGEST_BATCH = 16


@dataclass
class Source:
    path: Path
    flags: tuple[str, ...]
    mark: Path


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)


def source_of(entry: dict[str, str], settings: bytes) -> Source:
    compiler, *words = shlex.split(entry["command"])
    # The compiler judges its own warnings; clang 19 has some for the headers of g++ 12.
    flags = tuple(word for word in words[: words.index("-o")] if word != "-Werror")
    rule = run(compiler, *flags, "-M", entry["file"]).stdout
    digest = hashlib.sha256(settings + " ".join(flags).replace(os.getcwd(), "").encode())
    for name in [entry["file"]] + shlex.split(rule.replace("\\\n", " "))[1:]:
        digest.update(Path(name).read_bytes())
    return Source(Path(entry["file"]), flags, CACHE / digest.hexdigest())


def tidy(path: Path, flags: tuple[str, ...], *options: str) -> subprocess.CompletedProcess[str]:
    return run(TIDY, "--quiet", f"--config-file={CONFIG}", *options, path, "--", *flags)


def has_idle_using(source: Source) -> bool:
    """This one check reads only the main file, so a batch does not do it."""
    if not re.search(r"\busing\s+[\w:]*::", source.path.read_text(encoding="utf-8")):
        return False
    return tidy(source.path, source.flags, "--checks=-*,misc-unused-using-decls").returncode != 0


def faults_alone(source: Source) -> int:
    result = tidy(source.path, source.flags)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return 1
    source.mark.touch()
    return 0


def faults_in(batch: list[Source]) -> int:
    """Counts the files that are not clean."""
    if len(batch) < 2:
        return sum(map(faults_alone, batch))
    flags = batch[0].flags
    with tempfile.TemporaryDirectory() as folder:
        unit = Path(folder, "batch.cpp")
        lines = [f'#include "{source.path}"  // NOLINT\n' for source in batch]
        unit.write_text("".join(lines), encoding="utf-8")
        # Names that are private to two files may clash. The compiler says where, and cheaply.
        result = run(CLANG, *flags, "-fsyntax-only", "-w", "-ferror-limit=0", unit)
        if result.returncode != 0:
            named = {int(line) - 1 for line in re.findall(r"batch\.cpp:(\d+):", result.stderr)}
            aside = [source for index, source in enumerate(batch) if index in named]
        else:
            result = tidy(unit, flags)
            if result.returncode == 0:
                aside = [source for source in batch if has_idle_using(source)]
                for source in batch:
                    if source not in aside:
                        source.mark.touch()
                return sum(map(faults_alone, aside))
            aside = [source for source in batch if f"{source.path}:" in result.stdout]
            if len(aside) in (0, len(batch)):
                return sum(map(faults_alone, batch))
    if len(aside) in (0, len(batch)):
        aside = batch[::2]
    return faults_in(aside) + faults_in([source for source in batch if source not in aside])


def batches_of(sources: list[Source]) -> list[list[Source]]:
    groups: dict[object, list[Source]] = {}
    for source in sources:
        groups.setdefault((source.flags, source.path.parent), []).append(source)
    batches = []
    for group in groups.values():
        count = -(-len(group) // LARGEST_BATCH)
        batches += [group[first::count] for first in range(count)]
    return sorted(batches, key=lambda batch: -sum(each.path.stat().st_size for each in batch))


def main() -> int:
    wanted = {Path(name).resolve() for name in sys.argv[2:]}
    entries = json.loads(Path(sys.argv[1], "compile_commands.json").read_text(encoding="utf-8"))
    entries = [entry for entry in entries if not wanted or Path(entry["file"]) in wanted]
    settings = subprocess.check_output([TIDY, "--version"]) + CONFIG.read_bytes()
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sources = list(pool.map(lambda entry: source_of(entry, settings), entries))
        stale = [source for source in sources if not source.mark.exists()]
        faults = sum(pool.map(faults_in, batches_of(stale)))
    print(f"clang-tidy: {len(sources) - faults} of {len(sources)} files are clean")
    return 0 if sources and faults == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
