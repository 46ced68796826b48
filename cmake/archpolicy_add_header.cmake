#[[
archpolicy_add_header(<target>)

Generates <target>_archpolicy.h and puts it on the include path of the target and, within the build,
of its users. The header tells C, C++ and CUDA code which GPUs the target and each of its features
have images for. archpolicy_add_sources calls this itself. The target's property ARCHPOLICY_HEADER
holds the file's path, for install(FILES).
#]]
function(archpolicy_add_header target)
    cmake_parse_arguments(arg "" "" "" ${ARGN})
    _archpolicy_check_arguments(archpolicy_add_header
        "${arg_UNPARSED_ARGUMENTS}" "${arg_KEYWORDS_MISSING_VALUES}"
    )
    _archpolicy_require_target(archpolicy_add_header "${target}" target)
    get_property(header TARGET ${target} PROPERTY ARCHPOLICY_HEADER)
    if(header)
        return()
    endif()
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/archpolicy/${target}")
    string(MAKE_C_IDENTIFIER "${target}" name)
    set_property(TARGET ${target} PROPERTY ARCHPOLICY_HEADER "${folder}/${name}_archpolicy.h")
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
    set_property(GLOBAL APPEND PROPERTY _archpolicy_targets_with_header ${target})
endfunction()

# Writes the header, and gives each group of feature sources its list. One run of the tool on the
# target's final list yields both. <descriptions> are from _archpolicy_survey.
function(_archpolicy_finish_header target descriptions)
    string(JSON description GET "${descriptions}" ${target})
    _archpolicy_read("${description}" list options)
    get_property(header TARGET ${target} PROPERTY ARCHPOLICY_HEADER)
    get_property(groups TARGET ${target} PROPERTY _archpolicy_groups)
    if(NOT list)
        get_property(list TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
        message(
            FATAL_ERROR
            "ArchPolicy cannot tell which GPUs '${target}' is for: its CUDA_ARCHITECTURES is "
            "'${list}'. Feature sources and the header need a list."
        )
    endif()
    list(FILTER options INCLUDE REGEX "^--(gpus|min)")
    foreach(group IN LISTS groups)
        get_property(request TARGET ${target}.archpolicy.${group} PROPERTY _archpolicy_request)
        list(APPEND options "${request}")
    endforeach()
    _archpolicy_compiler_options(compiler)
    string(MAKE_C_IDENTIFIER "${target}" name)
    list(APPEND options --dialect=cmake --name=${name} ${compiler})
    _archpolicy_run(report "${list}" header ${options})
    _archpolicy_refuse_report("${report}" "the features of ${target}")

    # An unchanged header keeps its time, so that a configure rebuilds nothing.
    string(JSON text GET "${report}" header)
    file(CONFIGURE OUTPUT "${header}" CONTENT "@text@" @ONLY)
    set(index 0)
    foreach(group IN LISTS groups)
        string(JSON choice GET "${report}" features ${index})
        string(JSON description GET "${descriptions}" ${target}.archpolicy.${group})
        _archpolicy_finish_sources(${target} ${group} "${choice}" "${description}")
        math(EXPR index "${index} + 1")
    endforeach()
endfunction()
