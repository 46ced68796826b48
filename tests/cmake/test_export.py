"""The exported file under CMake."""

import random
import re

from cmake_project import LIBRARY, MODULE, ONNXRUNTIME, PROJECT, ProjectCase, images_of
from support import ROOT, TOOL, rules

INCLUDE = "include(gpus.cmake)\n"
APPLY = "archpolicy_apply()\n"
OWN = "80-real;90"
TOOLKITS = """10.2 11.0 11.1 11.2 11.3 11.4 11.5 11.6 11.7 11.8 12.0 12.1 12.2 12.3 12.4 12.5 12.6
    12.8 12.9 13.0 13.1 13.2 13.3 13.4 13.5""".split()
# Applies a file as if that nvcc had been found. Messages are recorded, so that none ends the run.
ASK = """
macro(message kind)
    set_property(GLOBAL APPEND_STRING PROPERTY said "${kind}: ${ARGN} ")
endmacro()
function(ask file version CMAKE_SYSTEM_PROCESSOR given)
    set(CMAKE_CUDA_COMPILER_ID NVIDIA)
    set(CMAKE_CUDA_COMPILER_VERSION ${version})
    if(given)
        set(CMAKE_CUDA_ARCHITECTURES "${given}")
    endif()
    set_property(GLOBAL PROPERTY said "")
    include(${file})
    archpolicy_apply(OUTPUT list)
    get_property(said GLOBAL PROPERTY said)
    file(APPEND "${CMAKE_BINARY_DIR}/answers" "${list}\\t${said}\\n")
endfunction()
"""


class _ExportCase(ProjectCase):
    builds = False

    def setUp(self):
        super().setUp()
        self.executable = None

    def export(self, *options, name="gpus.cmake"):
        self.write(f"source/{name}", self.tool("export", *options).stdout)

    def ask(self, questions):
        """The list and the messages for each (file, toolkit, CPU, builder's list)."""
        calls = [f'ask({file} {cuda}.99 {cpu} "{given}")' for file, cuda, cpu, given in questions]
        self.project("project(app NONE)", ASK, *calls)
        self.configure()
        lines = (self.build_folder / "answers").read_text().splitlines()
        self.assertEqual(len(lines), len(questions))
        return [line.split("\t") for line in lines]


def random_declaration(chance):
    gpus = "k80 p100 v100 t4 a100 l4 ampere h100 b200 b300 rtx5090 blackwell orin thor 10.7".split()
    keys = {"policy": chance.choice(["portable", "max-perf"])}
    if chance.random() < 0.7:
        keys["gpus"] = chance.sample(gpus, chance.randint(1, 3))
        keys["optional_gpus"] = chance.sample(gpus, chance.randint(0, 4))
    for key, values in {
        "min": ["6.0", "8.0"],
        "closed": ["true"],
        "driver": ["535", "570", "595"],
        "platform": ["x86_64", "aarch64"],
        "also": ["89-real", "90a-real", "100f-real"],
        "requires": ["7.0", "cp-async", "tcgen05"],
        "sources": ["guarded.cu"],
    }.items():
        if chance.random() < 0.2:
            keys[key] = chance.choice(values)
    return keys


class Agreement(_ExportCase):
    def test_every_toolkit_and_cpu_gets_the_list_of_suggest(self):
        self.need_full_build()
        self.assertIn(f"to {TOOLKITS[-1]})", self.tool("check", "80", "--cuda=99.0", code=2).stderr)
        self.write("guarded.cu", "#if __CUDA_ARCH__ >= 860\n__device__ int x;\n#endif\n")
        chance, questions, expected = random.Random(19), [], []
        for number in range(16):
            keys = random_declaration(chance) if number > 3 else {"policy": "max-perf"}
            self.write(".archpolicy.yaml", "".join(f"{k}: {v}\n" for k, v in keys.items()))
            form = ["cmake", "torch", "nvcc", "numbers"][number % 4]
            exported = self.tool("export", "--format", form, code=None)
            self.assertLessEqual(exported.stdout.count("\n"), 100)
            self.write(f"source/{number}.cmake", exported.stdout)
            for cuda in TOOLKITS:
                for cpu in ("x86_64", "aarch64"):
                    options = ["--cuda", cuda, "--platform", keys.get("platform", cpu)]
                    wanted = self.tool("suggest", *options, "--format", form, code=None).stdout
                    if exported.returncode:
                        self.assertEqual(wanted, "", keys)
                        continue
                    questions.append((f"{number}.cmake", cuda, cpu, ""))
                    expected.append((keys, form, wanted.strip()))
        self.assertGreater(sum(bool(wanted) for *_, wanted in expected), 400)
        self.assertGreater(sum(not wanted for *_, wanted in expected), 40)
        for question, (keys, form, wanted), (got, said) in zip(
            questions, expected, self.ask(questions)
        ):
            self.assertEqual("FATAL_ERROR" in said, not wanted, (keys, question, said))
            read = images_of if form == "cmake" else lambda text: sorted(re.split("[; ]", text))
            if wanted:
                self.assertEqual(read(got), read(wanted), (keys, question))

    def test_the_verdict_on_a_tail_is_that_of_check(self):
        self.export()
        targets = "80 90 90a 100 100a 100f 103a 120 120a 120f".split()
        chance = random.Random(19)
        lists = [ONNXRUNTIME, "90a", "90a-virtual", "80;90a", "80-real;90a", "90;90a-virtual"]
        for _ in range(200):
            chosen = chance.sample(targets, chance.randint(1, 4))
            lists.append(";".join(t + chance.choice(["", "-real", "-virtual"]) for t in chosen))
        answers = self.ask([("gpus.cmake", "13.0", "x86_64", given) for given in lists])
        verdicts = set()
        for given, (got, said) in zip(lists, answers):
            report = self.report("check", given, "--builder", code=None)
            wanted = [s for s in ("error", "warning") if "specific-ptx-tail" in rules(report, s)]
            found = re.findall("(ERROR|WARNING): ", said)[:1]
            self.assertEqual(([word.lower() for word in found], got), (wanted, given))
            verdicts.add(tuple(wanted))
        self.assertEqual(len(verdicts), 3)

    def test_toolkits_outside_the_table_and_those_that_cannot_serve(self):
        self.export("--gpus=v100,h100", name="volta.cmake")
        self.export("--gpus=a100,h100")
        newer, older, dropped, builders = self.ask(
            [
                ("gpus.cmake", "99.0", "AMD64", ""),
                ("gpus.cmake", "10.1", "x86_64", ""),
                ("volta.cmake", "13.0", "x86_64", ""),
                ("volta.cmake", "13.0", "x86_64", "90"),
            ]
        )
        self.assertEqual(newer[0], OWN)
        self.assertIn("WARNING: CUDA 99.0 is newer than the table", newer[1])
        self.assertIn("FATAL_ERROR: CUDA 10.1 will not do: it is older", older[1])
        self.assertIn("FATAL_ERROR: CUDA 13.0 will not do: it cannot build for V100", dropped[1])
        self.assertNotIn("ERROR", builders[1])

    def test_a_name_or_path_cannot_become_code(self):
        code = '"); file(TOUCH ${CMAKE_SOURCE_DIR}/ran) #]] \\ $ENV{HOME}'
        self.write(f"{code.replace('/', '')}/k.cu", "#if __CUDA_ARCH__ >= 890\nint x;\n#endif\n")
        self.export("--gpus=l4,a100")
        plain = (self.source / "gpus.cmake").read_text()
        name = 'GPU 0: NVIDIA L4 (UUID: GPU-"${x}")'
        self.assertEqual(self.tool("export", f"--gpus={name},a100").stdout, plain)
        text = self.tool("export", "--sources", code.replace("/", "")).stdout
        self.assertNotIn("TOUCH", text)
        self.assertIn(" 89-real ", text)
        self.assertEqual(self.tool("export", "--gpus", f"l4{code}", code=2).stdout, "")


class Projects(_ExportCase):
    def setUp(self):
        super().setUp()
        self.export("--gpus=a100,h100")

    def test_who_decides_on_each_configure(self):
        apply = "archpolicy_apply(OPTION MY_GPUS)"
        self.project(INCLUDE, PROJECT, apply, LIBRARY, "record(kernels)")
        self.assertIn(f"{OWN} (A100, H100, by JIT later GPUs)", self.configure())
        self.assertEqual(self.compiled(), images_of(OWN))
        for arguments, environment, expected in [
            (["-DCMAKE_CUDA_ARCHITECTURES=75"], {}, "75"),
            (["-DMY_GPUS=8.6, 8.9+PTX"], {}, "86-real;89"),
            (["-DMY_GPUS=", "-DCMAKE_CUDA_ARCHITECTURES=OFF"], {}, "OFF"),
            (["-UCMAKE_CUDA_ARCHITECTURES"], {}, OWN),
            ([], {"CUDAARCHS": "75"}, "75"),
            ([], {}, "75"),
        ]:
            self.configure(*arguments, env=environment)
            self.assertEqual(self.final_list(), expected)
        refused = self.configure(f"-DCMAKE_CUDA_ARCHITECTURES={ONNXRUNTIME}", code=1)
        self.configure(re.search(r"or pass (\S+)\.", refused)[1])
        self.assertEqual(self.final_list(), ONNXRUNTIME)
        self.assertIn("Add 90-virtual", refused)
        self.configure("-UARCHPOLICY_ALLOW", f"-DMY_GPUS={ONNXRUNTIME};90-virtual")

    def test_f_targets_get_past_project(self):
        self.export("max-perf", "--gpus=a100,b200,rtx5090")
        self.project(INCLUDE, PROJECT, APPLY, LIBRARY, minimum="3.18")
        self.configure()
        wanted = self.suggested("max-perf", "--gpus=a100,b200,rtx5090")["images"]
        self.assertEqual(self.compiled(), sorted(wanted))
        self.assertNotIn("pre-include", (self.build_folder / "compile_commands.json").read_text())

    def test_a_wrong_or_late_call_stops(self):
        self.project(INCLUDE, PROJECT, LIBRARY, APPLY)
        self.configure()
        self.assertIn("call-archpolicy_apply-before-this-target", self.build(code=2).stderr)
        for parts in ([APPLY, PROJECT], [PROJECT, "archpolicy_apply(OPTON x)"]):
            self.project(INCLUDE, *parts)
            self.assertIn("Call this as the top of", self.configure(code=1))

    def test_a_subproject(self):
        self.export("--gpus=t4", "--format=numbers", name="inner/gpus.cmake")
        inner = "project(inner CUDA)\narchpolicy_apply()\nadd_library(inner ../kernel.cu)\n"
        self.write("source/inner/CMakeLists.txt", INCLUDE + inner)
        add = "add_subdirectory(inner)\nrecord(inner)\n"
        for parts, expected in {
            (PROJECT, add): "75",
            (PROJECT, "set(CMAKE_CUDA_ARCHITECTURES 86)", add): "86",
            (INCLUDE, PROJECT, APPLY, add): OWN,
        }.items():
            self.project(*parts)
            self.assertEqual("as given" in self.configure(), expected != "75")
            self.assertEqual(self.final_list("inner"), expected)
        self.project(INCLUDE, PROJECT, add, APPLY, LIBRARY, "record(kernels)")
        self.configure()
        self.assertEqual(self.final_list(), OWN)

    def test_beside_the_module(self):
        self.executable = TOOL
        self.project(INCLUDE, PROJECT, APPLY, LIBRARY, "record(kernels)")
        self.assertNotIn("Warning", self.configure(self.without_editing()))
        self.assertEqual(self.compiled(), images_of(OWN))
        self.configure("-DARCHPOLICY=portable", "-DARCHPOLICY_GPUS=t4")
        self.assertEqual(self.compiled(), images_of("75"))
        self.build_folder = self.folder / "second"
        self.project(MODULE, INCLUDE, PROJECT, APPLY, LIBRARY, "archpolicy_add_tests(kernels)")
        self.assertNotIn("Warning", self.configure())
        self.assertEqual(self.compiled(), images_of(OWN))

    def test_torch(self):
        self.export("--gpus=a100,h100", "--format=torch")
        self.project(INCLUDE, PROJECT, APPLY, "find_package(Torch REQUIRED)", LIBRARY)
        self.configure(f"-DTorch_DIR={ROOT}/tests/cmake/stand_in_torch")
        self.assertEqual(self.compiled(), images_of(OWN))
        self.configure(env={"TORCH_CUDA_ARCH_LIST": "7.5 8.6+PTX"})
        self.assertEqual(self.compiled(), images_of("75-real;86"))
        self.configure("-DCMAKE_CUDA_ARCHITECTURES=89")
        self.assertEqual(self.compiled(), images_of("89"))
        self.configure("-DTORCH_CUDA_ARCH_LIST=8.0;9.0a+PTX", code=1)
