"""Finds and runs the program."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path

from ._report import Report, ToolError

_NAME = "archpolicy.exe" if os.name == "nt" else "archpolicy"
# These may be an empty list. Others may not: sources=[] would skip a check without a word.
_MAY_BE_EMPTY = frozenset(
    "allow also define exclude feature flags include_dir optional_gpus requires restricted".split()
)


def _installed() -> Iterator[Path]:
    """Where pip may have put the program. PATH will not do if the environment is not active."""
    packages = Path(__file__).resolve().parent.parent
    yield packages / "bin" / _NAME  # pip install --target
    for distribution in metadata.distributions(name="archpolicy", path=[str(packages)]):
        for file in distribution.files or ():
            if file.name == _NAME and file.parent.name in ("bin", "Scripts"):
                yield packages / file


def executable() -> str:
    """The program: $ARCHPOLICY_EXECUTABLE, the one installed with this package, or one on PATH."""
    path = (
        os.environ.get("ARCHPOLICY_EXECUTABLE")
        or next((os.path.normpath(path) for path in _installed() if path.is_file()), None)
        or shutil.which(_NAME)
    )
    if not path:
        raise ToolError("the archpolicy program is not installed; set ARCHPOLICY_EXECUTABLE")
    return path


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _option(name: str, value: object) -> list[str]:
    flag = _flag(name)
    if value is None or value is False:
        return []
    if value is True:
        return [flag]
    if isinstance(value, os.PathLike):
        return [f"{flag}={os.fsdecode(value)}"]
    if isinstance(value, float):
        raise TypeError(f"give {name} as a string, since a number cannot tell 12.1 from 12.10")
    if isinstance(value, (str, int)):
        return [f"{flag}={value}"]
    if not isinstance(value, Iterable) or isinstance(value, bytes):
        raise TypeError(f"{name} cannot be a {type(value).__name__}")
    items = list(value)
    if not items and name not in _MAY_BE_EMPTY:
        raise ToolError(f"{name} is empty; give it a value, or leave it out")
    if name in ("gpus", "targets"):
        return [f"{flag}={','.join(map(str, items))}"]
    return [word for item in items for word in _option(name, item)]


def _execute(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    program = executable()
    try:
        return subprocess.run([program, *arguments], stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        raise ToolError(f"cannot run {program}: {error}") from error


def _flags(command: str, options: Mapping[str, object]) -> list[str]:
    words = {name: _option(name, value) for name, value in options.items()}
    # The program never sees a keyword that is None or False, so it cannot refuse a misspelt one.
    if unseen := [name for name in words if not words[name]]:
        known = _execute(command, "--help").stdout.decode(errors="replace").split()
        for name in unseen:
            if known and _flag(name) not in known:
                raise ToolError(f"{command} has no option '{_flag(name)}'")
    return [word for each in words.values() for word in each]


def run(
    command: str, operands: Iterable[str | os.PathLike[str]], options: Mapping[str, object]
) -> Report:
    flags = _flags(command, options)
    result = _execute(command, "--json", *flags, "--", *map(os.fsdecode, operands))
    remarks = result.stderr.decode(errors="replace")
    try:
        report = Report(json.loads(result.stdout))
    except (TypeError, ValueError):
        exited = f"{result.args[0]} exited with {result.returncode}"
        raise ToolError(remarks.strip() or exited) from None
    if result.returncode not in (0, 1):
        raise ToolError(report.get("error") or remarks.strip(), report)
    if sys.stderr:  # pythonw has none
        sys.stderr.write(remarks)
    report.ok = result.returncode == 0
    return report
