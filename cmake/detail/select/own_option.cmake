# Many projects have an option of their own for the list, and read it only while
# CMAKE_CUDA_ARCHITECTURES is undefined: xgboost's GPU_COMPUTE_VER, for one. If whoever builds has
# filled in such an option, the variable stays undefined until CUDA is enabled.
#
# The keyword OPTION names the option. Without it, the module guesses from each cache entry's name
# and value. The guess counts only if the tool finds that the project has made its list from it.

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

# Notes each cache entry that the builder has set to something like a list, as -DGPU_ARCHS=80;90.
# Its kind says whether it is the call's OUTPUT, and whether its name suggests architectures.
function(_archpolicy_note_options directory arguments)
    _archpolicy_keywords("${arguments}" OPTION OUTPUT)
    set(words "ARCH[A-Z]*|[A-Z]*COMPUTE|GENCODES?|CAPABILIT[A-Z]*|TARGETS?|SMS?|CCS?|GPUS?")
    string(TOLOWER "${words}" lower)
    set(pattern "(^|_|CUDA)(${words}|${lower})(_|$)|^${OUTPUT}$")
    get_cmake_property(names CACHE_VARIABLES)
    list(FILTER names EXCLUDE REGEX "^_?(CMAKE_|ARCHPOLICY|TORCH_CUDA_ARCH_LIST$)")
    # An entry with another name matters only if the project unsets it, on the first configure.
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

# Whether CMAKE_CUDA_ARCHITECTURES must stay undefined, so that the project reads its own option.
function(_archpolicy_waits_for_option directory out)
    _archpolicy_get("${directory}" chooser)
    get_property(likely GLOBAL PROPERTY _archpolicy_likely_options)
    set(${out} FALSE PARENT_SCOPE)
    if(chooser STREQUAL "option" OR (chooser STREQUAL "policy" AND likely AND NOT ARCHPOLICY_FORCE))
        set(${out} TRUE PARENT_SCOPE)
    endif()
endfunction()

# While the variable is left undefined for an option, the project may set its default instead:
#
#   if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
#       set(CMAKE_CUDA_ARCHITECTURES 75)
#
# The request's key was_undefined tells whether the project has read the variable in that time.
function(_archpolicy_watch_for_undefined_read directory)
    _archpolicy_set("${directory}" was_undefined FALSE)
    variable_watch(CMAKE_CUDA_ARCHITECTURES _archpolicy_watch_undefined_read)
endfunction()

function(_archpolicy_watch_undefined_read variable access value file)
    string(FIND "${file}" "${CMAKE_ROOT}/" position)
    _archpolicy_nearest("${CMAKE_CURRENT_SOURCE_DIR}" was_undefined directory)
    if(directory AND access MATCHES "^UNKNOWN" AND NOT position EQUAL 0)
        _archpolicy_set("${directory}" was_undefined TRUE)
    endif()
endfunction()

# Whether <list> is such a default, and is not made from the option. The request then replaces it.
function(_archpolicy_is_unwanted_default directory list out)
    _archpolicy_get("${directory}" was_undefined)
    set(${out} FALSE PARENT_SCOPE)
    if(
        was_undefined
        OR (was_undefined STREQUAL "FALSE" AND list STREQUAL "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    )
        _archpolicy_record_ancestors(records)
        _archpolicy_record_options(options)
        _archpolicy_record(records request call GIVEN "${list}")
        _archpolicy_ask(option "${records}${options}" report)
        _archpolicy_read("${report}" option)
        string(COMPARE EQUAL "${option}" "" is_unwanted)
        set(${out} ${is_unwanted} PARENT_SCOPE)
    endif()
endfunction()
