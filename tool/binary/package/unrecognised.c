#include "binary/package/unrecognised.h"

#include "binary/format/ar.h"
#include "binary/format/elf.h"
#include "binary/package/file_names.h"

#include <string.h>

enum { UNRECOGNISED_HEAD = 512, UNRECOGNISED_BLOCK = 64 * 1024 };

/* A tar from before POSIX has no magic, but like every tar an octal sum of its first header. */
static bool unrecognised_is_old_tar(struct view head) {
    enum { SUM_AT = 148, SUM_SIZE = 8 };
    struct span digits = span_trim(view_string(view_slice(head, SUM_AT, SUM_SIZE), 0), " ");
    uint64_t stated = 0, sum = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (!is_one_of(digits.data[i], "01234567"))
            return false;
        stated = stated * 8 + (uint64_t)(digits.data[i] - '0');
    }
    for (size_t i = 0; stated && i < head.size; i++)
        sum += i >= SUM_AT && i < SUM_AT + SUM_SIZE ? ' ' : view_u8(head, i);
    return stated && head.size == UNRECOGNISED_HEAD && sum == stated;
}

enum file_format unrecognised_format(struct region bytes) {
    struct view head = region_view(bytes, 0, UNRECOGNISED_HEAD);
    if (unrecognised_is_old_tar(head))
        return FILE_FORMAT_TAR;
    /* A zip is found from its end, and a Python program packed as one begins with a #! line. */
    struct view after_line = view_slice(head, view_find(head, 0, '\n') + 1, UINT64_MAX);
    return view_matches(head, 0, "#!") && view_matches(after_line, 0, "PK\3\4") ? FILE_FORMAT_ZIP
                                                                                : FILE_FORMAT_OTHER;
}

/* The name of a kind of package that is not read, or NULL. */
static const char *unrecognised_package(struct view head) {
    static const struct {
        const char *magic, *name;
    } rows[] = {
        {"\xED\xAB\xEE\xDB", "an rpm package"},
        {"7z\xBC\xAF\x27\x1C", "a 7z archive"},
        {"Rar!\x1A\x07", "a RAR archive"},
        {"LZIP\x01", "compressed with lzip"},
        {"#!/usr/bin/env run-singularity\n", "a SIF image"},
        {"#!/bin/sh\n# This script was generated using Makeself", "a Makeself installer"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (view_matches(head, 0, rows[i].magic))
            return rows[i].name;
    return view_matches(head, 0, "hsqs") && view_u16(head, 28) == 4 ? "a SquashFS image" : NULL;
}

/* Code for a system that CUDA does not run on: Mach-O, big-endian ELF, WebAssembly, LLVM. */
static bool unrecognised_is_foreign(struct view head) {
    static const uint32_t magics[] = {0xFEEDFACE, 0xFEEDFACF, 0xBEBAFECA,
                                      0x464C457F, 0x6D736100, 0xDEC04342};
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (view_u32(head, 0) == magics[i])
            return true;
    return false;
}

/* A linker script may be named libc.so. */
static bool unrecognised_is_text(struct view head) {
    for (size_t i = 0; i < head.size; i++)
        if (view_u8(head, i) < ' ' && !is_one_of((char)view_u8(head, i), WHITESPACE "\f"))
            return false;
    return true;
}

static bool unrecognised_is_blank(struct region bytes) {
    for (uint64_t at = 0;; at += UNRECOGNISED_BLOCK) {
        region_release(bytes, at);
        struct view block = region_view(bytes, at, UNRECOGNISED_BLOCK);
        if (view_count_zeros(block) < UNRECOGNISED_BLOCK)
            return view_count_zeros(block) == block.size;
    }
}

/* Whether it is no more than the start of a binary's magic number. */
static bool unrecognised_is_cut_magic(struct view head) {
    static const char *const magics[] = {ELF_MAGIC, AR_MAGIC, "MZ\x90", "\x64\x86", "\x64\xAA"};
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (span_equals(view_text(head), magics[i]) ||
            (head.size < strlen(magics[i]) && !memcmp(head.data, magics[i], head.size)))
            return true;
    return false;
}

static const char *unrecognised_problem(enum file_name_kind kind, struct view head) {
    if (view_matches(head, 0, "version https://git-lfs"))
        return "it is a Git LFS pointer, not the file itself; run git lfs pull";
    if (kind >= NAME_ARCHIVE)
        return !head.size || view_matches(head, 0, "PK\5\6")
                   ? "the package is empty"
                   : "damaged or unsupported: it is named like a package, but does not begin "
                     "like one";
    if (unrecognised_is_cut_magic(head))
        return "damaged: it is cut short";
    if (kind == NAME_DEVICE_CODE ||
        (kind == NAME_LIBRARY && !unrecognised_is_text(head) && !unrecognised_is_foreign(head)) ||
        (kind == NAME_OBJECT && head.size == UNRECOGNISED_HEAD &&
         view_count_zeros(head) == head.size))
        return "damaged or unsupported: it is named like a binary, but does not begin like one";
    return NULL;
}

bool unrecognised_judge(struct arena *arena, struct member_place place, struct region bytes,
                        struct file_contents *contents) {
    struct view head = region_view(bytes, 0, UNRECOGNISED_HEAD);
    const char *package = unrecognised_package(head);
    enum file_name_kind kind = file_name_kind_of(place.name);
    bool is_input = place.is_named && !strcmp(place.name, "-");
    bool may_be_blank = view_count_zeros(head) == head.size;
    const char *problem = NULL;
    enum obstacle obstacle = kind >= NAME_ARCHIVE ? OBSTACLE_PACKAGING : OBSTACLE_FILE;
    if (package) {
        obstacle = OBSTACLE_PACKAGING;
        problem = text_format(arena, "unsupported: it is %s; unpack it first", package);
    } else if (is_input) {
        problem = head.size ? "standard input is neither a binary nor a package"
                            : "standard input is empty";
    } else if (!head.size && kind != NAME_PLAIN && kind < NAME_ARCHIVE) {
        /* A container runtime leaves such files where it has mounted the driver's libraries. */
        obstacle = OBSTACLE_NO_BYTES;
        problem = "the file is empty";
    } else if (kind != NAME_PLAIN) {
        problem = unrecognised_problem(kind, head);
    }
    if (may_be_blank && (kind >= NAME_ARCHIVE || place.is_digested)) {
        contents->is_blank = unrecognised_is_blank(bytes);
        problem = problem && contents->is_blank ? "the package is empty" : problem;
    }
    if (problem)
        contents_fail(arena, contents, obstacle, problem);
    return problem || (may_be_blank && place.is_digested);
}
