#include "lint/program/clues.h"

#include "document/traced.h"

static const word_list clues[CLUE_COUNT] = {
    [CLUE_SKIPPED_FOLDER] = WORDS("fixtures", "fixture", "testdata", "test_data", "test-data",
                                  "doc", "docs", "ISSUE_TEMPLATE", "CMakeFiles"),
    [CLUE_TEST] = WORDS("test", "tests", "testing", "unittest", "unittests"),
    [CLUE_DEMO] =
        WORDS("test", "tests", "unittest", "e2e", "example", "examples", "demo", "demos", "sample",
              "samples", "tutorial", "tutorials", "bench", "benchmark", "benchmarks", "dev",
              "devcontainer", "third", "thirdparty", "3rdparty", "vendor", "vendored"),
    /* These outweigh CLUE_DEMO, as in build-and-test.yml. */
    [CLUE_RELEASE] = WORDS("release", "releases", "publish", "wheel", "wheels", "deploy", "and"),
    [CLUE_JETSON] = WORDS("jetson", "jetpack", "l4t", "tegra"),
    [CLUE_IMAGE_WITH_TOOLKIT] = WORDS("nvidia/pytorch", "nvidia/tensorrt", "nvidia/tritonserver",
                                      "nvidia/l4t", "nvidia/jax", "nvidia/nvhpc"),
    [CLUE_IMAGE_WITHOUT_LIST] = WORDS("nvidia/cuda:", "pytorch/pytorch:"),

    [CLUE_NVIDIA] =
        WORDS("cuda", "cu", "gpu", "gpus", "nvcc", "nv", "nvidia", "torch", "nvptx", "cutlass"),
    [CLUE_TARGETS] = WORDS("arch", "archs", "arches", "architecture", "architectures", "archlist",
                           "capability", "capabilities", "sm", "sms"),
    [CLUE_NVIDIA_TARGETS] =
        WORDS("cudaarch", "cudaarchs", "cudaarchitectures", "gpuarch", "gpuarchs", "gencode",
              "gencodes", "ccap", "compute_cap", "compute_caps", "compute_capability",
              "compute_capabilities", "computecap"),
    [CLUE_WEAK_TARGETS] = WORDS("compute", "cap", "caps", "cc", "ccs", "target", "targets"),
    [CLUE_LIST_ENDING] = WORDS("list", "lists", "values", "version", "versions", "string", "str"),
    /* Other vendors, and prose. PyTorch's gpu-arch-version is the toolkit's. */
    [CLUE_NO_LIST] =
        WORDS("hip", "rocm", "amd", "amdgpu", "gfx", "musa", "maca", "xpu", "cpu", "osx", "ios",
              "android", "description", "help", "doc", "message", "msg", "regex", "pattern", "body",
              "placeholder", "usage", "title", "summary", "gpu_arch_version", "gpu-arch-version"),
    [CLUE_TABLE] = WORDS("supported", "known", "valid", "all", "allowed", "available", "possible",
                         "min", "max", "minimum", "maximum", "earliest", "lowest", "highest",
                         "oldest", "newest", "unsupported", "deprecated", "exclude", "excluded",
                         "skip", "blacklist", "required", "common", "ptx"),
    [CLUE_VARIANT] = WORDS("old", "legacy", "new", "newer", "older", "latest", "modern", "extra",
                           "additional", "base"),
    [CLUE_TORCH_LIST] = WORDS("torch_cuda_arch", "torch-cuda-arch", "torch_cuda_archs"),
    [CLUE_FLAGS] = WORDS("flag", "flags", "arg", "args", "opts", "options", "cflags", "nvccflags",
                         "arch", "archs", "gencode", "gencodes"),
    [CLUE_ADDED_FLAGS] = WORDS("CMAKE_CUDA_FLAGS", "CUDAFLAGS", "prepend", "append", "extra"),
    [CLUE_OTHER_FLAGS] = WORDS("cxx", "c", "cxxflags", "link", "linker"),

    /* Many a setup.py calls nvcc's version bare_metal_version. */
    [CLUE_TOOLKIT] = WORDS("cuda", "cu", "nvcc", "ctk", "toolkit", "cudatoolkit", "cudaver",
                           "cudaversion", "bare_metal"),
    [CLUE_VERSION] = WORDS("version", "ver", "major", "minor"),
    /* Any other word may make it something else: the driver's version, a minimum, a library's. */
    [CLUE_VERSION_FILLER] = WORDS(
        "version", "ver", "v", "short", "full", "desired", "cmake", "compiler", "string",
        "str", "main", "build", "nodot", "dot", "dotted", "tag", "bare", "metal", "get", "rapids",
        "hermetic", "nvidia", "base", "input", "matrix", "image", "install", "selected"),
    [CLUE_TOOLKIT_PLACE] =
        WORDS("PATH", "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDA_DIR", "CUDACXX", "NVCC",
              "CMAKE_CUDA_COMPILER", "CUDAToolkit_ROOT", "CUDA_TOOLKIT_ROOT_DIR"),
    [CLUE_IMAGE] = WORDS("image", "images", "baseimage", "container"),
    [CLUE_PYTHON] = WORDS("python", "pyver"),
    [CLUE_HANDS_ON_TOOLKIT] = WORDS("nvidia/", "nvcr", "fromJSON", "build-arg", "bake"),

    [CLUE_CONDITION] = WORDS("if", "elif", "elseif", "case"),
    [CLUE_ASKS_SUPPORT] = WORDS("supports", "supported"),
    [CLUE_ASKS_NVCC] = WORDS("list-gpu", "help", "grep"),
    [CLUE_ASKS_SYSTEM] = WORDS("uname", "OSTYPE", "platform", "system"),
    [CLUE_CALLERS_CHOICE] = WORDS("inputs.", "parameters.", "github.", "Build.", "CI_"),
    [CLUE_AGE] = WORDS("modern", "new", "old", "legacy", "recent", "latest"),
    [CLUE_CUDA] = WORDS("cuda", "cudatoolkit", "cudaarchs", "gpu", "nvcc"),
    [CLUE_SWITCH_ENDING] = WORDS("cuda", "gpu", "nvcc", "found", "enable", "enabled"),

    [CLUE_PRINTER] = WORDS("print", "help", "usage", "log", "logger", "logging", "warn", "warning",
                           "err", "error", "info", "echo", "msg"),
    [CLUE_LOG] = WORDS("summary", "log", "logs", "logfile", "stderr"),
    [CLUE_RUNS_COMMAND] = WORDS("ExternalProject", "execute_process", "add_custom"),
    [CLUE_TAKES_FLAGS] = WORDS("compile_options", "cuda_add", "cuda_compile"),
    [CLUE_REWRITES_JSON] = WORDS("select(", "map(", "python", "node", "sed"),

    [CLUE_PIPELINE] = WORDS(
        "steps:", "jobs:", "script:", "services:", "extends:", "template:", "run:", "variables:"),
    [CLUE_JOBS] = WORDS("steps:", "jobs:", "stages:"),
    [CLUE_REUSABLE] = WORDS("workflow_call", "composite", "parameters:"),
    [CLUE_READS_OPTIONS] = WORDS("shift", "getopts"),
    [CLUE_NAMES_OWN_TARGETS] =
        WORDS("-arch", "arch=", "gencode", "gencodes", "--gpu-architecture", "arch_list",
              "arch_flags", "cuda_arch", "cuda_archs", "cuda_architectures"),
    [CLUE_BUILDS_WITH_CMAKE] = WORDS("cmake", "scikit-build", "scikit_build"),
    [CLUE_GIVES_BUILD_ARGUMENT] =
        WORDS("build-arg", "build-args", "build_arg", "build_args", "buildargs"),
    [CLUE_POSIX_SHELL] = WORDS("sh", "bash", "zsh", "dash", "ksh", "ash"),
    [CLUE_POSIX_RUNNER] = WORDS("ubuntu", "linux", "manylinux", "mac", "macos", "darwin"),
    [CLUE_POSIX_SCRIPT] = WORDS("export", "sudo", "./", "/usr/", "/bin/", "\\\n", "fi\n", "esac\n"),
    [CLUE_WINDOWS_RUNNER] = WORDS("win", "windows"),
    [CLUE_BATCH_SCRIPT] = WORDS(".bat", ".exe", ".cmd", "^\n"),
};

word_list clue_words(enum clue clue) {
    return clues[clue];
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

/* Whether the characters before and at that position belong to one word. */
static bool is_inside_word(struct span text, size_t at) {
    if (at == 0 || at >= text.length)
        return false;
    char before = text.data[at - 1], c = text.data[at];
    return is_digit(before)
               ? is_digit(c)
               : is_letter(before) && is_letter(c) && (is_upper(before) || !is_upper(c));
}

bool take_name_word(struct span *rest, struct span *word) {
    size_t start = 0;
    while (start < rest->length && !is_letter(rest->data[start]) && !is_digit(rest->data[start]))
        start++;
    size_t end = start + 1;
    while (is_inside_word(*rest, end))
        end++;
    *word = span_slice(*rest, start, end);
    *rest = span_slice(*rest, end, SIZE_MAX);
    return word->length > 0;
}

size_t end_of_line(struct span code, size_t at) {
    while (at < code.length && code.data[at] != '\n' && code.data[at] != '\r')
        at++;
    return at;
}

bool is_in_comment(struct span code, size_t at) {
    enum { LONGEST_LINE = 4096 };
    size_t start = at;
    while (start && at - start < LONGEST_LINE && !is_one_of(code.data[start - 1], "\r\n"))
        start--;
    struct span line = span_slice(code, start, at + 1), first = span_trim(line, " \t@");
    if (at - start == LONGEST_LINE)
        return false;
    if (span_take_prefix(&first, "//") || span_take_prefix(&first, "::") ||
        span_take_prefix_any_case(&first, "rem "))
        return true;
    char quote = '\0';
    for (size_t i = 0; i + 1 < line.length; i++) {
        char c = line.data[i];
        /* Code may follow CMake's #[[ ]] and PowerShell's <# #>. */
        if (c == '#' && !quote && (i == 0 || is_one_of(line.data[i - 1], " \t")) &&
            !is_one_of(line.data[i + 1], "[>"))
            return true;
        quote = quote_after(quote, c);
    }
    return false;
}

static bool is_word_at(struct span text, size_t at, const char *word) {
    while (*word && at < text.length && to_lower(text.data[at]) == to_lower(*word)) {
        at++;
        word++;
    }
    return !*word && !is_inside_word(text, at);
}

/* A bit for each character, the same in either case. A collision only costs time. */
static uint64_t bit_of(char c) {
    return (uint64_t)1 << ((c & 0x1F) | (c & 0x40) >> 1);
}

static bool find_word(struct span text, word_list words, bool skips_comments) {
    uint64_t firsts = 0, seconds = 0;
    for (word_list word = words; *word; word++) {
        firsts |= bit_of((*word)[0]);
        seconds |= (*word)[1] ? bit_of((*word)[1]) : UINT64_MAX;
    }
    for (size_t at = 0; at < text.length; at++) {
        if (!(firsts & bit_of(text.data[at])) ||
            (at + 1 < text.length && !(seconds & bit_of(text.data[at + 1]))) ||
            is_inside_word(text, at))
            continue;
        word_list word = words;
        while (*word && !is_word_at(text, at, *word))
            word++;
        if (*word && !(skips_comments && is_in_comment(text, at)))
            return true;
        at = *word ? end_of_line(text, at) : at;
    }
    return false;
}

bool has_word(struct span text, word_list words) {
    return find_word(text, words, false);
}

bool code_has_word(struct span code, word_list words) {
    return find_word(code, words, true);
}

bool clue_is(enum clue clue, struct span word) {
    for (word_list known = clues[clue]; *known && word.length; known++)
        if (to_lower(**known) == to_lower(word.data[0]) && span_equals_any_case(word, *known))
            return true;
    return false;
}

bool clue_in(enum clue clue, struct span text) {
    return has_word(text, clues[clue]);
}

bool clue_in_code(enum clue clue, struct span code) {
    return code_has_word(code, clues[clue]);
}
