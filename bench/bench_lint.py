"""lint against `git grep -I CUDA_ARCH` on the same tree, and against itself on ten times the input.

The tree is generated. To measure real ones too: ARCHPOLICY_BENCH_TREES=dir1:dir2 scripts/bench lint
"""

import json
import os
import random
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import TOOL, medians, once, peak_mebibytes, show

FILES = 20_000
WORDS = "tensor stream search launch device shape buffer stride capture torch small kernel".split()
# Suffix, share of the files, and lines in each: about the mix of a large machine-learning project.
KINDS = [(".cpp", 30, 300), (".h", 22, 150), (".cu", 6, 300), (".py", 30, 300), (".md", 6, 80)]
KINDS += [(".yml", 2, 100), (".sh", 2, 60), (".cmake", 1, 100), (".json", 1, 300)]
LINES = {
    ".py": "{0}_{1} = {2}({0}, size={3})  # the {1} of the {2}",
    ".yml": "{0}_{1}_{3}: {2} {3}",
    ".sh": 'if [ "${0}" = {3} ]; then {1}="${1} --{2}"; fi',
    ".cmake": "set({0}_{1} ${{{2}}} {3})",
    ".json": '["{0}", "{1}", "{2}", {3}],',
}
JOB = """\
  job{0}:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        cuda: ["12.4", "12.8", "13.0"]
        python: ["3.11", "3.12"]
    steps:
      - run: |
          archs="75-real;80-real;90"
          if [ "${{{{ matrix.cuda }}}}" != 12.4 ]; then archs="$archs;120"; fi
          cmake -B build{0} -DCMAKE_CUDA_ARCHITECTURES="$archs"
"""
LISTS = {
    ".py": 'os.environ["TORCH_CUDA_ARCH_LIST"] = "8.0;9.0+PTX"\n',
    ".sh": 'cmake "-DCMAKE_CUDA_ARCHITECTURES=80-real;90a-virtual" .\n',
    ".cmake": "set(CMAKE_CUDA_ARCHITECTURES 80 90)\n",
    ".cu": "#if __CUDA_ARCH__ >= 800\n#endif\n",
    ".yml": "jobs:\n" + JOB.format(0),
}


def workflow(jobs: int) -> str:
    return "jobs:\n" + "".join(JOB.format(number) for number in range(jobs))


def generate(root: Path, files: int) -> Path:
    """Some 1% of the Python files and 10% of the other build files have a list."""
    chance = random.Random(1)
    lines = {
        suffix: [
            LINES.get(suffix, "    {0}_{1}({2}, {3});").format(*chance.sample(WORDS, 3), number)
            for number in range(2000)
        ]
        for suffix, _, _ in KINDS
    }
    for number in range(files):
        ((suffix, _, length),) = chance.choices(KINDS, [share for _, share, _ in KINDS])
        text = "\n".join(chance.sample(lines[suffix], length)) + "\n"
        if chance.random() < (0.01 if suffix == ".py" else 0.1):
            text += LISTS.get(suffix, "")
        path = root / f"part{number % 40}/unit{number % 1000}/file{number}{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    subprocess.run(["git", "add", "."], cwd=root, check=True)
    return root


def against_grep(name: str, tree: Path) -> tuple[float, float]:
    """Returns the CPU time of each."""
    lint, grep = medians(
        [
            lambda: once([TOOL, "lint"], tree),
            lambda: once(["git", "grep", "-I", "CUDA_ARCH"], tree),
        ],
        runs=7,
    )
    figure = f"{lint.cpu / grep.cpu:.1f}x CPU ({lint.cpu:.2f} s), {lint.wall / grep.wall:.1f}x wall"
    show(f"lint / git grep, {name}", figure, "<= 3x", lint.cpu <= 3 * grep.cpu)
    return lint.cpu, grep.cpu


def jobs(count: int) -> dict[str, str]:
    return {"build.yml": workflow(count)}


def presets(count: int) -> dict[str, str]:
    options = {f"OPTION{number}": "OFF" for number in range(20)}
    nvcc = {"CMAKE_CUDA_COMPILER": "/usr/local/cuda-13.0/bin/nvcc"}
    items = [
        {"name": "p0", "cacheVariables": {"CMAKE_CUDA_ARCHITECTURES": "80;90", **options}},
        *(
            {"name": f"p{n + 1}", "inherits": [f"p{n}", "p0"], "cacheVariables": nvcc}
            for n in range(count)
        ),
    ]
    return {"CMakePresets.json": json.dumps({"configurePresets": items})}


def stages(count: int) -> dict[str, str]:
    first = 'FROM nvidia/cuda:13.0.0-devel AS s0\nENV CUDAARCHS="80;90"\n'
    stage = "FROM s{0} AS s{1}\nENV STEP{0}=1\nCOPY . /src{0}\nRUN cmake -DCUDA_ARCHS=80 /src{0}\n"
    return {"Dockerfile": first + "".join(stage.format(n, n + 1) for n in range(count))}


def callers(count: int) -> dict[str, str]:
    job = "jobs: {a: {container: 'nvidia/cuda:12.8.1-devel', steps: [{run: ./build.sh}]}}\n"
    files = {f".github/workflows/build{number}.yml": job for number in range(count)}
    return {**files, "build.sh": "cmake .\n", "CMakeLists.txt": LISTS[".cmake"]}


def circle(count: int) -> dict[str, str]:
    script = 'export CUDA_VERSION=12.8 CUDAARCHS="80;90"\n./s{}.sh\n./s{}.sh\n'
    return {f"s{n}.sh": script.format((n + 1) % count, (n + 2) % count) for n in range(count)}


def written(root: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def against_tenth(name: str, whole: Path, tenth: Path) -> None:
    commands = [[TOOL, "lint", whole], [TOOL, "lint", tenth]]
    big, small = medians([lambda: once(commands[0]), lambda: once(commands[1])], runs=5)
    peak, small_peak = map(peak_mebibytes, commands)
    time, memory = big.cpu / small.cpu, peak / small_peak
    figure = f"{time:.1f}x CPU ({big.cpu:.2f} s), {memory:.1f}x memory ({peak:.0f} MiB)"
    show(f"lint, ten times the {name}", figure, "<= 12x", max(time, memory) <= 12)


def main() -> None:
    shapes: list[tuple[str, Callable[[int], dict[str, str]], int]] = [
        ("jobs in one workflow", jobs, 100),
        ("presets", presets, 300),
        ("chained stages", stages, 300),
        ("calling files", callers, 300),
        ("files in a circle", circle, 100),
    ]
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        whole = generate(root / "whole", FILES)
        against_grep(f"{FILES:,} generated files", whole)
        against_tenth("files", whole, generate(root / "tenth", FILES // 10))
        for name, make, count in shapes:
            big, small = (written(root / f"{name} {n}", make(n)) for n in (count * 10, count))
            against_tenth(f"{name} ({count * 10:,})", big, small)
    trees = filter(None, os.environ.get("ARCHPOLICY_BENCH_TREES", "").split(os.pathsep))
    times = [against_grep(Path(tree).name, Path(tree)) for tree in trees]
    if times:
        ratio = sum(lint for lint, _ in times) / sum(grep for _, grep in times)
        show("lint / git grep, those trees together", f"{ratio:.1f}x CPU", "<= 3x", ratio <= 3)


if __name__ == "__main__":
    main()
