#include "lint/program/names.h"

#include "lint/program/traced.h"

enum { NAME_LENGTH_LIMIT = 96 };

static const struct {
    const char *name;
    enum dialect dialect;
    bool from_environment;
} standard_names[] = {
    {"CMAKE_CUDA_ARCHITECTURES", DIALECT_CMAKE, false},
    {"CUDAARCHS", DIALECT_CMAKE, true},
    {"TORCH_CUDA_ARCH_LIST", DIALECT_TORCH, true},
    {"NVCC_GENCODE", DIALECT_NVCC, true},
    {"HERMETIC_CUDA_COMPUTE_CAPABILITIES", DIALECT_BAZEL, true},
    {"TF_CUDA_COMPUTE_CAPABILITIES", DIALECT_BAZEL, true},
};

struct span name_last_part(struct span name) {
    size_t start = name.length;
    while (start && name.data[start - 1] != '.')
        start--;
    return span_slice(name, start, SIZE_MAX);
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

/* Splits at punctuation, at digits and where camelCase turns. Digits are words too. */
static bool take_name_word(struct span *rest, struct span *word) {
    size_t start = 0;
    while (start < rest->length && !is_letter(rest->data[start]) && !is_digit(rest->data[start]))
        start++;
    size_t end = start + 1;
    for (; end < rest->length; end++) {
        char c = rest->data[end], previous = rest->data[end - 1];
        if (is_digit(previous) ? !is_digit(c)
                               : !is_letter(c) || (is_upper(c) && !is_upper(previous)))
            break;
    }
    *word = span_slice(*rest, start, end);
    *rest = span_slice(*rest, end, SIZE_MAX);
    return word->length > 0;
}

enum list_word {
    WORD_NVIDIA = 1,
    WORD_TARGETS = 2,
    WORD_WEAK = 4,
    WORD_FOREIGN = 8,
    WORD_TABLE = 16,
    WORD_VARIANT = 32,
    WORD_LAST = 64, /* the name ends in a word for targets */
};

static const struct {
    unsigned meaning;
    const char *words;
} list_words[] = {
    {WORD_NVIDIA, "cuda cu gpu gpus nvcc nv nvidia torch nvptx cutlass"},
    {WORD_TARGETS | WORD_LAST,
     "arch archs arches architecture architectures archlist capability capabilities "
     "sm sms"},
    {WORD_NVIDIA | WORD_TARGETS, "cudaarch cudaarchs cudaarchitectures gpuarch gpuarchs gencode "
                                 "gencodes ccap"},
    {WORD_WEAK | WORD_LAST, "compute cap caps cc ccs target targets"},
    {WORD_FOREIGN, "hip rocm amd amdgpu gfx musa maca xpu cpu osx ios android description help doc "
                   "message msg regex pattern body placeholder usage title summary"},
    {WORD_TABLE,
     "supported known valid all allowed available possible min max minimum maximum "
     "earliest lowest highest oldest newest unsupported deprecated exclude excluded skip "
     "blacklist required common ptx"},
    {WORD_VARIANT, "old legacy new newer older latest modern extra additional base"},
};

static unsigned list_meanings(struct span name) {
    unsigned meanings = 0;
    for (struct span word; take_name_word(&name, &word);) {
        /* sm_scale and arch_name are about something else than sm and arch. */
        if (!is_digit(word.data[0]) &&
            !span_is_among(word, "list lists values version versions string str"))
            meanings &= ~(unsigned)WORD_LAST;
        if (is_digit(word.data[0]))
            meanings |= WORD_VARIANT;
        for (size_t i = 0; i < COUNT_OF(list_words); i++)
            if (span_is_among(word, list_words[i].words))
                meanings |= list_words[i].meaning;
    }
    return meanings;
}

struct list_name name_as_list(struct span name) {
    struct list_name result = {.kind = NAME_OTHER, .dialect = DIALECT_COUNT};
    struct span own = name_last_part(name);
    if (own.length > NAME_LENGTH_LIMIT)
        return result;
    /* Most names have none of the words that matter. */
    if (!span_holds_any(
            own,
            "arch cap sm cc comput target gencode hip rocm amd gfx musa maca xpu cpu os android "
            "desc help doc message msg regex pattern body placeholder usage title summary"))
        return result;
    for (size_t i = 0; i < COUNT_OF(standard_names); i++) {
        if (!span_equals_any_case(own, standard_names[i].name))
            continue;
        bool exact = span_equals(name, standard_names[i].name);
        result.kind = exact ? NAME_STANDARD : NAME_OWN;
        result.dialect = standard_names[i].dialect;
        result.from_environment = exact && standard_names[i].from_environment;
        return result;
    }
    unsigned meanings = list_meanings(own);
    bool nvidia = meanings & WORD_NVIDIA;
    /* PyTorch's gpu-arch-version is the toolkit's. */
    if (meanings & WORD_FOREIGN || span_holds_any(own, "gpu_arch_version gpu-arch-version"))
        result.kind = NAME_FOREIGN;
    else if ((nvidia && meanings & WORD_TARGETS) || span_holds_any(own, "compute_cap computecap"))
        result.kind = NAME_OWN;
    else if (meanings & WORD_LAST && (nvidia || meanings & WORD_TARGETS))
        result.kind = NAME_VAGUE;
    if (span_holds_any(own, "torch_cuda_arch torch-cuda-arch"))
        result.dialect = DIALECT_TORCH;
    result.is_table = meanings & WORD_TABLE;
    result.is_variant = meanings & WORD_VARIANT;
    return result;
}

bool name_is_telling(struct span name) {
    bool has_lower = false;
    for (size_t i = 0; i < name.length; i++)
        has_lower |= is_letter(name.data[i]) && !is_upper(name.data[i]);
    return name_as_list(name).kind >= NAME_OWN && (!has_lower || span_holds_any(name, "arch"));
}

struct toolkit_name name_as_toolkit(struct span name) {
    struct toolkit_name result = {0};
    struct span own = name_last_part(name);
    /* matrix.cuda.version, matrix.cuda.major */
    if (span_is_among(own, "version ver major minor") && own.length < name.length) {
        struct span parent = name_last_part(span_slice(name, 0, name.length - own.length - 1));
        own = span_slice(name, name.length - own.length - 1 - parent.length, SIZE_MAX);
    }
    if (own.length > NAME_LENGTH_LIMIT)
        return result;
    result.is_location = span_is_among(
        own, "PATH CUDA_HOME CUDA_PATH CUDA_ROOT CUDA_DIR CUDACXX NVCC CMAKE_CUDA_COMPILER "
             "CUDAToolkit_ROOT CUDA_TOOLKIT_ROOT_DIR");
    if (result.is_location || !span_holds_any(own, "cu nvcc ctk toolkit metal"))
        return result;
    bool names_toolkit = false;
    enum version_part part = VERSION_WHOLE;
    /* Any other word may make it something else: the driver's version, a minimum, a library's. */
    for (struct span rest = own, word; take_name_word(&rest, &word);) {
        if (span_is_among(word, "cuda cu nvcc ctk toolkit cudatoolkit cudaver cudaversion metal"))
            names_toolkit = true;
        else if (span_is_among(word, "major"))
            part = VERSION_MAJOR;
        else if (span_is_among(word, "minor"))
            part = part == VERSION_MAJOR ? VERSION_WHOLE : VERSION_MINOR;
        else if (!span_is_among(word, "version ver v short full desired cmake compiler string str "
                                      "main build nodot dot dotted tag bare get rapids hermetic "
                                      "nvidia base input matrix image install selected"))
            return result;
    }
    result.part = names_toolkit ? part : VERSION_NONE;
    result.has_patch = span_is_among(own, "CMAKE_CUDA_COMPILER_VERSION CUDAToolkit_VERSION");
    return result;
}

static bool is_like_version(int number) {
    return (number >= 9 && number <= 14) || (number >= 100 && number <= 149) ||
           (number >= 1000 && number <= 1499) || (number >= 9000 && number <= 14999);
}

bool words_suggest_toolkit(struct span condition) {
    if (span_holds_any(condition,
                       "supports supported cuda_ver cudaver cuda-ver toolkit_ver nvcc_ver") ||
        (span_holds_any(condition, "nvcc") &&
         span_holds_any(condition, "version list-gpu help grep")))
        return true;
    bool compares_version = span_holds_any(condition, "cu ctk nvcc toolkit") &&
                            span_holds_any(condition, "ver major minor");
    const char *start = condition.data;
    struct span previous = span_of("");
    for (struct span word; take_name_word(&condition, &word); previous = word) {
        char before = (char)(word.data > start ? word.data[-1] : ' ');
        int number;
        struct span digits = word;
        if (!span_take_number(&digits, &number))
            continue;
        /* CUDA13 and `-ge 12`, but not FP16 or Python's 3.12. */
        if (compares_version || span_is_among(previous, "cuda cu ctk toolkit nvcc sm") ||
            (is_like_version(number) && before != '.' &&
             (!is_letter(before) || span_is_among(previous, "v x"))))
            return true;
    }
    return false;
}

bool name_is_cuda_switch(struct span name) {
    struct span last = span_of("");
    for (struct span rest = name, word; take_name_word(&rest, &word);)
        last = word;
    return span_holds_any(name, "cuda gpu nvcc") &&
           span_is_among(last, "cuda gpu nvcc found enable enabled") &&
           !words_suggest_toolkit(name) && !span_holds_any(name, "new old legacy modern latest");
}
