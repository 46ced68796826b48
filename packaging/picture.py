"""Draws the README's picture from the tool's own output: picture.py TOOL > docs/report.svg"""

import html
import itertools
import os
import pty
import re
import shlex
import subprocess
import sys

# archpolicy: allow specific-ptx-tail because the picture shows this mistake
ARGUMENTS = ["check", "80-real;90a-real;90a-virtual", "--min", "8.0"]
COLUMNS, CELL_WIDTH, LINE_HEIGHT, MARGIN = 100, 8.4, 20, 18
# By the terminal's code for a colour.
STYLES = {
    "1": 'font-weight="bold"',
    "1;31": 'font-weight="bold" fill="#ff7b72"',
    "1;33": 'font-weight="bold" fill="#e3b341"',
    "32": 'fill="#56d364"',
}

Cell = tuple[str, str]  # a colour's code, and one character


def terminal_output(tool: str) -> str:
    """The tool colours its output only on a terminal."""
    reader, writer = pty.openpty()
    command = [tool, *ARGUMENTS, "--no-config", "--platform", "x86_64"]
    subprocess.run(command, stdout=writer, env={}, check=False)
    os.write(writer, b"\0")
    output = b""
    while not output.endswith(b"\0"):
        output += os.read(reader, 4096)
    return output[:-1].decode()


def rows(line: str) -> list[list[Cell]]:
    """The line, broken at spaces to fit the picture."""
    parts = re.split(r"\x1b\[([\d;]+)m", line)
    cells = [(code, c) for code, text in zip(["0", *parts[1::2]], parts[::2]) for c in text]
    found = []
    while len(cells) > COLUMNS:
        end = max(index for index in range(COLUMNS + 1) if cells[index][1] == " ")
        found.append(cells[:end])
        cells = [("0", " ")] * 3 + cells[end:]
    return [*found, cells]


def text_element(number: int, row: list[Cell]) -> str:
    spans = ""
    for code, cells in itertools.groupby(row, lambda cell: cell[0]):
        text = html.escape("".join(character for _, character in cells))
        spans += f"<tspan {STYLES[code]}>{text}</tspan>" if code in STYLES else text
    top = MARGIN + 14 + number * LINE_HEIGHT
    return f'<text x="{MARGIN}" y="{top}" xml:space="preserve">{spans}</text>\n'


def picture(tool: str) -> str:
    prompt = f"$ \x1b[1marchpolicy {shlex.join(ARGUMENTS)}"
    shown = [row for line in [prompt, *terminal_output(tool).splitlines()] for row in rows(line)]
    width, height = round(COLUMNS * CELL_WIDTH) + 2 * MARGIN, len(shown) * LINE_HEIGHT + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" fill="#e6edf3"'
        ' font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14">\n'
        '<rect width="100%" height="100%" rx="8" fill="#161b22"/>\n'
        + "".join(itertools.starmap(text_element, enumerate(shown)))
        + "</svg>\n"
    )


if __name__ == "__main__":
    sys.stdout.write(picture(sys.argv[1]))
