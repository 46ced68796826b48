# Tells who wrote a cache entry that holds a list. The answer is worked out when the entry is first
# seen, and kept in _ARCHPOLICY_AUTHOR_<name>, so that later configures give the same one.

# Sets <out> to the author of the cache entry <name>: none, archpolicy, builder, toolchain, project,
# cmake (its default, or its copy of CUDAARCHS) or unknown. The global property
# _archpolicy_seen_<name> has the entry's fingerprint from when this configure last looked.
function(_archpolicy_author name out)
    set(value "$CACHE{${name}}")
    if(value STREQUAL "")
        set_property(GLOBAL PROPERTY _archpolicy_seen_${name} empty)
        unset(_ARCHPOLICY_AUTHOR_${name} CACHE)
        set(${out} none PARENT_SCOPE)
        return()
    endif()
    _archpolicy_fingerprint(${name} fingerprint)
    get_property(seen GLOBAL PROPERTY _archpolicy_seen_${name})
    set(record "$CACHE{_ARCHPOLICY_AUTHOR_${name}}")
    list(POP_FRONT record author recorded_fingerprint)
    if(NOT fingerprint STREQUAL "${seen}")
        _archpolicy_builder_said(${name} "${value}" said)
        if(said STREQUAL "given")
            set(author builder)
        elseif(said STREQUAL "removed" AND NOT seen)
            _archpolicy_find_author(${name} removed "" author)
        elseif(NOT fingerprint STREQUAL "${recorded_fingerprint}")
            _archpolicy_find_author(${name} ${said} "$CACHE{_ARCHPOLICY_AUTHOR_${name}}" author)
        endif()
        _archpolicy_record_author(${name} ${author})
    endif()
    set(${out} ${author} PARENT_SCOPE)
endfunction()

# A hash of the entry's value, type and help. -D with the same value changes the help, and so this.
function(_archpolicy_fingerprint name out)
    get_property(help CACHE ${name} PROPERTY HELPSTRING)
    get_property(type CACHE ${name} PROPERTY TYPE)
    string(MD5 fingerprint "$CACHE{${name}}|${type}|${help}")
    set(${out} ${fingerprint} PARENT_SCOPE)
endfunction()

function(_archpolicy_record_author name author)
    get_property(type CACHE ${name} PROPERTY TYPE)
    if(type STREQUAL "UNINITIALIZED")
        # The next set(CACHE) would take an untyped entry over, and erase a normal variable.
        set_property(CACHE ${name} PROPERTY TYPE STRING)
        set_property(
            CACHE ${name}
            PROPERTY HELPSTRING "CUDA architectures, given on the command line"
        )
    endif()
    _archpolicy_fingerprint(${name} fingerprint)
    set(_ARCHPOLICY_AUTHOR_${name} "${author};${fingerprint};$CACHE{${name}}" CACHE INTERNAL "")
    set_property(GLOBAL PROPERTY _archpolicy_seen_${name} ${fingerprint})
endfunction()

# Works out the author of an entry that is new or has changed. <said> is from
# _archpolicy_builder_said. <record> is the last "author;fingerprint;value" of the entry, or empty.
function(_archpolicy_find_author name said record out)
    list(POP_FRONT record author fingerprint)
    set(value "$CACHE{${name}}")
    get_property(seen GLOBAL PROPERTY _archpolicy_seen_${name})
    get_property(help CACHE ${name} PROPERTY HELPSTRING)
    get_property(type CACHE ${name} PROPERTY TYPE)
    set(help "${help}")
    set(saved_${name} "")
    if(said STREQUAL "removed")
        set(said nothing)
    elseif(EXISTS "${CMAKE_BINARY_DIR}/CMakeCache.txt")
        load_cache("${CMAKE_BINARY_DIR}" READ_WITH_PREFIX saved_ ${name})
    endif()
    string(COMPARE EQUAL "${saved_${name}}" "${value}" was_saved)
    _archpolicy_toolchain_sets(${name} "${value}" "${help}" in_toolchain)
    _archpolicy_project_sets(${name} "${value}" "${help}" in_project)
    set(by_cmake FALSE)
    if(help STREQUAL "CUDA architectures" AND name STREQUAL "CMAKE_CUDA_ARCHITECTURES")
        _archpolicy_is_cmakes_own("${value}" by_cmake)
    endif()

    # The surest evidence comes first.
    if(help MATCHES "^Chosen by ArchPolicy" AND value STREQUAL "${_ARCHPOLICY_CHOSEN}")
        set(author archpolicy)
    elseif(type STREQUAL "UNINITIALIZED" OR help MATCHES "on the command line\\.?$")
        set(author builder)
    elseif(author AND value STREQUAL record AND (seen OR said STREQUAL "nothing"))
        # The project has written the same value again.
    elseif(in_toolchain STREQUAL "value")
        set(author toolchain)
    elseif(in_project STREQUAL "value" OR (seen AND NOT by_cmake))
        # Its code has the value, or the entry has changed while its code ran.
        set(author project)
    elseif(by_cmake AND (NOT in_project OR said STREQUAL "nothing"))
        set(author cmake)
    elseif(said STREQUAL "preset" OR (was_saved AND (author OR DEFINED _ARCHPOLICY_CHOSEN)))
        set(author builder) # by a preset, or by an edit of the cache between two configures
    elseif(in_toolchain)
        set(author toolchain)
    elseif(said STREQUAL "nothing" AND NOT was_saved)
        set(author project)
    else()
        set(author unknown)
    endif()
    set(${out} ${author} PARENT_SCOPE)
endfunction()

# Whether CMake would have cached <value> by itself: it is CUDAARCHS, or the compiler's default.
function(_archpolicy_is_cmakes_own value out)
    set(own FALSE)
    if(NOT CMAKE_CUDA_COMPILER)
        # CMake has not looked for a compiler yet.
    elseif(value STREQUAL "${_ARCHPOLICY_CUDAARCHS}")
        set(own TRUE)
    elseif(value MATCHES "^[0-9]+$" AND "$ENV{CUDAARCHS}" STREQUAL "")
        _archpolicy_compiler_options(compiler)
        if(NOT compiler MATCHES "--(nvcc|cuda|clang)=")
            list(APPEND compiler "--nvcc=${CMAKE_CUDA_COMPILER}")
        endif()
        # CMake's detection had the flags of its time, and the project may have added some since.
        foreach(flags "" "$CACHE{CMAKE_CUDA_FLAGS}" "${CMAKE_CUDA_FLAGS}")
            _archpolicy_run(report OFF check --dialect=cmake ${compiler} "--flags=${flags}")
            _archpolicy_read("${report}" images)
            string(REGEX MATCH "_${value}[a-z]?\"" has_value "${images}")
            # The default of clang, or of a toolkit that the tool does not know, may be any number.
            if(has_value OR compiler MATCHES "--clang" OR NOT images MATCHES "_")
                set(own TRUE)
                break()
            endif()
        endforeach()
    endif()
    set(${out} ${own} PARENT_SCOPE)
endfunction()

# Sets <out> to the value of the normal variable <name>, or to nothing. CMake falls back on the
# cache entry of that name, so the entry is emptied for a moment.
function(_archpolicy_normal_value name out)
    set(cached "$CACHE{${name}}")
    if(DEFINED CACHE{${name}})
        set_property(CACHE ${name} PROPERTY VALUE "")
    endif()
    set(${out} "${${name}}" PARENT_SCOPE)
    if(DEFINED CACHE{${name}})
        set_property(CACHE ${name} PROPERTY VALUE "${cached}")
    endif()
endfunction()

# Like CMake, remembers an environment variable for the configures that a build starts without it.
function(_archpolicy_remember_environment name)
    if(NOT "$ENV{${name}}" STREQUAL "")
        set(_ARCHPOLICY_${name} "$ENV{${name}}" CACHE INTERNAL "")
    endif()
endfunction()
