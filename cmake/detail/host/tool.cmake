# Finds the archpolicy tool. If none is installed or named, the configure compiles the "helper": the
# part of the minimal tool that a configure needs.

# Sets <out> to the tool that the configure runs; or queues an error, and sets it to nothing.
function(_archpolicy_tool out)
    get_property(tool GLOBAL PROPERTY _archpolicy_helper)
    set(installed "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../installed.cmake")
    set(remedy "Install ArchPolicy again, or set ARCHPOLICY_EXECUTABLE.")
    if(ARCHPOLICY_EXECUTABLE)
        set(tool "${ARCHPOLICY_EXECUTABLE}")
        set(remedy "Correct ARCHPOLICY_EXECUTABLE, or set it to nothing.")
    elseif(EXISTS "${installed}")
        include("${installed}")
    elseif(NOT DEFINED tool)
        _archpolicy_build_helper(tool)
        set_property(GLOBAL PROPERTY _archpolicy_helper "${tool}")
    endif()
    if(tool AND NOT EXISTS "${tool}")
        _archpolicy_say(FATAL_ERROR "ArchPolicy: the tool ${tool} does not exist. ${remedy}")
        set(tool "")
    endif()
    set(${out} "${tool}" PARENT_SCOPE)
endfunction()

# Sets <out> to a tool that can read binaries too, by its path from the current binary directory.
# The helper cannot, so then the build makes the whole minimal tool, before it makes <target>.
function(_archpolicy_tool_for_tests target out)
    _archpolicy_tool(tool)
    _archpolicy_show_messages()
    get_property(helper GLOBAL PROPERTY _archpolicy_helper)
    if(tool STREQUAL "${helper}")
        string(REPLACE "/ArchPolicy/helper" "/ArchPolicy/archpolicy" tool "${helper}")
        if(NOT TARGET archpolicy.tool)
            _archpolicy_add_tool_target("${tool}")
        endif()
        add_dependencies(${target} archpolicy.tool)
    elseif(tool)
        _archpolicy_copy_tool("${tool}" tool)
    endif()
    cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${tool}" is_in_tree)
    if(is_in_tree)
        file(RELATIVE_PATH tool "${CMAKE_CURRENT_BINARY_DIR}" "${tool}")
        string(PREPEND tool "./")
    endif()
    set(${out} "${tool}" PARENT_SCOPE)
endfunction()

# Copies the tool into the build tree, since it may be gone when the tests run, as when pip deletes
# its build environment. Sets <out> to the copy, unless that cannot find its libraries from there.
function(_archpolicy_copy_tool tool out)
    set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/ArchPolicy/installed")
    file(REAL_PATH "${tool}" original)
    get_filename_component(name "${original}" NAME)
    file(COPY "${original}" DESTINATION "${folder}")
    execute_process(
        COMMAND "${folder}/${name}" --version
        RESULT_VARIABLE code
        OUTPUT_QUIET
        ERROR_QUIET
    )
    if(code STREQUAL "0")
        set(${out} "${folder}/${name}" PARENT_SCOPE)
    else()
        message(
            STATUS
            "ArchPolicy: a copy of ${tool} does not run, so the tests need it in its place"
        )
    endif()
endfunction()

function(_archpolicy_add_tool_target tool)
    get_filename_component(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../tool" ABSOLUTE)
    get_filename_component(folder "${tool}" DIRECTORY)
    _archpolicy_minimal_unit("${CMAKE_HOST_WIN32}" unit)
    _archpolicy_minimal_sources("${CMAKE_HOST_WIN32}" sources definitions)
    file(CONFIGURE OUTPUT "${folder}/archpolicy.c" CONTENT "@unit@" @ONLY)
    file(READ "${folder}/compiler" compiler)
    _archpolicy_compile_command("${compiler}" "${root}" "${tool}" command)
    add_custom_command(
        OUTPUT "${tool}"
        COMMAND ${command}
        DEPENDS "${folder}/archpolicy.c" "${folder}/stamp" ${sources}
        WORKING_DIRECTORY "${folder}"
        COMMENT "Building the archpolicy tool for the tests"
        VERBATIM
    )
    add_custom_target(archpolicy.tool DEPENDS "${tool}")
    set_property(TARGET archpolicy.tool PROPERTY FOLDER ArchPolicy)
endfunction()

# The compilers to try for the helper, best first. In a cross build the project's own compilers make
# programs that cannot run here, so they come last.
function(_archpolicy_host_compilers out)
    if(ARCHPOLICY_HOST_C_COMPILER)
        set(${out} "${ARCHPOLICY_HOST_C_COMPILER}" PARENT_SCOPE)
        return()
    endif()
    set(own ${CMAKE_C_COMPILER} $ENV{CC} ${CMAKE_CXX_COMPILER})
    set(compilers "cc;gcc;clang;cl")
    if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME)
        list(APPEND compilers ${own})
    else()
        list(PREPEND compilers ${own})
    endif()
    list(REMOVE_DUPLICATES compilers)
    set(${out} "${compilers}" PARENT_SCOPE)
endfunction()

# Sets <out> to the helper, which is compiled again only if its sources have changed.
function(_archpolicy_build_helper out)
    set(${out} "" PARENT_SCOPE)
    get_filename_component(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../tool" ABSOLUTE)
    if(NOT EXISTS "${root}/sources.cmake")
        _archpolicy_say(FATAL_ERROR
            "ArchPolicy has no tool to run. Copy its tool/ folder beside its cmake/ folder, or set "
            "ARCHPOLICY_EXECUTABLE."
        )
        return()
    endif()
    include("${root}/sources.cmake")
    set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/ArchPolicy")
    set(helper "${folder}/helper")
    if(CMAKE_HOST_WIN32)
        string(APPEND helper .exe)
    endif()

    _archpolicy_helper_stamp("${root}" stamp)
    if(EXISTS "${helper}" AND EXISTS "${folder}/stamp" AND EXISTS "${folder}/compiler")
        file(READ "${folder}/stamp" built)
        if(built STREQUAL stamp)
            set(${out} "${helper}" PARENT_SCOPE)
            return()
        endif()
    endif()

    file(REMOVE "${folder}/stamp")
    _archpolicy_minimal_unit("${CMAKE_HOST_WIN32}" unit HELPER)
    file(WRITE "${folder}/helper.c" "${unit}")
    _archpolicy_host_compilers(compilers)
    set(log "")
    foreach(compiler IN LISTS compilers)
        _archpolicy_compile_helper("${compiler}" "${root}" "${helper}" problem)
        if(problem STREQUAL "")
            message(STATUS "ArchPolicy: built its helper with ${compiler}")
            file(WRITE "${folder}/stamp" "${stamp}")
            file(WRITE "${folder}/compiler" "${compiler}")
            set(${out} "${helper}" PARENT_SCOPE)
            return()
        endif()
        string(APPEND log "  ${compiler}: ${problem}\n")
    endforeach()
    _archpolicy_say(FATAL_ERROR
        "ArchPolicy could not build its helper for this machine. Name a C11 compiler in "
        "ARCHPOLICY_HOST_C_COMPILER, or a built tool in ARCHPOLICY_EXECUTABLE.\n${log}"
    )
endfunction()

# Sets <out> to a text that changes with any file of the folders that the helper is made from.
function(_archpolicy_helper_stamp root out)
    set(patterns "sources.cmake;*/*.[ch];base/*/*.[ch];cli/*/*.[ch];model/*/*.[ch]")
    _archpolicy_glob(inputs "${root}" "${patterns}")
    list(FILTER inputs EXCLUDE REGEX "/(lint|full|verify)/[^/]*$")
    string(MD5 stamp "${inputs}")
    foreach(input IN LISTS inputs)
        file(TIMESTAMP "${input}" time "%s")
        string(APPEND stamp " ${time}")
    endforeach()
    set(${out} "${stamp}" PARENT_SCOPE)
endfunction()

# Sets <out> to the command that compiles <program>.c into <program>, to be run in their folder.
function(_archpolicy_compile_command compiler root program out)
    get_filename_component(unit "${program}" NAME_WE)
    get_filename_component(name "${compiler}" NAME_WE)
    string(TOLOWER "${name}" name)
    if(name MATCHES "^(clang-)?cl$")
        set(flags "/nologo;/std:c11;/utf-8;/Od;/I${root};${unit}.c;/Fe${program}")
    else()
        set(flags "-x;c;-std=c11;-O0;-w;-pipe;-I${root};${unit}.c;-o;${program}")
        list(APPEND flags --param=ggc-min-heapsize=500000) # gcc then collects less garbage
        if(CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
            list(APPEND flags -ldl)
        endif()
    endif()
    set(${out} "${compiler};${flags}" PARENT_SCOPE)
endfunction()

# Sets <out> to nothing if <compiler> made a helper that runs, and otherwise to why not.
function(_archpolicy_compile_helper compiler root helper out)
    get_filename_component(folder "${helper}" DIRECTORY)
    _archpolicy_compile_command("${compiler}" "${root}" "${helper}" command)
    execute_process(
        COMMAND ${command}
        WORKING_DIRECTORY "${folder}"
        RESULT_VARIABLE code
        OUTPUT_VARIABLE output
        ERROR_VARIABLE output
    )
    if(code STREQUAL "0")
        execute_process(COMMAND "${helper}" --version RESULT_VARIABLE code OUTPUT_QUIET ERROR_QUIET)
        set(output "what it builds does not run here")
    endif()
    string(SUBSTRING "${output}" 0 1000 output)
    set(${out} "" PARENT_SCOPE)
    if(NOT code STREQUAL "0")
        set(${out} "${output} (${code})" PARENT_SCOPE)
    endif()
endfunction()
