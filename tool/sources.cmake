# What the tool is made of. Read by its own build and by the module, which builds a helper from it.

set(_archpolicy_version 0.1.0)

# Sets <sources> to the C files of the minimal tool for Windows or for POSIX, main.c included, and
# <definitions> to the macros that they need.
function(_archpolicy_minimal_sources for_windows sources definitions)
    set(macros "ARCHPOLICY_VERSION=\"${_archpolicy_version}\"")
    if(for_windows)
        set(system windows)
        list(APPEND macros _CRT_SECURE_NO_WARNINGS=1 __USE_MINGW_ANSI_STDIO=1)
    else()
        set(system posix)
        list(APPEND macros _DEFAULT_SOURCE=1 _FILE_OFFSET_BITS=64)
    endif()
    set(files "")
    foreach(folder base base/${system} model probe binary verify cli)
        file(GLOB found ${ARGN} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${folder}/*.c")
        list(APPEND files ${found})
    endforeach()
    set(${sources} "${files}" PARENT_SCOPE)
    set(${definitions} "${macros}" PARENT_SCOPE)
endfunction()
