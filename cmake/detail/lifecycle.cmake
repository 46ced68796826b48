# What happens when the module is first included, and at the end of the configure.
# State is kept in global, directory and target properties, so no variable leaks.

function(_archpolicy_start)
    if(CMAKE_SCRIPT_MODE_FILE)
        return()
    endif()
    _archpolicy_declare_variables()
    _archpolicy_remember_toolkit()
    variable_watch(CMAKE_CUDA_COMPILER_ID_RUN _archpolicy_watch_language)
    variable_watch(CMAKE_CUDA_INFORMATION_LOADED _archpolicy_watch_language)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _archpolicy_queue_finish)
endfunction()

# Marks the directory that brought the module in: its project's targets are checked at the end.
function(_archpolicy_claim_directory)
    set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
    if(EXISTS "${directory}/cmake/ArchPolicy.cmake" AND EXISTS "${directory}/tool/sources.cmake")
        get_property(above DIRECTORY PROPERTY PARENT_DIRECTORY)
        if(above)
            set(directory "${above}") # added by add_subdirectory or FetchContent
        endif()
    endif()
    if(NOT CMAKE_SCRIPT_MODE_FILE)
        set_property(DIRECTORY "${directory}" PROPERTY _archpolicy_claimed TRUE)
    endif()
endfunction()

# Sets <out> to the nearest directory, from <directory> up, that has <property>; or to nothing.
function(_archpolicy_nearest directory property out)
    while(directory)
        get_property(found DIRECTORY "${directory}" PROPERTY ${property} SET)
        if(found)
            break()
        endif()
        get_property(directory DIRECTORY "${directory}" PROPERTY PARENT_DIRECTORY)
    endwhile()
    set(${out} "${directory}" PARENT_SCOPE)
endfunction()

# Deferring once more puts the end after the calls that the project itself has deferred.
function(_archpolicy_queue_finish)
    cmake_language(DEFER CALL _archpolicy_finish)
endfunction()

function(_archpolicy_finish)
    _archpolicy_check_directory("${CMAKE_SOURCE_DIR}")
    get_property(targets GLOBAL PROPERTY _archpolicy_targets_with_header)
    foreach(target IN LISTS targets)
        _archpolicy_finish_header(${target})
    endforeach()
    get_property(targets GLOBAL PROPERTY _archpolicy_targets_with_tests)
    foreach(target IN LISTS targets)
        _archpolicy_finish_tests(${target})
    endforeach()
endfunction()
