# At the end of the configure, reports each request that was never finished. This needs no tool.

function(_archpolicy_check_requests directories)
    get_property(step GLOBAL PROPERTY _archpolicy_toolchain_step)
    if(step MATCHES "awaited|reading" AND CMAKE_TOOLCHAIN_FILE)
        _archpolicy_say(FATAL_ERROR
            "ArchPolicy did not see CMake ${CMAKE_VERSION} read the toolchain file. Call "
            "archpolicy_select after project()."
        )
    endif()
    _archpolicy_refuse_forwarded_placeholder("${directories}")
    foreach(directory IN LISTS directories)
        _archpolicy_get("${directory}" state)
        if(state)
            _archpolicy_check_request("${directory}")
        endif()
    endforeach()
endfunction()

function(_archpolicy_check_request directory)
    _archpolicy_get("${directory}" state arguments settings)
    _archpolicy_keywords("${arguments}" OPTION STRICT)
    get_directory_property(has_cuda DIRECTORY "${directory}" DEFINITION CMAKE_CUDA_COMPILER_LOADED)
    _archpolicy_current_settings(late)
    list(REMOVE_ITEM late "" ${settings})
    if(state STREQUAL "pending" AND has_cuda)
        _archpolicy_say(FATAL_ERROR
            "ArchPolicy did not see CMake ${CMAKE_VERSION} enable CUDA. Call archpolicy_select "
            "after the project() or enable_language() that enables it."
        )
    elseif(state STREQUAL "refused")
        _archpolicy_say(FATAL_ERROR "ArchPolicy could make no list for ${directory}.")
    elseif(state STREQUAL "pending")
        _archpolicy_remove_from_cache() # the placeholder
    elseif(late AND directory STREQUAL CMAKE_SOURCE_DIR)
        list(JOIN late " and " late)
        _archpolicy_warn_or_stop("${STRICT}"
            "ArchPolicy: ${late} came after the list was made. Set that before archpolicy_select."
        )
    endif()
    # Record the author of an entry that was cached since the call. The next configure cannot tell.
    foreach(name CMAKE_CUDA_ARCHITECTURES ${OPTION})
        _archpolicy_author(${name} author)
    endforeach()
endfunction()

# Sets <out> to the targets that ExternalProject_Add has made.
function(_archpolicy_external_projects directories out)
    set(found "")
    if(COMMAND ExternalProject_Add)
        foreach(directory IN LISTS directories)
            get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
            foreach(target IN LISTS targets)
                get_target_property(folder ${target} _EP_BINARY_DIR)
                if(folder)
                    list(APPEND found ${target})
                endif()
            endforeach()
        endforeach()
    endif()
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

# Stops a superbuild that passes ${CMAKE_CUDA_ARCHITECTURES} to ExternalProject_Add before CUDA is
# enabled. The external project would get the placeholder in place of a list.
function(_archpolicy_refuse_forwarded_placeholder directories)
    get_property(had_placeholder GLOBAL PROPERTY _archpolicy_had_placeholder)
    if(NOT had_placeholder OR ARCHPOLICY_ALLOW MATCHES "(^|[,; ])unresolved([,; ]|$)")
        return()
    endif()
    _archpolicy_external_projects("${directories}" children)
    foreach(child IN LISTS children)
        set(arguments "")
        foreach(keyword CMAKE_ARGS CMAKE_CACHE_ARGS CMAKE_CACHE_DEFAULT_ARGS CONFIGURE_COMMAND)
            get_target_property(value ${child} _EP_${keyword})
            string(APPEND arguments "${value};")
        endforeach()
        get_target_property(folder ${child} SOURCE_DIR)
        file(READ "${folder}/CMakeLists.txt" code)
        if(arguments MATCHES "=\"?all-major\"?;" AND NOT code MATCHES "all-major")
            _archpolicy_say(FATAL_ERROR
                "ArchPolicy: the external project ${child} would get the placeholder all-major, "
                "since no list is made until CUDA is enabled. To make it at once, call "
                "archpolicy_select(COMPILER <path of nvcc>). If ${child} builds no CUDA, configure "
                "with -DARCHPOLICY_ALLOW=unresolved"
            )
        endif()
    endforeach()
endfunction()
