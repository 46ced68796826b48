"""Holds the feature table and the generated header against a real toolkit."""

import re

from support import Case, rules, run

MMA = "{f0,f1,f2,f3}, {r0,r1,r2,r3}, {r4,r5}, {f0,f1,f2,f3}"
INSTRUCTIONS = {
    "cp-async": "cp.async.ca.shared.global [r0], [d0], 16",
    "bf16-mma": f"mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {MMA}",
    "fp8-mma": f"mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32 {MMA}",
    "clusters": "barrier.cluster.arrive",
    "tma": "cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes"
    " [r0], [d0,{r1}], [r2]",
    "wgmma": "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {f0,f1,f2,f3}, d0, d1, 1,1,1,0,0",
    "tcgen05": "tcgen05.mma.cta_group::1.kind::f16 [r0], d0, d1, r1, p0",
    "block-scaled-mma": "mma.sync.aligned.m16n8k32.row.col.kind::mxf8f6f4.block_scale"
    f".scale_vec::1X.f32.e4m3.e4m3.f32.ue8m0 {MMA}, r6, {{0,0}}, r7, {{0,0}}",
}
# The other rows of the table of instructions, and other ways to write one.
MORE_INSTRUCTIONS = [
    f"mma.sync.aligned.m16n8k32.row.col.f32.e5m2.e5m2.f32 {MMA}",
    "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [d0], [r0], 16",
    "@p0 cp.async.wait_all",
    "{ again: mapa.u64 d0, d1, r0; } ret",
    "mov.b32 r0, 0; getctarank.u64 r0, d0",
    "/* wgmma.fence; */ cvt.rn.f32.u32 f0, r0; // ; tcgen05.mma\n ret",
]


class FeatureCase(Case):
    def table(self, nvcc):
        features = self.report("features", "--nvcc", nvcc)["features"]
        return {feature["name"]: feature["targets"] for feature in features}

    def check_table(self, nvcc):
        """Each feature's targets are exactly those for which ptxas assembles its instruction, and
        bad-ptx is raised for exactly the others."""
        ptx = run(nvcc, "-ptx", self.write("empty.cu", ""), "-o", "-").stdout
        version = re.search(r"\.version \S+", ptx).group()

        def assembles(instruction, target):
            source = self.write(
                "probe.ptx",
                f"{version}\n.target sm_{target}\n.address_size 64\n.visible .entry k() {{\n"
                ".reg .f32 f<4>; .reg .b32 r<8>; .reg .b64 d<2>; .reg .pred p0;\n"
                f"{instruction}; ret; }}\n",
            )
            command = [nvcc.with_name("ptxas"), f"-arch=sm_{target}", source, "-o", "out.cubin"]
            is_taken = run(*command, cwd=self.folder, code=None).returncode == 0
            report = self.report(
                "inspect", source, "--kernels", "--gpus", target.rstrip("af"), code=None
            )
            self.assertEqual("bad-ptx" not in rules(report), is_taken, (instruction, target))
            return is_taken

        targets = self.report("probe", "--nvcc", nvcc)["targets"]
        measured = {
            name: [target for target in targets if assembles(instruction, target)]
            for name, instruction in INSTRUCTIONS.items()
        }
        self.assertEqual(self.table(nvcc), measured)
        for instruction in MORE_INSTRUCTIONS:
            for target in {"75", "80", "89", "90"} & set(targets):
                assembles(instruction, target)

    def check_guards(self, nvcc):
        """Each device guard is 1 in exactly the passes of the feature's targets."""
        table = self.table(nvcc)
        self.write("k.h", self.tool("header", "80", "--name", "k", "--nvcc", nvcc).stdout)
        lines = [f'guard "{name}" K_DEVICE_HAS_{name.upper().replace("-", "_")}' for name in table]
        source = self.write("guards.cu", '#include "k.h"\n' + "\n".join(lines))
        for target in self.report("probe", "--nvcc", nvcc)["targets"]:
            flag = f"-gencode=arch=compute_{target},code=sm_{target}"
            found = re.findall(r'guard "(\S+)"\s+1', run(nvcc, "-E", flag, source).stdout)
            self.assertEqual(found, [name for name in table if target in table[name]], target)
