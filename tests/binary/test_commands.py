"""inspect --commands: compiler command lines are judged as their objects would be."""

import json

from inspection import KERNEL, InspectCase, messages
from support import program, rules, run, statuses

GOOD = "-gencode arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=[sm_90,compute_90]"
IMAGES = ["sm_80", "sm_90", "compute_90"]


class CommandHelpers:
    def commands(self, text, *options, **keywords):
        self.write("log", text)
        return self.report("inspect", "--commands", "log", *options, **keywords)

    def images(self, text, *options):
        report = self.commands(text, *options, code=None)
        return {file["path"]: file["groups"][0]["images"] for file in report.get("files", [])}


class Logs(CommandHelpers, InspectCase):
    def test_the_ways_in_which_builds_show_a_command(self):
        quoted = " ".join(f'"{word}"' for word in GOOD.split())
        windows = "-gencode=arch=compute_80,code=sm_80 "
        windows += r"-gencode=arch=compute_90,code=\"sm_90,compute_90\""
        for line in [
            f"nvcc {GOOD} -c k.cu -o k.o",
            f"true&&nvcc -I /opt/nvcc {GOOD} -c k.cu 2>&1",
            f"[3/12] ccache /usr/local/cuda/bin/nvcc -I 'a b' {GOOD} -x cu -c k.cu -o k.o",
            f"2026-01-02T03:04:05.6Z   \033[1msccache nvcc\033[0m {GOOD} -c k.cu\r\n",
            f"cd build && nvcc {GOOD} -c k.cu -o k.o && nvcc -M k.cu -o k.d; echo done",
            f"(cd root && \\\n  exec env - \\\n    PATH=/bin \\\n  nvcc {GOOD} \\\n -c k.cu)",
            f'[app 0.1.0] running: LC_ALL="C" "nvcc" {quoted} "-c" "k.cu"',
            f'/bin/sh -c "nvcc {GOOD} -c k.cu"',
            f"NVCC_APPEND_FLAGS='{GOOD}' nvcc -c k.cu",
            rf'C:\p>"C:\Program Files\CUDA\v12.8\bin\nvcc.exe" {windows} -I"C:\a b\\" -c k.cu',
            rf"C:\Program Files\CUDA\v12.8\bin\nvcc -Xcompiler /MD {windows} --compile k.cu",
            "clang++-21 --offload-arch=sm_80,sm_90 --no-cuda-include-ptx=all "
            "--cuda-include-ptx=sm_90 -x cuda -c k.cu",
        ]:
            with self.subTest(line):
                noise = (
                    "-- The CUDA compiler is /bin/nvcc\nnvcc warning : see k.cu -c\ng++ -c a.cpp\n"
                )
                self.assertEqual(self.images(noise + line), {"k.cu": IMAGES})
        self.assertEqual(self.images(f"nvcc {GOOD} -c k.cu".encode("utf-16")), {"k.cu": IMAGES})

    def test_standard_input_and_the_minimal_build(self):
        text = self.tool(
            "inspect", "--commands", "-", stdin=f"nvcc {GOOD} -c a.cu b.cu", minimal=True
        )
        self.assertIn("a.cu and 1 more", text.stdout)

    def test_response_files(self):
        self.write("build/flags.rsp", f'-I"a b"\n{GOOD}\n')
        self.write("build/clang.rsp", "--cuda-gpu-arch=sm_80 --cuda-include-ptx=all -c k.cu")
        entering = f"make[1]: Entering directory '{self.folder}/build'\n"
        self.assertEqual(self.images(entering + "nvcc -optf flags.rsp -c k.cu"), {"k.cu": IMAGES})
        self.assertEqual(
            self.images("cd build && clang @clang.rsp"), {"k.cu": ["sm_80", "compute_80"]}
        )
        self.write("loop.rsp", "@loop.rsp @loop.rsp")
        self.assertIn("too many", self.commands("nvcc @loop.rsp -c k.cu", code=2)["error"])

    def test_what_cannot_be_told_is_said(self):
        for line in (
            "nvcc -optf gone.rsp -c k.cu",
            "nvcc $(FLAGS) -c k.cu",
            f"$NVCC {GOOD} -c k.cu",
        ):
            with self.subTest(line):
                report = self.commands(f"nvcc {GOOD} -c a.cu\n{line}", code=2)
                self.assertIn("k.cu is not judged", messages(report, "unread-file"))
                self.assertEqual(report["findings"][0]["line"], 2)
        report = self.commands(f"nvcc --options-file includes.rsp {GOOD} -c k.cu")
        self.assertEqual(rules(report, "warning"), ["unread-file"])
        report = self.commands("nvcc -arch=native -c k.cu", "--gpus", "h100")
        self.assertEqual(statuses(report), {"9.0": "unknown"})
        self.assertIn("unresolved", rules(self.commands("clang --cuda-gpu-arch=sm_80 -c k.cu")))

    def test_what_a_terminal_or_a_ci_service_adds(self):
        for before in (
            "\033_bk;t=1700000000000\007",
            "\033(B\033[m",
            "\033]0;title\007",
            "\033]8;;file:///a b\033\\",
            "\033[?25l\033[2K",
            "[10:00:00]",
            "50%\r",
            "clang\tbuild\t2026-01-02T03:04:05Z ",
            "it's running: ",
            "make[1]: Leaving directory '/a' ",
        ):
            with self.subTest(before):
                self.assertEqual(self.images(f"{before}nvcc {GOOD} -c k.cu"), {"k.cu": IMAGES})
        for end in ("\r", "\r\n", "\r\r\n", "\033[0m\n"):
            log = f"nvcc -arch=sm_75 -c a.cu{end}nvcc {GOOD} \\{end} -c k.cu{end}"
            self.assertEqual(
                self.images(log.encode()), {"a.cu": ["sm_75", "compute_75"], "k.cu": IMAGES}
            )

    def test_kokkos(self):
        launcher = "/k/kokkos_launch_compiler /k/nvcc_wrapper /bin/clang++ /bin/clang++"
        for line in (
            f"/k/nvcc_wrapper {GOOD} -c k.cpp -o k.o",
            f"{launcher} -DKOKKOS_DEPENDENCE {GOOD} -c k.cpp\n{launcher} -c host.cpp",
            f"/bin/c++ -DKOKKOS_DEPENDENCE {GOOD} -c k.cpp",
        ):
            with self.subTest(line):
                self.assertEqual(self.images(line), {"k.cpp": IMAGES})
                self.commands(line, "--strict")
        report = self.commands(f"nvcc {GOOD} -c a.cu\nnvcc_wrapper -c k.cpp", "--strict", code=1)
        self.assertIn("its own default", messages(report, "unread-file"))

    def test_no_command_with_architecture_flags_is_dropped(self):
        for line in (
            "nvc++ -cuda -gpu=cc80 -c k.cpp",
            "nvcc -arch=sm_80 -DNDEBUG",
            "nvcc -arch=sm_80 -c $SOURCE",
            "nvcc -c $SOURCE",
            "nvcc -arch=sm_80 -x cu -c k.txt",
            "mpicxx -arch sm_80 -c k.cpp",
            "clang++ -arch=sm_80 -c k.cpp",
            "cmake -E env mycc --gpu-architecture=all k.cu",
            "mycc -c k.cu -o k.o",
            "nvcc -arch=sm_75 -c k.cu -o k.o/usr/bin/nvcc -arch=sm_80 -c b.cu",
            "nvcc -M k.cu;nvcc -arch=sm_75 -c k.cu",
            "['nvcc', '-arch', 'sm_80', '-c', 'k.cu']",
        ):
            with self.subTest(line):
                report = self.commands(f"nvcc {GOOD} -c a.cu\n{line}", code=2)
                [finding] = report["findings"]
                self.assertEqual((finding["rule"], finding["line"]), ("unread-file", 2))
        self.commands(f"nvcc {GOOD} -c a.cu\nmycc -arch=sm_80 -c k.cu", "--exclude=k.cu")

    def test_lines_that_compile_no_device_code_do_not_fail(self):
        for line, noted in {
            f"nvcc {GOOD} a.o -o app": False,
            f"nvcc {GOOD} -c host.cpp": False,
            f"nvcc {GOOD} -x c++ -c host.cu": False,
            "./benchmark -gpu=0 -o results.csv": False,
            "clang -arch arm64 -march=native -c host.c": False,
            "hipcc --offload-arch=gfx90a -c k.cu -o k.o": False,
            "-- Added CUDA NVCC flags for: -gencode;arch=compute_80,code=sm_80": True,
            f"-- CUDA flags: {GOOD}": True,
            f"c++ '-DBUILT_WITH={GOOD}' -c version.cpp": True,
            "#$ ptxas -arch=sm_80 -m64 k.ptx -o k.cubin": True,
        }.items():
            with self.subTest(line):
                report = self.commands(f"nvcc {GOOD} -c a.cu\n{line}", "--strict")
                self.assertEqual(rules(report), ["unread-file"] * noted)
        self.assertIn("no command", self.commands(f"-- CUDA flags: {GOOD}", code=2)["error"])

    def test_zstd(self):
        for flags, uses_zstd in {
            "-compress-mode=size": True,
            "-Xfatbin -compress-mode=size": True,
            "-Xfatbin=--compress-mode,size": True,
            "-Xfatbin=-compress-all -compress-mode=balance": True,
            "-compress-mode=size -Xfatbin -compress-mode=speed": True,
            "-Xfatbin -compress-mode=size -compress-mode=speed": False,
            "-Xfatbin -compress-mode=balance": False,
            "-Xfatbin -compress-all": False,
            "-compress-mode=size -no-compress": False,
        }.items():
            with self.subTest(flags):
                options = ("--cuda=12.8", "--driver=535", "--gpus=a100", "--closed")
                report = self.commands(f"nvcc {GOOD} {flags} -c k.cu", *options, code=None)
                self.assertEqual("zstd" in messages(report, "old-driver"), uses_zstd)

    def test_no_flag_means_the_toolkits_default(self):
        for line, options, target in (
            ("/opt/cuda-12.4/bin/nvcc -c k.cu", [], "52"),
            ("/opt/cuda/13.0/bin/nvcc -c k.cu", [], "75"),
            ("nvcc -c k.cu", ["--cuda", "12.8"], "52"),
        ):
            self.assertEqual(
                self.images(line, *options), {"k.cu": [f"sm_{target}", f"compute_{target}"]}
            )
            self.assertIn(f"sm_{target}", messages(self.commands(line, *options), "default-arch"))

    def test_a_log_that_names_no_toolkit_gets_the_machines(self):
        self.need_posix("programs")
        result = self.tool("inspect", "--commands", self.write("log", "nvcc -c k.cu"))
        self.assertIn("using this machine's", result.stderr)

    def test_findings(self):
        log = f"nvcc {GOOD} -c a.cu\nnvcc -gencode arch=compute_90a,code=sm_90a -c hopper.cu\n"
        report = self.commands(log, "--gpus", "a100", "--closed", code=1)
        self.assertEqual([f["path"] for f in report["findings"]], ["hopper.cu"])
        self.commands(
            log, "--gpus", "a100", "--restricted", "90a-real", "--expect", "80-real;90", "--strict"
        )
        self.commands(log, "--gpus", "a100", "--exclude", "hopper.cu", "--strict")
        self.assertIn("missing-image", rules(self.commands(log, "--expect", "80-real;90", code=1)))
        for flags, rule in (
            ("-gencode arch=compute_90a,code=[sm_90a,compute_90a]", "specific-ptx-tail"),
            ("-arch=sm_70", "unsupported-arch"),
            ("-arch=8.6", "syntax"),
        ):
            report = self.commands(f"/opt/cuda-13.0/bin/nvcc {flags} -c k.cu", code=1)
            self.assertEqual(rules(report, "error"), [rule])

    def test_a_device_link_without_the_flags(self):
        compile_ = f"nvcc {GOOD} -dc k.cu -o k.o\n"
        report = self.commands(compile_ + "nvcc -dlink ./k.o -o link.o", "--cuda=12.8", code=1)
        self.assertEqual(rules(report, "error"), ["link-mismatch"])
        self.commands(compile_ + f"nvcc {GOOD} -dlink k.o -o link.o", "--strict")

    def test_a_log_without_a_command_is_exit_2(self):
        for text in ("", "[1/2] Building CUDA object k.cu.o\nnvcc --version\nclang -c a.c"):
            self.assertIn("no command of nvcc or clang", self.commands(text, code=2)["error"])


class Databases(CommandHelpers, InspectCase):
    def setUp(self):
        super().setUp()
        self.need_full_build()

    def test_both_forms(self):
        entries = [
            {"directory": "/b", "file": "a.cu", "command": f"nvcc {GOOD} -c a.cu"},
            {"directory": "/b", "file": "b.cu", "arguments": f"ccache nvcc {GOOD} -c b.cu".split()},
            {"directory": "/b", "file": "c.cpp", "command": "c++ -c c.cpp"},
        ]
        self.assertEqual(self.images(json.dumps(entries)), {"a.cu": IMAGES, "b.cu": IMAGES})
        entries.append({"file": "e.cpp", "command": f"nvcc_wrapper {GOOD} -c e.cpp"})
        self.assertEqual(self.images(json.dumps(entries))["e.cpp"], IMAGES)
        other = {"file": "f.cpp", "command": f"mpicxx {GOOD} -c f.cpp"}
        self.assertIn("f.cpp", self.commands(json.dumps([*entries, other]), code=2)["error"])
        entries.append({"directory": "/b", "file": "d.cu", "command": "mycc -c d.cu"})
        self.assertIn("d.cu is not judged", self.commands(json.dumps(entries), code=2)["error"])

    def test_a_malformed_one_is_exit_2(self):
        for text, words in (
            ('[{"command": "nvcc', "not JSON"),
            ('[{"file": "k.cu"}]', "entry 1"),
            ("{}", "array"),
            ("[]", "no command"),
        ):
            self.assertIn(words, self.commands(text, code=2)["error"])

    def test_commands_agree_with_the_objects_that_cmake_builds(self):
        self.write("k.cu", KERNEL)
        self.write(
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.20)\nproject(app CUDA)\nadd_library(k OBJECT k.cu)\n"
            "target_include_directories(k PRIVATE .)\n"
            'set_target_properties(k PROPERTIES CUDA_ARCHITECTURES "80-real;90a;100-virtual")\n',
        )
        cmake = program("cmake")
        run(
            cmake,
            "-B",
            "build",
            "-G",
            "Unix Makefiles",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            cwd=self.folder,
        )
        log = run(cmake, "--build", "build", "--verbose", cwd=self.folder).stdout
        built = self.inspect("build/CMakeFiles/k.dir/k.cu.o")
        for planned in (
            self.commands(log),
            self.report("inspect", "--commands", "build/compile_commands.json"),
        ):
            self.assertEqual(
                planned["files"][0]["groups"][0]["images"], built["files"][0]["groups"][0]["images"]
            )
            self.assertEqual((statuses(planned), rules(planned)), (statuses(built), rules(built)))
