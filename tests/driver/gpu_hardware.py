"""The checks that need a real GPU. They use the cmake and nvcc on PATH, and no network."""

from cmake_project import ProjectCase
from support import ROOT, rules, run, statuses


class _GpuCase(ProjectCase):
    def setUp(self):
        super().setUp()
        probe = self.report("probe")
        if not probe["devices"]:
            self.skipTest(probe["driver"]["message"])
        self.targets = probe["targets"]


class Examples(_GpuCase):
    def test_each_policy_runs_on_every_gpu(self):
        self.executable = None
        for example in ("minimal", "features"):
            self.source = ROOT / "examples" / example
            self.build_folder = self.folder / example
            for policy in ("portable", "max-perf", "native"):
                with self.subTest(example=example, policy=policy):
                    self.configure(f"-DARCHPOLICY={policy}", "-DARCHPOLICY_REQUIRE_GPU=ON")
                    self.build("--parallel", "4")
                    outcome = self.ctest()
                    print(outcome["output"])
                    self.assertIn("the test kernel ran", outcome.pop("output"))
                    self.assertEqual(set(outcome.values()), {"Passed"})


class Model(_GpuCase):
    def test_the_driver_runs_exactly_the_images_that_the_model_predicts(self):
        for image in (f"{kind}_{target}" for target in self.targets for kind in ("sm", "compute")):
            with self.subTest(image):
                flag = f"-gencode=arch=compute_{image.split('_')[1]},code={image}"
                kernel = self.folder / "kernel.fatbin"
                run(self.nvcc, "-fatbin", flag, ROOT / "cmake/test_kernel.cu", "-o", kernel)
                model = statuses(self.report("check", image, "--gpus=local", code=None))
                report = self.report("verify", kernel, code=None)
                print(image, model, report["devices"], rules(report))
                if "error 222" in str(report["findings"]):
                    self.skipTest("the driver is older than the toolkit, and has no JIT for it")
                for device in report["devices"]:
                    self.assertEqual(device["launched"], int(model[device["cc"]] != "none"))
                self.assertFalse(
                    {"load-failed", "wrong-result", "model-mismatch"} & {*rules(report)}
                )
