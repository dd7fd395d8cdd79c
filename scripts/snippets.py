"""Checks that each block of C, C++ or CMake in the docs is a piece of a file that is built.

A block follows `<!-- snippet: FILE NAME -->`. In FILE, its text lies between `// [snippet NAME]`
and `// [end]`, or the same with `#`. With --update, the docs are rewritten to match.
"""

import re
import sys
import textwrap
from pathlib import Path

BLOCK = re.compile(r"(?:<!-- snippet: (\S+) (\S+) -->\n)?```(?:cpp|c|cmake)\n(.*?)```", re.DOTALL)


def snippet(file: str, name: str) -> str:
    source = Path(file).read_text(encoding="utf-8")
    found = re.search(rf"(//|#) \[snippet {re.escape(name)}\]\n(.*?) *\1 \[end\]", source, re.DOTALL)
    if found is None:
        sys.exit(f"{file}: no snippet is named {name}")
    return textwrap.dedent(found[2])


def main() -> int:
    faults = []
    for page in [Path("README.md"), *sorted(Path("docs").glob("*.md"))]:
        text = page.read_text(encoding="utf-8")
        for block in reversed(list(BLOCK.finditer(text))):
            place = f"{page}:{text.count(chr(10), 0, block.start()) + 1}"
            if block[1] is None:
                faults.append(f"{place}: this code is not marked as a snippet, so nothing compiles it")
            elif block[3] != (wanted := snippet(block[1], block[2])):
                if "--update" not in sys.argv:
                    faults.append(f"{place}: differs from {block[1]}; run ./dev format")
                    continue
                text = text[: block.start(3)] + wanted + text[block.end(3) :]
                page.write_text(text, encoding="utf-8")
    print("\n".join(faults) or "snippets: the docs match the code")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
