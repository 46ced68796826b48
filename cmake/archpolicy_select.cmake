#[[
archpolicy_select([POLICY portable|max-perf|native] [GPUS gpu...] [MIN cc] [DRIVER version]
                  [CLOSED] [FALLBACK policy] [STRICT] [ALLOW rule...] [OUTPUT variable])

Sets CMAKE_CUDA_ARCHITECTURES, before or after project(). Until CUDA is enabled it only records the
request, and the list is made once CMake knows the compiler. A list that someone else has chosen is
validated and left as it is. Strongest first: -DCMAKE_CUDA_ARCHITECTURES or a preset,
-DARCHPOLICY=policy, a parent project's list, CUDAARCHS, POLICY.
#]]
function(archpolicy_select)
    _archpolicy_parse_options(archpolicy_select "POLICY;FALLBACK;OUTPUT" "" ${ARGN})
    if(NOT DEFINED arg_POLICY)
        set(arg_POLICY portable)
    endif()
    if(NOT "${ARCHPOLICY_FALLBACK}" STREQUAL "")
        set(arg_FALLBACK "${ARCHPOLICY_FALLBACK}")
    endif()
    _archpolicy_decide()
    _archpolicy_read_request("${CMAKE_CURRENT_SOURCE_DIR}")

    set_property(DIRECTORY PROPERTY _archpolicy_output "${arg_OUTPUT}")
    set_property(DIRECTORY PROPERTY _archpolicy_state pending)
    _archpolicy_claim_directory()

    if(CMAKE_CUDA_COMPILER_LOADED)
        _archpolicy_resolve("${CMAKE_CURRENT_SOURCE_DIR}" list)
        if(arg_OUTPUT)
            set(${arg_OUTPUT} "${list}" PARENT_SCOPE)
        endif()
    elseif(policy)
        # The variable is defined meanwhile, so that a project's guarded default stays out of the
        # way. Code that copies it too early gets a list that is broad, not one that is wrong.
        set(list all-major)
    else()
        set(list "${given}")
    endif()
    set_property(DIRECTORY PROPERTY _archpolicy_list "${list}")
    _archpolicy_publish("${CMAKE_CURRENT_SOURCE_DIR}" list)
endfunction()

# A request has either a `policy` or a `given` list, and an `origin` that says who chose it.
function(_archpolicy_request_keys out)
    set(${out} "policy;fallback;given;origin;options" PARENT_SCOPE)
endfunction()

# Sets a variable in the caller for each key of the request of <directory>.
function(_archpolicy_read_request directory)
    _archpolicy_request_keys(keys)
    foreach(key IN LISTS keys)
        get_property(value DIRECTORY "${directory}" PROPERTY _archpolicy_${key})
        set(${key} "${value}" PARENT_SCOPE)
    endforeach()
endfunction()

# Records the current directory's request.
function(_archpolicy_decide)
    _archpolicy_cache_owner(owner)
    _archpolicy_is_normal_variable(is_normal)
    get_property(earlier DIRECTORY PROPERTY _archpolicy_list)
    get_property(above DIRECTORY PROPERTY PARENT_DIRECTORY)
    _archpolicy_nearest("${above}" _archpolicy_state parent)
    set(current "${CMAKE_CUDA_ARCHITECTURES}")
    set(policy "")
    set(given "")
    set(fallback "${arg_FALLBACK}")
    if(parent)
        get_property(parent_list DIRECTORY "${parent}" PROPERTY _archpolicy_list)
    endif()

    if(owner STREQUAL "user")
        set(given "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
        set(origin "-DCMAKE_CUDA_ARCHITECTURES")
    elseif(parent AND current STREQUAL parent_list)
        _archpolicy_read_request("${parent}")
        set(origin "the parent project")
    elseif(ARCHPOLICY)
        set(policy "${ARCHPOLICY}")
        set(origin "-DARCHPOLICY")
    elseif(
        NOT current STREQUAL ""
        AND NOT current STREQUAL "${earlier}"
        AND (is_normal OR owner STREQUAL "project")
    )
        set(given "${current}")
        set(origin "an earlier set(CMAKE_CUDA_ARCHITECTURES)")
        if(above)
            set(origin "the parent project")
        endif()
    elseif(NOT "${_ARCHPOLICY_CUDAARCHS}" STREQUAL "")
        set(given "${_ARCHPOLICY_CUDAARCHS}")
        set(origin "CUDAARCHS")
    else()
        set(policy "${arg_POLICY}")
        set(origin "POLICY")
    endif()
    _archpolicy_request_keys(keys)
    foreach(key IN LISTS keys)
        set_property(DIRECTORY PROPERTY _archpolicy_${key} "${${key}}")
    endforeach()
endfunction()

# Makes or validates the list for the request of <directory>, now that the compiler is known.
function(_archpolicy_resolve directory out)
    _archpolicy_read_request("${directory}")
    if(policy STREQUAL "")
        set(list "${given}")
        _archpolicy_check("${list}" "the list from ${origin}" FATAL_ERROR ${options})
        message(STATUS "ArchPolicy: ${list} (from ${origin})")
    else()
        _archpolicy_suggest()
        message(STATUS "ArchPolicy: ${list} (${policy}, from ${origin})")
    endif()
    set_property(DIRECTORY "${directory}" PROPERTY _archpolicy_options "${options}")
    set_property(DIRECTORY "${directory}" PROPERTY _archpolicy_list "${list}")
    set_property(DIRECTORY "${directory}" PROPERTY _archpolicy_state resolved)
    set(${out} "${list}" PARENT_SCOPE)
endfunction()

# Sets the caller's `list` from its `policy`, and updates `policy` and `options` to what was used.
function(_archpolicy_suggest)
    set(escape "To build anyway, give a list: -DCMAKE_CUDA_ARCHITECTURES=<list>.")
    if(NOT CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
        message(
            FATAL_ERROR
            "ArchPolicy makes lists for nvcc, and does not search for one: the CUDA compiler is "
            "${CMAKE_CUDA_COMPILER} (${CMAKE_CUDA_COMPILER_ID}). ${escape}"
        )
    endif()
    if(policy STREQUAL "native")
        string(APPEND escape " Or let another policy stand in: -DARCHPOLICY_FALLBACK=portable.")
        if(CMAKE_CROSSCOMPILING AND NOT fallback)
            message(
                FATAL_ERROR
                "ArchPolicy: native cannot see the GPUs in a cross build. ${escape}"
            )
        elseif(CMAKE_CROSSCOMPILING)
            set(policy "${fallback}")
        endif()
    endif()
    _archpolicy_compiler_options(compiler)
    if(fallback)
        list(APPEND compiler "--fallback=${fallback}")
    endif()
    _archpolicy_run(report "${policy}" suggest ${compiler} ${options})
    _archpolicy_report("${report}" "the policy ${policy}" FATAL_ERROR "${escape}" ${options})

    string(JSON list GET "${report}" list)
    string(JSON used GET "${report}" policy)
    if(used STREQUAL "native")
        _archpolicy_covered_gpus("${report}" local)
        list(APPEND options --closed "--gpus=${local}")
    elseif(policy STREQUAL "native")
        set(used "${used} for want of a GPU")
    endif()
    _archpolicy_mark_checked("${list}" ${options})
    set(list "${list}" PARENT_SCOPE)
    set(policy "${used}" PARENT_SCOPE)
    set(options "${options}" PARENT_SCOPE)
endfunction()
