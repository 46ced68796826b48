"""Container images. umoci and skopeo make them, and umoci's unpacked root says what is in them."""

import hashlib
import json
import shutil
import tarfile

from support import WINDOWS, program, run
from synthetic import AARCH64, cubin, fatbin, library
from trees import (
    GOOD,
    HOPPER,
    HardLink,
    Link,
    TreeCase,
    members,
    placeless,
    tar_tree,
    unread,
    wheel_tree,
)

SITE = "usr/lib/python3/site-packages"
LAYERS = [
    {
        "etc/os-release": b"ID=test\n",
        "lib": Link("usr/lib"),
        "usr/lib/deleted.so": HOPPER,
        "usr/lib/replaced.so": HOPPER,
        "usr/lib/broken.so": HOPPER[:-9],
        "usr/lib/kept.so.1": GOOD,
        "usr/lib/kept.so": Link("/usr/lib/kept.so.1"),
        "usr/lib/first.so": GOOD,
        "usr/lib/second.so": HardLink("usr/lib/first.so"),
        "opt/gone/deep/k.so": HOPPER,
        "opt/opaque/deep/k.so": HOPPER,
        "opt/to-file/k.so": HOPPER,
        "opt/to-folder": Link("../srv"),
        "srv/k.so": GOOD,
    },
    {
        "usr/lib/.wh.deleted.so": b"",
        "usr/lib/.wh.broken.so": b"",
        "usr/lib/.wh.first.so": b"",
        "usr/lib/replaced.so": b"INPUT(kept.so)\n",
        "lib/through.so": GOOD,
        "opt/.wh.gone": b"",
        "opt/opaque/deep/before.so": GOOD,
        "opt/opaque/.wh..wh..opq": b"",
        "opt/to-file": b"text",
        "opt/to-folder": None,
        "opt/to-folder/.wh..wh..opq": b"",
        "opt/k.cubin": cubin(80),
    },
    {},
    {
        "opt/gone/back.so": GOOD,
        **{f"{SITE}/{k}": v for k, v in wheel_tree("app", "1", {"app/k.so": GOOD}).items()},
    },
]
MERGED = [
    "opt/gone/back.so",
    "opt/k.cubin",
    "opt/opaque/deep/before.so",
    "srv/k.so",
    "usr/lib/kept.so.1",
    f"{SITE}/app/k.so",
    "usr/lib/second.so",
    "usr/lib/through.so",
]


class _ImageCase(TreeCase):
    def umoci(self, *arguments):
        run(program("umoci"), *arguments, cwd=self.folder)

    def build(self, layers, tag="one", architecture="amd64"):
        if not (self.folder / "layout").exists():
            self.umoci("init", "--layout", "layout")
        image = ("--image", f"layout:{tag}")
        self.umoci("new", *image)
        self.umoci("config", *image, "--architecture", architecture)
        for layer in layers:
            self.umoci("raw", "add-layer", *image, self.write("layer", tar_tree(layer)))

    def copy(self, destination, *options):
        skopeo = (program("skopeo"), "--insecure-policy", "--tmpdir", self.folder)
        run(*skopeo, "copy", *options, "oci:layout:one", destination, cwd=self.folder)
        return destination.split(":")[1]

    def entries(self, name):
        with tarfile.open(self.folder / name) as archive:
            return {m.name: archive.extractfile(m).read() for m in archive if m.isfile()}

    def index(self):
        return json.loads((self.folder / "layout/index.json").read_text())

    def blob(self, descriptor):
        return self.folder / "layout/blobs" / descriptor["digest"].replace(":", "/")


class Layers(_ImageCase):
    def test_an_image_reads_like_its_root(self):
        self.build(LAYERS)
        self.umoci("raw", "unpack", "--rootless", "--image", "layout:one", "root")
        # Wine hides links, so there the root is read as a tar.
        unpacked = "root"
        if WINDOWS:
            unpacked = shutil.make_archive(self.folder / "root", "tar", self.folder / "root")
        root = self.inspect(unpacked, "--gpus", "a100")
        self.assertEqual(members(root), MERGED)
        forms = [
            "layout",
            self.copy("oci-archive:oci.tar"),
            self.copy("docker-archive:saved.tar:app:1"),
            self.copy("oci:zstd:one", "--dest-compress-format", "zstd"),
            self.copy("dir:plain"),
        ]
        self.write("saved.tar.gz", tar_tree(self.entries("saved.tar"), "gz"))
        for name in [*forms, "saved.tar.gz", self.unpack("saved", self.entries("saved.tar"))]:
            with self.subTest(name):
                report = self.inspect(name, "--gpus", "a100")
                self.assertEqual(placeless(report), placeless(root))
                self.assertEqual((report["gpus"], unread(report)), (root["gpus"], {}))
                self.assertEqual(report["files"][0]["path"], f"{name}!{MERGED[0]}")
        for name in ("oci.tar", "saved.tar"):
            data = (self.folder / name).read_bytes()
            report = self.piped(data, "inspect", "-", "--gpus", "a100")
            self.assertEqual(placeless(report), placeless(root))
            self.assertEqual(self.piped(data, "diff", unpacked, "-")["findings"], [])
        excluded = ("--exclude", "opt", "--exclude", "*.tar", "--exclude", "*.so.1")
        if not WINDOWS:  # where the root is itself a *.tar
            kept = members(self.inspect("root", *excluded))
            self.assertEqual(members(self.inspect("saved.tar", *excluded)), kept)

    def test_a_layer_that_umoci_ends_without_a_marker(self):
        self.build([])
        self.umoci("insert", "--image", "layout:one", self.write("k.so", GOOD), "/lib/k.so")
        self.assertEqual(members(self.inspect("layout")), ["lib/k.so"])

    def test_the_layout_of_older_docker(self):
        self.build(LAYERS)
        saved = self.entries(self.copy("docker-archive:saved.tar"))
        (manifest,) = json.loads(saved["manifest.json"])
        for index, name in enumerate(manifest["Layers"]):
            manifest["Layers"][index] = f"{index:064}/layer.tar"
            saved[manifest["Layers"][index]] = saved.pop(name)
        saved["manifest.json"] = json.dumps([manifest]).encode()
        self.assertEqual(members(self.inspect(tar_tree(saved))), MERGED)
        saved[manifest["Layers"][1]] = tar_tree({})
        self.assert_refused(tar_tree(saved), "layer.tar has the wrong digest")

    def test_an_image_among_other_files(self):
        self.build([{"old.so": HOPPER}, {".wh.old.so": b"", "k.so": GOOD}])
        self.unpack("dist", {"z.so": GOOD})
        shutil.move(self.folder / "layout", self.folder / "dist/image")
        self.assertEqual(members(self.inspect("dist")), ["image!k.so", "z.so"])

    def test_several_images(self):
        self.build([{"k.so": GOOD}])
        self.build([{"k.so": HOPPER}], "two")
        self.umoci("tag", "--image", "layout:one", "again")
        report = self.inspect("layout", "--gpus", "a100", code=1)
        self.assertEqual(members(report), ["one!k.so", "two!k.so"])


class Platforms(_ImageCase):
    def test_the_platform_is_that_of_the_image(self):
        self.build([{"k.cubin": cubin(90), "cross/k.so": GOOD}], architecture="arm64")
        self.assertEqual(self.inspect("layout")["platform"], "aarch64")
        self.build([{"cross/k.so": library(fatbin("compute_80"), machine=AARCH64)}])
        self.assertEqual(self.inspect("layout")["platform"], "x86_64")

    def test_an_index_of_platforms(self):
        for name in ("arm64", "amd64"):
            self.build([{f"{name}.so": GOOD}], name, name)
        index = self.index()
        for manifest in index["manifests"]:
            (name,) = manifest.pop("annotations").values()
            manifest["platform"] = {"os": "linux", "architecture": name}
        inner = json.dumps(index).encode()
        outer = {"digest": "sha256:" + hashlib.sha256(inner).hexdigest(), "size": len(inner)}
        self.blob(outer).write_bytes(inner)
        self.write("layout/index.json", json.dumps({"schemaVersion": 2, "manifests": [outer]}))

        report = self.inspect("layout")
        self.assertEqual((members(report), unread(report)), (["amd64.so"], {"layout": "warning"}))
        for platform, member in {"aarch64": "arm64.so", "x86_64": "amd64.so"}.items():
            report = self.inspect("layout", "--platform", platform)
            self.assertEqual((members(report), unread(report)), ([member], {}))
        # containerd keeps each platform's manifest, and an index may list other things.
        other = {"mediaType": "application/vnd.example+json", "digest": "sha256:" + "0" * 64}
        self.write("layout/index.json", json.dumps({"manifests": [outer, other]}))
        manifest = json.loads(self.blob(index["manifests"][1]).read_text())
        for part in (*manifest["layers"], manifest["config"]):
            self.blob(part).unlink()
            report = self.inspect("layout")
            self.assertEqual((members(report), unread(report)), (["arm64.so"], {"layout": "note"}))
            self.assert_refused("layout", "is missing", "--platform", "x86_64")
        # Docker saves the whole index, and only the platform that was pulled.
        self.blob(index["manifests"][1]).unlink()
        report = self.inspect("layout")
        self.assertEqual((members(report), report["platform"]), (["arm64.so"], "aarch64"))
        self.assert_refused("layout", "is missing", "--platform", "x86_64")


class Damage(_ImageCase):
    def setUp(self):
        super().setUp()
        self.build([{"a.so": GOOD}, {"b.so": HOPPER}])

    def test_each_part_missing_or_changed(self):
        (descriptor,) = self.index()["manifests"]
        manifest = json.loads(self.blob(descriptor).read_text())
        parts = [(descriptor, "manifest"), (manifest["config"], "configuration")]
        for part, role in parts + [(layer, "layer") for layer in manifest["layers"]]:
            with self.subTest(role):
                path, subject = self.blob(part), f"the image's {role} {part['digest']}"
                whole = path.read_bytes()
                path.write_bytes(
                    tar_tree({"b.so": GOOD}, "gz") if role == "layer" else whole + b" "
                )
                self.assert_refused("layout", f"{subject} has the wrong digest")
                for content in (b"", whole[:-20], b"?" + whole[1:]):
                    path.write_bytes(content)
                    self.assert_refused("layout", subject)
                path.unlink()
                self.assert_refused("layout", f"{subject} is missing")
                path.write_bytes(whole)
        path.unlink()
        self.assertEqual(members(self.inspect("layout", code=2)), ["a.so"])
        (self.folder / "layout/index.json").unlink()
        self.assert_refused("layout", "index.json is missing")

    def test_a_saved_image_that_lacks_something(self):
        saved = self.entries(self.copy("docker-archive:saved.tar"))
        (manifest,) = json.loads(saved["manifest.json"])
        last = manifest["Layers"].pop()
        cases = {
            f"{last} is missing": {k: v for k, v in saved.items() if k != last},
            "wrong digest": {**saved, last: saved[last].replace(b"b.so", b"c.so")},
            "has 2 layers": {**saved, "manifest.json": json.dumps([manifest]).encode()},
            "is malformed": {**saved, "manifest.json": saved["manifest.json"][:-5]},
        }
        for words, entries in cases.items():
            self.assert_refused(tar_tree(entries), words)

    def test_a_cut_stream(self):
        for name in (self.copy("oci-archive:oci.tar"), self.copy("docker-archive:saved.tar")):
            data = (self.folder / name).read_bytes()
            for size in range(512, len(data.rstrip(b"\0")), 1280):
                report = self.piped(data[:size], "inspect", "-", code=2)
                self.assertIn("cut short", json.dumps(report), size)
