#include "lint/files/format.h"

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
    {BUILD_FORMAT_SETTINGS, "toml hcl", "", read_settings},
    {BUILD_FORMAT_MAKE, "mk mak make makefile am", "Makefile GNUmakefile Makevars", read_make},
    {BUILD_FORMAT_DOCKER, "dockerfile containerfile docker", "Dockerfile Containerfile",
     read_docker},
    {BUILD_FORMAT_PLAIN, "bazelrc cfg ini groovy jenkinsfile spec nix def", "Jenkinsfile justfile",
     read_plain},
    {BUILD_FORMAT_FOREIGN, "bazel bzl gradle kts gn gni gyp gypi props vcxproj ac m4 pro pri gpr",
     "SConstruct SConscript Earthfile Rakefile", NULL},
};

/* Build files whose extension is that of any program or text. */
#define FOREIGN_NAMES                                                                        \
    "meson.build meson.options meson_options.txt build.rs build.zig xmake.lua premake5.lua " \
    "extconf.rb build.jl build_tarballs.jl BUILD WORKSPACE"

/* Removes the last extension from the name, and returns it. */
static struct span take_extension(struct span *name) {
    size_t dot = name->length;
    while (dot && name->data[dot - 1] != '.')
        dot--;
    struct span extension = span_slice(*name, dot ? dot : SIZE_MAX, SIZE_MAX);
    *name = span_slice(*name, 0, dot ? dot - 1 : SIZE_MAX);
    return extension;
}

bool path_is_prose(struct span path) {
    struct span name = path_base_name(path);
    return !span_is_among(name, FOREIGN_NAMES) &&
           span_is_among(take_extension(&name), PROSE_EXTENSIONS);
}

enum build_format format_of_path(struct span path) {
    struct span name = path_base_name(path), extension = take_extension(&name);
    if (span_is_among(extension, "c cc cpp cu cuh h hpp md"))
        return BUILD_FORMAT_NONE; /* most files, so they leave first */
    if (span_is_among(path_base_name(path), FOREIGN_NAMES) &&
        !span_equals(path_base_name(path), "build"))
        return BUILD_FORMAT_FOREIGN;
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
    return span_contains(line, "python") ? BUILD_FORMAT_PYTHON
           : span_contains(line, "pwsh") ? BUILD_FORMAT_POWERSHELL
           : span_contains(line, "make") ? BUILD_FORMAT_MAKE
           : span_contains(line, "sh")   ? BUILD_FORMAT_SHELL
                                         : BUILD_FORMAT_NONE;
}

static bool is_aside(struct span path) {
    bool aside = false, ships = false;
    for (struct span word; span_take_word(&path, "/._-", &word);) {
        aside |= span_is_among(word, "test tests unittest e2e example examples demo demos sample "
                                     "samples tutorial tutorials bench benchmark benchmarks dev "
                                     "devcontainer third thirdparty 3rdparty vendor vendored");
        ships |= span_is_among(word, "release releases publish wheel wheels deploy");
        /* build-and-test.yml */
        ships |= span_is_among(word, "and");
    }
    return aside && !ships;
}

enum standing standing_of_path(struct span path, enum build_format format) {
    struct span name = path_base_name(path),
                folders = span_slice(path, 0, path.length - name.length);
    bool is_test = format == BUILD_FORMAT_PYTHON &&
                   (span_take_prefix(&name, "test_") || span_take_suffix(&name, "_test.py"));
    for (struct span folder; span_take_word(&folders, "/", &folder);) {
        if (span_is_among(folder,
                          "fixtures fixture testdata test_data test-data doc docs ISSUE_TEMPLATE"))
            return STANDING_EXAMPLE;
        is_test |= span_is_among(folder, "test tests testing unittest unittests");
    }
    if (!is_test)
        return is_aside(path) ? STANDING_ASIDE : STANDING_BUILD;
    bool is_test_itself = format == BUILD_FORMAT_PYTHON || span_take_suffix(&name, ".cmake");
    return is_test_itself ? STANDING_EXAMPLE : STANDING_TEST;
}

void format_read(struct builder *builder, enum build_format format, struct traced text) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].format == format && formats[i].read)
            formats[i].read(builder, text);
}
