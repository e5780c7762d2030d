"""Build the site in build/site. Any warning, such as a broken link, is a failure."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.manual.pages import gather

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]


def build(project: Path, site: Path) -> int:
    """Returns Sphinx's exit status."""
    # An earlier build would keep the pages that are gone, and not repeat its warnings.
    shutil.rmtree(site, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        pages, trees = Path(scratch, "pages"), Path(scratch, "trees")
        gather(project, pages)
        sphinx = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning"]
        folders = ["--conf-dir", str(HERE), "--doctree-dir", str(trees), str(pages), str(site)]
        status = subprocess.call([*sphinx, *folders])
    if status == 0:
        shutil.copy(site / "README.html", site / "index.html")
        print(f"The site is at {(site / 'index.html').as_uri()}")
    return status


if __name__ == "__main__":
    sys.exit(build(PROJECT, PROJECT / "build" / "site"))
