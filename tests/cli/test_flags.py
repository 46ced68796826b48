"""check --flags, --builder and --format: a list together with a compiler's flags."""

import re

from support import Case, program, provided, rules, run, statuses

KERNEL = "__global__ void kernel(int *out) { *out = 1; }\n"


class Flags(Case):
    def flags(self, flags, listed="OFF", *options):
        return self.report("check", f"--flags={flags}", *options, listed, code=None)

    def planned(self, flags):
        self.write("k.cu", KERNEL)
        plan = run(program("nvcc"), "--dryrun", *flags.split(), "k.cu", cwd=self.folder).stderr
        prefixes = {"elf": "sm_", "ptx": "compute_", "nvvm": "lto_"}
        return {prefixes[k] + n for k, n in re.findall(r"kind=(\w+),sm=(\w+)", plan)}

    def test_images_are_those_that_nvcc_plans(self):
        nvcc = program("nvcc")
        for flags in [
            "-c",
            "-c -arch=sm_90a",
            "-c -arch sm_80 -gencode arch=compute_90,code=sm_90",
            "-c -arch=sm_86 -arch=sm_80",
            "-c -arch=compute_80 -code=sm_80,sm_86",
            "-c --generate-code=arch=compute_80,code=[sm_80,compute_80]",
            "-c -arch=all-major -gencode arch=compute_90a,code=sm_90a",
            "-c -Xptxas -arch=sm_90 -DGENCODE=-arch=sm_90 -arch=sm_80",
            "-dc -dlto",
            "-dc -dlto -arch=sm_80",
            "-dc -dlto -arch=compute_80",
            "-dc -gencode arch=compute_80,code=lto_80",
        ]:
            with self.subTest(flags):
                images = self.flags(flags, "OFF", "--nvcc", nvcc)["images"]
                self.assertEqual(set(images), self.planned(flags))

    def test_the_fix_for_several_arch_flags_builds_what_each_would(self):
        each = ["-arch=sm_75", "--gpu-architecture compute_86", "-arch=sm_90a"]
        flags = " ".join(each)
        meant = set().union(*(self.planned(f"-c {flag}") for flag in each))
        self.write("log", f"nvcc -arch=sm_90a -c one.cu\nnvcc {flags} -c k.cu")
        for words in (
            ["check", flags],
            ["check", "OFF", f"--flags={flags}"],
            ["check", "80-real;90", f"--flags={flags}"],
            ["inspect", "--commands=log"],
        ):
            with self.subTest(words):
                findings = self.report(*words, "--cuda=13.0", code=None)["findings"]
                [finding] = [f for f in findings if f["rule"] == "repeated-arch"]
                self.assertIn("ignores -arch=sm_75 and -arch=compute_86;", finding["message"])
                self.assertEqual(self.planned(f"-c {finding['fix']}"), meant)

    def test_several_arch_flags_without_a_plain_fix(self):
        self.assertEqual(rules(self.flags("-arch=sm_80 -arch sm_80")), [])
        [finding] = self.flags("-arch=native -arch=sm_80")["findings"]
        self.assertEqual((finding["rule"], finding.get("fix")), ("repeated-arch", None))
        [finding] = self.flags("-arch=sm_70 -arch=sm_80", "OFF", "--cuda=13.0")["findings"]
        self.assertNotIn("sm_70", finding.get("fix", ""))

    def test_flags_on_top_of_a_list(self):
        report = self.flags(
            "-O3;SHELL:-gencode arch=compute_90a,code=sm_90a;-rdc=true", "80-real;90"
        )
        self.assertEqual(rules(report), ["extra-image"])
        self.assertEqual(report["images"], ["sm_80", "sm_90", "sm_90a", "compute_90"])
        self.assertEqual(report["flags"]["words"], ["SHELL:-gencode arch=compute_90a,code=sm_90a"])
        self.assertTrue(report["flags"]["relocatable"])
        self.assertEqual(rules(self.flags("-arch=sm_90 -O2", "80-real;90")), [])

    def test_a_response_file(self):
        path = self.write("flags.rsp", "-gencode arch=compute_90a,code=sm_90a")
        report = self.flags(f"-O2 --options-file {path}", "80-real;90")
        self.assertEqual(rules(report), ["extra-image"])
        self.assertEqual(report["flags"]["words"], [f"--options-file {path}"])
        report = self.flags("@gone.rsp", "80-real;90")
        self.assertEqual((rules(report), report["flags"]["architectures"]), (["unread-file"], True))

    def test_flags_alone(self):
        tail = "-gencode=arch=compute_90a,code=compute_90a"
        self.assertEqual(rules(self.flags(tail), "error"), ["specific-ptx-tail"])
        self.assertEqual(rules(self.flags("-O2")), ["default-arch", "unresolved"])
        report = self.flags("-O2", "OFF", "--cuda=12.8")
        self.assertEqual(report["images"], ["sm_52", "compute_52"])
        self.assertIn("default-arch", rules(report))
        self.assertFalse(report["flags"]["architectures"])
        self.assertEqual(rules(self.flags("-arch=sm_8x", "80"), "error"), ["syntax"])

    def test_a_builders_list_for_one_gpu_only_warns(self):
        self.report("check", "90a", code=1)
        self.assertEqual(rules(self.report("check", "90a", "--builder")), ["specific-ptx-tail"])
        self.report("check", "80-real;90a", "--builder", code=1)

    def test_a_list_in_another_format(self):
        for name, expected in {
            "torch": "8.0;9.0+PTX",
            "numbers": "80;90",
            "cmake": "80-real;90-real;90-virtual",
        }.items():
            self.assertEqual(
                self.tool("check", "80-real;90", "--format", name).stdout, expected + "\n"
            )
        self.assertEqual(
            self.report("check", "80-real;90-real;90-virtual")["cmake_list"], "80-real;90"
        )
        self.tool("check", "all", "--format=torch", code=2)

    def test_allow_does_not_pass_a_malformed_list(self):
        self.assertEqual(rules(self.report("check", "80;x", "--allow=syntax", code=1)), ["syntax"])
        self.assertEqual(rules(self.report("check", "8.0+PTX;", "--allow=syntax")), [])


class Clang(Case):
    def planned(self, clang, flags):
        command = [clang, "-###", "-c", "-xcuda", "-", "-nocudainc", "-nocudalib", *flags.split()]
        plan = run(*command).stderr
        self.assertNotIn("error:", plan)
        prefixes = {"elf": "sm_", "ptx": "compute_"}
        found = {
            prefixes[kind] + number for kind, number in re.findall(r"kind=(\w+),sm=(\w+)", plan)
        }
        return found | set(re.findall(r"profile=(\w+)", plan))

    def test_policies_and_flags_against_an_old_and_a_current_clang(self):
        for clang in (program("clang"), provided("conda", "clangxx") / "bin/clang++"):
            options = ("--clang", clang, "--cuda=12.9", "--platform=x86_64")
            for policy in ("portable", "max-perf"):
                with self.subTest(clang=clang, policy=policy):
                    report = self.report("suggest", policy, *options, "--format=nvcc")
                    self.assertEqual(
                        self.planned(clang, report["formatted"]), set(report["images"])
                    )
                    self.assertEqual(statuses(report)["future"], "jit")
                    self.assertNotIn("virtual", self.tool("suggest", policy, *options).stdout)
            for flags in [
                "-O2",
                "--cuda-gpu-arch=sm_80",
                "--offload-arch=sm_75 --offload-arch=sm_80 --no-offload-arch=sm_75",
                "--offload-arch=sm_75 --offload-arch=sm_80 --no-cuda-include-ptx=sm_75",
                "--offload-arch=sm_75 --offload-arch=sm_80 --cuda-include-ptx=all",
            ]:
                with self.subTest(clang=clang, flags=flags):
                    report = self.report("check", f"--flags={flags}", "OFF", *options, code=None)
                    self.assertEqual(
                        set(report["flags"]["images"] or report["images"]),
                        self.planned(clang, flags),
                    )

    def test_clang_in_cudacxx_is_not_asked_for_the_toolkit(self):
        clang, version = program("clang"), self.report("probe", "--nvcc", program("nvcc"))
        report = self.report("suggest", "--clang", clang, env={"CUDACXX": clang})
        self.assertEqual(report["cuda"], version["nvcc"]["version"])

    def test_what_is_not_clang(self):
        report = self.report("suggest", "--clang", program("nvcc"), "--cuda=13.0", code=2)
        self.assertIn("is not clang", report["error"])
