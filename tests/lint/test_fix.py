"""Generated scripts, run by the real bash before and after --fix. Only the list may differ."""

import random
import re
import shlex

from support import Case, program, run

SCRIPTS = 250
LISTS = {
    "torch": ["8.0 9.0", "7.5;8.6", "7.0;8.0+PTX", "8.0;9.0a+PTX"],
    "cmake": ["80-real;90-real", "80-real;90a-virtual", "70;90", "80,90", "70"],
    "nvcc": [
        "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90",
        "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_80,code=sm_90",
        "-gencode=arch=compute_75,code=sm_75 -gencode=arch=compute_86,code=sm_86",
        "-arch=sm_75 -arch=sm_86",
        "-arch=sm_70",
    ],
}
USES = {
    "torch": [
        'export TORCH_CUDA_ARCH_LIST="{}"\npip install .',
        'TORCH_CUDA_ARCH_LIST="{}" pip wheel .',
    ],
    "cmake": ['cmake "-DCMAKE_CUDA_ARCHITECTURES={}" .', 'export CUDAARCHS="{}"\ncmake .'],
    "nvcc": ["nvcc {} -c k.cu", "nvcc -O2 -c k.cu {}"],
}
OTHER_READERS = [
    'other "$A"',
    "for a in $A; do other $a; done",
    'other "${A%%;*}"',
    'other "$(echo "$A" | tr -d .)"',
    'B="$A"\nother "$B"',
    'case "$A" in *PTX*|*virtual*|*code=compute*) other yes ;; esac',
    'eval "other \\"\\$A\\""',
    'other "$(cat <<END\n$A\nEND\n)"',
    'f() { other "$1"; }\nf "$A"',
    'cmake "-DNAME=$A" sub',
    'other "${A:-none}"',
    'other "$TORCH_CUDA_ARCH_LIST$CUDAARCHS"',
]
HARMLESS = ['echo "for $A"', '[ -n "$A" ] && other set', "other 80 90", "# $A"]
RECORDERS = "".join(
    f'{name}() {{ printf "%q " {name} "$@" {environment} >&2; echo >&2; }}\n'
    for name, environment in [
        ("pip", '"$TORCH_CUDA_ARCH_LIST"'),
        ("cmake", '"$CUDAARCHS"'),
        ("nvcc", ""),
        ("other", ""),
    ]
)


def script_of(chance):
    dialect = chance.choice(list(LISTS))
    text, use = chance.choice(LISTS[dialect]), chance.choice(USES[dialect])
    lines = chance.choice(
        [
            [use.format(text)],
            [f'A="{text}"', use.format("$A")],
            [f'A="${{A:-{text}}}"', use.format("${A}")],
            [f'A="{text}"', 'C="$A"', use.format("$C")],
            ['g() {\nA="$1"', use.format("$1") + f'\n}}\ng "{text}"'],
        ]
    )
    lines += chance.sample(HARMLESS, chance.randint(0, 2))
    lines += chance.sample(OTHER_READERS, chance.randint(0, 1))
    return "\n".join(lines) + "\n"


class Fix(Case):
    def commands(self, script):
        said = run(program("bash"), "-c", RECORDERS + script, code=None, cwd=self.folder)
        return [shlex.split(line) for line in said.stderr.splitlines()]

    def compilations(self, command):
        """From nvcc itself: the virtual target that each cubin is made from. None if it refuses."""
        result = run(program("nvcc"), "--dryrun", *command[1:], code=None, cwd=self.folder)
        pairs = re.findall(
            r'ptxas -arch=(sm_\w+) .*?"\S*?(?:\.(compute_\w+))?\.ptx"', result.stderr
        )
        return None if result.returncode else dict(pairs)

    def test_the_commands_differ_only_by_the_fix(self):
        self.need_full_build()
        self.need_posix("programs")
        program("nvcc")
        self.write("k.cu", "")
        fixed = []
        for seed in range(SCRIPTS):
            script = script_of(random.Random(seed))
            path = self.write("build.sh", script)
            report = self.report("lint", "--fix", "--cuda=13.0", "build.sh", code=None)
            fixes = [note["message"] for note in report["notes"] if note["kind"] == "fixed"]
            with self.subTest(seed, script=script):
                self.assertEqual(bool(fixes), path.read_text() != script)
                before, after = self.commands(script), self.commands(path.read_text())
                self.assertEqual(len(before), len(after))
                changed = [(old, new) for old, new in zip(before, after) if old != new]
                self.assertEqual(bool(fixes), bool(changed))
                for old, new in changed:
                    self.assert_only_the_list(old, new, fixes[-1].rpartition(" [")[0])
                    fixed.append(old[0])
        self.assertGreater(min(map(fixed.count, ["pip", "cmake", "nvcc"])), 3)

    def assert_only_the_list(self, old, new, fix):
        self.assertEqual(old[0], new[0])
        if old[0] == "nvcc":
            rest = [word for word in old if not re.match("-gencode|arch=|-arch=", word)]
            self.assertEqual([word for word in new if word not in fix.split()], rest)
            before, after = self.compilations(old), self.compilations(new)
            self.assertTrue(after)
            self.assertLessEqual((before or {}).items(), after.items())
            return
        self.assertIn(old[0], ["pip", "cmake"])
        self.assertEqual(len(old), len(new))
        for word in set(new) - set(old):
            value = word.removeprefix("-DCMAKE_CUDA_ARCHITECTURES=")
            self.assertEqual(re.split("[; ]", value), re.split("[; ]", fix))
