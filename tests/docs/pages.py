"""The manual's pages, and the fenced blocks in them. CONTRIBUTING.md has the kinds of block."""

import os
import re
from typing import NamedTuple, Optional

from support import ROOT

MARK = "*Not run by the manual's test: "
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
FENCED = re.compile(r"(?ms)^( *)(```+|~~~+)([^\n]*)\n(.*?)^\1\2\n")
# A command with its verdict: archpolicy check 80 --gpus t4  # bad
JUDGED = re.compile(r"(?m)^(archpolicy .*?) +# (bad|good)$")


class Block(NamedTuple):
    line: int
    heading: str
    language: str
    text: str
    file: Optional[str]  # the name that ends the sentence before it
    marked: bool

    @property
    def kind(self):
        """How the block is tested; None if it is not."""
        if self.marked:
            return "marked"
        if self.language == "console":
            return "download" if re.match(r"\$ pip (download|install) ", self.text) else "console"
        if self.file:
            return "file"
        if re.match(r"# (bad|good)\b", self.text):
            return "rule"
        if self.language == "sh" and JUDGED.search(self.text):
            return "judged"
        return self.language if self.language in ("python", "cmake", "yaml") else None


def chosen_pages():
    """Every page, or those in $ARCHPOLICY_PAGES."""
    return [ROOT / name for name in os.environ.get("ARCHPOLICY_PAGES", "").split()] or PAGES


def prose(text):
    return FENCED.sub("", text)


def headings(text):
    return re.findall(r"(?m)^#+ (.*)", prose(text))


def blocks(text):
    found = []
    for match in FENCED.finditer(text):
        before, after = text[: match.start()], text[match.end() :]
        file = re.search(r"`([\w/.-]*(?:\.\w+|Dockerfile))`:\s*\Z", before[-200:])
        found.append(
            Block(
                line=before.count("\n") + 1,
                heading=(headings(before) or [""])[-1],
                language=match[3],
                text=re.sub(f"(?m)^{match[1]}", "", match[4]),
                file=file and file[1],
                marked=after.lstrip().startswith(MARK),
            )
        )
    return found


def commands(block):
    """Each command of a console block, with the output that is shown for it."""
    return re.findall(r"(?ms)^\$ (.*?(?<!\\))\n(.*?)(?=^\$ |\Z)", block.text)


def shows(shown, output):
    """Whether `shown` is that output.

    `...` stands for any lines, or for any text within a line. A size may be off by a tenth, since
    it depends on the build of nvcc and of zlib. So the width of a column does not count either.
    """
    size = r"(\d+(?:\.\d+)?) ([kMG]B)"
    pattern, sizes = "", []
    for line in shown.splitlines():
        if line.strip() == "...":
            pattern += r"(?:.*\n)*"
            continue
        for token in re.findall(r"\.\.\.|\d+(?:\.\d+)? [kMG]B| +|.", line):
            if match := re.fullmatch(size, token):
                sizes.append(float(match[1]))
                pattern += rf"(\d+(?:\.\d+)?) {match[2]}"
            else:
                pattern += {"...": ".*", "": " +"}.get(token.strip(" "), re.escape(token))
        pattern += r" *\n"
    match = re.fullmatch(pattern, output)
    pairs = zip(match.groups(), sizes) if match else []
    return bool(match) and all(abs(float(a) - b) <= max(b / 10, 0.15) for a, b in pairs)
