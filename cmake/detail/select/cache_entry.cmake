# Writes CMAKE_CUDA_ARCHITECTURES: to the cache where that is safe, or else as a normal variable.

# Caches a list, unless the entry is someone else's. The cache is shared by the whole build, so a
# subproject writes it only if nobody else has.
function(_archpolicy_write_to_cache directory list)
    _archpolicy_author(CMAKE_CUDA_ARCHITECTURES author)
    _archpolicy_get("${directory}" chooser replaced)
    get_property(writer GLOBAL PROPERTY _archpolicy_cache_writer)
    if(NOT directory STREQUAL CMAKE_SOURCE_DIR)
        if(
            NOT author MATCHES "none|archpolicy"
            OR (writer AND NOT writer STREQUAL directory)
            OR NOT replaced STREQUAL ""
            OR chooser MATCHES "project|toolchain|parent"
        )
            return()
        endif()
    elseif(chooser MATCHES "project|toolchain")
        # These set their list on each configure, often under if(NOT DEFINED), so leave no entry.
        if(author MATCHES "archpolicy|cmake")
            unset(CMAKE_CUDA_ARCHITECTURES CACHE)
        endif()
        return()
    elseif(author MATCHES "builder|toolchain|unknown")
        return()
    endif()
    set(help "Chosen by ArchPolicy; set it to use a list of your own")
    set(CMAKE_CUDA_ARCHITECTURES "${list}" CACHE STRING "${help}" FORCE)
    set(_ARCHPOLICY_CHOSEN "${list}" CACHE INTERNAL "")
    _archpolicy_record_author(CMAKE_CUDA_ARCHITECTURES archpolicy)
    set_property(GLOBAL PROPERTY _archpolicy_cache_writer "${directory}")
endfunction()

# Makes <list> the value of CMAKE_CUDA_ARCHITECTURES. If the cache has taken it, the normal variable
# is unset, so that every directory sees the same value.
function(_archpolicy_set_list_variable directory list)
    _archpolicy_write_to_cache("${directory}" "${list}")
    if("$CACHE{CMAKE_CUDA_ARCHITECTURES}" STREQUAL list AND directory STREQUAL CMAKE_SOURCE_DIR)
        _archpolicy_assign(CMAKE_CUDA_ARCHITECTURES)
    else()
        _archpolicy_assign(CMAKE_CUDA_ARCHITECTURES "${list}")
    endif()
endfunction()

# Takes ArchPolicy's own entry out of the cache, for code that must find the variable undefined.
function(_archpolicy_remove_from_cache)
    _archpolicy_author(CMAKE_CUDA_ARCHITECTURES author)
    if(author STREQUAL "archpolicy")
        unset(CMAKE_CUDA_ARCHITECTURES CACHE)
        unset(_ARCHPOLICY_AUTHOR_CMAKE_CUDA_ARCHITECTURES CACHE)
        set(_ARCHPOLICY_CHOSEN "" CACHE INTERNAL "")
    endif()
endfunction()
