#[[
archpolicy_add_tests(<target> [REQUIRE_GPU])

Adds two tests. <target>.archpolicy.inspect reads the built files, needs no GPU, and fails if they
lack an image that the target's list promised. <target>.archpolicy.device loads them and runs a test
kernel on every GPU; with none it is skipped, or fails under REQUIRE_GPU. The kernel is built by the
target <target>.archpolicy.kernel, and never becomes part of <target>. A static or object library of
-rdc code cannot be loaded before it is linked, so its device test ends as it does with no GPU.

The tests need only the build tree, which may be moved.
#]]
function(archpolicy_add_tests target)
    cmake_parse_arguments(arg "REQUIRE_GPU" "" "" ${ARGN})
    _archpolicy_check_arguments(archpolicy_add_tests
        "${arg_UNPARSED_ARGUMENTS}" "${arg_KEYWORDS_MISSING_VALUES}"
    )
    _archpolicy_require_target(archpolicy_add_tests "${target}" target)
    set(kernel ${target}.archpolicy.kernel)
    if(TARGET ${kernel})
        message(FATAL_ERROR "archpolicy_add_tests: '${target}' has its tests already.")
    endif()
    if(NOT "${ARCHPOLICY_REQUIRE_GPU}" STREQUAL "")
        set(arg_REQUIRE_GPU "${ARCHPOLICY_REQUIRE_GPU}")
    endif()

    # A copy keeps the object's path short, whatever folder the module lies in.
    set(source "${CMAKE_CURRENT_BINARY_DIR}/archpolicy/test_kernel.cu")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/test_kernel.cu" "${source}" COPYONLY)
    _archpolicy_add_objects(${kernel} "${source}")
    add_dependencies(${target} ${kernel})
    set_property(GLOBAL APPEND PROPERTY _archpolicy_targets_with_tests ${target})

    _archpolicy_enable_testing()

    # The target may still change, so the tests read plans that _archpolicy_finish_tests writes.
    set_property(TARGET ${kernel} PROPERTY _archpolicy_require_gpu "${arg_REQUIRE_GPU}")
    _archpolicy_tool_for_tests(${kernel} tool)
    foreach(test inspect device)
        add_test(
            NAME ${target}.archpolicy.${test}
            COMMAND "${tool}" ctest "archpolicy/${target}.$<CONFIG>.${test}"
        )
    endforeach()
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

# Sets <out> to a --restricted option for each group of feature sources in the target, or in a
# static library that it links. The option says that a fatbin has only those images on purpose.
function(_archpolicy_restricted_options target description out)
    _archpolicy_read("${description}" static_libraries images)
    set(linked "")
    foreach(library IN LISTS static_libraries)
        get_property(restricted TARGET ${library} PROPERTY _archpolicy_restricted)
        list(APPEND linked ${restricted})
    endforeach()
    # A group with exactly the target's images would hide a fault in the target's own code.
    list(REMOVE_ITEM linked "--restricted=${images}")
    list(TRANSFORM linked APPEND "?") # the linker may have left it out
    get_property(own TARGET ${target} PROPERTY _archpolicy_restricted)
    list(PREPEND linked ${own})
    set(${out} "${linked}" PARENT_SCOPE)
endfunction()

# Gives the test kernel the target's final list, and writes the plans of both tests.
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

    get_property(type TARGET ${target} PROPERTY TYPE)
    set(files "$<TARGET_FILE:${target}>")
    if(type STREQUAL "OBJECT_LIBRARY")
        set(files "$<TARGET_OBJECTS:${target}>")
    endif()
    _archpolicy_restricted_options(${target} "${description}" restricted)
    # The device test is for the machine's own GPUs, so it takes no option that names GPUs.
    list(FILTER options INCLUDE REGEX "^--(allow|strict)")
    _archpolicy_inspect_steps(${target} "${description}" "${options}" steps)
    _archpolicy_write_plan(${target} inspect "${steps};${restricted};--;${files}")

    get_property(require_gpu TARGET ${kernel} PROPERTY _archpolicy_require_gpu)
    _archpolicy_awaits_device_link(${target} "${description}" awaits_link)
    set(steps "# The built file and the test kernel;verify;${options};${restricted}")
    if(require_gpu)
        list(APPEND steps --require-gpu -- "${files}" "$<TARGET_OBJECTS:${kernel}>")
    elseif(awaits_link)
        set(steps "# The test kernel;verify;${options};--;$<TARGET_OBJECTS:${kernel}>")
        set(why "-rdc code loads only once it is linked. Test the target that links ${target}")
        list(APPEND steps "# Skipped: ${why}." skip)
    else()
        list(APPEND steps -- "${files}" "$<TARGET_OBJECTS:${kernel}>")
    endif()
    _archpolicy_write_plan(${target} device "${steps}")
endfunction()

# Whether the target has relocatable device code (-rdc), and leaves the device link to its user.
function(_archpolicy_awaits_device_link target description out)
    _archpolicy_read("${description}" relocatable)
    get_property(type TARGET ${target} PROPERTY TYPE)
    get_property(separable TARGET ${target} PROPERTY CUDA_SEPARABLE_COMPILATION)
    get_property(links_itself TARGET ${target} PROPERTY CUDA_RESOLVE_DEVICE_SYMBOLS)
    set(${out} FALSE PARENT_SCOPE)
    if(type STREQUAL "OBJECT_LIBRARY" OR (type STREQUAL "STATIC_LIBRARY" AND NOT links_itself))
        if(separable OR relocatable)
            set(${out} TRUE PARENT_SCOPE)
        endif()
    endif()
endfunction()

# Sets <out> to the steps of the inspect test. The caller ends the last one with the built file.
# <rules> are the --allow and --strict options.
function(_archpolicy_inspect_steps target description rules out)
    _archpolicy_platform_option(platform)
    _archpolicy_read("${description}" expected selected options compiles)
    # `expected` and `selected` are generator expressions, since they vary with the configuration.
    set(unresolved "$<STREQUAL:${expected},unresolved>")
    set(known "$<AND:$<BOOL:${expected}>,$<NOT:${unresolved}>>")
    set(steps "$<${unresolved}:# Failed: cannot tell which images the target's list promises>")
    if(compiles)
        set(own "objects;${rules};--expect=${expected};--;$<TARGET_OBJECTS:${target}>")
        list(APPEND steps "$<${known}:# The target's own objects;${own}>")
        # Other libraries may be linked in, with lists of their own, so the linked file may have
        # more images. It must have those of its own objects, and those that were selected.
        list(APPEND options "$<${known}:--at-least=${expected}>")
        list(APPEND options "$<$<BOOL:${selected}>:--at-least=${selected}>")
    endif()
    get_property(groups TARGET ${target} PROPERTY _archpolicy_groups)
    foreach(group IN LISTS groups)
        get_property(images TARGET ${target}.archpolicy.${group} PROPERTY _archpolicy_images)
        if(images)
            list(APPEND steps "# The ${group} objects" objects ${rules} "--expect=${images}")
            list(APPEND steps -- "$<TARGET_OBJECTS:${target}.archpolicy.${group}>")
        endif()
    endforeach()
    set(heading "# The built file$<$<NOT:${known}>:, whose objects have no one list to match>")
    set(${out} "${steps};${heading};inspect;--kernels;${platform};${options}" PARENT_SCOPE)
endfunction()

# Writes what `archpolicy ctest` reads; tool/cli/commands/ctest.c has the format.
function(_archpolicy_write_plan target test steps)
    get_property(folder TARGET ${target}.archpolicy.kernel PROPERTY BINARY_DIR)
    file(RELATIVE_PATH top "${folder}" "${CMAKE_BINARY_DIR}")
    get_filename_component(top "./${top}/name" DIRECTORY) # with no slash at its end
    file(
        GENERATE OUTPUT "${folder}/archpolicy/${target}.$<CONFIG>.${test}"
        CONTENT "${CMAKE_BINARY_DIR}\n${top}/\n${steps}\n"
    )
endfunction()
