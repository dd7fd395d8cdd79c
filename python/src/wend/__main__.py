"""The `wend` command."""

import os
import sys

from . import _native


def main() -> int:
    arguments = [os.fsencode(word) for word in sys.argv[1:]]
    return _native.command(
        arguments, os.isatty(1), os.isatty(2), os.environ.get("NO_COLOR", ""), os.environ.get("TERM", "")
    )


if __name__ == "__main__":
    sys.exit(main())
