"""Writes fatbins and host files byte by byte, for layouts and damage that no compiler gives."""

import io
import re
import struct
import tarfile
import zipfile

X86_64, AARCH64, CUDA = 62, 183, 190
PROGBITS, SYMTAB, STRTAB = 1, 2, 3
FATBIN_MAGIC = struct.pack("<IHH", 0xBA55ED50, 1, 16)


def padded(data, size=8):
    return data + bytes(-len(data) % size)


def string_table(names):
    table, offsets = bytearray(1), []
    for name in names:
        offsets.append(len(table))
        table += name.encode("utf-8", "surrogateescape") + b"\0"
    return bytes(table), offsets


def elf(sections, machine=X86_64, kind=3, flags=0, abi=0, symbols=(), table=True, tail=b""):
    """`sections` maps names to bytes; an address equals its offset. A symbol is (name, info, other,
    section name, offset in it). `tail` is a section that follows the table, as patchelf adds."""
    body, rows, starts = bytes(64), [], {}
    for name, data in sections.items():
        starts[name] = len(body)
        rows.append((name, PROGBITS, len(body), len(data), 0, 0))
        body += padded(data)
    strings, offsets = string_table(symbol[0] for symbol in symbols)
    entries = bytearray(24)
    for offset, (_, info, other, section, value) in zip(offsets, symbols):
        index = list(sections).index(section) + 1 if section else 0xFFF1
        entries += struct.pack(
            "<IBBHQQ", offset, info, other, index, starts.get(section, 0) + value, 0
        )
    rows.append((".symtab", SYMTAB, len(body), len(entries), len(rows) + 2, len(symbols) + 1))
    rows.append((".strtab", STRTAB, len(body) + len(entries), len(strings), 0, 0))
    body += entries + padded(strings)
    names, offsets = string_table([row[0] for row in rows] + [".shstrtab", ".dynstr"])
    rows.append((".shstrtab", STRTAB, len(body), len(names), 0, 0))
    body += padded(names)
    names_index = len(rows)
    if tail:
        rows.append((".dynstr", PROGBITS, len(body) + 64 * (len(rows) + 2), len(tail), 0, 0))
    headers = bytes(64) + b"".join(
        struct.pack("<IIQQQQIIQQ", name, type_, 2, start, start, size, link, info, 8, 0)
        for name, (_, type_, start, size, link, info) in zip(offsets, rows)
    )
    where = (len(body), len(rows) + 1, names_index) if table else (0, 0, 0)
    header = b"\x7fELF" + bytes([2, 1, 1, 0, abi]) + bytes(7)
    header += struct.pack(
        "<HHIQQQIHHHHHH", kind, machine, 1, 0, 0, where[0], flags, 64, 56, 0, 64, *where[1:]
    )
    return header + body[64:] + (headers if table else b"") + tail


def cubin(number, content="kernel", name="work", bulk=b""):
    sections, symbols = {".nv.info": bytes(8) + bulk}, []
    if content == "kernel":
        sections[".text." + name] = bytes(16)
        symbols = [(name, 0x12, 0x10, ".text." + name, 0)]
    elif content == "data":
        sections[".nv.global.init"] = bytes(16)
    return elf(sections, CUDA, 2, number, 7, symbols)


def ptx(target, content="kernel", name="work", isa=(8, 7)):
    body = {"kernel": f".visible .entry {name}()\n{{\nret;\n}}\n", "data": ".global .u32 v;\n"}
    text = f".version {isa[0]}.{isa[1]}\n.target sm_{target}\n.address_size 64\n"
    return (text + body.get(content, "")).encode("utf-8", "surrogateescape")


def entry(image, content="kernel", name="work", isa=(8, 7), bulk=b"", text=None):
    """`image` is sm_90a, compute_90, lto_90, or other_90 for a kind that does not exist. `text`
    replaces the PTX that the header describes."""
    prefix, number, suffix = re.fullmatch(r"(\w+)_(\d+)([af]?)", image).groups()
    kind = {"compute": 1, "sm": 2, "lto": 8, "other": 0x80}[prefix]
    flags = 0x11 | {"": 0, "a": 0x100000, "f": 0x200000}[suffix]
    if prefix == "sm":
        payload, isa = cubin(int(number), content, name, bulk), (1, 7)
    else:
        payload = (text or ptx(number + suffix, content, name, isa)) + b"\0"
    payload = padded(payload)
    fields = (kind, 0x101, 64, len(payload), 0, 0, isa[1], isa[0], int(number), 0, 0, flags, 0, 0)
    return struct.pack("<HHIQIIHHIIIQQQ", *fields) + payload


def container(*entries):
    return FATBIN_MAGIC + struct.pack("<Q", sum(map(len, entries))) + b"".join(entries)


def fatbin(images, content="kernel", **options):
    return container(*(entry(image, content, **options) for image in images.split()))


def library(*fatbins, leftovers=(), embedded=(), links=(), **options):
    """A shared library. `links` has the indexes of the fatbins that are device links."""
    starts = [64 + sum(map(len, fatbins[:index])) for index in range(len(fatbins))]
    wrappers = b"".join(
        struct.pack("<IIQQ", 0x466243B1, 2 if index in links else 1, start, 0)
        for index, start in enumerate(starts)
    )
    sections = {
        ".nv_fatbin": b"".join(fatbins),
        "__nv_relfatbin": b"".join(leftovers),
        ".rodata": b"text" * 2048 + b"".join(embedded),
        ".nvFatBinSegment": wrappers if options.pop("wrappers", True) else b"",
    }
    return elf({name: data for name, data in sections.items() if data}, **options)


def library_of_sources(sources, padding=0):
    """A shared library whose symbols name each fatbin's source, with `padding` more of them."""
    symbols, start = [], 0
    for name, data in sources.items():
        file = f"tmpxft_00000001_00000000-6_{name.removesuffix('.cu')}.compute_90.cudafe1.cpp"
        symbols += [(file, 4, 0, None, 0), ("fatbinData", 0, 0, ".nv_fatbin", start)]
        start += len(data)
    symbols += [(f"{index:x}".ljust(1000, "_"), 4, 0, None, 0) for index in range(padding // 1000)]
    return library(*sources.values(), symbols=symbols)


def compiler(version, **options):
    """A program that tells its toolkit as ptxas does."""
    text = "Cuda compilation tools, release {0}, V{0}.1\0"
    return elf({".rodata": (text.format("%d.%d") + text.format(version)).encode()}, **options)


def dll(sections):
    optional = struct.pack("<H22xQ", 0x20B, 0x180000000).ljust(240, b"\0")
    head = b"MZ".ljust(0x3C, b"\0") + struct.pack("<I", 0x40) + b"PE\0\0"
    head += (
        struct.pack("<HHIIIHH", 0x8664, len(sections), 0, 0, 0, len(optional), 0x2022) + optional
    )
    body = b""
    for name, data in sections.items():
        start, raw = 1024 + len(body), padded(data, 512)
        head += struct.pack("<8sIIII16x", name.encode(), len(data), start, len(raw), start)
        body += raw
    return head.ljust(1024, b"\0") + body


def zip_of(members, method=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return output.getvalue()


def tar_of(members, compression=""):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w:" + compression) as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return output.getvalue()
