# What happens when the module is first included, and at the end of the configure.
#
# A "list" is a value of CMAKE_CUDA_ARCHITECTURES. The "builder" is whoever runs cmake, and not the
# project. A "request" is one call of archpolicy_select. A "setting" is an ARCHPOLICY* variable.
#
# The way of a request, from the call to the compile command:
#
# 1. archpolicy_select records its arguments on the directory. select/request.cmake decides who
#    chooses the list: whoever builds, the toolchain file, a parent, the project, or the policy.
# 2. A list needs the compiler. Until CUDA is enabled the request is pending, and a placeholder
#    stands in CMAKE_CUDA_ARCHITECTURES. select/hooks.cmake sees the toolchain file being read and
#    the compiler being found, and takes the request up again.
# 3. select/resolve.cmake turns the arguments and the ARCHPOLICY* settings into options
#    (settings.cmake), and asks the tool (host/). The tool makes the list, or checks a given one.
# 4. select/cache_entry.cmake puts the list into CMAKE_CUDA_ARCHITECTURES. CMake copies that into
#    each new target, and makes the compiler's flags from it. Torch gets its own spelling.
# 5. The project may then change the list or add flags. So at the end check/record.cmake writes down
#    every target, and check/survey.cmake runs the tool once on that. The tool works out what each
#    source is compiled for, and answers with messages and with properties to set.
# 6. The header, the feature sources and the tests are finished from that answer.
#
# Only the tool knows architectures, flags and rules; its side is tool/configure.

function(_archpolicy_start)
    if(CMAKE_SCRIPT_MODE_FILE)
        return()
    endif()
    _archpolicy_remove_empty_settings()
    _archpolicy_remember_toolkit()
    variable_watch(CMAKE_CUDA_COMPILER_ID_RUN _archpolicy_watch_language)
    variable_watch(CMAKE_CUDA_INFORMATION_LOADED _archpolicy_watch_language)
    _archpolicy_watch_for_imported_libraries()
    variable_watch(TORCH_CUDA_ARCH_LIST _archpolicy_watch_torch)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _archpolicy_queue_finish)
endfunction()

# Marks the directory that brought the module in. Targets in and below it are checked at the end.
function(_archpolicy_mark_directory_for_check)
    set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
    if(EXISTS "${directory}/cmake/ArchPolicy.cmake" AND EXISTS "${directory}/tool/sources.cmake")
        get_property(above DIRECTORY PROPERTY PARENT_DIRECTORY)
        if(above)
            set(directory "${above}") # added by add_subdirectory or FetchContent
        endif()
    endif()
    if(NOT CMAKE_SCRIPT_MODE_FILE)
        _archpolicy_set("${directory}" marked TRUE)
    endif()
endfunction()

# Deferring once more puts the end after the calls that the project itself has deferred.
function(_archpolicy_queue_finish)
    cmake_language(DEFER CALL _archpolicy_finish)
endfunction()

function(_archpolicy_finish)
    _archpolicy_show_messages()
    _archpolicy_all_directories("${CMAKE_SOURCE_DIR}" directories)
    _archpolicy_check_requests("${directories}")
    _archpolicy_declare_settings()
    _archpolicy_show_messages()

    get_property(with_header GLOBAL PROPERTY _archpolicy_targets_with_header)
    get_property(with_tests GLOBAL PROPERTY _archpolicy_targets_with_tests)
    set(described ${with_header} ${with_tests})
    foreach(target IN LISTS with_header)
        _archpolicy_prepare_sources(${target} objects)
        list(APPEND described ${objects})
    endforeach()
    list(TRANSFORM with_tests APPEND .archpolicy.kernel OUTPUT_VARIABLE kernels)
    _archpolicy_survey("${directories}" "${described};${kernels}" descriptions)
    foreach(target IN LISTS with_header)
        _archpolicy_finish_header(${target} "${descriptions}")
    endforeach()
    foreach(target IN LISTS with_tests)
        _archpolicy_finish_tests(${target} "${descriptions}")
    endforeach()
    _archpolicy_ask_clang_for_ptx("${directories}")
endfunction()
