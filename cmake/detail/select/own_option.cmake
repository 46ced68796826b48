# Many projects have an option of their own for the list, and read it only while
# CMAKE_CUDA_ARCHITECTURES is undefined: xgboost's GPU_COMPUTE_VER, for one. If whoever builds has
# filled in such an option, the variable stays undefined until CUDA is enabled.
#
# OPTION names it. Otherwise a name and a value can only make one likely. The tool then tells
# whether the project has really made its list of it; if not, the policy holds.

# Sets <out> to what whoever builds has put into the variable <name>, or to nothing.
function(_archpolicy_builders_value name out)
    set(${out} "" PARENT_SCOPE)
    if(name STREQUAL "")
        return()
    endif()
    _archpolicy_author(${name} author)
    _archpolicy_normal_value(${name} normal)
    _archpolicy_toolchain_sets(${name} "${normal}" "" in_toolchain)
    if(author MATCHES "builder|toolchain|unknown")
        set(${out} "$CACHE{${name}}" PARENT_SCOPE)
    elseif(in_toolchain)
        set(${out} "${normal}" PARENT_SCOPE)
    endif()
endfunction()

# Notes the cache entries of whoever builds that may hold a list.
function(_archpolicy_note_options directory arguments)
    _archpolicy_keywords("${arguments}" OPTION OUTPUT)
    set(words "ARCH[A-Z]*|[A-Z]*COMPUTE|GENCODES?|CAPABILIT[A-Z]*|TARGETS?|SMS?|CCS?|GPUS?")
    string(TOLOWER "${words}" lower)
    set(pattern "(^|_|CUDA)(${words}|${lower})(_|$)|^${OUTPUT}$")
    get_cmake_property(names CACHE_VARIABLES)
    list(FILTER names EXCLUDE REGEX "^_?(CMAKE_|ARCHPOLICY|TORCH_CUDA_ARCH_LIST$)")
    # An entry with another name matters only if the project drops it, on the first configure.
    if(EXISTS "${CMAKE_BINARY_DIR}/CMakeCache.txt")
        list(FILTER names INCLUDE REGEX "${pattern}")
    endif()
    if(OPTION)
        set(names "${OUTPUT}") # nothing is guessed where the project has said it
        list(REMOVE_ITEM names "${OPTION}")
    endif()
    foreach(name IN LISTS names)
        set(value "$CACHE{${name}}")
        if(NOT value MATCHES "^(sm_?|compute_)?[0-9][0-9.]")
            continue()
        endif()
        get_property(type CACHE ${name} PROPERTY TYPE)
        _archpolicy_builder_said(${name} "${value}" said)
        if(
            NOT type STREQUAL "UNINITIALIZED"
            AND NOT said MATCHES "given|preset"
            AND NOT "${_ARCHPOLICY_OPTION_${name}}" STREQUAL value
        )
            continue()
        elseif(name STREQUAL OUTPUT)
            _archpolicy_note_option("${directory}" ${name} "${value}" IS_OUTPUT)
        elseif(name MATCHES "${pattern}")
            _archpolicy_note_option("${directory}" ${name} "${value}" IS_LIKELY)
        else()
            _archpolicy_note_option("${directory}" ${name} "${value}" IS_UNLIKELY)
        endif()
    endforeach()
endfunction()

function(_archpolicy_note_option directory name value kind)
    set(record "")
    _archpolicy_record(record option ${name} VALUE "${value}" REQUEST "${directory}" ${kind} TRUE)
    set_property(GLOBAL APPEND_STRING PROPERTY _archpolicy_option_records "${record}")
    set_property(GLOBAL APPEND PROPERTY _archpolicy_noted_options ${name})
    if(NOT kind STREQUAL "IS_UNLIKELY")
        set_property(GLOBAL APPEND PROPERTY _archpolicy_likely_options ${name})
        set(_ARCHPOLICY_OPTION_${name} "${value}" CACHE INTERNAL "")
        variable_watch(${name} _archpolicy_watch_option)
    endif()
endfunction()

function(_archpolicy_watch_option name access)
    if(access STREQUAL "READ_ACCESS")
        set_property(GLOBAL PROPERTY _archpolicy_was_read_${name} TRUE)
    endif()
endfunction()

# Sets <out> to the records of the noted options, with what the project has done with each.
function(_archpolicy_record_options out)
    get_property(records GLOBAL PROPERTY _archpolicy_option_records)
    get_property(names GLOBAL PROPERTY _archpolicy_noted_options)
    foreach(name IN LISTS names)
        get_property(was_read GLOBAL PROPERTY _archpolicy_was_read_${name})
        set(is_dropped TRUE)
        if(DEFINED ${name})
            set(is_dropped FALSE)
        endif()
        _archpolicy_record(records option ${name} WAS_READ "${was_read}" IS_DROPPED ${is_dropped})
    endforeach()
    set(${out} "${records}" PARENT_SCOPE)
endfunction()

function(_archpolicy_is_left_to_option directory out)
    _archpolicy_get("${directory}" chooser)
    get_property(likely GLOBAL PROPERTY _archpolicy_likely_options)
    set(${out} FALSE PARENT_SCOPE)
    if(chooser STREQUAL "option" OR (chooser STREQUAL "policy" AND likely AND NOT ARCHPOLICY_FORCE))
        set(${out} TRUE PARENT_SCOPE)
    endif()
endfunction()

# Sets the request's key was_missed if the project finds the variable undefined. A list that it then
# sets is a default, which the request would have kept out of the way.
function(_archpolicy_watch_for_guard directory)
    _archpolicy_set("${directory}" was_missed FALSE)
    variable_watch(CMAKE_CUDA_ARCHITECTURES _archpolicy_watch_guard)
endfunction()

function(_archpolicy_watch_guard variable access value file)
    string(FIND "${file}" "${CMAKE_ROOT}/" position)
    _archpolicy_nearest("${CMAKE_CURRENT_SOURCE_DIR}" was_missed directory)
    if(directory AND access MATCHES "^UNKNOWN" AND NOT position EQUAL 0)
        _archpolicy_set("${directory}" was_missed TRUE)
    endif()
endfunction()

# Whether the project has set <list> only because the variable was left undefined for an option,
# and has not made it of that option.
function(_archpolicy_is_stray_default directory list out)
    _archpolicy_get("${directory}" was_missed)
    set(${out} FALSE PARENT_SCOPE)
    if(
        was_missed
        OR (was_missed STREQUAL "FALSE" AND list STREQUAL "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    )
        _archpolicy_record_ancestors(records)
        _archpolicy_record_options(options)
        _archpolicy_record(records request call GIVEN "${list}")
        _archpolicy_ask(trace "${records}${options}" report)
        _archpolicy_read("${report}" option)
        string(COMPARE EQUAL "${option}" "" is_stray)
        set(${out} ${is_stray} PARENT_SCOPE)
    endif()
endfunction()
