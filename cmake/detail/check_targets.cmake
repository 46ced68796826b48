# The end-of-configure check of each target's final CUDA_ARCHITECTURES.

function(_archpolicy_check_directory directory)
    get_property(state DIRECTORY "${directory}" PROPERTY _archpolicy_state)
    get_directory_property(loaded DIRECTORY "${directory}" DEFINITION CMAKE_CUDA_COMPILER_LOADED)
    if(state STREQUAL "pending" AND loaded)
        message(
            FATAL_ERROR
            "ArchPolicy did not see CMake ${CMAKE_VERSION} enable CUDA. Call archpolicy_select "
            "after the project() or enable_language() that enables it."
        )
    elseif(state STREQUAL "pending")
        message(STATUS "ArchPolicy: CUDA was not enabled, so no list was made")
    endif()

    _archpolicy_nearest("${directory}" _archpolicy_claimed claimed)
    if(claimed)
        get_directory_property(project DIRECTORY "${directory}" DEFINITION PROJECT_SOURCE_DIR)
        get_directory_property(own DIRECTORY "${claimed}" DEFINITION PROJECT_SOURCE_DIR)
        set(level WARNING) # a dependency, which is not this project's to mend
        if(project STREQUAL own OR ARCHPOLICY_STRICT)
            set(level FATAL_ERROR)
        endif()
        get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
        foreach(target IN LISTS targets)
            _archpolicy_check_target(${target} "${directory}" ${level})
        endforeach()
    endif()
    # By binary folder would be exact, but CMake lists a directory's children by source folder.
    get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
    list(REMOVE_ITEM children "${directory}")
    foreach(child IN LISTS children)
        _archpolicy_check_directory("${child}")
    endforeach()
endfunction()

function(_archpolicy_check_target target directory level)
    get_property(list TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
    get_property(internal TARGET ${target} PROPERTY _archpolicy_internal)
    if(NOT list OR list MATCHES "\\$<" OR internal)
        return()
    endif()
    _archpolicy_target_options(${target} options)
    _archpolicy_nearest("${directory}" _archpolicy_state selecting)
    set(selected "")
    if(selecting)
        get_property(selected DIRECTORY "${selecting}" PROPERTY _archpolicy_list)
        get_property(selected_options DIRECTORY "${selecting}" PROPERTY _archpolicy_options)
    endif()
    if(list STREQUAL selected AND "${options}" STREQUAL "${selected_options}")
        return()
    endif()
    _archpolicy_has_cuda_sources(${target} has_cuda)
    if(NOT has_cuda)
        return()
    endif()
    if(selecting AND NOT list STREQUAL selected)
        _archpolicy_warn_overwritten(${target} "${directory}" "${list}" "${selected}")
    endif()
    _archpolicy_check("${list}" "the list of the target ${target}" ${level} ${options})
endfunction()

# A list for one target is the project's own business, unless whoever builds asked for a policy.
function(_archpolicy_warn_overwritten target directory list selected)
    get_directory_property(variable DIRECTORY "${directory}" DEFINITION CMAKE_CUDA_ARCHITECTURES)
    get_property(closed TARGET ${target} PROPERTY ARCHPOLICY_CLOSED)
    if(closed OR (NOT ARCHPOLICY AND NOT variable STREQUAL list))
        return()
    endif()
    _archpolicy_mark_checked("${list}" overwritten)
    if(NOT was_checked)
        message(
            WARNING
            "ArchPolicy: the project overrides the selected list, and its own wins.\n"
            "  selected: ${selected}\n"
            "  ${target} is built for: ${list}\n"
        )
    endif()
endfunction()
