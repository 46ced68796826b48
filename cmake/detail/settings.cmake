# The keywords of a call, the ARCHPOLICY* variables that override them, and the tool's options.
# A setting is read when it is needed, since a toolchain file may come after the call.

# Sets <names> to the variables, and <helps> to what each is for.
function(_archpolicy_settings names helps)
    set(table
        "ARCHPOLICY=Overrides POLICY: portable, max-perf or native"
        "ARCHPOLICY_GPUS=Overrides GPUS and OPTIONAL_GPUS, or OFF for the default GPUs"
        "ARCHPOLICY_OPTIONAL_GPUS=Overrides OPTIONAL_GPUS, or OFF for none"
        "ARCHPOLICY_MIN=Overrides MIN, or OFF for none"
        "ARCHPOLICY_DRIVER=Overrides DRIVER, or OFF for none"
        "ARCHPOLICY_REQUIRES=Overrides REQUIRES, or OFF for none"
        "ARCHPOLICY_ALSO=Overrides ALSO, or OFF for none"
        "ARCHPOLICY_SOURCES=Overrides SOURCES, or OFF for none"
        "ARCHPOLICY_FALLBACK=Overrides FALLBACK, or OFF for none"
        "ARCHPOLICY_CLOSED=Overrides CLOSED: ON or OFF"
        "ARCHPOLICY_STRICT=Overrides STRICT: ON or OFF"
        "ARCHPOLICY_NUMBERS=Overrides NUMBERS: ON or OFF"
        "ARCHPOLICY_FORCE=ON replaces the project's own list on every target"
        "ARCHPOLICY_ALLOW=Rules to silence, besides ALLOW"
        "ARCHPOLICY_REQUIRE_GPU=Overrides REQUIRE_GPU: ON or OFF"
        "ARCHPOLICY_EXECUTABLE=The archpolicy tool to run"
        "ARCHPOLICY_HOST_C_COMPILER=Builds ArchPolicy's helper"
    )
    list(TRANSFORM table REPLACE "=.*" "" OUTPUT_VARIABLE left)
    list(TRANSFORM table REPLACE ".*=" "" OUTPUT_VARIABLE right)
    set(${names} "${left}" PARENT_SCOPE)
    set(${helps} "${right}" PARENT_SCOPE)
endfunction()

# An empty cache entry would keep a toolchain file from filling it. So the entries are made at the
# end of a configure, for cmake-gui to show, and the empty ones are removed at the start.
function(_archpolicy_declare_settings)
    _archpolicy_settings(names helps)
    foreach(name help IN ZIP_LISTS names helps)
        set(type STRING)
        if(name MATCHES "EXECUTABLE|COMPILER")
            set(type FILEPATH)
        endif()
        if(NOT DEFINED ${name})
            set(${name} "" CACHE ${type} "${help}")
        elseif(DEFINED CACHE{${name}})
            set_property(CACHE ${name} PROPERTY HELPSTRING "${help}")
            set_property(CACHE ${name} PROPERTY TYPE ${type})
        endif()
    endforeach()
endfunction()

function(_archpolicy_remove_empty_settings)
    _archpolicy_settings(names helps)
    foreach(name IN LISTS names)
        if("$CACHE{${name}}" STREQUAL "")
            unset(${name} CACHE)
        endif()
    endforeach()
endfunction()

# Sets <out> to NAME=value for each setting that shapes a list and has a value.
function(_archpolicy_current_settings out)
    _archpolicy_settings(names helps)
    list(FILTER names EXCLUDE REGEX "REQUIRE_GPU|EXECUTABLE|COMPILER")
    set(found "")
    foreach(name IN LISTS names)
        if(NOT "${${name}}" STREQUAL "")
            string(REPLACE ";" "," setting "${name}=${${name}}")
            list(APPEND found "${setting}")
        endif()
    endforeach()
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

# Stops on an argument that cmake_parse_arguments did not know, or a keyword without its value.
function(_archpolicy_check_arguments command unparsed missing)
    # gersemi: ignore
    list(REMOVE_ITEM missing ALLOW)
    if(NOT unparsed STREQUAL "")
        list(JOIN unparsed " " words)
        message(FATAL_ERROR "${command} does not understand: ${words}")
    elseif(missing)
        list(JOIN missing ", " words)
        message(FATAL_ERROR "${command} needs a value after ${words}.")
    endif()
endfunction()

# Sets a variable for each of the keywords that follow: to what whoever builds has set, or else to
# its value among the <arguments> of archpolicy_select or archpolicy_validate.
function(_archpolicy_keywords arguments)
    cmake_parse_arguments(
        arg
        "CLOSED;STRICT;NUMBERS"
        "POLICY;FALLBACK;MIN;DRIVER;OUTPUT;FORMAT;OPTION;COMPILER"
        "GPUS;OPTIONAL_GPUS;REQUIRES;ALLOW;ALSO;SOURCES;LIST"
        ${arguments}
    )
    if(NOT "${ARCHPOLICY_GPUS}" STREQUAL "")
        set(arg_OPTIONAL_GPUS "") # ARCHPOLICY_GPUS replaces both keywords
    endif()
    list(APPEND arg_ALLOW ${ARCHPOLICY_ALLOW})
    foreach(keyword IN LISTS ARGN)
        set(value "${ARCHPOLICY_${keyword}}")
        if(value STREQUAL "" OR keyword MATCHES "^(POLICY|OUTPUT|FORMAT|OPTION|COMPILER|ALLOW)$")
            set(value "${arg_${keyword}}")
        endif()
        set(${keyword} "${value}" PARENT_SCOPE)
    endforeach()
endfunction()

# Sets <out> to the tool's options for checking a list, such as --gpus=a100,h100 and --strict.
function(_archpolicy_judging_options arguments out)
    set(keywords "GPUS;OPTIONAL_GPUS;MIN;DRIVER;REQUIRES;CLOSED;STRICT;ALLOW")
    _archpolicy_keywords("${arguments}" ${keywords})
    if(NOT GPUS AND NOT "OPTIONAL_GPUS" IN_LIST arguments)
        # ARCHPOLICY_OPTIONAL_GPUS was meant for another call. Here it would become the only GPUs.
        set(OPTIONAL_GPUS "")
    endif()
    set(options "")
    foreach(keyword IN LISTS keywords)
        string(TOLOWER "--${keyword}" option)
        string(REPLACE "_" "-" option "${option}")
        list(JOIN ${keyword} "," value)
        if(value AND keyword MATCHES "CLOSED|STRICT")
            list(APPEND options "${option}")
        elseif(value)
            list(APPEND options "${option}=${value}")
        endif()
    endforeach()
    set(${out} "${options}" PARENT_SCOPE)
endfunction()

# Sets <out> to the options that are needed only while the list is chosen. SOURCES are paths from
# <directory>, or from the top if whoever builds gave them.
function(_archpolicy_choosing_options arguments directory out)
    _archpolicy_keywords("${arguments}" ALSO SOURCES FALLBACK FORMAT)
    if(NOT "${ARCHPOLICY_SOURCES}" STREQUAL "")
        set(directory "${CMAKE_SOURCE_DIR}")
    endif()
    string(REPLACE "," ";" ALSO "${ALSO}")
    set(options "")
    foreach(keyword ALSO SOURCES FALLBACK FORMAT)
        string(TOLOWER "--${keyword}" option)
        if(NOT ${keyword})
            continue()
        endif()
        foreach(value IN LISTS ${keyword})
            if(keyword STREQUAL "SOURCES")
                get_filename_component(value "${value}" ABSOLUTE BASE_DIR "${directory}")
                if(IS_DIRECTORY "${value}")
                    list(APPEND options "--include-dir=${value}")
                endif()
            endif()
            list(APPEND options "${option}=${value}")
        endforeach()
    endforeach()
    set(${out} "${options}" PARENT_SCOPE)
endfunction()
