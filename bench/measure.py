"""Timing for the benchmarks: medians of interleaved runs, printed as ratios beside their goals."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Union

ROOT = Path(__file__).resolve().parent.parent
TOOL = os.environ.get("ARCHPOLICY_TOOL", str(ROOT / "build/archpolicy"))

Command = Sequence[Union[str, Path]]


@dataclass(frozen=True)
class Cost:
    cpu: float  # seconds of user and system time, children included
    wall: float


def once(command: Command, cwd: Optional[Path] = None) -> Cost:
    """Exit code 1 passes for the tool, where it is a finding, and for git, where it is no match."""
    start = time.perf_counter()
    child = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in ((0, 1) if str(command[0]) in (TOOL, "git") else (0,)):
        raise RuntimeError(f"{list(command)} exited {child.returncode}")
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start)


def medians(jobs: Sequence[Callable[[], Cost]], runs: int) -> list[Cost]:
    """Runs the jobs in turn, once to warm the caches and then `runs` times."""
    rounds = [[job() for job in jobs] for _ in range(runs + 1)][1:]
    return [
        Cost(statistics.median(c.cpu for c in costs), statistics.median(c.wall for c in costs))
        for costs in zip(*rounds)
    ]


def peak_mebibytes(command: Command) -> float:
    """GNU time measures this, because a child of Python starts with Python's own peak."""
    result = subprocess.run(
        ["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    return int(result.stderr.split()[-1]) / 1024


def provided(*tool: str) -> Path:
    return Path(subprocess.check_output([ROOT / "scripts/provide", *tool], text=True).strip())


def show(name: str, figure: str, goal: str, met: bool) -> None:
    print(f"{name:<52} {figure:<40} goal {goal:<10} {'met' if met else 'MISSED'}", flush=True)
