#[[
archpolicy_select([CONFIG file] [POLICY portable|max-perf|native] [FALLBACK policy]
                  [GPUS gpu...] [OPTIONAL_GPUS gpu...] [MIN cc] [DRIVER version] [CLOSED]
                  [SOURCES path...] [ALSO entry...] [REQUIRES feature|cc...]
                  [STRICT] [ALLOW rule...] [OPTION name] [COMPILER path]
                  [NUMBERS] [OUTPUT variable] [FORMAT format])

Sets CMAKE_CUDA_ARCHITECTURES, before or after project(), and TORCH_CUDA_ARCH_LIST, before or after
find_package(Torch). Until CUDA is enabled it only records the request, unless COMPILER names the
compiler. A list that someone else has chosen is validated and left as it is. Strongest first:
-DCMAKE_CUDA_ARCHITECTURES or a preset, a toolchain file, a parent project's request, OPTION,
-DARCHPOLICY=policy, an earlier set(), CUDAARCHS, POLICY. CONFIG names a declaration, which gives
the keywords that the call leaves out.
#]]
function(archpolicy_select)
    cmake_parse_arguments(
        arg
        "CLOSED;STRICT;NUMBERS"
        "CONFIG;POLICY;FALLBACK;MIN;DRIVER;OUTPUT;FORMAT;OPTION;COMPILER"
        "GPUS;OPTIONAL_GPUS;REQUIRES;ALLOW;ALSO;SOURCES"
        ${ARGN}
    )
    _archpolicy_check_arguments(archpolicy_select
        "${arg_UNPARSED_ARGUMENTS}" "${arg_KEYWORDS_MISSING_VALUES}"
    )
    if(DEFINED arg_FORMAT AND NOT DEFINED arg_OUTPUT)
        message(FATAL_ERROR "archpolicy_select: FORMAT needs an OUTPUT variable to write to.")
    elseif(DEFINED arg_COMPILER AND NOT arg_COMPILER)
        message(FATAL_ERROR "archpolicy_select: the COMPILER is ${arg_COMPILER}.")
    endif()
    set(arguments "${ARGN}")
    if(DEFINED arg_CONFIG)
        _archpolicy_apply_declaration("${arguments}" arguments)
    endif()
    _archpolicy_open_request("${arguments}")
    _archpolicy_show_messages()
    _archpolicy_apply_assignments()
endfunction()
