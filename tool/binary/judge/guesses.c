#include "binary/judge/guesses.h"

#include "base/path.h"
#include "binary/format/symbol_names.h"

/* Words in the names of kernels that are empty on purpose. Some exist only to query the device or
 * to time a launch. Thrust and CUB instantiate kernels for functions that do nothing. */
static const char *const idle_words[] = {" empty ",  " dummy ",  " noop ",    " nop ",
                                         " no op ",  " warmup ", " warm up ", " null kernel ",
                                         " thrust ", " cub "};

/* " cub empty kernel " for cub::EmptyKernel. */
static struct span kernel_words(struct arena *arena, const char *name) {
    struct buffer words = {.arena = arena};
    buffer_add(&words, " ");
    for (size_t i = 0; name[i]; i++) {
        char c = to_lower(name[i]);
        bool is_in_word = is_letter(c) || is_digit(c);
        bool ends_word = !is_in_word || (c != name[i] && i && to_lower(name[i - 1]) == name[i - 1]);
        if (ends_word && words.data[words.length - 1] != ' ')
            buffer_add(&words, " ");
        if (is_in_word)
            buffer_append(&words, (struct span){&c, 1});
    }
    buffer_add(&words, " ");
    return span_of(buffer_text(&words));
}

static bool name_suggests_stub(const struct kernel *kernel, enum kernel_state state,
                               int capability) {
    struct arena scratch = {0};
    const char *name = name_of_kernel(&scratch, span_of(kernel->name));
    struct span words = kernel_words(&scratch, name ? name : "");
    bool is_meant = false;
    for (size_t i = 0; i < COUNT_OF(idle_words) && state == KERNEL_EMPTY; i++)
        is_meant |= span_contains(words, idle_words[i]);
    /* A last word may name another generation: fmha_cutlassB_f16_aligned_64x64_k128_sm50. */
    for (int number; span_skip_past(&words, " sm");)
        is_meant |= span_take_number(&words, &number) && span_equals(words, " ") &&
                    number / 10 != capability / 10;
    arena_free(&scratch);
    return is_meant;
}

const char *guess_stub_is_meant(const struct kernel *kernel, enum kernel_state state,
                                int capability) {
    const struct {
        bool applies;
        const char *reason;
    } rows[] = {
        {name_suggests_stub(kernel, state, capability), "the name suggests that this is meant"},
        {kernel->has_real_sibling, "other instances of the template are real, so this looks meant"},
        {state == KERNEL_EMPTY && !kernel->family && kernel->is_beside_real,
         "beside real kernels, an empty one looks like a placeholder"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].applies)
            return rows[i].reason;
    return NULL;
}

const char *guess_absence_is_meant(const struct kernel *kernel) {
    return kernel->family ? "a template often has instances that are for some GPUs only" : NULL;
}

static bool has_registered_code(const struct artifact *library) {
    for (size_t i = 0; i < library->groups.count; i++)
        if (library->groups.items[i].role != ROLE_EMBEDDED &&
            library->groups.items[i].content != CONTENT_EMPTY)
            return true;
    return false;
}

enum maker guess_maker(const struct artifact *library) {
    static const struct {
        const char *words;
        enum maker maker;
        bool is_common_word; /* if so, it must have only embedded images too */
    } rows[] = {
        {"cupti nvperf pcsamplingutil", MAKER_PROFILER, false},
        {"checkpoint", MAKER_PROFILER, true},
        {"cublas cublasLt cudadevrt cudnn cudss cufft cufftw cufile curand cusolver cusolverMg "
         "cusparse cusparseLt cutensor nccl nvjpeg nvshmem",
         MAKER_NVIDIA, false},
    };
    struct span name = path_base_name(span_of(library->member ? library->member : "")), word = {0};
    span_take_prefix(&name, "lib");
    span_take_word(&name, "._-!0123456789", &word);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (span_is_among(word, rows[i].words) &&
            !(rows[i].is_common_word && has_registered_code(library)))
            return rows[i].maker;
    return MAKER_OWN;
}
