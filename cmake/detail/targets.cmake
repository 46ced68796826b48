# Questions about a target.

# Sets <out> to the target that <name> stands for; stops unless this project compiles it.
function(_archpolicy_require_target command name out)
    if(NOT TARGET "${name}")
        message(FATAL_ERROR "${command}: there is no target '${name}'; create it first.")
    endif()
    get_property(aliased TARGET ${name} PROPERTY ALIASED_TARGET)
    if(aliased)
        set(name ${aliased})
    endif()
    get_property(type TARGET ${name} PROPERTY TYPE)
    get_property(imported TARGET ${name} PROPERTY IMPORTED)
    if(imported OR NOT type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|OBJECT)_LIBRARY)$")
        message(FATAL_ERROR "${command}: '${name}' is not a library or program that is built here.")
    endif()
    if(NOT CMAKE_CUDA_COMPILER_LOADED)
        message(FATAL_ERROR "${command}: enable CUDA first, in project() or enable_language().")
    endif()
    _archpolicy_compiler_options(remembered)
    set(${out} ${name} PARENT_SCOPE)
endfunction()

# The options that a target's list is judged under.
function(_archpolicy_target_options target out)
    get_property(directory TARGET ${target} PROPERTY SOURCE_DIR)
    get_property(list TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
    string(MD5 key "${list}")
    get_property(validated GLOBAL PROPERTY _archpolicy_validated_${key} SET)
    _archpolicy_nearest("${directory}" _archpolicy_state selecting)
    if(selecting)
        get_property(options DIRECTORY "${selecting}" PROPERTY _archpolicy_options)
    elseif(validated)
        get_property(options GLOBAL PROPERTY _archpolicy_validated_${key})
    else()
        _archpolicy_parse_options(ArchPolicy "" "")
    endif()
    get_property(closed TARGET ${target} PROPERTY ARCHPOLICY_CLOSED)
    get_property(allowed TARGET ${target} PROPERTY ARCHPOLICY_ALLOW)
    if(closed)
        list(APPEND options --closed)
    endif()
    list(TRANSFORM allowed PREPEND --allow=)
    list(APPEND options ${allowed})
    set(${out} "${options}" PARENT_SCOPE)
endfunction()

# Whether the absolute <source> is compiled as CUDA. The rest says where its properties are set:
# DIRECTORY or TARGET_DIRECTORY and a name.
function(_archpolicy_is_cuda_source source out)
    set(${out} TRUE PARENT_SCOPE)
    get_source_file_property(language "${source}" ${ARGN} LANGUAGE)
    if(NOT language STREQUAL "CUDA" AND (language OR NOT source MATCHES "\\.cu$"))
        set(${out} FALSE PARENT_SCOPE)
    endif()
endfunction()

# A generator expression that mentions a .cu file is taken to give one.
function(_archpolicy_has_cuda_sources target out)
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    get_property(directory TARGET ${target} PROPERTY SOURCE_DIR)
    set(found FALSE)
    foreach(source IN LISTS sources)
        if(source MATCHES "\\$<|>$")
            string(REGEX MATCH "\\.cu(>|,|$)" found "${source}")
        else()
            get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${directory}")
            _archpolicy_is_cuda_source("${source}" found TARGET_DIRECTORY ${target})
        endif()
        if(found)
            break()
        endif()
    endforeach()
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

# Adds an object library for ArchPolicy's own use, whose device code is complete without a link.
function(_archpolicy_add_objects name)
    add_library(${name} OBJECT ${ARGN})
    set_target_properties(
        ${name}
        PROPERTIES
            _archpolicy_internal TRUE
            FOLDER ArchPolicy
            CUDA_SEPARABLE_COMPILATION OFF
            INTERPROCEDURAL_OPTIMIZATION OFF
    )
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
        string(TOUPPER "INTERPROCEDURAL_OPTIMIZATION_${configuration}" property)
        set_property(TARGET ${name} PROPERTY ${property} OFF)
    endforeach()
endfunction()

# Gives <to> each of the properties that follow as <from> has it.
function(_archpolicy_copy_properties from to)
    foreach(property IN LISTS ARGN)
        get_property(value TARGET ${from} PROPERTY ${property})
        if(DEFINED value)
            set_property(TARGET ${to} PROPERTY ${property} "${value}")
        else()
            set_property(TARGET ${to} PROPERTY ${property})
        endif()
    endforeach()
endfunction()
