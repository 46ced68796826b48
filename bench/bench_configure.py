"""What ArchPolicy adds to a build: --suggest, a first configure, and a later one."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from measure import ROOT, TOOL, Cost, medians, once, show


def write_project(folder: Path, choice: str) -> Path:
    folder.mkdir()
    shutil.copy(ROOT / "examples/minimal/kernels.cu", folder)
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.20)\n{choice}\n"
        "project(app CXX CUDA)\nadd_library(kernels SHARED kernels.cu)\n"
    )
    return folder


def configure(project: Path, fresh: bool) -> Cost:
    if fresh:
        shutil.rmtree(project / "build", ignore_errors=True)
    return once(["cmake", "-S", project, "-B", project / "build"])


def main() -> None:
    ours, theirs = medians(
        [partial(once, [TOOL, "--suggest"]), partial(once, ["nvcc", "--help"])], 101
    )
    ratio = ours.cpu / theirs.cpu
    figure = f"{ratio:.2f}x ({ours.cpu * 1e3:.1f} / {theirs.cpu * 1e3:.1f} ms)"
    show("--suggest against nvcc --help", figure, "3x", ratio <= 3)

    chosen = subprocess.check_output([TOOL, "--suggest"], text=True).strip()
    with tempfile.TemporaryDirectory() as scratch:
        projects = [
            write_project(
                Path(scratch, "policy"),
                f'include("{ROOT}/cmake/ArchPolicy.cmake")\narchpolicy_select(POLICY portable)',
            ),
            write_project(Path(scratch, "literal"), f'set(CMAKE_CUDA_ARCHITECTURES "{chosen}")'),
        ]
        ours, theirs = medians([partial(configure, project, True) for project in projects], 7)
        ratio = ours.cpu / theirs.cpu
        figure = f"{ratio:.2f}x ({ours.cpu:.2f} / {theirs.cpu:.2f} s)"
        show("first configure, with the helper's build", figure, "1.4x", ratio <= 1.4)

        ours, theirs = medians([partial(configure, project, False) for project in projects], 31)
        added = (ours.cpu - theirs.cpu) * 1e3
        figure = f"+{added:.0f} ms ({ours.cpu * 1e3:.0f} / {theirs.cpu * 1e3:.0f} ms)"
        show("later configure", figure, "+50 ms", added < 50)


if __name__ == "__main__":
    main()
