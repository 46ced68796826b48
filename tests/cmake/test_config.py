"""archpolicy_select(CONFIG)."""

from cmake_project import LIBRARY, MODULE, PROJECT, ProjectCase, images_of

FILE = "source/.archpolicy.yaml"


class Config(ProjectCase):
    builds = False

    def select(self, arguments):
        self.project(MODULE, f"archpolicy_select({arguments})", PROJECT, LIBRARY)

    def test_the_declaration_gives_what_the_call_leaves_out(self):
        self.need_full_build()
        self.write("source/src/k.cu", "#if __CUDA_ARCH__ >= 890\n__device__ int x;\n#endif\n")
        gpus = "gpus: [a100, RTX 4090]\noptional_gpus: [k80, h100]\n"
        self.write(FILE, f"policy: portable\n{gpus}closed: true\nsources: src\nalso: 86-real\n")
        self.select("CONFIG .archpolicy.yaml")
        self.assertIn("using policy, gpus, optional_gpus, closed, also, sources", self.configure())
        self.assertEqual(self.compiled(), images_of("80-real;86-real;89-real;90-real"))
        self.write(FILE, f"policy: max-perf\n{gpus}closed: false\n")
        self.build("--target", "cmake_check_build_system")
        self.assertEqual(self.compiled(), images_of("80-real;89-real;90;90a-real"))
        self.select("GPUS t4 CONFIG .archpolicy.yaml POLICY portable")
        self.configure()
        self.assertEqual(self.compiled(), images_of("75"))
        self.write(FILE, "policy: portable\ngpus: h1000\n")
        self.assertIn(".archpolicy.yaml:2:7: unknown GPU", self.configure(code=1))

    def test_the_helper_names_the_ways_out_and_reads_no_declaration_unasked(self):
        self.executable = None
        self.write(FILE, "policy: portable\ngpus: t4\n")
        self.write(".archpolicy.yaml", "policy: portable\ngpus: t4\n")
        self.select("CONFIG .archpolicy.yaml")
        self.assertRegex(self.configure(code=1), "full tool.*archpolicy export")
        self.select("GPUS h100")
        self.configure()
        self.assertEqual(self.compiled(), images_of("90"))
