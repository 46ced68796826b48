/* Finds the CUDA compiler among the words of a command, and gathers its arguments. */
#ifndef ARCHPOLICY_COMMANDS_COMMAND_LINE_H
#define ARCHPOLICY_COMMANDS_COMMAND_LINE_H

#include "base/words.h"

enum compiler {
    COMPILER_NONE,
    COMPILER_NVCC,
    COMPILER_KOKKOS, /* nvcc_wrapper, which has nvcc compile C++ sources as CUDA */
    COMPILER_CLANG,
};

struct compiler_command {
    enum compiler compiler;
    struct span program;
    struct spans arguments; /* with those of its response files */
    const char *directory;  /* where it runs; "" for the current one */
    const char *unread;     /* why some arguments are missing, or NULL */
    bool runs_into_another; /* a second nvcc command begins among the arguments */
};

/* The Windows rules if the line has a Windows path or program in it; else those of POSIX. */
enum quoting quoting_of_line(struct span line);
/* `path` as seen from `directory`. */
const char *command_path(struct arena *arena, const char *directory, struct span path);

/* Without its folder and ".exe", and without a prompt or a time stamp that touches it. */
struct span program_name(struct span word);

/* Whether a flag of nvcc or clang names an NVIDIA target, whatever the program is. */
bool words_name_targets(const struct spans *words);
/* The same for the flags of nvc++ and the other compilers of NVIDIA's HPC SDK. */
bool words_ask_hpc_compiler_for_gpus(const struct spans *words);

/* Finds the compiler, and gathers its arguments. Skips what stands before it, such as a launcher, a
 * time stamp or a variable. False if no word names a compiler. */
bool compiler_command_of(struct arena *arena, const struct spans *words, const char *directory,
                         struct compiler_command *command);

#endif
