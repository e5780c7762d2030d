"""Write the project's own submit.py again from melbot/core."""

from pathlib import Path

from melbot.files import write_text
from melbot.submission import make_submission

if __name__ == "__main__":
    write_text(Path(__file__).resolve().parents[1] / "submit.py", make_submission())
