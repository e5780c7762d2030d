import subprocess
import sys

HEAVY = ["sklearn", "numba", "pandas", "matplotlib", "ipywidgets"]

WITHOUT_THE_EXTRA = """
import pydoc, sys
sys.modules.update(dict.fromkeys(["sklearn", "scipy", "pandas", "matplotlib", "ipywidgets"]))
import melbot
from melbot import *
from melbot.explore import *

assert "QueryTree" in pydoc.render_doc(melbot)
model = fit(["cat", "cot", "dog"])
assert "<table>" in model._repr_html_() and Splits(model).cost("dog").total == 1 + 2 + 2
for use in [QueryTree, Splits(model).table, lambda: plot_spread(model), lambda: explorer(model)]:
    try:
        use()
    except ImportError as error:
        assert isinstance(error, MelbotError)
        print(error)
"""


def run(code, project):
    done = subprocess.run([sys.executable, "-c", code], cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_importing_loads_no_heavy_library(project):
    code = "import sys, melbot; from melbot.explore import Splits, plot_tree; print(*sys.modules)"
    assert not set(run(code, project).split()) & set(HEAVY)


def test_without_the_extra_the_error_names_the_command(project):
    assert run(WITHOUT_THE_EXTRA, project).count('pip install ".[explore]"') == 4
