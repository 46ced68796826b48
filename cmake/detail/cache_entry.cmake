# Tells who wrote the cache entry CMAKE_CUDA_ARCHITECTURES, and writes it where that is safe.
# CMake keeps no record of an entry's author, so this goes by the help string and by the last value
# that ArchPolicy stored, _ARCHPOLICY_CHOSEN.

# Sets <out> to none, archpolicy, cmake (its default, or CUDAARCHS), project or user.
function(_archpolicy_cache_owner out)
    # Like CMake, remember CUDAARCHS for the configures that a build starts without it.
    if(NOT "$ENV{CUDAARCHS}" STREQUAL "")
        set(_ARCHPOLICY_CUDAARCHS "$ENV{CUDAARCHS}" CACHE INTERNAL "")
    endif()
    set(value "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    get_property(help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
    set(help "${help}")
    if(value STREQUAL "")
        set(owner none)
    elseif(help MATCHES "^Chosen by ArchPolicy" AND value STREQUAL "${_ARCHPOLICY_CHOSEN}")
        set(owner archpolicy)
    elseif(help STREQUAL "CUDA architectures" AND value STREQUAL "${_ARCHPOLICY_CUDAARCHS}")
        set(owner cmake)
    elseif(
        help STREQUAL "CUDA architectures"
        AND value MATCHES "^[0-9]+$"
        AND "$ENV{CUDAARCHS}" STREQUAL ""
        AND (CMAKE_CUDA_COMPILER_LOADED OR CMAKE_CUDA_COMPILER)
    )
        set(owner cmake)
    elseif(
        DEFINED _ARCHPOLICY_CHOSEN
        OR help MATCHES "^$|command line|^CUDA architectures$|^Chosen by ArchPolicy"
    )
        # With a type and a help string of its own, CUDAARCHS cannot disguise it as the default.
        set(owner user)
        set_property(CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY TYPE STRING)
        set_property(
            CACHE CMAKE_CUDA_ARCHITECTURES
            PROPERTY HELPSTRING "CUDA architectures, given on the command line"
        )
    else()
        set(owner project)
    endif()
    set(${out} ${owner} PARENT_SCOPE)
endfunction()

# Whether a normal variable hides the cache entry, even one with the same value.
function(_archpolicy_is_normal_variable out)
    set(cached "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    if(DEFINED CACHE{CMAKE_CUDA_ARCHITECTURES})
        set_property(CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY VALUE "")
    endif()
    string(COMPARE NOTEQUAL "${CMAKE_CUDA_ARCHITECTURES}" "" is_normal)
    if(DEFINED CACHE{CMAKE_CUDA_ARCHITECTURES})
        set_property(CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY VALUE "${cached}")
    endif()
    set(${out} ${is_normal} PARENT_SCOPE)
endfunction()

# Stores a list in the cache if the request of <directory> speaks for the whole build. A subproject
# does so only where the entry would otherwise be missing.
function(_archpolicy_store directory list)
    _archpolicy_cache_owner(owner)
    get_property(writer GLOBAL PROPERTY _archpolicy_cache_writer)
    get_property(policy DIRECTORY "${directory}" PROPERTY _archpolicy_policy)
    if(directory STREQUAL CMAKE_SOURCE_DIR)
        if(owner STREQUAL "user" OR (owner STREQUAL "project" AND NOT policy))
            return()
        endif()
    elseif(NOT owner MATCHES "none|archpolicy" OR (writer AND NOT writer STREQUAL directory))
        return()
    endif()
    set(help "Chosen by ArchPolicy; set it to use a list of your own")
    set(CMAKE_CUDA_ARCHITECTURES "${list}" CACHE STRING "${help}" FORCE)
    set(_ARCHPOLICY_CHOSEN "${list}" CACHE INTERNAL "")
    set_property(GLOBAL PROPERTY _archpolicy_cache_writer "${directory}")
endfunction()

# Makes the list in <variable> the one that the calling function's caller sees. Where the cache can
# carry it no normal variable is left, so that it reaches the directories above too.
macro(_archpolicy_publish directory variable)
    _archpolicy_store("${directory}" "${${variable}}")
    if(
        "$CACHE{CMAKE_CUDA_ARCHITECTURES}" STREQUAL "${${variable}}"
        AND "${directory}" STREQUAL CMAKE_SOURCE_DIR
    )
        unset(CMAKE_CUDA_ARCHITECTURES PARENT_SCOPE)
    else()
        set(CMAKE_CUDA_ARCHITECTURES "${${variable}}" PARENT_SCOPE)
    endif()
endmacro()
