# Takes a pending request up again inside project() and enable_language(CUDA). CMake has no hook
# before its toolchain file, around its detection of a compiler, or after enable_language. So these
# variables of its own modules are watched. _archpolicy_close_requests stops if one never fires.
#
#   CMAKE_HOST_SYSTEM_PROCESSOR     before the toolchain file is read
#   CMAKE_SYSTEM_LOADED             after that
#   CMAKE_CUDA_COMPILER_ID_RUN      first configure: before the compiler's detection, and again
#                                   after its test
#   CMAKE_CUDA_INFORMATION_LOADED   every configure: once the compiler is known, before that test
#
# The list is hidden from the detection, where 3.24 to 3.31 refuse a or f targets that they can
# build, and from the test, which would compile once for each of its targets.

function(_archpolicy_watch_for_hooks)
    variable_watch(CMAKE_CUDA_COMPILER_ID_RUN _archpolicy_watch_language)
    variable_watch(CMAKE_CUDA_INFORMATION_LOADED _archpolicy_watch_language)
endfunction()

# With no edit to the project: -DCMAKE_PROJECT_TOP_LEVEL_INCLUDES=<the module> -DARCHPOLICY=policy
function(_archpolicy_select_if_asked)
    get_property(is_hooked GLOBAL PROPERTY _archpolicy_is_hooked)
    _archpolicy_nearest("${CMAKE_CURRENT_SOURCE_DIR}" state directory)
    if(is_hooked AND NOT directory AND (ARCHPOLICY OR ARCHPOLICY_FORCE))
        _archpolicy_open_request("")
    endif()
endfunction()

# <includer> is the file that has included the module.
function(_archpolicy_start_if_hooked includer)
    set(hooks ${CMAKE_PROJECT_TOP_LEVEL_INCLUDES} ${CMAKE_PROJECT_INCLUDE})
    if("${hooks}" MATCHES "ArchPolicy(\\.cmake)?(;|$)" OR includer IN_LIST hooks)
        set_property(GLOBAL PROPERTY _archpolicy_is_hooked TRUE)
        _archpolicy_select_if_asked()
        _archpolicy_show_messages()
        _archpolicy_hand_over()
    endif()
endfunction()

function(_archpolicy_await_toolchain)
    if(NOT CMAKE_SYSTEM_LOADED AND (CMAKE_TOOLCHAIN_FILE OR DEFINED ENV{CMAKE_TOOLCHAIN_FILE}))
        set_property(GLOBAL PROPERTY _archpolicy_toolchain_step awaited)
        variable_watch(CMAKE_HOST_SYSTEM_PROCESSOR _archpolicy_watch_toolchain)
        variable_watch(CMAKE_SYSTEM_LOADED _archpolicy_watch_toolchain)
    endif()
endfunction()

# The toolchain file would find the list defined, and keep its own to itself. So ours is put aside.
function(_archpolicy_watch_toolchain variable access)
    get_property(step GLOBAL PROPERTY _archpolicy_toolchain_step)
    if(NOT access STREQUAL "MODIFIED_ACCESS")
        return()
    endif()
    set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
    _archpolicy_get("${directory}" state chooser)
    set(may_yield FALSE)
    if(state MATCHES "pending|resolved" AND NOT chooser MATCHES "builder|unknown")
        set(may_yield TRUE)
    endif()
    if(variable STREQUAL "CMAKE_HOST_SYSTEM_PROCESSOR" AND step STREQUAL "awaited")
        set_property(GLOBAL PROPERTY _archpolicy_toolchain_step reading)
        if(may_yield)
            _archpolicy_normal_value(CMAKE_CUDA_ARCHITECTURES normal)
            _archpolicy_set("${directory}"
                aside_normal "${normal}"  aside_entry "$CACHE{CMAKE_CUDA_ARCHITECTURES}"
            )
            _archpolicy_withdraw()
            _archpolicy_set("${directory}" kept_entry "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
            _archpolicy_assign(CMAKE_CUDA_ARCHITECTURES)
        endif()
    elseif(variable STREQUAL "CMAKE_SYSTEM_LOADED" AND step STREQUAL "reading")
        set_property(GLOBAL PROPERTY _archpolicy_toolchain_step done)
        if(may_yield)
            _archpolicy_after_toolchain("${directory}")
        endif()
        _archpolicy_hook_into_project()
    endif()
    _archpolicy_hand_over()
endfunction()

function(_archpolicy_after_toolchain directory)
    _archpolicy_get("${directory}" aside_normal aside_entry kept_entry)
    _archpolicy_normal_value(CMAKE_CUDA_ARCHITECTURES normal)
    if(NOT "$CACHE{CMAKE_CUDA_ARCHITECTURES}" STREQUAL kept_entry)
        _archpolicy_record_author(CMAKE_CUDA_ARCHITECTURES toolchain)
    elseif(normal STREQUAL "")
        if(NOT aside_entry STREQUAL kept_entry)
            _archpolicy_store("${directory}" "${aside_entry}")
        endif()
        if(NOT aside_normal STREQUAL "")
            _archpolicy_assign(CMAKE_CUDA_ARCHITECTURES "${aside_normal}")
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

# Sets <out> to hide, reveal or nothing.
function(_archpolicy_language_step variable file out)
    get_property(hidden GLOBAL PROPERTY _archpolicy_hidden SET)
    set(step "")
    if(file MATCHES "CMakeDetermineCUDACompiler")
        set(step hide)
    elseif(variable STREQUAL "CMAKE_CUDA_INFORMATION_LOADED")
        # Either no test follows, or it needs a list.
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
    if(NOT directory) # a setting may have come after the module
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
        _archpolicy_settle("${directory}" "${current}")
        _archpolicy_hook_into_project()
        _archpolicy_show_messages_later()
    endif()
    _archpolicy_hand_over()
endfunction()

# Resolves the request if it is pending. Its list then takes the place of <current>, the variable's
# value, unless the project has set that since the call.
function(_archpolicy_settle directory current)
    get_property(before DIRECTORY "${directory}" PROPERTY _archpolicy_list)
    _archpolicy_reconsider("${directory}")
    _archpolicy_get("${directory}" state replaced)
    if(state STREQUAL "pending")
        _archpolicy_resolve("${directory}")
        # rapids-cmake parks the variable at OFF, and sets its default at the end of project().
        string(COMPARE EQUAL "${replaced}" OFF is_parked)
        _archpolicy_set("${directory}" is_parked ${is_parked})
    endif()
    _archpolicy_get("${directory}" state list formatted)
    if(state STREQUAL "refused")
        return()
    endif()
    set(is_default TRUE)
    if(state STREQUAL "left")
        set(is_default FALSE)
    elseif(
        current STREQUAL before
        OR current MATCHES "^(all-major)?$"
        OR current STREQUAL "${_ARCHPOLICY_CUDAARCHS}"
    )
        # It is ours, or what CMake has put in its place.
    elseif(ARCHPOLICY_FORCE)
        _archpolicy_say(STATUS "ArchPolicy: -DARCHPOLICY_FORCE replaces ${current}")
    else()
        _archpolicy_is_stray_default("${directory}" "${current}" is_default)
    endif()
    if(state STREQUAL "resolved")
        _archpolicy_update_early_targets("${directory}" "${before}" "${list}")
        _archpolicy_assign_output("${directory}" "${formatted}")
    endif()
    if(is_default)
        _archpolicy_publish("${directory}" "${list}")
    else() # the end of the configure judges it, and warns
        _archpolicy_assign(CMAKE_CUDA_ARCHITECTURES "${current}")
    endif()
endfunction()

# nvcc has a default that works. clang's may be one that the toolkit has dropped, so it gets the
# first entry of the request.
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
    _archpolicy_reconsider("${directory}")
    _archpolicy_get("${directory}" arguments state list is_parked)
    _archpolicy_keywords("${arguments}" COMPILER)
    if(state STREQUAL "pending" AND (CMAKE_CUDA_COMPILER_LOADED OR COMPILER))
        set_property(GLOBAL PROPERTY _archpolicy_queued "") # they were for the earlier settings
        if(current STREQUAL "OFF") # the stand-in, left by a refusal
            set(current "${list}")
        endif()
        _archpolicy_settle("${directory}" "${current}")
    elseif(state STREQUAL "resolved" AND is_parked AND NOT current STREQUAL list)
        _archpolicy_say(STATUS "ArchPolicy: the policy replaces the project's ${current}")
        if(directory STREQUAL CMAKE_SOURCE_DIR)
            set(_ARCHPOLICY_REPLACED "${current}" CACHE INTERNAL "")
        endif()
        _archpolicy_publish("${directory}" "${list}")
    endif()
    _archpolicy_set("${directory}" is_parked FALSE)
    _archpolicy_show_messages()
    _archpolicy_hand_over()
endfunction()
