"""The `covey` command, which is a program of its own inside the package."""

import os
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    """Replaces this process, so that signals and the exit status are the program's own."""
    package = Path(__file__).parent
    # The wheel of `make packages` has its own Fontconfig, which must be told where fonts are.
    fonts = package / "fonts" / "fonts.conf"
    if fonts.exists():
        os.environ.setdefault("FONTCONFIG_FILE", str(fonts))
    os.execv(package / "bin" / "covey", ["covey", *sys.argv[1:]])


if __name__ == "__main__":
    main()
