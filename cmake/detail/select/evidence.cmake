# CMake keeps no record of who set a variable. These functions read what else there is: the command
# line of this run, and the text of the project and of the toolchain file.

# What whoever builds has said of the cache entry <name> in this run. Sets <out> to:
#   given    the command line, or a -C script, sets it to <value>
#   preset   a preset was used, and one of the presets sets it to <value>
#   removed  the command line removes it
#   nothing  none of these can have set it
#   unknown  the command line cannot be read, as on Windows or in cmake-gui, or does not tell
function(_archpolicy_builder_said name value out)
    _archpolicy_command_line(line)
    set(scripts "")
    string(REGEX MATCHALL "\n-C\n?[^\n]+" paths "${line}")
    foreach(path IN LISTS paths)
        string(REGEX REPLACE "^\n-C\n?" "" path "${path}")
        get_filename_component(path "${path}" ABSOLUTE BASE_DIR /proc/self/cwd)
        _archpolicy_read_code("${path}" code)
        string(APPEND scripts "${code}")
        if(code STREQUAL "")
            set(line "") # CMake has left the folder that the path was relative to
        endif()
    endforeach()
    _archpolicy_find_set("${scripts}" ${name} "${value}" "" in_script)
    set(presets "")
    foreach(file CMakePresets.json CMakeUserPresets.json)
        if(line MATCHES "\n--preset" AND EXISTS "${CMAKE_SOURCE_DIR}/${file}")
            file(READ "${CMAKE_SOURCE_DIR}/${file}" text)
            string(APPEND presets "${text}")
        endif()
    endforeach()
    _archpolicy_quote_pattern("${value}" pattern)

    if(line MATCHES "\n(-D)?${name}(:[A-Za-z]*)?=${pattern}\n" OR in_script STREQUAL "value")
        set(${out} given PARENT_SCOPE)
    elseif(presets MATCHES "\"${name}\"[^A-Za-z0-9]*({[^}]*)?\"${pattern}\"")
        set(${out} preset PARENT_SCOPE)
    elseif(line MATCHES "\n-U\n?${name}\n")
        set(${out} removed PARENT_SCOPE)
    elseif(line STREQUAL "" OR "${scripts}${presets}" MATCHES "${name}|\"include\"")
        set(${out} unknown PARENT_SCOPE)
    else()
        set(${out} nothing PARENT_SCOPE)
    endif()
endfunction()

# Sets <out> to the arguments of this run of cmake, each between line breaks; or to nothing.
function(_archpolicy_command_line out)
    set(words "")
    if(EXISTS /proc/self/cmdline)
        file(STRINGS /proc/self/cmdline words ENCODING UTF-8)
    endif()
    string(REGEX REPLACE "([^\\]);" "\\1\n" line "${words};")
    string(REPLACE "\\;" ";" line "${line}")
    if(NOT line MATCHES "^([^\n]*/)?cmake[0-9]*\n")
        set(line "")
    endif()
    set(${out} "${line}" PARENT_SCOPE)
endfunction()

# Sets <out> to a regular expression that matches exactly <text>.
function(_archpolicy_quote_pattern text out)
    string(REGEX REPLACE "[][+.*()^$?|\\]" "\\\\\\0" pattern "${text}")
    set(${out} "${pattern}" PARENT_SCOPE)
endfunction()

# Sets <out> to the code of a file without its comments, with the files that it includes by path.
# Further arguments are the files that include this one, to stop a cycle.
function(_archpolicy_read_code path out)
    set(code "")
    if(EXISTS "${path}" AND NOT IS_DIRECTORY "${path}" AND NOT path IN_LIST ARGN)
        file(READ "${path}" code)
        string(REGEX REPLACE "#[^\n]*" "" code "${code}")
    endif()
    get_filename_component(folder "${path}" DIRECTORY)
    string(REGEX MATCHALL "include\\(\"?[-A-Za-z0-9_./\${}]+[^]\n;[)]*\\)" calls "${code}")
    foreach(call IN LISTS calls)
        string(REGEX REPLACE "^include\\(\"?([^\" )]+).*" "\\1" included "${call}")
        string(REGEX REPLACE "\\\${CMAKE_CURRENT_(LIST|SOURCE)_DIR}" "." included "${included}")
        string(CONFIGURE "${included}" included)
        get_filename_component(included "${included}" ABSOLUTE BASE_DIR "${folder}")
        _archpolicy_read_code("${included}" inner "${path}" ${ARGN})
        string(REPLACE "${call}" "${inner}" code "${code}")
    endforeach()
    set(${out} "${code}" PARENT_SCOPE)
endfunction()

# Looks for a set() of <name> in <code>; if <help> is not empty, for one with that help string.
# Sets <out> to `value` if one spells out <value>, to `name` if there is another, or to nothing.
function(
    _archpolicy_find_set
    code
    name
    value
    help
    out
)
    _archpolicy_quote_pattern("${value}" value)
    string(REPLACE ";" "[; \t\n\"]+" value "${value}")
    set(start "(set|SET)[ \t]*\\([ \t\n]*${name}[ \t\n]+")
    set(end "")
    if(NOT help STREQUAL "")
        _archpolicy_quote_pattern("${help}" help)
        set(end "[^)]*\"${help}\"")
    endif()
    if(code MATCHES "${start}(\"|\\[=*\\[)?${value}(\"|]=*])?[ \t\n]*(CACHE${end}|\\)${end})")
        set(${out} value PARENT_SCOPE)
    elseif(code MATCHES "${start}${end}")
        set(${out} name PARENT_SCOPE)
    else()
        set(${out} "" PARENT_SCOPE)
    endif()
endfunction()

# _archpolicy_find_set, in the toolchain file once CMake has read it.
function(_archpolicy_toolchain_sets name value help out)
    set(code "")
    if(CMAKE_TOOLCHAIN_FILE AND CMAKE_SYSTEM_LOADED)
        get_filename_component(path "${CMAKE_TOOLCHAIN_FILE}" ABSOLUTE)
        _archpolicy_read_code("${path}" code)
    endif()
    _archpolicy_find_set("${code}" ${name} "${value}" "${help}" found)
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

# _archpolicy_find_set, in the CMakeLists.txt of this directory and of those above it.
function(_archpolicy_project_sets name value help out)
    set(code "")
    set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
    while(directory)
        _archpolicy_read_code("${directory}/CMakeLists.txt" own)
        string(PREPEND code "${own}")
        get_property(directory DIRECTORY "${directory}" PROPERTY PARENT_DIRECTORY)
    endwhile()
    if(name STREQUAL "CMAKE_CUDA_ARCHITECTURES" AND NOT help STREQUAL "")
        # Once CUDA is enabled the entry exists, and a default that comes later does nothing.
        string(
            REGEX REPLACE "(project|enable_language)[ \t]*\\([^)]*CUDA[ \n)].*"
            ""
            code
            "${code}"
        )
    endif()
    _archpolicy_find_set("${code}" ${name} "${value}" "${help}" found)
    set(${out} "${found}" PARENT_SCOPE)
endfunction()
