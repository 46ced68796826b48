#include "lint/program/clues.h"

static const char *const clues[CLUE_COUNT] = {
    [CLUE_SKIPPED_FOLDER] = "fixtures fixture testdata test_data test-data doc docs ISSUE_TEMPLATE",
    [CLUE_TEST] = "test tests testing unittest unittests",
    [CLUE_DEMO] = "test tests unittest e2e example examples demo demos sample samples tutorial "
                  "tutorials bench benchmark benchmarks dev devcontainer third thirdparty 3rdparty "
                  "vendor vendored",
    /* These outweigh CLUE_DEMO, as in build-and-test.yml. */
    [CLUE_RELEASE] = "release releases publish wheel wheels deploy and",
    [CLUE_JETSON] = "jetson jetpack l4t tegra",
    [CLUE_IMAGE_WITH_TOOLKIT] = "nvidia/pytorch nvidia/tensorrt nvidia/tritonserver nvidia/l4t "
                                "nvidia/jax nvidia/nvhpc",
    [CLUE_IMAGE_WITHOUT_LIST] = "nvidia/cuda: pytorch/pytorch:",

    [CLUE_NVIDIA] = "cuda cu gpu gpus nvcc nv nvidia torch nvptx cutlass",
    [CLUE_TARGETS] =
        "arch archs arches architecture architectures archlist capability capabilities sm sms",
    [CLUE_NVIDIA_TARGETS] =
        "cudaarch cudaarchs cudaarchitectures gpuarch gpuarchs gencode gencodes "
        "ccap compute_cap compute_caps compute_capability compute_capabilities computecap",
    [CLUE_WEAK_TARGETS] = "compute cap caps cc ccs target targets",
    [CLUE_LIST_ENDING] = "list lists values version versions string str",
    /* Other vendors, and prose. PyTorch's gpu-arch-version is the toolkit's. */
    [CLUE_NO_LIST] =
        "hip rocm amd amdgpu gfx musa maca xpu cpu osx ios android description help doc "
        "message msg regex pattern body placeholder usage title summary "
        "gpu_arch_version gpu-arch-version",
    [CLUE_TABLE] =
        "supported known valid all allowed available possible min max minimum maximum "
        "earliest lowest highest oldest newest unsupported deprecated exclude excluded skip "
        "blacklist required common ptx",
    [CLUE_VARIANT] = "old legacy new newer older latest modern extra additional base",
    [CLUE_TORCH_LIST] = "torch_cuda_arch torch-cuda-arch torch_cuda_archs",
    [CLUE_FLAGS] = "flag flags arg args opts options cflags nvccflags arch archs gencode gencodes",
    [CLUE_ADDED_FLAGS] = "CMAKE_CUDA_FLAGS CUDAFLAGS prepend append extra",
    [CLUE_OTHER_FLAGS] = "cxx c cxxflags link linker",

    /* Many a setup.py calls nvcc's version bare_metal_version. */
    [CLUE_TOOLKIT] = "cuda cu nvcc ctk toolkit cudatoolkit cudaver cudaversion bare_metal",
    [CLUE_VERSION] = "version ver major minor",
    /* Any other word may make it something else: the driver's version, a minimum, a library's. */
    [CLUE_VERSION_FILLER] =
        "version ver v short full desired cmake compiler string str main build "
        "nodot dot dotted tag bare metal get rapids hermetic nvidia base input matrix "
        "image install selected",
    [CLUE_TOOLKIT_PLACE] = "PATH CUDA_HOME CUDA_PATH CUDA_ROOT CUDA_DIR CUDACXX NVCC "
                           "CMAKE_CUDA_COMPILER CUDAToolkit_ROOT CUDA_TOOLKIT_ROOT_DIR",
    [CLUE_IMAGE] = "image images baseimage container",
    [CLUE_PYTHON] = "python pyver",
    [CLUE_HANDS_ON_TOOLKIT] = "nvidia/ nvcr fromJSON build-arg bake",

    [CLUE_CONDITION] = "if elif elseif case",
    [CLUE_ASKS_SUPPORT] = "supports supported",
    [CLUE_ASKS_NVCC] = "list-gpu help grep",
    [CLUE_ASKS_SYSTEM] = "uname OSTYPE platform system",
    [CLUE_CALLERS_CHOICE] = "inputs. parameters. github. cache-hit Build. CI_",
    [CLUE_AGE] = "modern new old legacy recent latest",
    [CLUE_CUDA] = "cuda cudatoolkit cudaarchs gpu nvcc",
    [CLUE_SWITCH_ENDING] = "cuda gpu nvcc found enable enabled",

    [CLUE_PRINTER] = "print help usage log logger logging warn warning err error info echo msg",
    [CLUE_LOG] = "summary log logs logfile stderr",
    [CLUE_SETTER] = "set default option",
    [CLUE_RUNS_COMMAND] = "ExternalProject execute_process add_custom",
    [CLUE_TAKES_FLAGS] = "compile_options cuda_add cuda_compile",
    [CLUE_REWRITES_JSON] = "select( map( python node sed",

    [CLUE_PIPELINE] = "steps: jobs: script: services: extends: template: run: variables:",
    [CLUE_JOBS] = "steps: jobs: script:",
    [CLUE_REUSABLE] = "workflow_call composite parameters:",
    [CLUE_READS_OPTIONS] = "shift getopts",
    [CLUE_NAMES_OWN_TARGETS] =
        "-arch arch= gencode gencodes --gpu-architecture arch_list arch_flags "
        "cuda_arch cuda_archs cuda_architectures",
    [CLUE_BUILDS_WITH_CMAKE] = "cmake scikit-build scikit_build",
    [CLUE_GIVES_BUILD_ARGUMENT] = "build-arg build-args build_arg build_args buildargs",
    [CLUE_POSIX_SHELL] = "sh bash zsh dash ksh ash",
    [CLUE_POSIX_RUNNER] = "ubuntu linux manylinux mac macos darwin",
    [CLUE_POSIX_SCRIPT] = "export sudo ./ /usr/ /bin/ \\\n fi\n esac\n",
    [CLUE_WINDOWS_RUNNER] = "win windows",
    [CLUE_BATCH_SCRIPT] = ".bat .exe .cmd ^\n",
};

const char *clue_words(enum clue clue) {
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
        if (quote ? c == quote : c == '"' || c == '\'')
            quote = (char)(quote ? '\0' : c);
    }
    return false;
}

static bool find_word(struct span text, const char *words, bool skips_comments) {
    bool starts[256] = {true};
    for (const char *c = words; *c; c++)
        starts[(unsigned char)to_lower(*c)] |= c == words || c[-1] == ' ';
    for (size_t at = 0; at < text.length; at++) {
        char first = to_lower(text.data[at]);
        if (!starts[(unsigned char)first] || is_inside_word(text, at))
            continue;
        for (const char *word = words, *end; *word; word = end + (*end == ' ')) {
            size_t next = at;
            for (end = word; *end && *end != ' ' && next < text.length &&
                             to_lower(text.data[next]) == to_lower(*end);
                 end++)
                next++;
            if ((!*end || *end == ' ') && !is_inside_word(text, next) &&
                !(skips_comments && is_in_comment(text, at)))
                return true;
            while (*end && *end != ' ')
                end++;
        }
    }
    return false;
}

bool has_word(struct span text, const char *words) {
    return find_word(text, words, false);
}

bool code_has_word(struct span code, const char *words) {
    return find_word(code, words, true);
}

bool clue_is(enum clue clue, struct span word) {
    return span_is_among(word, clues[clue]);
}

bool clue_in(enum clue clue, struct span text) {
    return has_word(text, clues[clue]);
}

bool clue_in_code(enum clue clue, struct span code) {
    return code_has_word(code, clues[clue]);
}
