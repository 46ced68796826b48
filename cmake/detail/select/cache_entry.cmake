# Writes CMAKE_CUDA_ARCHITECTURES: to the cache where that is safe, or else as a normal variable.

# Stores a list in the cache if the request of <directory> speaks for the whole build. A subproject
# does so only where the entry would otherwise be missing.
function(_archpolicy_store directory list)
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
        # These set their list on each configure. Often they do so only if there is no entry.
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

# Makes <list> the one that the project sees. Where the cache can carry it no normal variable is
# left, so that it reaches the directories above too.
function(_archpolicy_publish directory list)
    _archpolicy_store("${directory}" "${list}")
    if("$CACHE{CMAKE_CUDA_ARCHITECTURES}" STREQUAL list AND directory STREQUAL CMAKE_SOURCE_DIR)
        _archpolicy_assign(CMAKE_CUDA_ARCHITECTURES)
    else()
        _archpolicy_assign(CMAKE_CUDA_ARCHITECTURES "${list}")
    endif()
endfunction()

# Takes ArchPolicy's own entry out of the cache, for code that must find the variable undefined.
function(_archpolicy_withdraw)
    _archpolicy_author(CMAKE_CUDA_ARCHITECTURES author)
    if(author STREQUAL "archpolicy")
        unset(CMAKE_CUDA_ARCHITECTURES CACHE)
        unset(_ARCHPOLICY_AUTHOR_CMAKE_CUDA_ARCHITECTURES CACHE)
        set(_ARCHPOLICY_CHOSEN "" CACHE INTERNAL "")
    endif()
endfunction()
