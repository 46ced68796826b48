# Turns a request into a list, once the compiler is known. The request then has these keys too:
#
#   exact, images   the list that targets are built for; under NUMBERS it differs from `list`
#   formatted       the value of OUTPUT
#   source          where it came from, for the status line
#   options         the tool's options for checking its targets

# Sets <out> to the tool's report on the request of <directory>. More options follow.
function(_archpolicy_ask_for_list directory out)
    _archpolicy_get("${directory}" arguments policy given chooser origin parent)
    _archpolicy_judging_options("${arguments}" options)
    _archpolicy_choosing_options("${arguments}" "${directory}" choosing)
    if(parent)
        # Check the parent's list only for the GPUs that this call names, with the parent's ALLOW.
        get_property(allowed DIRECTORY "${parent}" PROPERTY _archpolicy_options)
        get_property(given DIRECTORY "${parent}" PROPERTY _archpolicy_exact)
        list(FILTER allowed INCLUDE REGEX "^--allow")
        list(APPEND options --closed ${allowed})
        set(policy "")
    elseif(policy)
        _archpolicy_usable_policy("${policy}" "${arguments}" policy)
        if(NOT policy)
            set(${out} "{}" PARENT_SCOPE)
            return()
        endif()
    endif()
    _archpolicy_record_ancestors(records)
    _archpolicy_record(records request call
        OPTIONS "${options};${choosing};${ARGN}"  POLICY "${policy}"  GIVEN "${given}"
        ORIGIN "${origin}"  CHOOSER ${chooser}
    )
    _archpolicy_ask(select "${records}" report)
    set(${out} "${report}" PARENT_SCOPE)
endfunction()

# Sets <out> to the options for checking the targets under the request of <directory>.
function(_archpolicy_request_options directory out)
    _archpolicy_get("${directory}" state arguments options)
    if(NOT state STREQUAL "resolved")
        _archpolicy_judging_options("${arguments}" options)
    endif()
    set(${out} "${options}" PARENT_SCOPE)
endfunction()

# Sets <out> to the policy to ask for; or queues an error, and sets it to nothing.
function(_archpolicy_usable_policy policy arguments out)
    _archpolicy_keywords("${arguments}" FALLBACK)
    if(CMAKE_CUDA_COMPILER_LOADED AND NOT CMAKE_CUDA_COMPILER_ID MATCHES "^(NVIDIA|Clang)$")
        _archpolicy_say(FATAL_ERROR
            "ArchPolicy makes lists for nvcc and clang: the CUDA compiler is "
            "${CMAKE_CUDA_COMPILER} (${CMAKE_CUDA_COMPILER_ID}). To build anyway, give a list: "
            "-DCMAKE_CUDA_ARCHITECTURES=<list>"
        )
        set(policy "")
    elseif(policy STREQUAL "native" AND CMAKE_CROSSCOMPILING)
        set(policy "${FALLBACK}")
        if(NOT policy)
            _archpolicy_say(FATAL_ERROR
                "ArchPolicy: native cannot see the GPUs in a cross build. To let another policy "
                "stand in, configure with -DARCHPOLICY_FALLBACK=portable"
            )
        endif()
    endif()
    set(${out} "${policy}" PARENT_SCOPE)
endfunction()

# Makes or checks the list of <directory>, and assigns OUTPUT.
function(_archpolicy_resolve directory)
    _archpolicy_get("${directory}" arguments parent)
    _archpolicy_keywords("${arguments}" NUMBERS FORMAT)
    _archpolicy_judging_options("${arguments}" judging)
    _archpolicy_set("${directory}" state refused)
    if(parent)
        _archpolicy_resolve_parent("${parent}")
        _archpolicy_get("${parent}" state options)
        if(NOT state STREQUAL "resolved")
            return()
        endif()
        list(FILTER judging INCLUDE REGEX "^--requires")
        list(PREPEND judging ${options})
    endif()
    _archpolicy_ask_for_list("${directory}" report)
    _archpolicy_read("${report}" exact numbers formatted source images options depends)
    if(exact STREQUAL "")
        return()
    endif()
    set(list "${exact}")
    if(NUMBERS)
        set(list "${numbers}")
    endif()
    if(NOT FORMAT OR FORMAT STREQUAL "cmake")
        set(formatted "${list}")
    elseif(formatted STREQUAL "")
        _archpolicy_say(FATAL_ERROR "ArchPolicy cannot write ${exact} in FORMAT ${FORMAT}.")
        return()
    endif()
    if(parent AND NOT NUMBERS)
        _archpolicy_get("${parent}" list)
    endif()
    list(APPEND judging ${options})
    _archpolicy_set("${directory}"
        state resolved  list "${list}"  exact "${exact}"  images "${images}"
        formatted "${formatted}"  source "${source}"  options "${judging}"
    )
    _archpolicy_assign_output("${directory}" "${formatted}")
    # With SOURCES, an edit of a source may change the list.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${depends})
endfunction()

# The parent's request is still pending if its subproject is the first to enable CUDA.
function(_archpolicy_resolve_parent directory)
    _archpolicy_apply_settings("${directory}")
    _archpolicy_get("${directory}" state)
    if(state STREQUAL "pending")
        _archpolicy_resolve("${directory}")
        _archpolicy_get("${directory}" list)
        _archpolicy_write_to_cache("${directory}" "${list}")
    endif()
endfunction()

# Assigns OUTPUT, unless it names the project's own option and the builder has set that.
function(_archpolicy_assign_output directory value)
    _archpolicy_get("${directory}" arguments)
    _archpolicy_keywords("${arguments}" OUTPUT)
    get_property(options GLOBAL PROPERTY _archpolicy_likely_options)
    if(OUTPUT AND NOT OUTPUT IN_LIST options)
        _archpolicy_assign(${OUTPUT} "${value}")
    endif()
endfunction()
