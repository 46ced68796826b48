"""What an exported file adds to a first configure."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

from bench_configure import configure
from measure import TOOL, medians, show


def write_project(folder: Path, before: str, after: str) -> Path:
    folder.mkdir()
    (folder / "kernels.cu").touch()
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.20)\n{before}\nproject(app CXX CUDA)\n{after}\n"
        "add_library(kernels SHARED kernels.cu)\n"
    )
    return folder


def main() -> None:
    chosen = subprocess.check_output([TOOL, "suggest", "--no-config"], text=True).strip()
    with tempfile.TemporaryDirectory() as scratch:
        exported = Path(scratch, "gpus.cmake")
        subprocess.run([TOOL, "export", "--no-config", "--output", exported], check=True)
        projects = [
            write_project(
                Path(scratch, "exported"), f'include("{exported}")', "archpolicy_apply()"
            ),
            write_project(
                Path(scratch, "literal"), f'set(CMAKE_CUDA_ARCHITECTURES "{chosen}")', ""
            ),
        ]
        ours, theirs = medians([partial(configure, project, True) for project in projects], 5)
    ratio = ours.cpu / theirs.cpu
    figure = f"{ratio:.2f}x ({ours.cpu:.2f} / {theirs.cpu:.2f} s)"
    show("first configure with an exported file", figure, "1.02x", ratio <= 1.02)


if __name__ == "__main__":
    main()
