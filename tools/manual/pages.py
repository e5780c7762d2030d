"""Gathering the site's pages in one folder, each at the place that it has in the project.

A relative link then means the same in the site as on a code host. A link to a source file, such as
`eval/plain_submit.py`, finds a page of that name which shows the file.
"""

import os
import re
import shutil
from pathlib import Path

from tools.manual.markdown import escaped, fenced
from tools.manual.reference import command_reference, python_reference

# The parts of the sidebar, each with its pages.
SECTIONS = {
    "Tutorials": "docs/tutorials/*.md",
    "Guides": "docs/guides/*.md",
    "Notebooks": "notebooks/*.ipynb",
    "Explanations": "docs/explanations/*.md",
    "Reference": "docs/reference/*.md",
    "Project": "C*.md",
}
LANGUAGES = {".py": "python", ".cff": "yaml", ".toml": "toml", ".json": "json"}
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]+)")


def gather(project: Path, pages: Path) -> None:
    shutil.copytree(project / "docs", pages / "docs")
    for page in [*project.glob("*.md"), *project.glob("notebooks/*.ipynb")]:
        _append(pages / page.relative_to(project), _read(page))
    for name in _linked_sources(project, pages):
        _show(project / name, pages / f"{name}.md", title=escaped(name))
    _append(pages / "README.md", _sidebar(pages))
    _append(pages / "docs/reference/commands.md", command_reference())
    _append(pages / "docs/reference/python.md", python_reference())


def _linked_sources(project: Path, pages: Path) -> set[str]:
    """What the pages link to in the project, beyond what is gathered. Sphinx reports the rest."""
    targets = {
        os.path.relpath(page.parent / link, pages)
        for page in [*pages.rglob("*.md"), *pages.rglob("*.ipynb")]
        for link in LINK.findall(_read(page))
    }
    return {name for name in targets if (project / name).exists() and not (pages / name).exists()}


def _show(source: Path, page: Path, title: str) -> None:
    """Write a page that shows a file, or that lists those of a folder."""

    def download(file: Path) -> str:
        return f"{{download}}`{file.name} <{os.path.relpath(file, page.parent)}>`"

    if source.is_dir():
        body = [f"- {download(file)}" for file in sorted(source.iterdir()) if file.is_file()]
    else:
        language = LANGUAGES.get(source.suffix, "text")
        body = [f"Download {download(source)}.", fenced(language, _read(source))]
    _append(page, "\n".join(["---", "orphan: true", "nosearch: true", "---", f"# {title}", *body]))


def _sidebar(pages: Path) -> str:
    """Each part lists its pages as the README first names them, and then the others."""
    named = LINK.findall(_read(pages / "README.md"))
    parts = []
    for caption, pattern in SECTIONS.items():
        found = sorted(page.relative_to(pages).as_posix() for page in pages.glob(pattern))
        ordered = dict.fromkeys([*(name for name in named if name in found), *found])
        lines = [":hidden:", f":caption: {caption}", "", *ordered]
        parts.append(fenced("{toctree}", "\n".join(lines)))
    return "\n".join(parts)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _append(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text)
