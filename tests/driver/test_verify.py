"""verify, on files from the real nvcc, against the scripted driver."""

import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from scripted_driver import UNCOMPRESSED, scripted
from support import EMULATOR, ROOT, TOOL, Case, program, rules, run

MIXED = "A100:8.0,L4:8.9,H100:9.0"


class Verify(Case):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        folder = Path(scratch.name)
        kernel, library = ROOT / "cmake/test_kernel.cu", ROOT / "examples/minimal/kernels.cu"

        def build(name, source, images, *flags):
            codes = [f"-gencode=arch=compute_{i.split('_')[1]},code={i}" for i in images.split()]
            run(program("nvcc"), UNCOMPRESSED, *codes, *flags, source, "-o", folder / name)
            return folder / name

        shared = ["-shared", "-Xcompiler=-fPIC"]
        cls.kernel = build("kernel.o", kernel, "sm_80 sm_90 compute_90", "-c")
        cls.hopper = build("hopper.o", kernel, "sm_90a compute_90a", "-c", "-Xcompiler=-fPIC")
        cls.library = build("libkernels.so", library, "sm_80 sm_90 compute_90", *shared)
        cls.relocatable = build("rdc.o", library, "sm_80 compute_80", "-dc", "-Xcompiler=-fPIC")
        cls.linked = build("librdc.so", cls.relocatable, "sm_80 compute_80", *shared)

    def verify(self, gpus, *arguments, code=0, **settings):
        return self.report("verify", *arguments, env=scripted(gpus, **settings), code=code)

    def counts(self, report):
        return [(d["cc"], d["loaded"], d["not_tested"], d["launched"]) for d in report["devices"]]

    def test_every_gpu_loads_and_launches(self):
        report = self.verify(MIXED, self.library, self.kernel)
        self.assertEqual(self.counts(report), [(cc, 2, 0, 1) for cc in ("8.0", "8.9", "9.0")])
        self.assertEqual([d["targets"] for d in report["devices"]], [["80"], ["80"], ["90"]])
        self.assertEqual(report["findings"], [])
        text = self.tool("verify", self.kernel, env=scripted("H100:9.0"), minimal=True).stdout
        self.assertIn("H100 (9.0): 1 fatbin loaded; the test kernel ran, compiled for 90", text)

    def test_a_gpu_newer_than_the_toolkit_runs_by_jit(self):
        report = self.verify("Next:14.0", self.library, self.kernel)
        self.assertEqual((self.counts(report), rules(report)), ([("14.0", 2, 0, 1)], ["jit-only"]))
        self.verify("Next:14.0", self.kernel, "--strict", code=1)

    def test_a_gpu_with_no_image_fails(self):
        for gpus, file in (("V100:7.0", self.library), ("H100:9.0,RTX 5090:12.0", self.hopper)):
            report = self.verify(gpus, file, code=1)
            self.assertEqual(rules(report, "error"), ["nothing-tested", "uncovered-gpu"])

    def test_a_failed_load_names_the_gpu_and_the_fatbin(self):
        report = self.verify(MIXED, self.library, LOAD=209, code=1)
        finding = report["findings"][0]
        self.assertEqual((finding["rule"], finding["path"]), ("load-failed", str(self.library)))
        self.assertRegex(finding["message"], r"^H100 .*offset \d+.*209, CUDA_ERROR_NO_BINARY")
        self.assertEqual([device["loaded"] for device in report["devices"]], [1, 1, 0])

    def test_ptx_too_new_for_the_driver(self):
        report = self.verify("RTX 5090:12.0", self.kernel, PTX=70, code=1)
        self.assertRegex(str(report["findings"]), r"error 222.*too new.*driver \d+ or later")

    def test_a_wrong_result(self):
        report = self.verify(MIXED, self.kernel, WRONG=1, code=1)
        self.assertEqual([f["message"][:4] for f in report["findings"]], ["H100"])
        self.assertEqual(rules(report, "error"), ["wrong-result"])

    def test_a_failed_launch_is_not_blamed_on_the_next_fatbin(self):
        report = self.verify(MIXED, self.kernel, self.library, LAUNCH=719, code=1)
        failures = [(f["rule"], f["path"]) for f in report["findings"]]
        self.assertEqual(failures, [("load-failed", str(self.kernel))])
        self.assertEqual(self.counts(report)[1:], [("8.9", 2, 0, 1), ("9.0", 1, 1, 0)])

    def test_a_gpu_that_cannot_be_used_is_no_fault_of_the_file(self):
        for setting, words in (
            ({"CONTEXT": 46}, "busy"),
            ({"CONTEXT": 2}, "out of memory"),
            ({"CONTEXT": 999}, "cannot be used"),
            ({"LOAD": 2}, "out of memory"),
            ({"LOAD": 700}, "has failed"),
            ({"LAUNCH": 2}, "out of memory"),
            ({"LOAD": 221}, "cannot compile PTX"),
            ({"LOAD": 223}, "cannot compile PTX"),
            ({"LOAD": 304}, "cannot be used"),
            ({"LAUNCH": 226}, "hardware fault"),
            ({"SICK": 719}, "cannot run ArchPolicy's built-in kernel"),
            ({"SICK": 1}, "wrong result from ArchPolicy's built-in kernel"),
        ):
            with self.subTest(setting):
                report = self.verify(MIXED, self.kernel, code=2, **setting)
                self.assertRegex(report["error"], f"^H100 .*{words}")
                self.assertEqual(report["findings"], [])
                self.assertEqual(self.counts(report)[0], ("8.0", 1, 0, 1))

    def test_error_200_is_explained(self):
        report = self.verify("H100:9.0", self.library, LOAD=200, code=1)
        self.assertRegex(report["findings"][0]["message"], "error 200.*: .*driver")

    def test_the_driver_loads_what_the_model_ruled_out(self):
        for gpu, file in (("RTX 5090:12.0", self.hopper), ("V100:7.0", self.library)):
            report = self.verify(gpu, file, RUNS_ALL=1)
            self.assertEqual([f["rule"] for f in report["findings"]], ["model-mismatch"])

    def test_loading_nothing_is_never_a_pass(self):
        report = self.verify("A100:8.0", self.relocatable, "--allow=nothing-tested", code=1)
        self.assertEqual(self.counts(report), [("8.0", 0, 1, 0)])
        self.assertEqual(rules(report), ["nothing-tested"])

    def test_the_test_kernel_proves_nothing_about_the_files_beside_it(self):
        for other in (self.relocatable, self.write("host.txt", "no device code")):
            report = self.verify("A100:8.0", other, self.kernel, code=1)
            self.assertEqual(rules(report), ["nothing-tested"])
            self.assertIn("nothing but the test kernel", report["findings"][0]["message"])

    def test_each_kernel_is_looked_up_and_its_block_limit_compared(self):
        (device,) = self.verify("A100:8.0", self.library, self.kernel)["devices"]
        self.assertEqual((device["builtin_kernel"], device["kernels"]), (True, 2))
        report = self.verify("A100:8.0", self.library, LOSES="_Z", code=1)
        self.assertRegex(str(report["findings"]), "load-failed.*could not find 1 kernel .*: _Z")
        report = self.verify("A100:8.0", self.library, THREADS=512)
        self.assertRegex(str(report["findings"]), "model-mismatch.*512 threads and not 1024")

    def test_cubins_are_verified_where_the_driver_has_no_compiler(self):
        report = self.verify("A100:8.0,Next:14.0", self.library, NO_JIT=221, code=2)
        self.assertEqual([d["builtin_kernel"] for d in report["devices"]], [False, False])
        self.assertEqual(self.counts(report), [("8.0", 1, 0, 0), ("14.0", 0, 1, 0)])
        self.assertEqual(rules(report, "error"), [])

    def test_the_drivers_jit_variables_are_ignored_and_compiling_is_told(self):
        for variable in ("CUDA_FORCE_PTX_JIT", "CUDA_DISABLE_PTX_JIT"):
            env = {**scripted("A100:8.0,Next:14.0"), variable: 1}
            lines = self.tool("verify", self.library, env=env).stderr.splitlines()
            self.assertEqual(len(lines), 2)
            self.assertIn(f"ignoring {variable}", lines[0])
            self.assertRegex(
                lines[1], r"14\.0.*compiling the PTX of fatbin \d of \d in .*libkernels"
            )

    def wheel(self, files):
        self.need_full_build()
        path = self.folder / "app-1.0-py3-none-any.whl"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
            wheel.writestr("app-1.0.dist-info/METADATA", "Name: app\nVersion: 1.0\n")
            for name, file in files.items():
                wheel.write(file, f"app/{name}")
        return path

    def test_packages_folders_and_standard_input(self):
        wheel = self.wheel({"a.so": self.library, "host": TOOL, "k.o": self.kernel})
        shutil.unpack_archive(wheel, self.folder / "site-packages", "zip")
        nested = shutil.make_archive(self.folder / "all", "gztar", self.folder, wheel.name)
        plain = shutil.make_archive(self.folder / "all", "tar", self.folder, "site-packages")
        expected = self.verify(MIXED, self.library, self.kernel)["devices"]
        for path in (wheel, "site-packages", nested, plain):
            self.assertEqual(self.verify(MIXED, path)["devices"], expected)
        with open(nested, "rb") as stream:
            command, env = [*EMULATOR, TOOL, "verify", "-", "--json"], os.environ | scripted(MIXED)
            output = subprocess.check_output(command, stdin=stream, env=env)
        self.assertEqual(json.loads(output)["devices"], expected)
        report = self.verify(MIXED, wheel, "--exclude=k.o", LOAD=209, code=1)
        self.assertEqual(report["findings"][0]["path"], f"{wheel}!app/a.so")
        cut = self.write("cut.whl", wheel.read_bytes()[:-50])
        self.assertEqual(rules(self.verify(MIXED, wheel, cut, code=2)), ["unread-file"])

    def test_a_package_is_judged_as_a_whole(self):
        hopper = self.folder / "hopper.so"
        run(program("c++"), "-shared", self.hopper, "-o", hopper)
        wheel = self.wheel({"k_sm80.so": self.library, "k_sm90.so": hopper})
        report = self.verify("A100:8.0,H100:9.0", wheel, VERSION=13000)
        self.assertEqual(self.counts(report), [("8.0", 1, 1, 0), ("9.0", 2, 0, 1)])
        self.assertEqual(report["findings"], [])
        self.assertIn("uncovered-gpu", rules(self.verify("V100:7.0", wheel, code=1)))

    def test_a_device_link_is_loaded_and_its_inputs_are_not(self):
        (device,) = self.verify("A100:8.0", self.linked)["devices"]
        self.assertEqual(device["loaded"], 1)
        self.assertGreaterEqual(device["not_tested"], 1)

    def test_restricted_fatbins_are_demanded_only_where_they_run(self):
        restricted = ["--restricted", "90a"]
        report = self.verify(MIXED, self.library, self.hopper, *restricted)
        self.assertEqual([device["loaded"] for device in report["devices"]], [1, 1, 2])
        self.assertEqual(report["findings"], [])
        self.assertIn("missing-image", rules(self.verify(MIXED, self.library, *restricted, code=1)))
        self.assertEqual(self.verify(MIXED, self.library, "--restricted=90a?")["findings"], [])

    def test_no_gpu_is_77_unless_one_is_required(self):
        self.assertEqual(self.verify("", self.kernel, code=77)["devices"], [])
        report = self.verify("", self.kernel, "--require-gpu", code=1)
        self.assertEqual(rules(report), ["nothing-tested"])

    def test_trouble_is_never_a_skip(self):
        self.assertIn("803", self.verify(MIXED, self.kernel, INIT=803, code=2)["error"])
        self.assertIn("no device code", self.verify("", self.write("a.txt", "x"), code=2)["error"])
        cut = self.write("cut.so", self.library.read_bytes()[:20000])
        self.assertIn("damaged", self.verify("", cut, code=2)["error"])
