# Tests are found by their file names; CONTRIBUTING.md has the conventions.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# The minimal tool as the module builds it: one translation unit.
_archpolicy_minimal_unit("${WIN32}" unity)
file(CONFIGURE OUTPUT minimal.c CONTENT "${unity}")
add_executable(archpolicy_minimal "${CMAKE_CURRENT_BINARY_DIR}/minimal.c")
target_include_directories(archpolicy_minimal PRIVATE "${PROJECT_SOURCE_DIR}/tool")
target_compile_options(archpolicy_minimal PRIVATE -O0)
target_link_libraries(archpolicy_minimal PRIVATE ${CMAKE_DL_LIBS})

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_tests)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(unit_${name} "${source}")
    target_link_libraries(unit_${name} PRIVATE archpolicy_core)
    add_test(NAME unit.${name} COMMAND unit_${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/tests")
    set_tests_properties(unit.${name} PROPERTIES LABELS "test;quick")
endforeach()

if(TARGET archpolicy_libraries)
    file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/fuzz_*.c)
    foreach(source IN LISTS fuzzers)
        get_filename_component(target "${source}" NAME_WE)
        string(REPLACE "fuzz_" "" name ${target})
        add_executable(${target} "${source}")
        target_link_libraries(${target} PRIVATE archpolicy_core)
        if(ARCHPOLICY_FUZZ)
            target_link_options(${target} PRIVATE -fsanitize=fuzzer)
        else()
            target_sources(${target} PRIVATE fuzz/replay.c)
            add_test(
                NAME fuzz.${name}
                COMMAND ${target} "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/corpus/${name}"
            )
            set_tests_properties(fuzz.${name} PROPERTIES LABELS "test;quick")
        endif()
    endforeach()
endif()

# Each class of a Python file is one test, labelled with the first word of the file's name.
file(GLOB scripts CONFIGURE_DEPENDS */test_*.py */matrix_*.py */download_*.py */gpu_*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
set(environment
    "ARCHPOLICY_TOOL=$<TARGET_FILE:archpolicy>"
    "ARCHPOLICY_MINIMAL_TOOL=$<TARGET_FILE:archpolicy_minimal>"
    "ARCHPOLICY_BUILD=${PROJECT_BINARY_DIR}"
    "PYTHONDONTWRITEBYTECODE=1"
)

foreach(
    folder
    lint
    binary
    cli
    docs
    python
    stored
)
    add_test(
        NAME quick.${folder}
        COMMAND Python3::Interpreter quick.py ${folder}
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    )
    set_tests_properties(
        quick.${folder}
        PROPERTIES LABELS quick SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}"
    )
endforeach()

# Adds the caller's `class` of its `script`. The rest is added to the environment.
function(add_class name label)
    add_test(
        NAME ${name}
        COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/run.py" "${script}" ${class}
    )
    list(APPEND environment ${ARGN})
    set_tests_properties(
        ${name}
        PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}"
    )
endfunction()

# Each port's release packages are built once, for all the tests that need them.
set(ports linux-x86_64 linux-aarch64 windows-x86_64)
foreach(port IN LISTS ports)
    foreach(step prepare finish)
        add_test(
            NAME ports.${step}@${port}
            COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/ports/port.py" ${step} ${port}
        )
        set_tests_properties(ports.${step}@${port} PROPERTIES ENVIRONMENT "${environment}")
    endforeach()
    set_tests_properties(ports.prepare@${port} PROPERTIES FIXTURES_SETUP ${port})
    set_tests_properties(ports.finish@${port} PROPERTIES FIXTURES_CLEANUP ${port})
endforeach()

foreach(script IN LISTS scripts)
    string(REGEX MATCH "([^/]+)/([a-z]+)_([^/]+)\\.py$" parts "${script}")
    set(prefix "${CMAKE_MATCH_1}.${CMAKE_MATCH_3}")
    set(label "${CMAKE_MATCH_2}")
    file(STRINGS "${script}" classes REGEX "^class [A-Z][A-Za-z0-9]*\\(.*Case\\):")
    list(TRANSFORM classes REPLACE "^class ([A-Za-z0-9]+).*" "\\1")
    foreach(class IN LISTS classes)
        add_class(${prefix}.${class} ${label})
        if(script MATCHES "/(ports|install)/matrix_(systems|packages)\\.py$")
            set_tests_properties(${prefix}.${class} PROPERTIES FIXTURES_REQUIRED "${ports}")
        endif()
        # The command line's tests run again on each release, under Wine and qemu where they must.
        if(
            script MATCHES "/(cli|binary|lint|driver)/test_[^/]*$"
            AND NOT prefix STREQUAL "driver.experiments"
        )
            foreach(port IN LISTS ports)
                add_class(${prefix}.${class}@${port} matrix ARCHPOLICY_PORT=${port})
                set_tests_properties(
                    ${prefix}.${class}@${port}
                    PROPERTIES FIXTURES_REQUIRED ${port}
                )
            endforeach()
        endif()
        if(NOT script MATCHES "/cmake/test_[^/]*$")
            continue()
        endif()
        # The module's tests run again on the oldest and the newest CMake, and on two between.
        set(between matrix)
        if(prefix STREQUAL "cmake.who_decides")
            set(between cmakes)
        endif()
        add_class(${prefix}.${class}@3.20 cmakes ARCHPOLICY_CMAKE=3.20)
        add_class(${prefix}.${class}@3.25 ${between} ARCHPOLICY_CMAKE=3.25)
        add_class(${prefix}.${class}@3.28 ${between} ARCHPOLICY_CMAKE=3.28)
        add_class(${prefix}.${class}@4 cmakes ARCHPOLICY_CMAKE=4)
    endforeach()
endforeach()
