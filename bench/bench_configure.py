"""What ArchPolicy adds to a build: --suggest, a first configure, and a later one."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from measure import ROOT, TOOL, Cost, medians, once, show

DIRECTORIES, TARGETS = 20, 10  # of the large project, and in each of its directories


def write_project(folder: Path, choice: str, large: bool) -> Path:
    folder.mkdir()
    shutil.copy(ROOT / "examples/minimal/kernels.cu", folder)
    body = write_directories(folder) if large else "add_library(kernels SHARED kernels.cu)\n"
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.20)\n{choice}\nproject(app CXX CUDA)\n{body}"
    )
    return folder


def write_directories(root: Path) -> str:
    """Each library has two sources and an option of its own, and links the one before it."""
    for number in range(DIRECTORIES):
        folder = root / f"part{number}"
        folder.mkdir()
        lines = []
        for index in range(number * TARGETS, (number + 1) * TARGETS):
            (folder / f"{index}.cu").touch()
            (folder / f"{index}.cpp").touch()
            lines += [
                f"add_library(library{index} STATIC {index}.cu {index}.cpp)",
                f"target_compile_options(library{index} PRIVATE",
                f"    $<$<COMPILE_LANGUAGE:CUDA>:--maxrregcount={32 + index}>)",
            ]
            if index % TARGETS:
                lines.append(f"target_link_libraries(library{index} PUBLIC library{index - 1})")
        (folder / "CMakeLists.txt").write_text("\n".join(lines) + "\n")
    return "".join(f"add_subdirectory(part{number})\n" for number in range(DIRECTORIES))


def configure(project: Path, fresh: bool) -> Cost:
    if fresh:
        shutil.rmtree(project / "build", ignore_errors=True)
    return once(["cmake", "-S", project, "-B", project / "build"])


def compare(name: str, large: bool) -> None:
    chosen = subprocess.check_output([TOOL, "--suggest"], text=True).strip()
    choices = {
        "policy": f'include("{ROOT}/cmake/ArchPolicy.cmake")\narchpolicy_select(POLICY portable)',
        "literal": f'set(CMAKE_CUDA_ARCHITECTURES "{chosen}")',
    }
    with tempfile.TemporaryDirectory() as scratch:
        projects = [write_project(Path(scratch, key), text, large) for key, text in choices.items()]
        ours, theirs = medians([partial(configure, project, True) for project in projects], 5)
        ratio = ours.cpu / theirs.cpu
        figure = f"{ratio:.2f}x ({ours.cpu:.2f} / {theirs.cpu:.2f} s)"
        show(f"{name}: first configure, with the helper", figure, "0.95x", ratio <= 0.95)

        ours, theirs = medians([partial(configure, project, False) for project in projects], 31)
        ratio = ours.cpu / theirs.cpu
        figure = f"{ratio:.2f}x ({ours.cpu * 1e3:.0f} / {theirs.cpu * 1e3:.0f} ms)"
        if large:
            show(f"{name}: later configure", figure, "1.15x", ratio <= 1.15)
        else:
            show(f"{name}: later configure", figure, "+50 ms", ours.cpu - theirs.cpu < 0.05)


def main() -> None:
    ours, theirs = medians(
        [partial(once, [TOOL, "--suggest"]), partial(once, ["nvcc", "--help"])], 101
    )
    ratio = ours.cpu / theirs.cpu
    figure = f"{ratio:.2f}x ({ours.cpu * 1e3:.1f} / {theirs.cpu * 1e3:.1f} ms)"
    show("--suggest against nvcc --help", figure, "3x", ratio <= 3)
    compare("1 target", large=False)
    compare(f"{DIRECTORIES * TARGETS} targets", large=True)


if __name__ == "__main__":
    main()
