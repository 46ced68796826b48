#include "lint/files/format.h"

#include "lint/program/names.h"
#include "lint/read/readers.h"

#define PROSE_EXTENSIONS \
    "md mdx rst adoc html ipynb tex patch diff log c cc cpp cxx cu cuh h hpp go rs js ts java"

static const struct {
    enum build_format format;
    const char *extensions;
    const char *stems; /* whole names, also with any further extension: Dockerfile.cuda */
    reader *read;
} formats[] = {
    {BUILD_FORMAT_PYTHON, "py", "", read_python},
    {BUILD_FORMAT_DOCUMENT, "yml yaml json", "", read_document},
    {BUILD_FORMAT_SHELL, "sh bash zsh ksh sbatch slurm env envrc ebuild", "PKGBUILD APKBUILD",
     read_shell},
    {BUILD_FORMAT_CMAKE, "cmake", "CMakeLists", read_cmake},
    {BUILD_FORMAT_BATCH, "bat cmd", "", read_batch},
    {BUILD_FORMAT_POWERSHELL, "ps1 psm1", "", read_powershell},
    {BUILD_FORMAT_TOML, "toml hcl", "", read_toml},
    {BUILD_FORMAT_MAKE, "mk mak make makefile am", "Makefile GNUmakefile Makevars", read_make},
    {BUILD_FORMAT_DOCKER, "dockerfile containerfile docker", "Dockerfile Containerfile",
     read_docker},
    {BUILD_FORMAT_PLAIN, "bazelrc cfg ini groovy jenkinsfile spec nix def", "Jenkinsfile justfile",
     read_plain},
    {BUILD_FORMAT_NO_READER, "bazel bzl gradle kts gn gni gyp gypi props vcxproj ac m4 pro pri gpr",
     "SConstruct SConscript Earthfile Rakefile", NULL},
};

/* Build files whose extension is that of any program or text. */
#define NO_READER_NAMES                                                                      \
    "meson.build meson.options meson_options.txt build.rs build.zig xmake.lua premake5.lua " \
    "extconf.rb build.jl build_tarballs.jl BUILD WORKSPACE"

/* Removes the last extension from the name, and returns it. */
static struct span take_extension(struct span *name) {
    size_t dot = name->length - name_last_part(*name).length;
    struct span extension = span_slice(*name, dot ? dot : SIZE_MAX, SIZE_MAX);
    *name = span_slice(*name, 0, dot ? dot - 1 : SIZE_MAX);
    return extension;
}

bool path_is_prose(struct span path) {
    struct span name = path_base_name(path);
    return !span_is_among(name, NO_READER_NAMES) &&
           span_is_among(take_extension(&name), PROSE_EXTENSIONS);
}

enum build_format format_of_path(struct span path) {
    struct span name = path_base_name(path), extension = take_extension(&name);
    if (span_is_among(extension, "c cc cpp cu cuh h hpp md"))
        return BUILD_FORMAT_NONE; /* most files, so they leave first */
    if (span_is_among(path_base_name(path), NO_READER_NAMES) &&
        !span_equals(path_base_name(path), "build"))
        return BUILD_FORMAT_NO_READER;
    if (span_is_among(name, "package-lock pnpm-lock"))
        return BUILD_FORMAT_NONE;
    if (span_is_among(extension, "in j2 jinja jinja2 tmpl tpl template"))
        extension = take_extension(&name);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (span_is_among(extension, formats[i].extensions))
            return formats[i].format;
    struct span stem = name;
    span_take_word(&name, ".-_", &stem);
    for (size_t i = 0; i < COUNT_OF(formats) && !span_is_among(extension, PROSE_EXTENSIONS); i++)
        if (span_is_among(stem, formats[i].stems))
            return formats[i].format;
    return extension.length ? BUILD_FORMAT_NONE : BUILD_FORMAT_UNKNOWN;
}

enum build_format format_of_text(struct span text) {
    struct span line = span_slice(text, 0, 128);
    line = span_slice(line, 0, span_find(line, "\n"));
    if (!span_take_prefix(&line, "#!"))
        return BUILD_FORMAT_NONE;
    return has_word(line, WORDS("python"))   ? BUILD_FORMAT_PYTHON
           : has_word(line, WORDS("pwsh"))   ? BUILD_FORMAT_POWERSHELL
           : span_contains(line, "make")     ? BUILD_FORMAT_MAKE
           : clue_in(CLUE_POSIX_SHELL, line) ? BUILD_FORMAT_SHELL
                                             : BUILD_FORMAT_NONE;
}

struct span path_skipped_folder(struct span path) {
    for (struct span rest = path_folder(path), folder; span_take_word(&rest, "/", &folder);)
        if (clue_is(CLUE_SKIPPED_FOLDER, folder))
            return span_slice(path, 0, (size_t)(folder.data - path.data) + folder.length);
    return span_of("");
}

doubt_set path_doubts(struct span path, enum build_format format) {
    bool is_test = format == BUILD_FORMAT_PYTHON && clue_in(CLUE_TEST, path_base_name(path));
    for (struct span rest = path_folder(path), folder; span_take_word(&rest, "/", &folder);)
        is_test |= clue_is(CLUE_TEST, folder);
    bool is_demo = clue_in(CLUE_DEMO, path) && !clue_in(CLUE_RELEASE, path);
    return (is_test ? DOUBT_TEST : 0) | (is_demo ? DOUBT_DEMO : 0) |
           (clue_in(CLUE_JETSON, path) ? DOUBT_JETSON : 0);
}

void format_read(struct builder *builder, enum build_format format, struct traced text) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].format == format && formats[i].read)
            formats[i].read(builder, text);
}
