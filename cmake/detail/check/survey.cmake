# The survey is the check of every target at the end of the configure. It is one run of the tool, on
# all that record.cmake writes down.

# Shows the tool's messages and sets the properties that it asks for. Sets <out> to a JSON object
# with what it says of each of the <described> targets.
function(_archpolicy_survey directories described out)
    set(${out} "{}" PARENT_SCOPE)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    get_property(several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    set(configurations "${CMAKE_BUILD_TYPE}")
    if(several)
        set(configurations "${CMAKE_CONFIGURATION_TYPES}")
    endif()
    _archpolicy_record_requests("${directories}" requests)
    set(records "")
    set(targets "")
    if("CUDA" IN_LIST languages OR COMMAND cuda_wrap_srcs OR requests MATCHES "STATE=resolved")
        foreach(directory IN LISTS directories)
            _archpolicy_record_directory("${directory}" "${configurations}" own)
            string(APPEND records "${own}")
            get_property(own DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
            list(APPEND targets ${own})
        endforeach()
    endif()
    string(ASCII 30 record)
    if(
        NOT "CUDA" IN_LIST languages
        AND NOT "${records}${requests}" MATCHES "${record}findcuda|STATE=resolved"
    )
        _archpolicy_end_without_cuda("${requests}")
        return()
    endif()

    _archpolicy_require_directory_watch("${directories}")
    get_property(imported GLOBAL PROPERTY _archpolicy_imported_records)
    get_property(validated GLOBAL PROPERTY _archpolicy_validated_records)
    _archpolicy_record_libraries("${records}${imported}" "${targets}" libraries)
    _archpolicy_record_options(options)
    _archpolicy_record_build("${configurations}" build)
    set(marks "")
    list(REMOVE_ITEM described "")
    foreach(target IN LISTS described)
        _archpolicy_record(marks target ${target} DESCRIBE TRUE)
    endforeach()
    _archpolicy_ask(survey
        "${records}${libraries}${imported}${requests}${validated}${options}${marks}${build}" report
    )
    _archpolicy_show_messages()
    _archpolicy_read("${report}" changes targets)
    set(${out} "${targets}" PARENT_SCOPE)
    _archpolicy_positions("${changes}" positions)
    foreach(position IN LISTS positions)
        string(JSON change GET "${changes}" ${position})
        _archpolicy_read("${change}" targets mode property value)
        set_property(TARGET ${targets} ${mode} PROPERTY ${property} "${value}")
    endforeach()
endfunction()

# A build without CUDA runs no tool, so it builds no helper either.
function(_archpolicy_end_without_cuda requests)
    if(ARCHPOLICY OR ARCHPOLICY_FORCE)
        _archpolicy_own_policy("POLICY;${ARCHPOLICY}" policy)
        _archpolicy_warn_or_stop("${ARCHPOLICY_STRICT}"
            "ArchPolicy: the policy ${policy} reached no target: CUDA was not enabled."
        )
    elseif(requests)
        _archpolicy_say(STATUS "ArchPolicy: CUDA was not enabled, so no list was made")
    endif()
    _archpolicy_show_messages()
endfunction()

# Warns if directories were added, and _archpolicy_watch_directories never fired.
function(_archpolicy_require_directory_watch directories)
    get_property(first GLOBAL PROPERTY _archpolicy_first_directories)
    if(first AND NOT first STREQUAL directories)
        _archpolicy_say(WARNING
            "ArchPolicy did not see CMake ${CMAKE_VERSION} leave a directory, so it cannot check "
            "the flags and the lists of libraries that a subdirectory imports."
        )
    endif()
endfunction()

# Sets <out> to a record for each request. select/request.cmake and resolve.cmake explain the keys.
function(_archpolicy_record_requests directories out)
    set(keys "state;policy;given;origin;list;exact;images;source;was_undefined")
    _archpolicy_external_projects("${directories}" children)
    set(records "")
    foreach(directory IN LISTS directories)
        _archpolicy_get("${directory}" state)
        if(NOT state)
            continue()
        endif()
        _archpolicy_get("${directory}" arguments parent chooser)
        _archpolicy_keywords("${arguments}" FORMAT NUMBERS COMPILER)
        if(parent)
            _archpolicy_get("${parent}" chooser)
        endif()
        _archpolicy_request_options("${directory}" options)
        _archpolicy_record(records request "${directory}"
            OPTIONS "${options}"  CHOOSER ${chooser}  FORMAT "${FORMAT}"  NUMBERS "${NUMBERS}"
            IS_PASSED_ON "${COMPILER}${children}"
        )
        foreach(key IN LISTS keys)
            _archpolicy_get("${directory}" ${key})
            string(TOUPPER ${key} field)
            _archpolicy_record(records request "${directory}" ${field} "${${key}}")
        endforeach()
    endforeach()
    set(${out} "${records}" PARENT_SCOPE)
endfunction()

# The record of the whole build. Its OPTIONS are for targets in directories without a request.
function(_archpolicy_record_build configurations out)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    get_property(compiler GLOBAL PROPERTY _archpolicy_compiler_id)
    list(FILTER languages INCLUDE REGEX "^CUDA$")
    _archpolicy_judging_options("" options)
    _archpolicy_remember_environment(CUDAARCHS)
    _archpolicy_author(CMAKE_CUDA_ARCHITECTURES author)
    set(record "")
    _archpolicy_record(record build "${CMAKE_SOURCE_DIR}"
        OPTIONS "${options}"  CONFIGURATIONS "${configurations}"  HAS_CUDA "${languages}"
        CUDA_COMPILER_ID "${compiler}"  PLATFORM_ID "${CMAKE_SYSTEM_NAME}"
        CMAKE_CUDA_COMPILER_ARG1 "${CMAKE_CUDA_COMPILER_ARG1}"  CUDAARCHS "${_ARCHPOLICY_CUDAARCHS}"
        CHOOSER ${author}  CACHED_LIST "$CACHE{CMAKE_CUDA_ARCHITECTURES}"
    )
    if(compiler STREQUAL "NVIDIA")
        _archpolicy_record(record build "${CMAKE_SOURCE_DIR}"
            NVCC_PREPEND_FLAGS "$ENV{NVCC_PREPEND_FLAGS}"
            NVCC_APPEND_FLAGS "$ENV{NVCC_APPEND_FLAGS}"
        )
    endif()
    set(${out} "${record}" PARENT_SCOPE)
endfunction()

# A recent clang leaves the PTX out unless it is asked for, and only a recent CMake asks.
function(_archpolicy_ask_clang_for_ptx directories)
    get_property(compiler GLOBAL PROPERTY _archpolicy_compiler_id)
    if(NOT compiler STREQUAL "Clang")
        return()
    endif()
    foreach(directory IN LISTS directories)
        _archpolicy_nearest("${directory}" marked marked)
        get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
        foreach(target IN LISTS targets)
            get_target_property(flags ${target} CUDA_ARCHITECTURES)
            list(FILTER flags INCLUDE REGEX "^[0-9]+[a-z]?(-virtual)?$")
            list(
                TRANSFORM flags
                REPLACE "^([0-9]+[a-z]?).*" "$<$<COMPILE_LANGUAGE:CUDA>:--cuda-include-ptx=sm_\\1>"
            )
            if(marked AND flags)
                set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS ${flags})
            endif()
        endforeach()
    endforeach()
endfunction()
