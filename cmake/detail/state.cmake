# The module's state, the variables that it sets for the project, and its messages. State is kept in
# global and directory properties named _archpolicy_<key>, so that the project sees no variable.

# Reads keys of <directory> into variables of the same names: _archpolicy_get(<dir> state list).
function(_archpolicy_get directory)
    # gersemi: ignore
    foreach(key IN LISTS ARGN)
        get_property(value DIRECTORY "${directory}" PROPERTY _archpolicy_${key})
        set(${key} "${value}" PARENT_SCOPE)
    endforeach()
endfunction()

# Writes keys of <directory>: _archpolicy_set(<dir> state pending  list 90).
function(_archpolicy_set directory)
    # gersemi: ignore
    foreach(value RANGE 2 ${ARGC} 2)
        math(EXPR key "${value} - 1")
        set_property(DIRECTORY "${directory}" PROPERTY _archpolicy_${ARGV${key}} "${ARGV${value}}")
    endforeach()
endfunction()

# Sets <out> to the nearest directory, from <directory> up, that has <key>; or to nothing.
function(_archpolicy_nearest directory key out)
    while(directory)
        get_property(found DIRECTORY "${directory}" PROPERTY _archpolicy_${key} SET)
        if(found)
            break()
        endif()
        get_property(directory DIRECTORY "${directory}" PROPERTY PARENT_DIRECTORY)
    endwhile()
    set(${out} "${directory}" PARENT_SCOPE)
endfunction()

# Sets <out> to <directory> and all below it, each before its children.
function(_archpolicy_all_directories directory out)
    get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
    list(REMOVE_ITEM children "${directory}") # it may add itself, with another binary folder
    set(found "${directory}")
    foreach(child IN LISTS children)
        _archpolicy_all_directories("${child}" below)
        list(APPEND found ${below})
    endforeach()
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

# Notes a value for a variable of the project, since a nested function cannot reach the project's
# scope. With no value, the variable is to be unset.
function(_archpolicy_assign name)
    set_property(GLOBAL APPEND PROPERTY _archpolicy_assigned ${name})
    set_property(GLOBAL PROPERTY _archpolicy_assigned_${name})
    if(ARGC GREATER 1)
        set_property(GLOBAL PROPERTY _archpolicy_assigned_${name} "${ARGV1}")
    endif()
endfunction()

# Sets those variables. Call it last in a function that the project or CMake has called directly.
macro(_archpolicy_apply_assignments)
    get_property(_archpolicy_names GLOBAL PROPERTY _archpolicy_assigned)
    set_property(GLOBAL PROPERTY _archpolicy_assigned "")
    foreach(_archpolicy_name IN LISTS _archpolicy_names)
        get_property(_archpolicy_value GLOBAL PROPERTY _archpolicy_assigned_${_archpolicy_name})
        if(DEFINED _archpolicy_value)
            set(${_archpolicy_name} "${_archpolicy_value}" PARENT_SCOPE)
        else()
            unset(${_archpolicy_name} PARENT_SCOPE)
        endif()
    endforeach()
endmacro()

# Like message(<mode> <text>...), but the text waits for _archpolicy_show_messages. Printed from
# inside a variable_watch, it would show the line number 9223372036854775807 in its call stack.
function(_archpolicy_say mode)
    # gersemi: ignore
    string(ASCII 2 text)
    math(EXPR last "${ARGC} - 1")
    string(APPEND text "${mode} ")
    foreach(index RANGE 1 ${last})
        string(APPEND text "${ARGV${index}}")
    endforeach()
    set_property(GLOBAL APPEND_STRING PROPERTY _archpolicy_queued "${text}")
endfunction()

# For a request that does not get built: a warning, or an error if <is_strict>.
function(_archpolicy_warn_or_stop is_strict text)
    # gersemi: ignore
    if(is_strict)
        string(APPEND text " To build anyway, configure with -DARCHPOLICY_STRICT=OFF")
        _archpolicy_say(FATAL_ERROR "${text}")
    else()
        _archpolicy_say(WARNING "${text}")
    endif()
endfunction()

function(_archpolicy_show_messages)
    string(ASCII 2 mark)
    get_property(queued GLOBAL PROPERTY _archpolicy_queued)
    set_property(GLOBAL PROPERTY _archpolicy_queued "")
    set_property(GLOBAL APPEND_STRING PROPERTY _archpolicy_said "${queued}")
    while("${queued}" MATCHES "^${mark}([A-Z_]+) ([^${mark}]*)(.*)$")
        set(mode ${CMAKE_MATCH_1})
        set(text "${CMAKE_MATCH_2}")
        set(queued "${CMAKE_MATCH_3}")
        if(mode STREQUAL "FATAL_ERROR" AND "$CACHE{CMAKE_CUDA_ARCHITECTURES}" STREQUAL "all-major")
            _archpolicy_remove_from_cache() # a failed configure must not leave the placeholder
        endif()
        message(${mode} "${text}")
    endwhile()
endfunction()

# For a watch: shows its messages at the end of the directory, unless something does so sooner.
function(_archpolicy_show_messages_later)
    get_property(queued GLOBAL PROPERTY _archpolicy_queued)
    if("${queued}" MATCHES "FATAL_ERROR ")
        message(STATUS "ArchPolicy has no list to give, and will stop the configure to say why")
    endif()
    if(queued)
        cmake_language(DEFER CALL _archpolicy_show_messages)
    endif()
endfunction()
