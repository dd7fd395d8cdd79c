"""Runs clang-tidy on each file of a build, but for those that passed as they stand.

usage: tidy.py BUILD_DIR [FILE...]

A pass is remembered under a hash of the tool's version, its configuration, the flags, and the text
of the file and of everything that it includes.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wend-tidy"


def fingerprint(entry: dict[str, str], settings: bytes) -> str:
    words = shlex.split(entry["command"])
    output = words.index("-o")
    words = [word for word in words[:output] + words[output + 2 :] if word != "-Werror"]
    rule = subprocess.run(
        words + ["-M"], cwd=entry["directory"], capture_output=True, text=True, check=False
    ).stdout
    digest = hashlib.sha256(settings + " ".join(words).replace(os.getcwd(), "").encode())
    for name in [entry["file"]] + shlex.split(rule.replace("\\\n", " "))[1:]:
        digest.update(Path(entry["directory"], name).read_bytes())
    return digest.hexdigest()


def passes(entry: dict[str, str], build: str, settings: bytes) -> bool:
    mark = CACHE / fingerprint(entry, settings)
    if mark.exists():
        return True
    # The compiler judges its own warnings; clang 19 has some for the headers of g++ 12.
    command = [TIDY, "--quiet", "-p", build, "--extra-arg=-Wno-error"]
    result = subprocess.run(command + [entry["file"]], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    mark.touch()
    return True


def main() -> int:
    build = sys.argv[1]
    wanted = {Path(name).resolve() for name in sys.argv[2:]}
    entries = json.loads(Path(build, "compile_commands.json").read_text(encoding="utf-8"))
    entries = [entry for entry in entries if not wanted or Path(entry["file"]) in wanted]
    settings = subprocess.check_output([TIDY, "--version"]) + Path(".clang-tidy").read_bytes()
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda entry: passes(entry, build, settings), entries))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
