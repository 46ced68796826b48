# What the functions that add to a target have in common.

# Sets <out> to the target that <name> stands for; stops unless this project compiles it.
function(_archpolicy_require_target command name out)
    _archpolicy_show_messages()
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
    _archpolicy_remember_toolkit()
    set(${out} ${name} PARENT_SCOPE)
endfunction()

# Adds an object library for ArchPolicy's own use, whose device code is complete without a link.
function(_archpolicy_add_objects name)
    add_library(${name} OBJECT ${ARGN})
    set_target_properties(
        ${name}
        PROPERTIES FOLDER ArchPolicy CUDA_SEPARABLE_COMPILATION OFF INTERPROCEDURAL_OPTIMIZATION OFF
    )
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
        string(TOUPPER "INTERPROCEDURAL_OPTIMIZATION_${configuration}" property)
        set_property(TARGET ${name} PROPERTY ${property} OFF)
    endforeach()
endfunction()

# Gives <to> each of the properties that follow as <from> has it.
function(_archpolicy_copy_properties from to)
    # gersemi: ignore
    foreach(property IN LISTS ARGN)
        get_property(value TARGET ${from} PROPERTY ${property})
        if(DEFINED value)
            set_property(TARGET ${to} PROPERTY ${property} "${value}")
        else()
            set_property(TARGET ${to} PROPERTY ${property})
        endif()
    endforeach()
endfunction()
