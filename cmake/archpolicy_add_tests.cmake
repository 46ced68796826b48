#[[
archpolicy_add_tests(<target> [REQUIRE_GPU])

Adds two tests. <target>.archpolicy.inspect reads the built files, needs no GPU, and fails if they
lack an image that the target's list promised. <target>.archpolicy.device loads them and runs a test
kernel on every GPU; with none it is skipped, or fails under REQUIRE_GPU. The kernel is built by the
target <target>.archpolicy.kernel, and never becomes part of <target>.
#]]
function(archpolicy_add_tests target)
    cmake_parse_arguments(arg "REQUIRE_GPU" "" "" ${ARGN})
    _archpolicy_refuse_leftovers(
        archpolicy_add_tests
        "${arg_UNPARSED_ARGUMENTS}"
        "${arg_KEYWORDS_MISSING_VALUES}"
    )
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
    add_dependencies(${target} ${kernel})
    set_property(GLOBAL APPEND PROPERTY _archpolicy_targets_with_tests ${target})

    _archpolicy_enable_testing()

    # The target may still change, so the tests read what _archpolicy_finish_tests leaves for them.
    get_property(type TARGET ${target} PROPERTY TYPE)
    set(files "$<TARGET_FILE:${target}>")
    if(type STREQUAL "OBJECT_LIBRARY")
        set(files "$<TARGET_OBJECTS:${target}>")
    endif()
    _archpolicy_tool_for_tests(${kernel} tool)
    set(settings "${CMAKE_CURRENT_BINARY_DIR}/archpolicy/${target}.$<CONFIG>.cmake")
    set_property(TARGET ${kernel} PROPERTY _archpolicy_settings "${settings}")
    set_property(TARGET ${kernel} PROPERTY _archpolicy_files "${files}")
    add_test(
        NAME ${target}.archpolicy.inspect
        COMMAND
            "${CMAKE_COMMAND}" "-Dsettings=${settings}" -P
            "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/detail/check/inspect_test.cmake"
    )
    add_test(
        NAME ${target}.archpolicy.device
        COMMAND
            "${tool}" verify --no-config ${require_gpu}
            "$<TARGET_PROPERTY:${kernel},_archpolicy_verify>" "${files}"
            "$<TARGET_OBJECTS:${kernel}>"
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

# Sets <out> to the options for the feature sources of a target and of its static libraries.
function(_archpolicy_restrictions target description out)
    _archpolicy_read("${description}" static_libraries images)
    set(linked "")
    foreach(library IN LISTS static_libraries)
        get_property(restricted TARGET ${library} PROPERTY _archpolicy_restricted)
        list(APPEND linked ${restricted})
    endforeach()
    # A set that is the target's own would excuse the target's own code.
    list(REMOVE_ITEM linked "--restricted=${images}")
    list(TRANSFORM linked APPEND "?")
    get_property(own TARGET ${target} PROPERTY _archpolicy_restricted)
    list(PREPEND linked ${own})
    set(${out} "${linked}" PARENT_SCOPE)
endfunction()

# <descriptions> are from _archpolicy_survey.
function(_archpolicy_finish_tests target descriptions)
    set(kernel ${target}.archpolicy.kernel)
    string(JSON description GET "${descriptions}" ${target})
    string(JSON of_kernel GET "${descriptions}" ${kernel})
    _archpolicy_read("${description}" list options)
    _archpolicy_read("${of_kernel}" target_flags relocatable lto)
    _archpolicy_copy_properties(${target} ${kernel} CUDA_ARCHITECTURES EXCLUDE_FROM_ALL)
    get_target_property(own ${target} CUDA_ARCHITECTURES)
    if(NOT own AND list AND NOT target_flags)
        set_property(TARGET ${kernel} PROPERTY CUDA_ARCHITECTURES "${list}")
    endif()
    if(relocatable AND NOT lto) # the driver could not load it
        set(flag "$<IF:$<CUDA_COMPILER_ID:Clang>,-fno-gpu-rdc,-rdc=false>")
        target_compile_options(${kernel} PRIVATE "${flag}")
    endif()

    # The device test's fleet is the machine's GPUs, so only these options apply to it. The `--` is
    # among them since CMake 3.28 would pass an empty list on as an empty argument.
    _archpolicy_restrictions(${target} "${description}" restricted)
    list(FILTER options INCLUDE REGEX "^--(allow|strict)")
    set_property(TARGET ${kernel} PROPERTY _archpolicy_verify ${options} ${restricted} --)
    _archpolicy_write_test_settings(${target} "${description}" "${restricted}")
endfunction()

# Writes the variables that detail/check/inspect_test.cmake reads.
function(_archpolicy_write_test_settings target description restricted)
    get_property(settings TARGET ${target}.archpolicy.kernel PROPERTY _archpolicy_settings)
    get_property(files TARGET ${target}.archpolicy.kernel PROPERTY _archpolicy_files)
    _archpolicy_tool_for_tests(${target}.archpolicy.kernel tool)
    _archpolicy_platform_option(platform)
    _archpolicy_read("${description}" expected demanded options compiles)
    set(objects "")
    if(compiles)
        set(objects "$<TARGET_OBJECTS:${target}>")
    endif()
    set(variables "tool;platform;files;objects;expected;demanded;options;restricted;groups")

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
