"""lint against `git grep -I CUDA_ARCH` on the same tree, and against itself on twice the input.

The tree is generated. To measure real ones too: ARCHPOLICY_BENCH_TREES=dir1:dir2 scripts/bench lint
"""

import os
import random
import subprocess
import tempfile
from pathlib import Path

from measure import TOOL, medians, once, show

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


def against_grep(name: str, tree: Path) -> None:
    lint, grep = medians(
        [
            lambda: once([TOOL, "lint"], tree),
            lambda: once(["git", "grep", "-I", "CUDA_ARCH"], tree),
        ],
        runs=7,
    )
    figure = f"{lint.cpu / grep.cpu:.1f}x CPU ({lint.cpu:.2f} s), {lint.wall / grep.wall:.1f}x wall"
    show(f"lint / git grep, {name}", figure, "<= 3x", lint.cpu <= 3 * grep.cpu)


def against_half(name: str, whole: Path, half: Path) -> None:
    big, small = medians(
        [lambda: once([TOOL, "lint", whole]), lambda: once([TOOL, "lint", half])], runs=7
    )
    ratio = big.cpu / small.cpu
    show(f"lint, twice the {name}", f"{ratio:.1f}x CPU ({big.cpu:.2f} s)", "<= 2.4x", ratio <= 2.4)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        whole, half = generate(root / "whole", FILES), generate(root / "half", FILES // 2)
        against_grep(f"{FILES:,} generated files", whole)
        against_half("files", whole, half)
        (root / "whole.yml").write_text(workflow(1000))
        (root / "half.yml").write_text(workflow(500))
        against_half("jobs in one workflow", root / "whole.yml", root / "half.yml")
    for tree in filter(None, os.environ.get("ARCHPOLICY_BENCH_TREES", "").split(os.pathsep)):
        against_grep(Path(tree).name, Path(tree))


if __name__ == "__main__":
    main()
