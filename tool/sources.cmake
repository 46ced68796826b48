# What the tool is made of. Read by its own build and by the module, which builds a helper from it.

set(_archpolicy_version 0.3.0)

# file(GLOB) for <patterns> under <root>, whose own name may have glob characters in it.
function(_archpolicy_glob out root patterns)
    string(REGEX REPLACE "([][*?])" "[\\1]" root "${root}")
    list(TRANSFORM patterns PREPEND "${root}/")
    file(GLOB found ${ARGN} ${patterns})
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

# Sets <sources> to the C files of the minimal tool for Windows or for POSIX, main.c included, and
# <definitions> to the macros that they need. Further arguments go to file(GLOB).
function(_archpolicy_minimal_sources for_windows sources definitions)
    set(macros "ARCHPOLICY_VERSION=\"${_archpolicy_version}\"")
    if(for_windows)
        set(system windows)
        list(APPEND macros _CRT_SECURE_NO_WARNINGS=1 __USE_MINGW_ANSI_STDIO=1)
    else()
        set(system posix)
        list(APPEND macros _DEFAULT_SOURCE=1 _FILE_OFFSET_BITS=64)
    endif()
    # The system's own files come last, so that in one unit its macros reach no other file.
    set(files "")
    foreach(
        folder
        base
        model/hardware
        model/list
        model/verdict
        model/rules
        probe
        sources
        binary/format
        binary/package
        binary/judge
        commands
        verify
        configure
        cli/options
        cli/output
        cli/commands
        cli
        base/${system}
    )
        _archpolicy_glob(found "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" "${folder}/*.c" ${ARGN})
        list(APPEND files ${found})
    endforeach()
    set(${sources} "${files}" PARENT_SCOPE)
    set(${definitions} "${macros}" PARENT_SCOPE)
endfunction()

# Sets <out> to the text of one translation unit that holds the whole minimal tool. A further
# argument, HELPER, keeps only the files that a configure needs, since every user waits for it.
function(_archpolicy_minimal_unit for_windows out)
    _archpolicy_minimal_sources("${for_windows}" sources definitions)
    if(ARGN STREQUAL "HELPER")
        set(used
            "(base|base/[a-z]+|model/[a-z]+|probe|sources|configure)/[a-z_0-9]+"
            "commands/(command_line|given_flags)"
            "cli/main"
            "cli/commands/(check|cmake|features|header|suggest)"
            "cli/options/(command|declared|options|list_[a-z]+)"
            "cli/output/(report|list_report)"
        )
        list(JOIN used "|" used)
        list(FILTER sources INCLUDE REGEX "/tool/(${used})\\.c$")
        set(unused "create|isolated|rewrite|view|demangle|export[a-z_]*")
        list(FILTER sources EXCLUDE REGEX "/(${unused})\\.c$")
        list(APPEND definitions ARCHPOLICY_HELPER=1)
    endif()
    list(TRANSFORM definitions REPLACE "(.+)=(.+)" "#define \\1 \\2\n")
    list(TRANSFORM sources REPLACE "(.+)" "#include \"\\1\"\n")
    string(JOIN "" unit ${definitions} ${sources})
    set(${out} "${unit}" PARENT_SCOPE)
endfunction()
