"""An mdBook preprocessor that gives a page to each file or folder outside docs/ that the manual links to.

The links then work both in the repository and in the book, which can be read without the repository. A link to a file
that does not exist stays as it is, for the link checker to report.
"""

from __future__ import annotations

import base64
import json
import os
import re
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "docs"
# The folder of the new pages in the book. book.toml keeps it out of the search.
PAGES = Path("repository")

# By extension, where highlight.js does not know the extension itself.
LANGUAGES = {"cpl": "couplet", "rs": "rust", "": "text"}
BUILD_PRODUCTS = {"__pycache__", "dist", "node_modules", "target"}
# Code is matched first, so that nothing in it passes for a link.
CODE_OR_LINK = re.compile(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|\]\((?P<target>[^\s():#]+)(?=[)#])", re.DOTALL)

Chapter = dict[str, Any]


def page_of(path: Path) -> Path:
    """Where a file or folder of the repository is in the book."""
    if path.is_relative_to(DOCS):
        return path.relative_to(DOCS)
    place = PAGES / path.relative_to(ROOT)
    if path.is_dir():
        return place / "index.md"
    # mdBook replaces the last extension, and note.cpl must not get the page of note.tex.
    return place if path.suffix == ".md" else place.with_name(f"{path.name}.md")


def relink(markdown: str, source: Path, linked: set[Path]) -> str:
    """Points the links of `source` at pages of the book, and adds to `linked` what they name outside docs/."""
    folder = source if source.is_dir() else source.parent

    def replace(match: re.Match[str]) -> str:
        if match["target"] is None:
            return match[0]
        target = (folder / unquote(match["target"])).resolve()
        if not (target.exists() and target.is_relative_to(ROOT)):
            return match[0]
        if not target.is_relative_to(DOCS):
            linked.add(target)
        return "](" + quote(os.path.relpath(page_of(target), page_of(source).parent))

    return CODE_OR_LINK.sub(replace, markdown)


def code_block(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def listing(folder: Path) -> str:
    members = sorted(path for path in folder.iterdir() if path.name[0] != "." and path.name not in BUILD_PRODUCTS)
    return "\n".join(f"- [`{path.name}{'/' if path.is_dir() else ''}`]({quote(path.name)})" for path in members)


def notebook_cells(text: str) -> str:
    cells = ((cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"])
    return "\n\n".join(source if kind == "markdown" else code_block(source, "couplet") for kind, source in cells)


def contents(file: Path) -> str:
    try:
        text = file.read_text(encoding="utf-8")
    except UnicodeDecodeError:
        return "This file is not text."
    extension = file.suffix.removeprefix(".")
    if extension == "md":
        return text
    if extension == "ipynb":
        return notebook_cells(text)
    return code_block(text, LANGUAGES.get(extension, extension))


def download_link(file: Path) -> str:
    """The link holds the file itself, since a preprocessor can add pages to a book but no other files."""
    data = base64.b64encode(file.read_bytes()).decode()
    return f'<a download="{file.name}" href="data:application/octet-stream;base64,{data}">Download this file</a>'


def markdown_of(path: Path) -> str:
    body = listing(path) if path.is_dir() else f"{download_link(path)}\n\n{contents(path)}"
    return f"# `{path.relative_to(ROOT)}`\n\n{body}\n"


def new_chapter(name: str, content: str, page: Path, number: list[int], sub_items: list[Chapter]) -> Chapter:
    fields = {"name": name, "content": content, "path": str(page), "number": number, "sub_items": sub_items}
    return {"Chapter": {**fields, "source_path": None, "parent_names": []}}


def chapters(items: list[Any]) -> list[Chapter]:
    """The chapters at every depth, without the titles of parts and the separators."""
    top = [item["Chapter"] for item in items if isinstance(item, dict) and "Chapter" in item]
    return top + [inner for chapter in top for inner in chapters(chapter["sub_items"])]


def appendix(linked: set[Path], number: int) -> Chapter:
    """A chapter with a page for everything in `linked`, and for whatever those pages link to in turn."""
    pages: dict[Path, str] = {}
    while waiting := linked - pages.keys():
        for path in waiting:
            pages[path] = relink(markdown_of(path), path, linked)

    text = "# Linked files\n\nThese are the files and folders of the repository that the manual links to.\n\n"
    sub_items = []
    for index, path in enumerate(sorted(pages), start=1):
        name, page = str(path.relative_to(ROOT)), page_of(path)
        text += f"- [`{name}`]({quote(str(page.relative_to(PAGES)))})\n"
        sub_items.append(new_chapter(name, pages[path], page, [number, index], []))
    return new_chapter("Linked files", text, PAGES / "linked-files.md", [number], sub_items)


def main() -> None:
    if sys.argv[1:2] == ["supports"]:
        return
    _context, book = json.load(sys.stdin.buffer)
    linked: set[Path] = set()
    manual = chapters(book["items"])
    for chapter in manual:
        chapter["content"] = relink(chapter["content"], DOCS / chapter["source_path"], linked)
    last_number = max(chapter["number"][0] for chapter in manual if chapter["number"])
    book["items"].append(appendix(linked, last_number + 1))
    json.dump(book, sys.stdout)


if __name__ == "__main__":
    main()
