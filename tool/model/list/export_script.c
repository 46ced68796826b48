#include "model/list/export_script.h"

/* With a table of 20 rows, the whole file must still have at most 100 lines. */
// clang-format off

static const char script_opening[] =
"cmake_policy(VERSION 3.20...4.0)\n"
"if(NOT \"$ENV{CUDAARCHS}\" STREQUAL \"\")\n"
"    set(CMAKE_CUDA_ARCHITECTURES \"$ENV{CUDAARCHS}\" CACHE STRING \"\")\n"
"    set_property(CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING \"The builder's list\")\n"
"elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)\n"
"    set(CMAKE_CUDA_ARCHITECTURES IGNORE) # like OFF, this keeps CMake's own default out\n"
"endif()\n"
"set_property(DIRECTORY APPEND PROPERTY COMPILE_OPTIONS # a target that still has IGNORE must not build\n"
"    \"$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<STREQUAL:$<TARGET_PROPERTY:CUDA_ARCHITECTURES>,IGNORE>>:--pre-include=call-archpolicy_apply-before-this-target>\")\n"
"set(_archpolicy_export \"apply ${CMAKE_CURRENT_LIST_FILE}\") # a subproject may have its own\n"
"macro(archpolicy_apply)\n"
"    cmake_language(CALL \"${_archpolicy_export}\" ${ARGN})\n"
"endmacro()\n"
"\n"
"function(\"${_archpolicy_export}\")\n"
"    cmake_parse_arguments(arg \"\" \"OPTION;OUTPUT\" \"\" ${ARGN})\n"
"    string(REGEX MATCH \"NVIDIA.*\" cuda \"${CMAKE_CUDA_COMPILER_ID} ${CMAKE_CUDA_COMPILER_VERSION}\")\n"
"    string(REGEX MATCH \"[0-9]+[.][0-9]+\" cuda \"${cuda} ${CUDA_VERSION} ${CUDAToolkit_VERSION}\")\n"
"    if(NOT cuda OR arg_UNPARSED_ARGUMENTS)\n"
"        message(FATAL_ERROR \"Call this as the top of ${CMAKE_CURRENT_FUNCTION_LIST_FILE} says.\")\n"
"    endif()\n"
"    string(REGEX REPLACE \"^(arm|ARM)64.*\" aarch64 cpu \"${CMAKE_SYSTEM_PROCESSOR}\")\n"
"    set(row \"stop;it is older than the table\")\n"
"    foreach(line IN LISTS _archpolicy_export_rows)\n"
"        if(line MATCHES \"^(any|${cpu}) +[|] ([0-9.]+) [|] (.*)\" AND NOT cuda VERSION_LESS CMAKE_MATCH_2)\n"
"            string(REGEX REPLACE \" +[|] \" \";\" row \"${CMAKE_MATCH_3}\")\n"
"        endif()\n"
"    endforeach()\n"
"    list(POP_FRONT row list gpus)\n"
"    set(cached \"$CACHE{CMAKE_CUDA_ARCHITECTURES}\")\n"
"    string(REGEX REPLACE \"^IGNORE$\" \"${cached}\" given \"${CMAKE_CUDA_ARCHITECTURES}\")\n"
"    get_property(help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)\n"
"    if(NOT \"${${arg_OPTION}}\" STREQUAL \"\")\n"
"        set(given \"${${arg_OPTION}}\")\n";

/* Takes nvcc's defaults, and the newest toolkit twice. */
#define SCRIPT_CHOICE \
"    elseif(given STREQUAL cached AND \"${help} ${given}\" MATCHES \"^CUDA architectures (%s)$\")\n" \
"        set(given \"\") # CMake's own default is nobody's choice\n" \
"    endif()\n" \
"    if(NOT given STREQUAL \"\")\n" \
"        set(gpus \"as given\")\n" \
"        string(REGEX REPLACE \"([0-9])[.]([0-9][af]?)\" \"\\\\1\\\\2-real\" list \"${given}\") # torch's 8.6\n" \
"        string(REPLACE \"-real+PTX\" \"\" list \"${list}\")\n" \
"    elseif(list STREQUAL \"stop\")\n" \
"        message(FATAL_ERROR \"CUDA ${cuda} will not do: ${gpus}. Use another toolkit, or set CMAKE_CUDA_ARCHITECTURES.\")\n" \
"    elseif(cuda VERSION_GREATER %s)\n" \
"        message(WARNING \"CUDA ${cuda} is newer than the table, so it gets the list for %s. If it refuses that, set CMAKE_CUDA_ARCHITECTURES.\")\n" \
"    endif()\n" \
"    string(REGEX MATCHALL \"[^;, ]+\" list \"${list}\")\n" \
"    message(STATUS \"Architectures for CUDA ${cuda}: ${list} (${gpus})\")\n"

/* The rule specific-ptx-tail, as `check --builder` applies it. */
static const char script_tail[] =
"    # The highest PTX must be plain. Lower PTX, or a list for one GPU, makes that a warning.\n"
"    string(REGEX REPLACE \"[0-9af]+-real|-virtual\" \"\" ptx \"${list}\")\n"
"    list(SORT ptx COMPARE NATURAL)\n"
"    if(ptx MATCHES \"([0-9]+)[af]$\" AND NOT CMAKE_MATCH_1 IN_LIST ptx AND NOT specific-ptx-tail IN_LIST ARCHPOLICY_ALLOW)\n"
"        set(text \"The PTX of ${CMAKE_MATCH_0} does not run on later GPUs. Add ${CMAKE_MATCH_1}-virtual to the list\")\n"
"        if(NOT (CMAKE_MATCH_0 IN_LIST list AND ptx MATCHES \"[0-9];\" OR list MATCHES \"^(${CMAKE_MATCH_1}[-a-z]*;?)+$\"))\n"
"            message(FATAL_ERROR \"${text}, or pass -DARCHPOLICY_ALLOW=specific-ptx-tail.\")\n"
"        endif()\n"
"        message(WARNING \"${text}.\")\n"
"    endif()\n";

/* `given` adds a place where a builder's list may be. `result` respells `list`, for OUTPUT. */
static const struct script_format {
    const char *usage, *given, *result;
} script_for_cmake = {
"It sets CMAKE_CUDA_ARCHITECTURES and OUTPUT", "",
"    set(CMAKE_CUDA_ARCHITECTURES \"${list}\" PARENT_SCOPE)\n"
"    if(CMAKE_CUDA_COMPILER_ID STREQUAL \"Clang\") # which may leave the PTX out unless it is asked\n"
"        set(CMAKE_CUDA_FLAGS \"${CMAKE_CUDA_FLAGS} --cuda-include-ptx=all\" PARENT_SCOPE)\n"
"    endif()\n"
}, script_for_numbers = {
"It sets CMAKE_CUDA_ARCHITECTURES, and OUTPUT as numbers", "",
"    set(CMAKE_CUDA_ARCHITECTURES \"${list}\" PARENT_SCOPE)\n"
"    list(TRANSFORM list REPLACE \"-real|-virtual\" \"\")\n"
"    list(REMOVE_DUPLICATES list)\n"
}, script_for_nvcc = {
"It sets CMAKE_CUDA_ARCHITECTURES, and OUTPUT as nvcc's flags", "",
"    set(CMAKE_CUDA_ARCHITECTURES \"${list}\" PARENT_SCOPE)\n"
"    list(TRANSFORM list REPLACE \"^[0-9]+[af]?$\" \"\\\\0-real;\\\\0-virtual\")\n"
"    list(TRANSFORM list REPLACE \"(.+)-real\" \"-gencode=arch=compute_\\\\1,code=sm_\\\\1\")\n"
"    list(TRANSFORM list REPLACE \"(.+)-virtual\" \"-gencode=arch=compute_\\\\1,code=compute_\\\\1\")\n"
"    list(TRANSFORM list PREPEND \"-arch=\" REGEX \"^(all|native)\")\n"
}, script_for_torch = {
"It sets TORCH_CUDA_ARCH_LIST and OUTPUT, for a later find_package(Torch)",
"    elseif(\"${TORCH_CUDA_ARCH_LIST}|$ENV{TORCH_CUDA_ARCH_LIST}\" MATCHES \"[^|]+\")\n"
"        set(given \"${CMAKE_MATCH_0}\")\n",
"    set(CMAKE_CUDA_ARCHITECTURES OFF PARENT_SCOPE) # torch makes the flags\n"
"    string(REGEX REPLACE \"^(native|OFF)$\" Auto list \"${list}\")\n"
"    list(TRANSFORM list APPEND +PTX REGEX \"[0-9][af]?(-virtual)?$\")\n"
"    list(TRANSFORM list REPLACE \"([0-9]+)([0-9][af]?)[-a-z]*\" \"\\\\1.\\\\2\")\n"
"    set(TORCH_CUDA_ARCH_LIST \"${list}\" PARENT_SCOPE)\n"
};

static const char script_closing[] =
"    if(arg_OUTPUT)\n"
"        set(${arg_OUTPUT} \"${list}\" PARENT_SCOPE)\n"
"    endif()\n"
"endfunction()\n";

// clang-format on

static const struct script_format *script_for(struct list_format format) {
    return format.numbers                    ? &script_for_numbers
           : format.dialect == DIALECT_TORCH ? &script_for_torch
           : format.dialect == DIALECT_NVCC  ? &script_for_nvcc
                                             : &script_for_cmake;
}

const char *export_script_usage(struct list_format format) {
    return script_for(format)->usage;
}

void export_script_write(struct buffer *text, struct list_format format, bool checks_tail) {
    struct buffer defaults = {.arena = text->arena};
    for (int number = 0; number <= TARGET_NUMBER_LIMIT; number++)
        if (target_is_a_default(image_of(IMAGE_CUBIN, number, VARIANT_PLAIN)))
            buffer_join(&defaults, "|", text_format(text->arena, "%d", number));
    struct name newest = version_name(toolkit_newest_version());
    buffer_format(text, "%s%s", script_opening, script_for(format)->given);
    buffer_format(text, SCRIPT_CHOICE, buffer_text(&defaults), newest.text, newest.text);
    buffer_format(text, "%s%s%s", checks_tail ? script_tail : "", script_for(format)->result,
                  script_closing);
}
