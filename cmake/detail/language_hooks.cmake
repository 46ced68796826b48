# Steps into project() and enable_language(CUDA), which offer no hook, by watching two variables
# that CMake's own modules set. Neither is documented; check_targets.cmake notices if they go away.
#
#   CMAKE_CUDA_COMPILER_ID_RUN      first configure: before the compiler's detection, and again
#                                   after its test
#   CMAKE_CUDA_INFORMATION_LOADED   every configure: once the compiler is known, before that test
#
# The list is hidden from the detection, where 3.24 to 3.31 refuse a or f targets that they can
# build, and from the test, which would compile once for each of its targets.

# Sets <out> to hide, reveal or nothing.
function(_archpolicy_language_step variable file out)
    get_property(hidden GLOBAL PROPERTY _archpolicy_hidden SET)
    set(step "")
    if(file MATCHES "CMakeDetermineCUDACompiler")
        set(step hide)
    elseif(variable STREQUAL "CMAKE_CUDA_INFORMATION_LOADED")
        if(NOT hidden OR CMAKE_CUDA_COMPILER_FORCED) # no test follows
            set(step reveal)
        endif()
    elseif(hidden AND CMAKE_CUDA_INFORMATION_LOADED)
        set(step reveal)
    endif()
    set(${out} "${step}" PARENT_SCOPE)
endfunction()

function(_archpolicy_watch_language variable access value file)
    if(NOT access STREQUAL "MODIFIED_ACCESS")
        return()
    endif()
    _archpolicy_language_step(${variable} "${file}" step)
    _archpolicy_nearest("${CMAKE_CURRENT_SOURCE_DIR}" _archpolicy_state directory)
    if(step STREQUAL "hide" AND directory AND NOT CMAKE_CUDA_COMPILER MATCHES "clang[^/]*$")
        set_property(GLOBAL PROPERTY _archpolicy_hidden "${CMAKE_CUDA_ARCHITECTURES}")
        set(CMAKE_CUDA_ARCHITECTURES OFF PARENT_SCOPE)
    endif()
    if(NOT step STREQUAL "reveal")
        return()
    endif()
    _archpolicy_remember_toolkit()
    if(NOT directory)
        return()
    endif()
    get_property(current GLOBAL PROPERTY _archpolicy_hidden)
    set_property(GLOBAL PROPERTY _archpolicy_hidden)
    if(NOT DEFINED current)
        set(current "${CMAKE_CUDA_ARCHITECTURES}")
    endif()
    get_property(state DIRECTORY "${directory}" PROPERTY _archpolicy_state)
    get_property(list DIRECTORY "${directory}" PROPERTY _archpolicy_list)
    get_property(output DIRECTORY "${directory}" PROPERTY _archpolicy_output)
    set(overwritten FALSE)
    if(NOT current STREQUAL "" AND NOT current STREQUAL list AND NOT current STREQUAL "all-major")
        set(overwritten TRUE)
    endif()
    if(state STREQUAL "pending")
        _archpolicy_resolve("${directory}" list)
    endif()
    if(output)
        set(${output} "${list}" PARENT_SCOPE)
    endif()
    if(overwritten)
        # The project's own set() wins. The end of the configure judges it, and warns.
        set(CMAKE_CUDA_ARCHITECTURES "${current}" PARENT_SCOPE)
    else()
        _archpolicy_publish("${directory}" list)
    endif()
endfunction()
