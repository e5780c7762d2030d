"""Write submit.py again from melbot/core, and the two short submissions from melbot/kit."""

from pathlib import Path

from melbot.files import write_text
from melbot.submission import make_submission

# The package needs them to write a kit, and students find them beside eval/validate.py.
COPIES = {
    "eval/dummy_submit.py": "melbot/kit/starter.py",
    "eval/plain_submit.py": "melbot/kit/solution.py",
}

if __name__ == "__main__":
    project = Path(__file__).resolve().parents[1]
    write_text(project / "submit.py", make_submission())
    for copy, source in COPIES.items():
        write_text(project / copy, (project / source).read_text(encoding="utf-8"))
