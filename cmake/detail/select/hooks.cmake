# Takes a pending request up again inside project() and enable_language(CUDA). CMake has no hook
# before its toolchain file, around its detection of a compiler, or after enable_language. So these
# variables of its own modules are watched. _archpolicy_check_requests stops if one never fires.
#
#   CMAKE_HOST_SYSTEM_PROCESSOR     before the toolchain file is read
#   CMAKE_SYSTEM_LOADED             after that
#   CMAKE_CUDA_COMPILER_ID_RUN      first configure: before the compiler's detection, and again
#                                   after its test
#   CMAKE_CUDA_INFORMATION_LOADED   every configure: once the compiler is known, before that test
#
# The list is hidden during the detection, where CMake 3.24 to 3.31 refuse targets such as 100f that
# they can build. It is hidden during the test too, which would compile once for each entry.

# Makes the request for a project that does not call archpolicy_select, if the builder has injected
# the module: -DCMAKE_PROJECT_TOP_LEVEL_INCLUDES=<the module> -DARCHPOLICY=policy
function(_archpolicy_select_if_asked)
    get_property(is_injected GLOBAL PROPERTY _archpolicy_is_injected)
    _archpolicy_nearest("${CMAKE_CURRENT_SOURCE_DIR}" state directory)
    if(is_injected AND NOT directory AND (ARCHPOLICY OR ARCHPOLICY_FORCE))
        _archpolicy_open_request("")
    endif()
endfunction()

# <includer> is the file that has included the module.
function(_archpolicy_start_if_injected includer)
    set(hooks ${CMAKE_PROJECT_TOP_LEVEL_INCLUDES} ${CMAKE_PROJECT_INCLUDE})
    if("${hooks}" MATCHES "ArchPolicy(\\.cmake)?(;|$)" OR includer IN_LIST hooks)
        set_property(GLOBAL PROPERTY _archpolicy_is_injected TRUE)
        _archpolicy_select_if_asked()
        _archpolicy_show_messages()
        _archpolicy_apply_assignments()
    endif()
endfunction()

function(_archpolicy_await_toolchain)
    if(NOT CMAKE_SYSTEM_LOADED AND (CMAKE_TOOLCHAIN_FILE OR DEFINED ENV{CMAKE_TOOLCHAIN_FILE}))
        set_property(GLOBAL PROPERTY _archpolicy_toolchain_step awaited)
        variable_watch(CMAKE_HOST_SYSTEM_PROCESSOR _archpolicy_watch_toolchain)
        variable_watch(CMAKE_SYSTEM_LOADED _archpolicy_watch_toolchain)
    endif()
endfunction()

# A toolchain file often sets its list under if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES). So the
# variable is saved and removed while CMake reads that file.
function(_archpolicy_watch_toolchain variable access)
    get_property(step GLOBAL PROPERTY _archpolicy_toolchain_step)
    if(NOT access STREQUAL "MODIFIED_ACCESS")
        return()
    endif()
    set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
    _archpolicy_get("${directory}" state chooser)
    set(toolchain_may_win FALSE)
    if(state MATCHES "pending|resolved" AND NOT chooser MATCHES "builder|unknown")
        set(toolchain_may_win TRUE)
    endif()
    if(variable STREQUAL "CMAKE_HOST_SYSTEM_PROCESSOR" AND step STREQUAL "awaited")
        set_property(GLOBAL PROPERTY _archpolicy_toolchain_step reading)
        if(toolchain_may_win)
            _archpolicy_normal_value(CMAKE_CUDA_ARCHITECTURES normal)
            _archpolicy_set("${directory}"
                saved_normal "${normal}"  saved_entry "$CACHE{CMAKE_CUDA_ARCHITECTURES}"
            )
            _archpolicy_remove_from_cache()
            _archpolicy_set("${directory}" entry_before "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
            _archpolicy_assign(CMAKE_CUDA_ARCHITECTURES)
        endif()
    elseif(variable STREQUAL "CMAKE_SYSTEM_LOADED" AND step STREQUAL "reading")
        set_property(GLOBAL PROPERTY _archpolicy_toolchain_step done)
        if(toolchain_may_win)
            _archpolicy_after_toolchain("${directory}")
        endif()
        _archpolicy_hook_into_project()
    endif()
    _archpolicy_apply_assignments()
endfunction()

# If the toolchain file has set a list, that becomes the request's. Otherwise ours is put back.
function(_archpolicy_after_toolchain directory)
    _archpolicy_get("${directory}" saved_normal saved_entry entry_before)
    _archpolicy_normal_value(CMAKE_CUDA_ARCHITECTURES normal)
    if(NOT "$CACHE{CMAKE_CUDA_ARCHITECTURES}" STREQUAL entry_before)
        _archpolicy_record_author(CMAKE_CUDA_ARCHITECTURES toolchain)
    elseif(normal STREQUAL "")
        if(NOT saved_entry STREQUAL entry_before)
            _archpolicy_write_to_cache("${directory}" "${saved_entry}")
        endif()
        if(NOT saved_normal STREQUAL "")
            _archpolicy_assign(CMAKE_CUDA_ARCHITECTURES "${saved_normal}")
        endif()
        return()
    endif()
    set(given "${CMAKE_CUDA_ARCHITECTURES}")
    _archpolicy_state_for("${given}" state)
    _archpolicy_set("${directory}"
        state ${state}  policy ""  given "${given}"  list "${given}"  chooser toolchain
        origin "the toolchain file"
    )
endfunction()

# <file> has just set <variable>. Sets <out> to what to do with the list: hide, reveal or nothing.
function(_archpolicy_language_step variable file out)
    get_property(hidden GLOBAL PROPERTY _archpolicy_hidden SET)
    set(step "")
    if(file MATCHES "CMakeDetermineCUDACompiler")
        set(step hide)
    elseif(variable STREQUAL "CMAKE_CUDA_INFORMATION_LOADED")
        # Reveal it now if no test of the compiler follows, or if the test needs a list (clang's).
        if(NOT hidden OR CMAKE_CUDA_COMPILER_FORCED OR CMAKE_CUDA_COMPILER_ID STREQUAL "Clang")
            set(step reveal)
        endif()
    elseif(hidden AND CMAKE_CUDA_INFORMATION_LOADED)
        set(step reveal)
    endif()
    set(${out} "${step}" PARENT_SCOPE)
endfunction()

function(_archpolicy_watch_language variable access value file)
    if(NOT access STREQUAL "MODIFIED_ACCESS")
        return()
    endif()
    _archpolicy_language_step(${variable} "${file}" step)
    if(step STREQUAL "")
        return()
    endif()
    set(current "${CMAKE_CUDA_ARCHITECTURES}")
    _archpolicy_nearest("${CMAKE_CURRENT_SOURCE_DIR}" state directory)
    if(NOT directory) # ARCHPOLICY may have been set after the module was included
        _archpolicy_select_if_asked()
        _archpolicy_nearest("${CMAKE_CURRENT_SOURCE_DIR}" state directory)
        get_property(current DIRECTORY PROPERTY _archpolicy_list)
    endif()
    if(step STREQUAL "reveal")
        _archpolicy_remember_toolkit()
    endif()
    if(directory AND step STREQUAL "hide")
        set_property(GLOBAL PROPERTY _archpolicy_hidden "${current}")
        _archpolicy_list_for_detection(stand_in)
        _archpolicy_assign(CMAKE_CUDA_ARCHITECTURES "${stand_in}")
    elseif(directory)
        get_property(hidden GLOBAL PROPERTY _archpolicy_hidden)
        set_property(GLOBAL PROPERTY _archpolicy_hidden)
        if(DEFINED hidden)
            set(current "${hidden}")
        endif()
        _archpolicy_take_up_request("${directory}" "${current}")
        _archpolicy_hook_into_project()
        _archpolicy_show_messages_later()
    endif()
    _archpolicy_apply_assignments()
endfunction()

# Resolves the request if it is pending. Its list then takes the place of <current>, the variable's
# value, unless the project has set that since the call.
function(_archpolicy_take_up_request directory current)
    get_property(before DIRECTORY "${directory}" PROPERTY _archpolicy_list)
    _archpolicy_apply_settings("${directory}")
    _archpolicy_get("${directory}" state replaced)
    if(state STREQUAL "pending")
        _archpolicy_resolve("${directory}")
        # rapids-cmake sets the variable to OFF first, and to its default at the end of project().
        string(COMPARE EQUAL "${replaced}" OFF was_off)
        _archpolicy_set("${directory}" was_off ${was_off})
    endif()
    _archpolicy_get("${directory}" state list formatted)
    if(state STREQUAL "refused")
        return()
    endif()
    set(is_replaced TRUE)
    if(state STREQUAL "left")
        set(is_replaced FALSE)
    elseif(
        current STREQUAL before
        OR current MATCHES "^(all-major)?$"
        OR current STREQUAL "${_ARCHPOLICY_CUDAARCHS}"
    )
        # The value is the module's own, or CMake's copy of CUDAARCHS.
    elseif(ARCHPOLICY_FORCE)
        _archpolicy_say(STATUS "ArchPolicy: -DARCHPOLICY_FORCE replaces ${current}")
    else()
        _archpolicy_is_unwanted_default("${directory}" "${current}" is_replaced)
    endif()
    if(state STREQUAL "resolved")
        _archpolicy_update_early_targets("${directory}" "${before}" "${list}")
        _archpolicy_assign_output("${directory}" "${formatted}")
    endif()
    if(is_replaced)
        _archpolicy_set_list_variable("${directory}" "${list}")
    else() # the end of the configure judges it, and warns
        _archpolicy_assign(CMAKE_CUDA_ARCHITECTURES "${current}")
    endif()
endfunction()

# Sets <out> to the list for CMake's detection of the compiler. That is OFF for nvcc, whose default
# works. clang's default may be a target that the toolkit has dropped, so it gets the first entry.
function(_archpolicy_list_for_detection out)
    set(${out} OFF PARENT_SCOPE)
    if(NOT CMAKE_CUDA_COMPILER MATCHES "clang[^/]*$")
        return()
    endif()
    set(list "${CMAKE_CUDA_ARCHITECTURES}")
    if(NOT list MATCHES "^[0-9]")
        # The toolkit is not known yet. The newest has the fewest old targets.
        _archpolicy_run(report portable suggest "--clang=${CMAKE_CUDA_COMPILER}")
        _archpolicy_read("${report}" list)
    endif()
    if(list MATCHES "^[0-9]+")
        set(${out} ${CMAKE_MATCH_0} PARENT_SCOPE)
    endif()
endfunction()

# A target that was created before CUDA was enabled has a copy of the placeholder.
function(_archpolicy_update_early_targets directory placeholder list)
    get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_property(own TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
        if("${own}" STREQUAL "${placeholder}")
            set_property(TARGET ${target} PROPERTY CUDA_ARCHITECTURES "${list}")
        endif()
    endforeach()
    get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
    list(REMOVE_ITEM children "${directory}")
    foreach(child IN LISTS children)
        get_property(selects DIRECTORY "${child}" PROPERTY _archpolicy_state SET)
        if(NOT selects)
            _archpolicy_update_early_targets("${child}" "${placeholder}" "${list}")
        endif()
    endforeach()
endfunction()

# Has the project() that is running end with project_hook.cmake, after the project's own hooks.
function(_archpolicy_hook_into_project)
    set(hook CMAKE_PROJECT_${PROJECT_NAME}_INCLUDE)
    set(file "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/project_hook.cmake")
    if(NOT "${${hook}}" STREQUAL file)
        _archpolicy_set("${CMAKE_CURRENT_SOURCE_DIR}" project_hook "${${hook}}")
        _archpolicy_assign(${hook} "${file}")
    endif()
endfunction()

# Called by project_hook.cmake. CMAKE_PROJECT_INCLUDE has run by now, and may have had settings.
function(_archpolicy_after_project)
    _archpolicy_nearest("${CMAKE_CURRENT_SOURCE_DIR}" state directory)
    if(NOT directory)
        return()
    endif()
    set(current "${CMAKE_CUDA_ARCHITECTURES}")
    _archpolicy_apply_settings("${directory}")
    _archpolicy_get("${directory}" arguments state list was_off)
    _archpolicy_keywords("${arguments}" COMPILER)
    if(state STREQUAL "pending" AND (CMAKE_CUDA_COMPILER_LOADED OR COMPILER))
        set_property(GLOBAL PROPERTY _archpolicy_queued "") # made under the earlier settings
        if(current STREQUAL "OFF") # the list for the detection, which a refusal has left in place
            set(current "${list}")
        endif()
        _archpolicy_take_up_request("${directory}" "${current}")
    elseif(state STREQUAL "resolved" AND was_off AND NOT current STREQUAL list)
        _archpolicy_say(STATUS "ArchPolicy: the policy replaces the project's ${current}")
        if(directory STREQUAL CMAKE_SOURCE_DIR)
            set(_ARCHPOLICY_REPLACED "${current}" CACHE INTERNAL "")
        endif()
        _archpolicy_set_list_variable("${directory}" "${list}")
    endif()
    _archpolicy_set("${directory}" was_off FALSE)
    _archpolicy_show_messages()
    _archpolicy_apply_assignments()
endfunction()
