"""What users may rely on. A line of the fixture may gain optional arguments, and never goes."""

import subprocess
import sys

from tools.public_surface import PINNED, surface


def test_the_public_surface_is_as_pinned():
    assert sorted(surface()) == PINNED.read_text().splitlines()


def test_importing_melbot_and_learning_load_no_heavy_library():
    script = (
        "import sys, melbot; melbot.evaluate(melbot.fit(['cat', 'cot']));"
        "print(*{'sklearn', 'numba', 'pandas', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == []
