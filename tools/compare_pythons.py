"""Check that submit.py learns the same trees under several Pythons, and that each loads all.

python tools/compare_pythons.py PYTHON PYTHON...
"""

import json
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
SETTINGS = [
    {},
    {"lookahead": 0},
    {"lookahead": "full", "width": 8},
    {"criterion": "entropy", "lookahead": 1, "balance": 0.3},
    {"criterion": "largest"},
    {"max_queries": 8},
]

# Reads pickles from the Python before, and writes its own. Playing is the same if the arrays are.
STEP = """
import json, pickle, sys, numpy, submit
with open("melbot/words/data/english.txt", encoding="utf-8") as file:
    words = file.read().split()
settings, theirs = json.load(sys.stdin)
trees = [submit.my_fit(words, **options) for options in settings]
for options, tree, dump in zip(settings, trees, theirs):
    loaded = pickle.loads(bytes.fromhex(dump))
    for name in ("queries", "responses", "child_counts"):
        if not numpy.array_equal(getattr(loaded, name), getattr(tree, name)):
            sys.exit(f"the trees differ with the options {options}")
print(f"Python {sys.version.split()[0]}, numpy {numpy.__version__}: ok", file=sys.stderr)
json.dump([pickle.dumps(tree, pickle.HIGHEST_PROTOCOL).hex() for tree in trees], sys.stdout)
"""


def main(pythons: list[str]) -> int:
    dumps: list[str] = []
    for python in [*pythons, *pythons[:1]]:
        command, job = [python, "-B", "-W", "error", "-c", STEP], json.dumps([SETTINGS, dumps])
        done = subprocess.run(command, input=job, stdout=subprocess.PIPE, text=True, cwd=PROJECT)
        if done.returncode:
            return 1
        dumps = json.loads(done.stdout)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
