"""Make a small class to try the grader on: five zips in class/, and their passwords.csv.

Both go into the current folder. docs/tutorials/teach.md grades them.
"""

import argparse
import sys
from pathlib import Path

import pyzipper

PROJECT = Path(__file__).resolve().parents[1]
FOLDER, PASSWORDS = Path("class"), Path("passwords.csv")


def submissions() -> dict[str, str]:
    """Each zip's name and its submit.py: three different learners, a copy and a mistake."""
    fast, plain, guesser = (
        (PROJECT / name).read_text(encoding="utf-8")
        for name in ("submit.py", "eval/plain_submit.py", "eval/dummy_submit.py")
    )
    return {
        "broken.zip": "def my_fit(words, verbose=False):\n    return Tree(words)\n",
        "fast.zip": fast,
        "guesser.zip": guesser,
        "plain.zip": plain,
        "twin.zip": plain.replace("candidates", "remaining"),
    }


def write_zip(path: Path, source: str, password: str) -> None:
    with pyzipper.AESZipFile(path, "w", encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword(password.encode())
        archive.writestr("submit.py", source)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    for path in (FOLDER, PASSWORDS):
        if path.exists():  # It may be a real class's.
            sys.exit(f"error: {path} is here already; move it, or run this in another folder")
    FOLDER.mkdir()
    rows = ["file,password"]
    for number, (name, source) in enumerate(submissions().items(), 1):
        password = f"sesame{number}"
        write_zip(FOLDER / name, source, password)
        rows.append(f"{name},{password}")
        print(FOLDER / name)
    PASSWORDS.write_text("\n".join(rows) + "\n", encoding="utf-8")
    print(PASSWORDS)


if __name__ == "__main__":
    main()
