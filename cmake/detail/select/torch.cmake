# find_package(Torch) turns CMAKE_CUDA_ARCHITECTURES off, and appends flags that it makes from
# TORCH_CUDA_ARCH_LIST to CMAKE_CUDA_FLAGS. So that variable gets the list as well. The directory
# that found Torch then has the keys torch_list, torch_chooser and torch_record.

# Whether find_package(Torch) has turned the list off and added its own flags, in this scope.
function(_archpolicy_torch_is_loaded out)
    set(flags "")
    if(
        (Torch_FOUND OR Caffe2_FOUND)
        AND CMAKE_CUDA_COMPILER_LOADED
        AND NOT CMAKE_CUDA_ARCHITECTURES
    )
        _archpolicy_architecture_flags("${CMAKE_CUDA_FLAGS}" flags)
    endif()
    set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# For archpolicy_select before Torch: sets TORCH_CUDA_ARCH_LIST when Torch first reads it. So a
# project without Torch never gets the variable, and ignores one in the environment.
function(_archpolicy_watch_torch variable access)
    if(access MATCHES "MODIFIED|REMOVED" OR NOT CMAKE_FIND_PACKAGE_NAME MATCHES "^(Torch|Caffe2)$")
        return()
    endif()
    get_property(answered DIRECTORY PROPERTY _archpolicy_torch_list SET)
    _archpolicy_nearest("${CMAKE_CURRENT_SOURCE_DIR}" state directory)
    if(directory AND CMAKE_CUDA_COMPILER_LOADED AND NOT answered)
        _archpolicy_resolve_torch("${directory}" list)
        if(NOT list STREQUAL "")
            set(TORCH_CUDA_ARCH_LIST "${list}" PARENT_SCOPE)
        endif()
        _archpolicy_show_messages_later()
    endif()
endfunction()

# For archpolicy_select after Torch: replaces the flags that Torch has made with those of the list.
function(_archpolicy_replace_torch_flags directory)
    _archpolicy_resolve_torch("${directory}" list)
    if(NOT list STREQUAL "")
        _archpolicy_without_torch_flags(other_flags)
        _archpolicy_torch_flags("${list}" flags)
        _archpolicy_assign(CMAKE_CUDA_FLAGS "${other_flags} ${flags}")
        _archpolicy_assign(CMAKE_CUDA_ARCHITECTURES OFF)
        _archpolicy_assign(TORCH_CUDA_ARCH_LIST "${list}")
    endif()
endfunction()

# Sets <out> to the list for Torch under the request of <directory>, or to nothing if it has none.
function(_archpolicy_resolve_torch directory out)
    set(${out} "" PARENT_SCOPE)
    _archpolicy_get("${directory}" parent)
    set(deciding "${directory}")
    if(parent)
        set(deciding "${parent}")
    endif()
    _archpolicy_get("${deciding}" state chooser arguments)
    _archpolicy_find_torch_list(${chooser} list torch_chooser origin)
    _archpolicy_set("${CMAKE_CURRENT_SOURCE_DIR}" torch_list "")
    if(NOT list STREQUAL "")
        _archpolicy_torch_flags("${list}" flags)
        _archpolicy_request_options("${directory}" options)
        _archpolicy_record_ancestors(records)
        _archpolicy_record(records request call
            OPTIONS "${options}"  GIVEN "${list}"  ORIGIN "${origin}"  CHOOSER ${torch_chooser}
            IS_TORCH TRUE  TORCH_FLAGS "${flags}"
        )
        _archpolicy_ask(select "${records}" report)
        _archpolicy_read("${report}" source images)
    elseif(state STREQUAL "resolved")
        _archpolicy_torch_targets(targets)
        _archpolicy_ask_for_list("${deciding}" report --format=torch ${targets})
        _archpolicy_read("${report}" source formatted formatted_images)
        set(list "${formatted}")
        set(images "${formatted_images}")
        set(torch_chooser ${chooser})
        if(list STREQUAL "")
            _archpolicy_keywords("${arguments}" STRICT)
            set(why
                "Torch takes only TORCH_CUDA_ARCH_LIST, which cannot express it. Set that instead."
            )
            _archpolicy_warn_or_stop("${STRICT}" "ArchPolicy could not apply its list: ${why}")
        endif()
    endif()
    if(list STREQUAL "")
        return()
    endif()
    set(record "")
    _archpolicy_record(record torch "${CMAKE_CURRENT_SOURCE_DIR}"
        REQUEST "${directory}"  IMAGES "${images}"  CHOOSER ${torch_chooser}
        STATUS "TORCH_CUDA_ARCH_LIST=${list} (${source})"
    )
    _archpolicy_set("${CMAKE_CURRENT_SOURCE_DIR}"
        torch_list "${list}"  torch_chooser ${torch_chooser}  torch_record "${record}"
    )
    set(${out} "${list}" PARENT_SCOPE)
endfunction()

# Sets <out> to --targets= with the architectures that this PyTorch accepts. They are listed only in
# its Python code, so for libtorch this gives nothing.
function(_archpolicy_torch_targets out)
    set(${out} "" PARENT_SCOPE)
    foreach(folder IN ITEMS "${Torch_DIR}" "${Caffe2_DIR}")
        set(file "${folder}/../../../utils/cpp_extension.py")
        if(EXISTS "${file}")
            file(READ "${file}" code)
            string(REGEX MATCH "supported_arches = \\[[^]]*" code "${code}")
            string(REGEX MATCHALL "[0-9]+\\.[0-9][a-z]?" targets "${code}")
            list(JOIN targets "," targets)
            list(TRANSFORM targets PREPEND --targets=)
            set(${out} "${targets}" PARENT_SCOPE)
        endif()
    endforeach()
endfunction()

# Finds a TORCH_CUDA_ARCH_LIST that ranks above the request's <chooser>, and who has set it.
function(_archpolicy_find_torch_list chooser list_out chooser_out origin_out)
    _archpolicy_remember_environment(TORCH_CUDA_ARCH_LIST)
    _archpolicy_author(TORCH_CUDA_ARCH_LIST author)
    _archpolicy_normal_value(TORCH_CUDA_ARCH_LIST own)
    set(environment "${_ARCHPOLICY_TORCH_CUDA_ARCH_LIST}")
    _archpolicy_nearest("${CMAKE_CURRENT_SOURCE_DIR}" torch_chooser earlier)
    if(earlier)
        _archpolicy_get("${earlier}" torch_list torch_chooser)
    endif()
    if(
        own STREQUAL environment
        OR (earlier AND own STREQUAL torch_list AND NOT torch_chooser STREQUAL "project")
    )
        set(own "") # Torch's copy, or ours
    endif()
    if(own STREQUAL "" AND author STREQUAL "project")
        set(own "$CACHE{TORCH_CUDA_ARCH_LIST}")
    endif()

    set(list "")
    set(origin "-DTORCH_CUDA_ARCH_LIST")
    if(author MATCHES "builder|toolchain|unknown")
        set(list "$CACHE{TORCH_CUDA_ARCH_LIST}")
        if(author STREQUAL "toolchain")
            set(origin "the toolchain file")
        elseif(author STREQUAL "unknown")
            set(origin "the cache; it is kept, since who set it cannot be told")
        endif()
    elseif(
        NOT own STREQUAL ""
        AND NOT ARCHPOLICY
        AND NOT ARCHPOLICY_FORCE
        AND NOT chooser MATCHES "builder|toolchain|option"
    )
        set(list "${own}")
        set(author project)
        set(origin "the project's own set()")
    else()
        set(list "${environment}")
        set(author environment)
        set(origin "the environment")
    endif()
    set(${list_out} "${list}" PARENT_SCOPE)
    set(${chooser_out} ${author} PARENT_SCOPE)
    set(${origin_out} "${origin}" PARENT_SCOPE)
endfunction()

# Sets <out> to nvcc's flags for <list>. Projects parse them, so Torch's own function spells them.
function(_archpolicy_torch_flags list out)
    if(COMMAND cuda_select_nvcc_arch_flags)
        cuda_select_nvcc_arch_flags(formatted ${list})
        list(JOIN formatted " " formatted)
    else()
        _archpolicy_run(report "${list}" check --dialect=torch --format=nvcc)
        _archpolicy_read("${report}" formatted)
    endif()
    set(${out} "${formatted}" PARENT_SCOPE)
endfunction()

# Sets <out> to CMAKE_CUDA_FLAGS without the architectures that were appended to the builder's own.
function(_archpolicy_without_torch_flags out)
    set(kept "")
    set(appended "${CMAKE_CUDA_FLAGS}")
    string(FIND "${appended}" "$CACHE{CMAKE_CUDA_FLAGS}" position)
    if(position EQUAL 0)
        set(kept "$CACHE{CMAKE_CUDA_FLAGS}")
        string(LENGTH "${kept}" length)
        string(SUBSTRING "${appended}" ${length} -1 appended)
    endif()
    _archpolicy_architecture_flags("${appended}" words)
    string(APPEND appended " ")
    foreach(word IN LISTS words)
        string(REPLACE " ${word} " " " appended "${appended}")
    endforeach()
    string(STRIP "${kept}${appended}" flags)
    set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# Runs at the end of a directory with feature sources, which Torch's flags must not reach. Flags
# hold for a whole directory, so its other targets get the same images as a list instead.
function(_archpolicy_turn_torch_flags_into_lists)
    if(NOT Torch_FOUND AND NOT Caffe2_FOUND)
        return()
    endif()
    _archpolicy_architecture_flags("${CMAKE_CUDA_FLAGS}" words)
    if(NOT words)
        return()
    endif()
    _archpolicy_nearest("${CMAKE_CURRENT_SOURCE_DIR}" state directory)
    set(list "")
    if(directory)
        _archpolicy_get("${directory}" list)
    endif()
    _archpolicy_compiler_options(compiler)
    get_property(targets DIRECTORY PROPERTY BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(own ${target} CUDA_ARCHITECTURES)
        if(NOT own OR own STREQUAL list) # a target from before Torch has the request's list
            set(own OFF)
        endif()
        string(MD5 key "${own}")
        if(NOT DEFINED report_${key})
            _archpolicy_run(report_${key}
                "${own}" check --dialect=cmake ${compiler} "--flags=${CMAKE_CUDA_FLAGS}"
            )
        endif()
        _archpolicy_read("${report_${key}}" cmake_list)
        if(NOT cmake_list)
            return() # the end of the configure says why
        endif()
        set_property(TARGET ${target} PROPERTY CUDA_ARCHITECTURES "${cmake_list}")
    endforeach()
    _archpolicy_without_torch_flags(other_flags)
    set(CMAKE_CUDA_FLAGS "${other_flags}" PARENT_SCOPE)
endfunction()
