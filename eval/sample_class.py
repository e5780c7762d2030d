"""Make a small class to try the grader on, in the current folder.

By default it is five locked zips in class/, and their passwords.csv. Given a starter and a solution
from `melbot assignment`, it is a download.zip as from Moodle, and its grading worksheet.csv.
"""

import argparse
import sys
import zipfile
from pathlib import Path

import pyzipper

PROJECT = Path(__file__).resolve().parents[1]
FOLDER, PASSWORDS = Path("class"), Path("passwords.csv")
DOWNLOAD, WORKSHEET = Path("download.zip"), Path("worksheet.csv")
BROKEN = "def my_fit(words, verbose=False):\n    return Tree(words)\n"


def submissions() -> dict[str, str]:
    """Each zip's name and its submit.py: three different learners, a copy and a mistake."""
    fast, plain, guesser = (
        (PROJECT / name).read_text(encoding="utf-8")
        for name in ("submit.py", "eval/plain_submit.py", "eval/dummy_submit.py")
    )
    return {
        "broken.zip": BROKEN,
        "fast.zip": fast,
        "guesser.zip": guesser,
        "plain.zip": plain,
        "twin.zip": plain.replace("candidates", "remaining"),
    }


def write_zip(path: Path, source: str, password: str) -> None:
    with pyzipper.AESZipFile(path, "w", encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword(password.encode())
        archive.writestr("submit.py", source)


def write_locked_zips() -> None:
    FOLDER.mkdir()
    rows = ["file,password"]
    for number, (name, source) in enumerate(submissions().items(), 1):
        password = f"sesame{number}"
        write_zip(FOLDER / name, source, password)
        rows.append(f"{name},{password}")
        print(FOLDER / name)
    PASSWORDS.write_text("\n".join(rows) + "\n", encoding="utf-8")
    print(PASSWORDS)


def write_download(starter: str, solution: str) -> None:
    handed_in = {"Student A": solution, "Student B": starter, "Student C": BROKEN}
    rows = ["Identifier,Full name,Grade,Maximum Grade"]
    with zipfile.ZipFile(DOWNLOAD, "w") as archive:
        for number, (name, source) in enumerate(handed_in.items(), 101):
            archive.writestr(f"{name}_{number}_assignsubmission_file_/submit.py", source)
            rows.append(f"Participant {number},{name},,100")
    WORKSHEET.write_text("\n".join(rows) + "\n", encoding="utf-8")
    print(DOWNLOAD, WORKSHEET, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="STARTER SOLUTION")
    files = parser.parse_args().files
    if len(files) not in (0, 2) or not all(map(Path.is_file, files)):
        parser.error("give two Python files, the starter and the solution, or else none")
    for path in (DOWNLOAD, WORKSHEET) if files else (FOLDER, PASSWORDS):
        if path.exists():  # It may be a real class's.
            sys.exit(f"error: {path} is here already; move it, or run this in another folder")
    if files:
        write_download(*(file.read_text(encoding="utf-8") for file in files))
    else:
        write_locked_zips()


if __name__ == "__main__":
    main()
