#[[
archpolicy_add_sources(<target> FEATURE <name> | ARCHS <entry>... [NAME <name>]
                       [REQUIRED] SOURCES <file>...)

Adds CUDA sources to a target, but builds them only for the architectures that have the feature (or
are among ARCHS) and serve a GPU of the target's list. Where there is none they are left out, or
under REQUIRED the configure stops. They are compiled by the object library
<target>.archpolicy.<name> with the target's final settings, and stay out of its device link.
#]]
function(archpolicy_add_sources target)
    cmake_parse_arguments(arg "REQUIRED" "FEATURE;NAME" "ARCHS;SOURCES" ${ARGN})
    _archpolicy_check_arguments(archpolicy_add_sources
        "${arg_UNPARSED_ARGUMENTS}" "${arg_KEYWORDS_MISSING_VALUES}"
    )
    _archpolicy_require_target(archpolicy_add_sources "${target}" target)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type STREQUAL "OBJECT_LIBRARY")
        message(
            FATAL_ERROR
            "archpolicy_add_sources: the object library '${target}' cannot take in objects built "
            "for other architectures. Add the sources to the target that links it."
        )
    endif()
    if(NOT DEFINED arg_SOURCES)
        message(FATAL_ERROR "archpolicy_add_sources needs SOURCES.")
    endif()
    _archpolicy_feature_option("${arg_FEATURE}" "${arg_ARCHS}" "${arg_NAME}" request)
    string(REGEX REPLACE "^--feature=([^=]*).*" "\\1" group "${request}")
    set(sources "")
    foreach(source IN LISTS arg_SOURCES)
        get_filename_component(path "${source}" ABSOLUTE)
        get_source_file_property(generated "${CMAKE_CURRENT_BINARY_DIR}/${source}" GENERATED)
        if(generated AND NOT EXISTS "${path}")
            set(path "${CMAKE_CURRENT_BINARY_DIR}/${source}")
        endif()
        get_source_file_property(language "${path}" LANGUAGE)
        get_source_file_property(language_for_target "${path}" TARGET_DIRECTORY ${target} LANGUAGE)
        if(language_for_target STREQUAL "CUDA")
            set_property(SOURCE "${path}" PROPERTY LANGUAGE CUDA)
        elseif(NOT language STREQUAL "CUDA" AND (language OR NOT path MATCHES "\\.cu$"))
            message(
                FATAL_ERROR
                "archpolicy_add_sources: '${source}' is not a CUDA source. Add it with "
                "target_sources, or set its LANGUAGE property to CUDA first."
            )
        endif()
        list(APPEND sources "${path}")
    endforeach()

    archpolicy_add_header(${target})
    set(objects ${target}.archpolicy.${group})
    if(TARGET ${objects})
        get_property(earlier TARGET ${objects} PROPERTY _archpolicy_request)
        if(NOT earlier STREQUAL request)
            message(FATAL_ERROR "archpolicy_add_sources: '${target}' has another '${group}'.")
        endif()
        target_sources(${objects} PRIVATE ${sources})
    else()
        _archpolicy_add_objects(${objects} ${sources})
        set_property(TARGET ${objects} PROPERTY EXCLUDE_FROM_ALL TRUE)
        set_property(TARGET ${objects} PROPERTY _archpolicy_request "${request}")
        set_property(TARGET ${target} APPEND PROPERTY _archpolicy_groups ${group})
    endif()
    set_property(TARGET ${objects} APPEND PROPERTY _archpolicy_sources ${sources})
    cmake_language(DEFER CALL _archpolicy_turn_torch_flags_into_lists)
    if(arg_REQUIRED)
        set_property(TARGET ${objects} PROPERTY _archpolicy_required TRUE)
    endif()
endfunction()

# Sets <out> to the tool's option for one group of sources: --feature=wgmma for FEATURE wgmma, and
# --feature=hopper=90a-real for ARCHS 90a-real NAME hopper.
function(_archpolicy_feature_option feature archs name out)
    if(NOT feature STREQUAL "" AND "${archs}${name}" STREQUAL "")
        # Asking now puts an unknown feature's message at the line that names it.
        _archpolicy_run(report "${feature}" features)
        _archpolicy_refuse_report("${report}" "FEATURE ${feature}")
        string(JSON name GET "${report}" features 0 name)
        set(${out} "--feature=${name}" PARENT_SCOPE)
    elseif(NOT archs STREQUAL "" AND feature STREQUAL "")
        if(name STREQUAL "")
            string(MAKE_C_IDENTIFIER "sm_${archs}" name)
        endif()
        if(NOT name MATCHES "^[A-Za-z][A-Za-z0-9_-]*$" OR name STREQUAL "kernel")
            message(FATAL_ERROR "archpolicy_add_sources: '${name}' cannot be a NAME.")
        endif()
        list(JOIN archs "," entries)
        set(${out} "--feature=${name}=${entries}" PARENT_SCOPE)
    else()
        message(FATAL_ERROR "archpolicy_add_sources needs either FEATURE, or ARCHS [NAME].")
    endif()
endfunction()

# Feature sources inherit the target's flags. This stops on those that would build them for GPUs
# without the feature, or put them into the device link.
function(_archpolicy_refuse_flags target group description)
    _archpolicy_read("${description}" relocatable lto target_flags)
    set(start "ArchPolicy cannot build the ${group} sources of '${target}' separately: its flags")
    if(relocatable OR lto)
        message(
            FATAL_ERROR
            "${start} would put them into the device link, and that needs an image for every "
            "GPU. Use the property CUDA_SEPARABLE_COMPILATION in place of -rdc, -dc or -dlto."
        )
    elseif(target_flags)
        list(JOIN target_flags " " flags)
        message(
            FATAL_ERROR
            "${start} name architectures, which would build them for GPUs without the feature. "
            "Use CUDA_ARCHITECTURES instead.\n  ${flags}"
        )
    endif()
endfunction()

# Gives the feature sources of <target> its final settings. Sets <out> to their object libraries.
function(_archpolicy_prepare_sources target out)
    get_property(libraries TARGET ${target} PROPERTY _archpolicy_groups)
    list(TRANSFORM libraries PREPEND ${target}.archpolicy.)
    foreach(objects IN LISTS libraries)
        _archpolicy_inherit_settings(${target} ${objects})
        _archpolicy_inherit_source_settings(${target} ${objects})
    endforeach()
    set(${out} "${libraries}" PARENT_SCOPE)
endfunction()

# A source has separate properties in each directory. If archpolicy_add_sources was called outside
# the target's directory, this copies those of the target's directory to the directory of the call.
function(_archpolicy_inherit_source_settings target objects)
    get_property(target_directory TARGET ${target} PROPERTY SOURCE_DIR)
    get_property(call_directory TARGET ${objects} PROPERTY SOURCE_DIR)
    if(target_directory STREQUAL call_directory)
        return()
    endif()
    get_property(definitions DIRECTORY "${target_directory}" PROPERTY COMPILE_DEFINITIONS)
    set_property(TARGET ${objects} APPEND PROPERTY COMPILE_DEFINITIONS ${definitions})
    get_property(sources TARGET ${objects} PROPERTY _archpolicy_sources)
    set(properties COMPILE_DEFINITIONS COMPILE_FLAGS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    foreach(source IN LISTS sources)
        foreach(property IN LISTS properties ITEMS OBJECT_DEPENDS)
            get_source_file_property(theirs "${source}" TARGET_DIRECTORY ${target} ${property})
            get_source_file_property(ours "${source}" TARGET_DIRECTORY ${objects} ${property})
            if(NOT theirs OR theirs STREQUAL ours)
                continue()
            elseif(ours AND property STREQUAL "COMPILE_FLAGS")
                string(APPEND theirs " ${ours}")
            elseif(ours)
                list(APPEND theirs "${ours}")
            endif()
            set_property(
                SOURCE "${source}" TARGET_DIRECTORY ${objects}
                PROPERTY ${property} "${theirs}"
            )
        endforeach()
    endforeach()
endfunction()

# Makes the object library <objects> compile its sources as <target> would.
function(_archpolicy_inherit_settings target objects)
    _archpolicy_copy_properties(${target}
        ${objects} INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES
        COMPILE_FLAGS COMPILE_WARNING_AS_ERROR LINK_LIBRARIES NO_SYSTEM_FROM_IMPORTED
        POSITION_INDEPENDENT_CODE CUDA_STANDARD CUDA_STANDARD_REQUIRED CUDA_EXTENSIONS
        CUDA_RUNTIME_LIBRARY CUDA_COMPILER_LAUNCHER CUDA_VISIBILITY_PRESET
        VISIBILITY_INLINES_HIDDEN MSVC_RUNTIME_LIBRARY JOB_POOL_COMPILE
    )
    get_property(type TARGET ${target} PROPERTY TYPE)
    get_property(exports TARGET ${target} PROPERTY ENABLE_EXPORTS)
    if(type MATCHES "SHARED|MODULE" OR (exports AND type STREQUAL "EXECUTABLE"))
        get_property(symbol TARGET ${target} PROPERTY DEFINE_SYMBOL)
        if(NOT DEFINED symbol)
            string(MAKE_C_IDENTIFIER "${target}_EXPORTS" symbol)
        endif()
        target_compile_definitions(${objects} PRIVATE ${symbol})
    endif()

    # The feature sources may include the target's generated headers, so they wait for them too.
    get_property(dependencies TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    if(dependencies)
        add_dependencies(${objects} ${dependencies})
    endif()
    get_property(headers TARGET ${target} PROPERTY SOURCES)
    get_property(folder TARGET ${target} PROPERTY BINARY_DIR)
    list(FILTER headers INCLUDE REGEX "^[^$<>]*\\.(h|hh|hpp|hxx|cuh|inc|inl)$")
    foreach(header IN LISTS headers)
        get_filename_component(header "${header}" ABSOLUTE BASE_DIR "${folder}")
        get_source_file_property(generated "${header}" TARGET_DIRECTORY ${target} GENERATED)
        if(generated)
            target_sources(${objects} PRIVATE "${header}")
        endif()
    endforeach()
endfunction()

# Adds a group's objects to the target, unless no GPU of the list has the feature. <choice> is what
# `archpolicy header` says of the group, and <description> what _archpolicy_survey does.
function(_archpolicy_finish_sources target group choice description)
    _archpolicy_read("${choice}" list images restricted reason)
    set(objects ${target}.archpolicy.${group})
    get_property(required TARGET ${objects} PROPERTY _archpolicy_required)
    if(list STREQUAL "" AND required AND NOT ARCHPOLICY_ALLOW MATCHES "missing-feature")
        message(
            FATAL_ERROR
            "ArchPolicy: '${target}' requires ${group}, but ${reason}. To build without it, "
            "configure with -DARCHPOLICY_ALLOW=missing-feature."
        )
    elseif(list STREQUAL "")
        message(STATUS "ArchPolicy: ${target} leaves out its ${group} sources: ${reason}")
        set_property(TARGET ${objects} PROPERTY EXPORT_COMPILE_COMMANDS OFF)
        return()
    endif()
    message(STATUS "ArchPolicy: ${target} builds its ${group} sources for ${list}")
    _archpolicy_refuse_flags(${target} ${group} "${description}")
    set_property(TARGET ${objects} PROPERTY CUDA_ARCHITECTURES "${list}")
    target_sources(${target} PRIVATE "$<TARGET_OBJECTS:${objects}>")

    # The tests must not expect these objects to have code for every GPU.
    string(REGEX MATCHALL "[a-z0-9_]+" images "${images}")
    list(JOIN images "," images)
    set_property(TARGET ${objects} PROPERTY _archpolicy_images "${images}")
    if(restricted)
        set_property(TARGET ${target} APPEND PROPERTY _archpolicy_restricted --restricted=${images})
    endif()
endfunction()
