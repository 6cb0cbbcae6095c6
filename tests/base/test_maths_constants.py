import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_the_constants_are_those_that_the_script_derives():
    derived = subprocess.check_output([sys.executable, ROOT / "scripts/maths_constants.py"], text=True)
    assert derived == (ROOT / "src/base/maths_constants.h").read_text()
