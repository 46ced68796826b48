"""Reads cases/*.case, whose format is in cases/README.md. Whatever is malformed is a ValueError."""

import json
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from inspection import messages
from support import rules, statuses
from synthetic import AARCH64, X86_64, compiler, cubin, fatbin, library, ptx, zip_of
from trees import wheel_tree

FOLDER = Path(__file__).resolve().parent / "cases"
MACHINES = {"x86_64": X86_64, "aarch64": AARCH64}
IMAGE = r"(sm|compute|lto)_\d+[af]?"


@dataclass
class Run:
    arguments: list
    expected: dict  # each key and its text, as they are written


@dataclass
class BinaryCase:
    files: dict  # each path and its bytes
    runs: list

    @property
    def has_archive(self):
        return any(name.endswith((".whl", ".zip")) for name in self.files)


def require(condition, problem):
    if not condition:
        raise ValueError(problem)


def split_options(line, patterns):
    """The plain words of a line, and its KEY=VALUE words. `patterns` has each key's values."""
    words, options = [], {}
    for word in line.split():
        key, equals, value = word.partition("=")
        if equals:
            require(key in patterns and key not in options, f"unknown or repeated option: {word}")
            require(re.fullmatch(patterns[key], value), f"bad value: {word}")
            options[key] = value
        else:
            words.append(word)
    return words, options


def fatbins_of(line):
    images, options = split_options(
        line,
        {"count": r"[1-9]\d*", "name": r"\w+", "isa": r"\d+\.\d", "content": "kernel|data|empty"},
    )
    require(images and all(re.fullmatch(IMAGE, i) for i in images), f"bad images: {line}")
    count = int(options.pop("count", 1))
    if "isa" in options:
        options["isa"] = tuple(map(int, options["isa"].split(".")))
    return [fatbin(" ".join(images), **options)] * count


def file_bytes(path, machine, lines):
    if len(lines) == 1 and (version := re.fullmatch(r"compiler (\d+\.\d+)", lines[0])):
        return compiler(version[1], machine=machine)
    fatbins, links, leftovers, embedded = [], [], [], []
    for line in lines:
        kind, _, rest = line.partition(" ")
        require(kind == "fatbin" or not path.endswith(".fatbin"), f"not in a .fatbin: {line}")
        if kind in ("fatbin", "device-link"):
            for data in fatbins_of(rest):
                links += [len(fatbins)] if kind == "device-link" else []
                fatbins.append(data)
        elif kind == "rdc":
            leftovers += fatbins_of(rest)
        elif kind == "embedded":
            embedded += fatbins_of(rest)
        elif bare := re.fullmatch(r"embedded-image (?:sm_(\d+)|compute_(\d+[af]?))", line):
            embedded.append(cubin(int(bare[1])) if bare[1] else ptx(bare[2]) + b"\0")
        else:
            raise ValueError(f"unknown line: {line}")
    if path.endswith(".fatbin"):
        return b"".join(fatbins)
    return library(*fatbins, links=links, leftovers=leftovers, embedded=embedded, machine=machine)


def pack_archives(files):
    """Puts each ARCHIVE!MEMBER into its archive."""
    plain, archives = {}, {}
    for path, data in files.items():
        archive, mark, member = path.partition("!")
        if mark:
            require(archive.endswith((".whl", ".zip")), f"neither a .whl nor a .zip: {archive}")
            require(member and "!" not in member and archive not in files, f"bad member: {path}")
            archives.setdefault(archive, {})[member] = data
        else:
            plain[path] = data
    for archive, members in archives.items():
        is_wheel = archive.endswith(".whl")
        plain[archive] = zip_of(
            wheel_tree(Path(archive).stem, "1.0", members) if is_wheel else members
        )
    return plain


def status_text(part):
    return " ".join(f"{capability}={status}" for capability, status in statuses(part).items())


def json_text(report, path):
    for step in path.split("."):
        report = report[int(step)] if isinstance(report, list) else report[step]
    return report if isinstance(report, str) else json.dumps(report)


def paths_text(report, rule):
    return " ".join(f["path"] for f in report["findings"] if f["rule"] == rule)


# Each key but "exit", and what it shows of a JSON report. A key's group is passed on.
KEYS = {
    "gpus": status_text,
    "package": lambda report: status_text(report["packages"][0]),
    "file": lambda report: status_text(report["files"][0]),
    "rules": lambda report: " ".join(rules(report)),
    "(error|warning|note)s": lambda report, severity: " ".join(rules(report, severity)),
    "message ([a-z-]+)": messages,
    "path ([a-z-]+)": paths_text,
    r"json ([\w.]+)": json_text,
}


def reader_of(key):
    """The function from a report to the text of this key."""
    for pattern, read in KEYS.items():
        if match := re.fullmatch(pattern, key):
            return lambda report: read(report, *match.groups())
    raise ValueError(f"unknown key: {key}")


def matches(expected, text):
    """The whole text must match, where ... stands for anything."""
    return re.fullmatch(".*".join(map(re.escape, expected.split("..."))), text, re.S) is not None


def read_run(command, lines):
    expected = {}
    for line in lines:
        key, colon, text = line.partition(":")
        require(colon and key not in expected, f"not KEY: TEXT, or a repeated key: {line}")
        expected[key] = text.strip()
        if key != "exit":
            reader_of(key)
            require(expected[key].strip(". ") or not expected[key], f"always matches: {line}")
            # A misspelt rule has no message either.
            require(expected[key] or " " not in key, f"needs a text: {line}")
    require(expected.get("exit") in ("0", "1", "2"), f"needs exit: 0, 1 or 2: {command}")
    return Run(shlex.split(command), expected)


def read_case(text):
    head, *parts = re.split(r"^(---|===) (.+)\n", text + "\n", flags=re.M)
    require(head.strip(), "a case begins with words about it")
    stray = re.search(r"^(--|==|exit:|fatbin (sm|compute|lto)_).*", head, flags=re.M)
    require(not stray, f"outside any section: {stray and stray[0]}")
    files, runs = {}, []
    for mark, title, body in zip(parts[::3], parts[1::3], parts[2::3]):
        lines = [line.strip() for line in body.splitlines()]
        lines = [line for line in lines if line and not line.startswith("#")]
        if mark == "===":
            runs.append(read_run(title, lines))
            continue
        paths, options = split_options(title, {"cpu": "|".join(MACHINES)})
        require(len(paths) == 1 and paths[0] not in files, f"needs one new path: {title}")
        (path,) = paths
        require(not path.startswith("/") and ".." not in path, f"outside the case: {path}")
        files[path] = file_bytes(path, MACHINES[options.get("cpu", "x86_64")], lines)
    require(files and runs, "a case needs a file and a run")
    return BinaryCase(pack_archives(files), runs)
