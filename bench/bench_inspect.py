"""inspect against cuobjdump, against decompression alone, and at ten times the size."""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from measure import ROOT, TOOL, Command, medians, once, peak_mebibytes, provided, show

sys.path.insert(0, str(ROOT / "tests/binary"))
from wheels import LINUX, onnxruntime  # noqa: E402

RUNS = 5
PROVIDER = "onnxruntime/capi/libonnxruntime_providers_cuda.so"
# Python's zlib is the library that inspect uses too; unzip and gzip have slower decoders.
UNZIP = """
import sys, zipfile
archive = zipfile.ZipFile(sys.argv[1])
for name in archive.namelist():
    member = archive.open(name)
    while member.read(1 << 18): pass
"""
GUNZIP = """
import gzip, sys
stream = gzip.open(sys.argv[1])
while stream.read(1 << 18): pass
"""


def cpu_times(*commands: Command) -> list[float]:
    return [cost.cpu for cost in medians([lambda c=c: once(c) for c in commands], RUNS)]


def show_memory(name: str, path: Path) -> None:
    peak = peak_mebibytes([TOOL, "inspect", path])
    show(f"inspect {name}: memory", f"{peak:.0f} MiB", "<= 64 MiB", peak <= 64)


def against_cuobjdump(name: str, path: Path, cuobjdump: Path) -> None:
    listing = [cuobjdump, "-lelf", "-lptx", path]
    subprocess.run(listing, check=True, stdout=subprocess.DEVNULL)
    ours, theirs = cpu_times([TOOL, "inspect", path], listing)
    figure = f"{theirs / ours:.0f}x less ({ours * 1000:.0f} ms, {theirs * 1000:.0f} ms)"
    show(f"inspect {name} / cuobjdump", figure, ">= 20x", theirs >= 20 * ours)
    show_memory(name, path)


def against_decompression(name: str, path: Path, decompress: Command) -> None:
    subprocess.run(decompress, check=True, stdout=subprocess.DEVNULL)
    ours, theirs = cpu_times([TOOL, "inspect", path], decompress)
    figure = f"{ours / theirs:.2f}x ({ours:.2f} s, {theirs:.2f} s)"
    show(f"inspect {name} / decompression", figure, "<= 1.3x", ours <= 1.3 * theirs)
    show_memory(name, path)


def at_ten_times(name: str, small: Path, large: Path) -> None:
    commands = [[TOOL, "inspect", path] for path in (small, large)]
    one, ten = cpu_times(*commands)
    figure = f"{ten / one:.1f}x ({one * 1000:.0f} ms, {ten * 1000:.0f} ms)"
    show(f"inspect {name}, ten times the size: time", figure, "<= 12x", ten <= 12 * one)
    one, ten = map(peak_mebibytes, commands)
    figure = f"{ten / one:.2f}x ({one:.0f} MiB, {ten:.0f} MiB)"
    show(f"inspect {name}, ten times the size: memory", figure, "<= 1.25x", ten <= 1.25 * one)


def repeat(path: Path, copy: Path, times: int) -> Path:
    with copy.open("wb") as output:
        for _ in range(times):
            with path.open("rb") as source:
                shutil.copyfileobj(source, output)
    return copy


def packages(folder: Path, wheel: Path) -> None:
    gzipped, packed, conda = (folder / name for name in ("a.tar.gz", "pkg.tar.zst", "a.conda"))
    subprocess.run(["tar", "-czf", gzipped, PROVIDER], cwd=folder, check=True)
    subprocess.run(["tar", "--zstd", "-cf", packed, PROVIDER], cwd=folder, check=True)
    with zipfile.ZipFile(conda, "w") as archive:
        archive.write(packed, packed.name)
    against_decompression("wheel", wheel, [sys.executable, "-c", UNZIP, wheel])
    against_decompression("tar.gz", gzipped, [sys.executable, "-c", GUNZIP, gzipped])
    against_decompression("tar.zst", packed, ["zstd", "-dc", packed])
    # The members of a conda package are stored, so only this one needs decompressing.
    against_decompression("conda", conda, ["zstd", "-dc", packed])


def scaling(folder: Path) -> None:
    extract = ["objcopy", "-O", "binary", "--only-section=.nv_fatbin", PROVIDER, "one"]
    subprocess.run(extract, cwd=folder, check=True)
    at_ten_times("fatbins", folder / "one", repeat(folder / "one", folder / "ten", 10))
    (folder / "ten").unlink()
    subprocess.run(["zstd", "-q", "one"], cwd=folder, check=True)
    small = folder / "one.zst"
    at_ten_times("a stream", small, repeat(small, folder / "ten.zst", 10))


def main() -> None:
    nvcc = shutil.which("nvcc")
    libraries = Path(nvcc).resolve().parent.parent / "lib64" if nvcc else None
    patterns = {"cuBLASLt": "libcublasLt.so.*", "cuDNN": "libcudnn_engines_precompiled.so.*"}
    for name, pattern in patterns.items():
        path = libraries and next(libraries.glob(pattern), None)
        if path:
            against_cuobjdump(name, path, provided("binutils") / "bin/cuobjdump")
        else:
            print(f"inspect {name}: skipped; the toolkit of the nvcc on PATH lacks it")
    wheel = onnxruntime("1.23.0", LINUX)
    if not wheel:
        sys.exit("cannot download onnxruntime-gpu")
    with tempfile.TemporaryDirectory(prefix="archpolicy-") as scratch:
        folder = Path(scratch)
        zipfile.ZipFile(wheel).extract(PROVIDER, folder)
        # The cuobjdump of CUDA 13.5 stops at this library with "Invalid ELF".
        cuobjdump = provided("conda", "cuda-cuobjdump=12.9") / "bin/cuobjdump"
        against_cuobjdump("onnxruntime", folder / PROVIDER, cuobjdump)
        packages(folder, wheel)
        scaling(folder)


main()
