"""The release build on the torch wheel against Python's zipfile, and on ten times the packages.

scripts/package builds the tool, unless ARCHPOLICY_RELEASE_TOOL names one that it has built.
"""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from measure import ROOT, Command, Cost, medians, once, peak_mebibytes, show

sys.path[:0] = [str(ROOT / "tests/binary"), str(ROOT / "tests")]
from synthetic import fatbin, library  # noqa: E402
from trees import wheel_tree, zip_tree  # noqa: E402
from wheels import LINUX, wheel  # noqa: E402

RUNS = 3
CORES = 2
NVRTC_PLATFORM = "manylinux_2_12_x86_64"
UNZIP = """
import sys, zipfile
archive = zipfile.ZipFile(sys.argv[1])
for name in archive.namelist():
    member = archive.open(name)
    while member.read(1 << 18): pass
"""


def release_tool(folder: Path) -> Path:
    if given := os.environ.get("ARCHPOLICY_RELEASE_TOOL"):
        return Path(given)
    command = [ROOT / "scripts/package", folder, f"linux-{platform.machine()}"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    with tarfile.open(next(folder.glob("*.tar.gz"))) as package:
        package.extractall(folder)
    return next(folder.glob("*/bin/archpolicy"))


def costs(*commands: Command) -> list[Cost]:
    return medians([lambda c=c: once(c) for c in commands], RUNS)


def on_torch(tool: Path, torch: Path) -> None:
    ours: Command = [tool, "inspect", torch, "--gpus", "h100", "--jobs", str(CORES)]
    with zipfile.ZipFile(torch) as archive:
        largest, *rest = sorted(archive.infolist(), key=lambda member: -member.file_size)
    # Each of the other members that would take any time is left out by name.
    others = [f"--exclude={member.filename}" for member in rest[:200]]
    whole, python, alone = costs(ours, [sys.executable, "-c", UNZIP, torch], [*ours, *others])
    for name, mine, theirs, goal in (
        ("CPU time", whole.cpu, python.cpu, 0.7),
        (f"wall time on {CORES} cores", whole.wall, python.wall, 0.5),
    ):
        figure = f"{mine / theirs:.2f}x ({mine:.2f} s, {theirs:.2f} s)"
        show(f"inspect torch / zipfile: {name}", figure, f"<= {goal}x", mine <= goal * theirs)
    figure = f"{whole.wall / alone.wall:.2f}x ({whole.wall:.2f} s, {alone.wall:.2f} s)"
    name = f"inspect torch / {Path(largest.filename).name} alone: wall"
    show(name, figure, "<= 1.15x", whole.wall <= 1.15 * alone.wall)
    peak = peak_mebibytes(ours) / CORES
    show("inspect torch: memory for each thread", f"{peak:.0f} MiB", "<= 64 MiB", peak <= 64)


def on_compilers(tool: Path, torch: Path, folder: Path) -> None:
    """Under other names the compilers are still read, but not searched for their versions."""
    others = [wheel("triton", "3.4.0"), wheel("nvidia-cuda-nvrtc-cu12", "12.8.93", NVRTC_PLATFORM)]
    for path in (torch, *others):
        shutil.unpack_archive(path, folder / "named", "zip")
    shutil.copytree(folder / "named", folder / "renamed", copy_function=os.link)
    for path in [*folder.glob("renamed/**/ptxas"), *folder.glob("renamed/**/libnvrtc.*")]:
        path.rename(path.with_name("other-" + path.name))
    commands = ([tool, "inspect", folder / name, "--gpus", "h100"] for name in ("named", "renamed"))
    found, unsought = (cost.cpu for cost in costs(*commands))
    figure = f"{found / unsought:.2f}x ({found * 1000:.0f} ms, {unsought * 1000:.0f} ms)"
    show("inspect with compilers / without: CPU time", figure, "<= 1.1x", found <= 1.1 * unsought)


def fill(folder: Path, count: int, installed: bool) -> Path:
    """`count` packages of 3 libraries and 40 other files each, as wheels or as an environment."""
    kernels = library(*[fatbin("sm_80 sm_90 compute_90")] * 50)
    folder.mkdir()
    for index in range(count):
        files = {f"p{index}/m{number}.py": b"pass\n" * 999 for number in range(40)}
        files.update({f"p{index}/lib{part}.so": kernels for part in ("a", "b", "c")})
        packed = folder / f"p{index}.whl"
        packed.write_bytes(zip_tree(wheel_tree(f"p{index}", "1", files)))
        if installed:
            shutil.unpack_archive(packed, folder, "zip")
            packed.unlink()
    return folder


def at_ten_times(tool: Path, folder: Path) -> None:
    for name, installed in (("wheels", False), ("installed packages", True)):
        inputs = [fill(folder / f"{count} {name}", count, installed) for count in (100, 1000)]
        one, ten = (cost.cpu for cost in costs(*([tool, "inspect", path] for path in inputs)))
        figure = f"{ten / one:.1f}x ({one * 1000:.0f} ms, {ten * 1000:.0f} ms)"
        show(f"inspect 1,000 {name} / 100: CPU time", figure, "<= 10x", ten <= 10 * one)


def main() -> None:
    torch = wheel("torch", "2.8.0", LINUX)
    if not torch:
        sys.exit("cannot download torch")
    with tempfile.TemporaryDirectory(prefix="archpolicy-") as scratch:
        tool = release_tool(Path(scratch))
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
        on_torch(tool, torch)
        on_compilers(tool, torch, Path(scratch))
        at_ten_times(tool, Path(scratch))


main()
