#include "model/list/flags.h"

/* From `nvcc --help` of CUDA 12.0 to 13.5, and from clang 14 and 23. */
const struct flag flag_table[] = {
    {"-gencode", "--generate-code", FLAG_GENCODE, true},
    {"-arch", "--gpu-architecture", FLAG_ARCH, true},
    {"-code", "--gpu-code", FLAG_CODE, true},
    {"--offload-arch", "--cuda-gpu-arch", FLAG_CLANG_ARCH, true},
    {"--no-offload-arch", "--no-cuda-gpu-arch", FLAG_CLANG_NO_ARCH, true},
    {"--cuda-include-ptx", NULL, FLAG_CLANG_PTX, true},
    {"--no-cuda-include-ptx", NULL, FLAG_CLANG_NO_PTX, true},
    {"--offload-new-driver", NULL, FLAG_CLANG_NEW_DRIVER, false},
    {"--no-offload-new-driver", NULL, FLAG_CLANG_OLD_DRIVER, false},
    {"-rdc", "--relocatable-device-code", FLAG_RDC, true},
    {"-fgpu-rdc", "-fcuda-rdc", FLAG_RDC, false},
    {"-dlto", "--dlink-time-opt", FLAG_LTO, false},
    {"-lto", "--lto", FLAG_LTO, false},
    {"-compress-mode", "--compress-mode", FLAG_COMPRESS_MODE, true},
    {"-no-compress", "--no-compress", FLAG_NO_COMPRESS, false},
    {"-G", "--device-debug", FLAG_DEVICE_DEBUG, false},
    {"-dc", "--device-c", FLAG_DEVICE_COMPILE, false},
    {"-dw", "--device-w", FLAG_COMPILE, false},
    {"-c", "--compile", FLAG_COMPILE, false},
    {"-lib", "--lib", FLAG_COMPILE, false},
    {"-fatbin", "--fatbin", FLAG_COMPILE, false},
    {"-dlink", "--device-link", FLAG_DEVICE_LINK, false},
    {"-cubin", "--cubin", FLAG_ONLY_CUBIN, false},
    {"-ptx", "--ptx", FLAG_ONLY_PTX, false},
    {"-E", "--preprocess", FLAG_NO_CODE, false},
    {"-M", "--generate-dependencies", FLAG_NO_CODE, false},
    {"-MM", "--generate-nonsystem-dependencies", FLAG_NO_CODE, false},
    {"-fsyntax-only", "--cuda-host-only", FLAG_NO_CODE, false},
    {"-V", "--version", FLAG_NO_CODE, false},
    {"-optf", "--options-file", FLAG_OPTIONS_FILE, true},
    {"-o", "--output-file", FLAG_OUTPUT, true},
    {"-x", "--x", FLAG_LANGUAGE, true},
    {"-Xcompiler", "--compiler-options", FLAG_OTHER, true},
    {"-Xlinker", "--linker-options", FLAG_OTHER, true},
    {"-Xptxas", "--ptxas-options", FLAG_OTHER, true},
    {"-Xnvlink", "--nvlink-options", FLAG_OTHER, true},
    {"-Xfatbin", "--fatbin-options", FLAG_FATBIN_OPTIONS, true},
    {"-Xcudafe", "-Xcicc", FLAG_OTHER, true},
    {"-Xclang", "-Xcuda-ptxas", FLAG_OTHER, true},
    {"-include", "--pre-include", FLAG_OTHER, true},
    {"-I", "--include-path", FLAG_OTHER, true},
    {"-isystem", "--system-include", FLAG_OTHER, true},
    {"-D", "--define-macro", FLAG_OTHER, true},
    {"-MT", "--dependency-target-name", FLAG_OTHER, true},
    {"-MF", "--dependency-output", FLAG_OTHER, true},
    {"-ccbin", "--compiler-bindir", FLAG_OTHER, true},
    {0},
};

const struct flag *flag_find(struct span word, bool any_case) {
    if (word.length < 2 || word.data[0] != '-')
        return NULL;
    size_t length = 1;
    while (length < word.length && word.data[length] != '=')
        length++;
    struct span name = span_slice(word, 0, length);
    bool (*equals)(struct span, const char *) = any_case ? span_equals_any_case : span_equals;
    for (const struct flag *flag = flag_table; flag->name; flag++) {
        if ((any_case || flag->name[1] == name.data[1]) && equals(name, flag->name))
            return flag;
        if (flag->other_name && (any_case || flag->other_name[1] == name.data[1]) &&
            equals(name, flag->other_name))
            return flag;
    }
    return NULL;
}

bool flag_names_targets(const struct flag *flag) {
    return flag && flag->kind <= FLAG_CODE;
}
