#[[
archpolicy_add_tests(<target> [REQUIRE_GPU])

Adds two tests. <target>.archpolicy.inspect reads the built files, needs no GPU, and fails if they
lack an image that the target's list promised. <target>.archpolicy.device loads them and runs a test
kernel on every GPU; with none it is skipped, or fails under REQUIRE_GPU. The kernel is built by the
target <target>.archpolicy.kernel, and never becomes part of <target>.
#]]
function(archpolicy_add_tests target)
    cmake_parse_arguments(arg "REQUIRE_GPU" "" "" ${ARGN})
    _archpolicy_refuse_leftovers(archpolicy_add_tests)
    _archpolicy_require_target(archpolicy_add_tests "${target}" target)
    set(kernel ${target}.archpolicy.kernel)
    if(TARGET ${kernel})
        message(FATAL_ERROR "archpolicy_add_tests: '${target}' has its tests already.")
    endif()
    if(NOT "${ARCHPOLICY_REQUIRE_GPU}" STREQUAL "")
        set(arg_REQUIRE_GPU "${ARCHPOLICY_REQUIRE_GPU}")
    endif()
    set(require_gpu "")
    if(arg_REQUIRE_GPU)
        set(require_gpu --require-gpu)
    endif()

    # A copy keeps the object's path short, whatever folder the module lies in.
    set(source "${CMAKE_CURRENT_BINARY_DIR}/archpolicy/test_kernel.cu")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/test_kernel.cu" "${source}" COPYONLY)
    _archpolicy_add_objects(${kernel} "${source}")
    if(
        CMAKE_CUDA_FLAGS MATCHES "(-rdc|-device-code)[= ]true"
        AND NOT CMAKE_CUDA_FLAGS MATCHES "-dlto"
    )
        target_compile_options(${kernel} PRIVATE -rdc=false) # or the driver could not load it
    endif()
    add_dependencies(${target} ${kernel})
    set_property(GLOBAL APPEND PROPERTY _archpolicy_targets_with_tests ${target})

    _archpolicy_enable_testing()

    # The target may still change, so the tests read what _archpolicy_finish_tests leaves for them.
    get_property(type TARGET ${target} PROPERTY TYPE)
    set(files "$<TARGET_FILE:${target}>")
    if(type STREQUAL "OBJECT_LIBRARY")
        set(files "$<TARGET_OBJECTS:${target}>")
    endif()
    _archpolicy_tool(tool)
    set(settings "${CMAKE_CURRENT_BINARY_DIR}/archpolicy/${target}.$<CONFIG>.cmake")
    set_property(TARGET ${kernel} PROPERTY _archpolicy_settings "${settings}")
    set_property(TARGET ${kernel} PROPERTY _archpolicy_files "${files}")
    add_test(
        NAME ${target}.archpolicy.inspect
        COMMAND
            "${CMAKE_COMMAND}" "-Dsettings=${settings}" -P
            "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/detail/inspect_test.cmake"
    )
    add_test(
        NAME ${target}.archpolicy.device
        COMMAND
            "${tool}" verify ${require_gpu} "$<TARGET_PROPERTY:${kernel},_archpolicy_verify>" --
            "${files}" "$<TARGET_OBJECTS:${kernel}>"
        COMMAND_EXPAND_LISTS
    )
    set_tests_properties(${target}.archpolicy.inspect PROPERTIES LABELS archpolicy)
    set_tests_properties(
        ${target}.archpolicy.device
        PROPERTIES LABELS "archpolicy;gpu" SKIP_RETURN_CODE 77
    )
endfunction()

# Without enable_testing() the tests would silently not exist. It acts on a directory's own scope,
# so it is deferred, from here up to the top of the calling project.
function(_archpolicy_enable_testing)
    set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
    while(directory AND NOT CMAKE_TESTING_ENABLED)
        cmake_language(DEFER DIRECTORY "${directory}" CALL enable_testing)
        if(directory STREQUAL PROJECT_SOURCE_DIR)
            break()
        endif()
        get_property(directory DIRECTORY "${directory}" PROPERTY PARENT_DIRECTORY)
    endwhile()
endfunction()

# Sets <out> to the options for the feature sources of the static libraries that <target> links.
function(_archpolicy_linked_restrictions target out)
    _archpolicy_static_libraries(${target} libraries)
    set(found "")
    foreach(library IN LISTS libraries)
        get_property(restricted TARGET ${library} PROPERTY _archpolicy_restricted)
        list(APPEND found ${restricted})
    endforeach()
    get_property(list TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
    if(found AND list)
        # A set that is the target's own would excuse the target's own code.
        _archpolicy_compiler_options(compiler)
        _archpolicy_run(report "${list}" check --dialect=cmake ${compiler})
        string(JSON own ERROR_VARIABLE unresolved GET "${report}" images)
        _archpolicy_image_names("${own}" own)
        list(REMOVE_ITEM found "--restricted=${own}")
    endif()
    list(TRANSFORM found APPEND "?")
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

function(_archpolicy_finish_tests target)
    set(kernel ${target}.archpolicy.kernel)
    get_property(list TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
    get_property(restricted TARGET ${target} PROPERTY _archpolicy_restricted)
    _archpolicy_linked_restrictions(${target} linked)
    list(APPEND restricted ${linked})
    _archpolicy_copy_properties(${target} ${kernel} CUDA_ARCHITECTURES EXCLUDE_FROM_ALL)
    if(NOT list)
        # The target's flags name its architectures.
        _archpolicy_copy_properties(${target} ${kernel} COMPILE_OPTIONS COMPILE_FLAGS)
    endif()
    _archpolicy_target_options(${target} options)

    # The device test's fleet is the machine's GPUs, so only these options apply to it.
    set(verify "${options}")
    list(FILTER verify INCLUDE REGEX "^--(allow|strict)")
    set_property(TARGET ${kernel} PROPERTY _archpolicy_verify ${verify} ${restricted})
    _archpolicy_write_test_settings(${target} "${list}" "${options}" "${restricted}")
endfunction()

# Writes the variables that detail/inspect_test.cmake reads.
function(_archpolicy_write_test_settings target list options restricted)
    get_property(settings TARGET ${target}.archpolicy.kernel PROPERTY _archpolicy_settings)
    get_property(files TARGET ${target}.archpolicy.kernel PROPERTY _archpolicy_files)
    _archpolicy_tool(tool)
    _archpolicy_compiler_options(compiler)
    _archpolicy_has_cuda_sources(${target} has_cuda)
    set(objects "")
    if(has_cuda)
        set(objects "$<TARGET_OBJECTS:${target}>")
    endif()
    set(variables
        tool
        compiler
        files
        objects
        list
        options
        restricted
        groups
    )

    set(groups "")
    get_property(all_groups TARGET ${target} PROPERTY _archpolicy_groups)
    foreach(group IN LISTS all_groups)
        get_property(
            ${group}.images
            TARGET ${target}.archpolicy.${group}
            PROPERTY _archpolicy_images
        )
        if(${group}.images)
            set(${group}.objects "$<TARGET_OBJECTS:${target}.archpolicy.${group}>")
            list(APPEND groups ${group})
            list(APPEND variables ${group}.images ${group}.objects)
        endif()
    endforeach()
    set(content "")
    foreach(variable IN LISTS variables)
        string(APPEND content "set(${variable} [==[${${variable}}]==])\n")
    endforeach()
    file(GENERATE OUTPUT "${settings}" CONTENT "${content}")
endfunction()
