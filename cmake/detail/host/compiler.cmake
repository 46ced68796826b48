# The options that tell the tool about the CUDA compiler and the platform.

# The option for the CPU that is built for; empty while that is unknown.
function(_archpolicy_platform_option out)
    string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}" processor)
    set(${out} "" PARENT_SCOPE)
    if(processor MATCHES "^(aarch64|arm64)")
        set(${out} --platform=aarch64 PARENT_SCOPE)
    elseif(processor)
        set(${out} --platform=x86_64 PARENT_SCOPE)
    endif()
endfunction()

# A build has one CUDA compiler, though only some directories may see its variables.
function(_archpolicy_remember_toolkit)
    get_filename_component(name "${CMAKE_CUDA_COMPILER}" NAME)
    get_property(toolkit GLOBAL PROPERTY _archpolicy_toolkit)
    if(CMAKE_CUDA_COMPILER_ID)
        set_property(GLOBAL PROPERTY _archpolicy_compiler_id "${CMAKE_CUDA_COMPILER_ID}")
    endif()
    if(CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
        set(toolkit "--nvcc=${CMAKE_CUDA_COMPILER}")
        if(CMAKE_CUDA_COMPILER_ARG1 AND NOT name MATCHES "nvcc")
            # A launcher, as in CUDACXX="ccache nvcc", cannot be asked by itself.
            set(toolkit "--cuda=${CMAKE_CUDA_COMPILER_VERSION}")
        endif()
    elseif(CMAKE_CUDA_COMPILER_ID STREQUAL "Clang" AND NOT toolkit MATCHES "--clang")
        _archpolicy_clang_options(toolkit)
    elseif(CUDA_NVCC_EXECUTABLE AND NOT toolkit AND NOT CMAKE_CUDA_COMPILER_ID) # FindCUDA
        set(toolkit "--nvcc=${CUDA_NVCC_EXECUTABLE}")
    endif()
    set_property(GLOBAL PROPERTY _archpolicy_toolkit "${toolkit}")
endfunction()

# clang leaves the last step to a toolkit's ptxas, so a target needs both to know it.
function(_archpolicy_clang_options out)
    set(clang "${CMAKE_CUDA_COMPILER}")
    if(NOT clang MATCHES "clang[^/]*$" AND CMAKE_CUDA_COMPILER_ARG1 MATCHES "[^ ]*clang[^ /]*")
        set(clang "${CMAKE_MATCH_0}") # after a launcher
    endif()
    set(version "${CMAKE_CUDA_COMPILER_TOOLKIT_VERSION}")
    if(NOT version) # CMake 3.20
        execute_process(
            COMMAND "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/bin/nvcc" --version
            OUTPUT_VARIABLE version
            ERROR_QUIET
        )
    endif()
    set(${out} "--clang=${clang}" PARENT_SCOPE)
    if(version MATCHES "(^|release )([0-9]+\\.[0-9]+)")
        set(${out} "--clang=${clang};--cuda=${CMAKE_MATCH_2}" PARENT_SCOPE)
    endif()
endfunction()

# The options for the platform and, if it is known, the CUDA compiler.
function(_archpolicy_compiler_options out)
    _archpolicy_platform_option(found)
    _archpolicy_remember_toolkit()
    get_property(toolkit GLOBAL PROPERTY _archpolicy_toolkit)
    # Asking nvcc is slow. If the tool has found it to match its own table, the version is enough.
    if("${toolkit}" MATCHES "^--nvcc=(.*)")
        get_property(version GLOBAL PROPERTY "_archpolicy_version_of_${CMAKE_MATCH_1}")
        if(version)
            set(toolkit "--cuda=${version}")
        endif()
    endif()
    list(APPEND found ${toolkit})
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

# For archpolicy_select(COMPILER), while CMake knows no compiler of its own.
function(_archpolicy_name_compiler path)
    get_property(known GLOBAL PROPERTY _archpolicy_compiler_id)
    if(NOT known AND path MATCHES "clang[^/]*$")
        set_property(GLOBAL PROPERTY _archpolicy_toolkit "--clang=${path}")
    elseif(NOT known)
        set_property(GLOBAL PROPERTY _archpolicy_toolkit "--nvcc=${path}")
    endif()
endfunction()
