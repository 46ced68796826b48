# A directory's request: who decides its list. Its keys are:
#
#   arguments       of the call
#   state           pending, resolved or refused; or left, if the project is to make the list
#   policy, given   one of the two is set
#   chooser         builder, toolchain, unknown, parent, option, project, environment, or policy
#   origin          the same in words, for the status line
#   parent          the directory whose list it inherits
#   replaced        the project's own list, where a stronger choice has taken its place
#   settings        those that it was decided under
#   list            what CMAKE_CUDA_ARCHITECTURES was given

# Records the current directory's request, and hands the project as much as is known.
function(_archpolicy_open_request arguments)
    set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
    _archpolicy_keywords("${arguments}" OUTPUT FORMAT COMPILER)
    _archpolicy_claim_directory()
    _archpolicy_await_toolchain()
    _archpolicy_note_options("${directory}" "${arguments}")
    _archpolicy_decide("${arguments}")
    _archpolicy_reconsider("${directory}")
    _archpolicy_get(
        "${directory}"
        state
        policy
        given
        chooser
        parent
        replaced
    )
    _archpolicy_torch_is_loaded(has_torch)
    _archpolicy_is_left_to_option("${directory}" is_left_to_option)
    if(COMPILER)
        _archpolicy_name_compiler("${COMPILER}")
    endif()

    if(state STREQUAL "left")
        _archpolicy_set("${directory}" list "${given}")
        _archpolicy_withdraw()
        if(NOT FORMAT)
            _archpolicy_assign_output("${directory}" "${given}")
        endif()
    elseif(CMAKE_CUDA_COMPILER_LOADED OR COMPILER OR (CUDA_NVCC_EXECUTABLE AND FORMAT))
        _archpolicy_resolve("${directory}")
        _archpolicy_get("${directory}" state list)
        if(state STREQUAL "resolved" AND NOT has_torch)
            _archpolicy_publish("${directory}" "${list}")
        endif()
    elseif(is_left_to_option)
        _archpolicy_set("${directory}" list "${replaced}")
        _archpolicy_withdraw()
        _archpolicy_watch_for_guard("${directory}")
    else()
        # The variable is defined meanwhile, so that a project's guarded default stays out of the
        # way. Code that copies it too early gets a list that is broad, not one that is wrong.
        set(list "${given}")
        if(parent)
            _archpolicy_get("${parent}" list)
        elseif(policy)
            set(list all-major)
            set_property(GLOBAL PROPERTY _archpolicy_had_placeholder TRUE)
        endif()
        _archpolicy_set("${directory}" list "${list}")
        _archpolicy_publish("${directory}" "${list}")
    endif()
    if(has_torch)
        _archpolicy_replace_torch_flags("${directory}")
    endif()
endfunction()

# Sets <out> to the directory above whose request still holds here, or to nothing.
function(_archpolicy_inherited_request out)
    get_property(above DIRECTORY PROPERTY PARENT_DIRECTORY)
    _archpolicy_nearest("${above}" state directory)
    set(${out} "" PARENT_SCOPE)
    if(NOT directory)
        return()
    endif()
    _archpolicy_get("${directory}" list parent)
    _archpolicy_torch_is_loaded(has_torch)
    if(NOT has_torch AND NOT "${CMAKE_CUDA_ARCHITECTURES}" STREQUAL list)
        return()
    elseif(parent)
        set(directory "${parent}")
    endif()
    set(${out} "${directory}" PARENT_SCOPE)
endfunction()

# Finds the strongest choice, apart from those that _archpolicy_reconsider looks at.
function(_archpolicy_decide arguments)
    _archpolicy_remember_environment(CUDAARCHS)
    _archpolicy_author(CMAKE_CUDA_ARCHITECTURES author)
    _archpolicy_earlier_list(${author} earlier setter)
    _archpolicy_inherited_request(inherited)
    set(policy "")
    set(parent "")
    set(given "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    set(chooser ${author})
    if(author STREQUAL "builder")
        set(origin "-DCMAKE_CUDA_ARCHITECTURES")
    elseif(setter STREQUAL "toolchain")
        set(given "${earlier}")
        set(chooser toolchain)
        set(origin "the toolchain file")
    elseif(author STREQUAL "toolchain")
        set(origin "the toolchain file")
    elseif(author STREQUAL "unknown")
        set(origin "the cache; it is kept, since who set it cannot be told")
    elseif(inherited)
        _archpolicy_get("${inherited}" policy given)
        set(parent "${inherited}")
        set(chooser parent)
        set(origin "the parent project")
    elseif(NOT earlier STREQUAL "")
        set(given "${earlier}")
        set(chooser project)
        set(origin "an earlier set(CMAKE_CUDA_ARCHITECTURES)")
        if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
            set(origin "the parent project")
        endif()
    elseif(NOT "${_ARCHPOLICY_CUDAARCHS}" STREQUAL "")
        set(given "${_ARCHPOLICY_CUDAARCHS}")
        set(chooser environment)
        set(origin "CUDAARCHS")
    else()
        _archpolicy_own_policy("${arguments}" policy)
        set(given "")
        set(chooser policy)
        set(origin "POLICY")
    endif()
    # With our entry in the cache the project will not set its default again, so that is kept for
    # the day when the policy is taken back. A set() that comes whatever the cache holds is not.
    set(keeps_default FALSE)
    if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
        unset(_ARCHPOLICY_REPLACED CACHE)
        if(NOT author STREQUAL "archpolicy" OR NOT setter STREQUAL "project")
            set(keeps_default TRUE)
        endif()
    endif()
    # gersemi: off
    _archpolicy_set("${CMAKE_CURRENT_SOURCE_DIR}"
        arguments "${arguments}"  policy "${policy}"  given "${given}"  chooser ${chooser}
        origin "${origin}"  parent "${parent}"  replaced ""  keeps_default ${keeps_default}
        settings undecided)
    # gersemi: on
endfunction()

function(_archpolicy_own_policy arguments out)
    _archpolicy_keywords("${arguments}" POLICY)
    if("${POLICY}" STREQUAL "")
        set(POLICY portable)
    endif()
    set(${out} "${POLICY}" PARENT_SCOPE)
endfunction()

# Applies what whoever builds has set. A toolchain file or a project's include may set more later,
# so the hooks call this again. A request whose settings have changed is pending once more.
function(_archpolicy_reconsider directory)
    _archpolicy_get(
        "${directory}"
        arguments
        settings
        policy
        given
        chooser
        origin
        replaced
        keeps_default
    )
    _archpolicy_keywords("${arguments}" OPTION)
    _archpolicy_builders_value("${OPTION}" value)
    _archpolicy_current_settings(current)
    if(NOT value STREQUAL "")
        string(REPLACE ";" "," setting "${OPTION}=${value}")
        list(APPEND current "${setting}")
        _archpolicy_note_option("${directory}" ${OPTION} "${value}" IS_DECLARED)
    elseif(chooser STREQUAL "option")
        return() # the project has removed it since
    endif()
    if(current STREQUAL settings)
        return()
    endif()

    if(chooser STREQUAL "project" AND (ARCHPOLICY OR ARCHPOLICY_FORCE OR NOT value STREQUAL ""))
        set(replaced "${given}")
        if(keeps_default)
            set(_ARCHPOLICY_REPLACED "${replaced}" CACHE INTERNAL "")
        endif()
    endif()
    if(NOT chooser MATCHES "project|environment|policy")
        # A stronger choice stands.
    elseif(NOT value STREQUAL "")
        set(policy "")
        set(given "${value}")
        set(chooser option)
        set(origin "-D${OPTION}")
    elseif(ARCHPOLICY)
        set(policy "${ARCHPOLICY}")
        set(origin "-DARCHPOLICY")
    elseif(ARCHPOLICY_FORCE AND chooser STREQUAL "project")
        _archpolicy_own_policy("${arguments}" policy)
        set(origin "POLICY")
    endif()
    if(policy AND NOT chooser STREQUAL "parent")
        set(given "")
        set(chooser policy)
    endif()
    _archpolicy_state_for("${given}" state)
    # gersemi: off
    _archpolicy_set("${directory}"
        settings "${current}"  state ${state}  policy "${policy}"  given "${given}"
        chooser ${chooser}  origin "${origin}"  replaced "${replaced}")
    # gersemi: on
endfunction()

# Sets <out> to the list that the project or the toolchain file has set so far, and <setter> to
# project, toolchain, or cache if it is in the cache.
function(_archpolicy_earlier_list author out setter)
    _archpolicy_normal_value(CMAKE_CUDA_ARCHITECTURES list)
    _archpolicy_torch_is_loaded(is_torchs)
    get_property(ours DIRECTORY PROPERTY _archpolicy_list)
    get_property(chooser DIRECTORY PROPERTY _archpolicy_chooser)
    if(is_torchs OR (list STREQUAL "${ours}" AND NOT chooser MATCHES "project|toolchain"))
        set(list "")
    endif()
    set(${setter} cache PARENT_SCOPE)
    if(NOT list STREQUAL "")
        set(${setter} project PARENT_SCOPE)
        _archpolicy_toolchain_sets(CMAKE_CUDA_ARCHITECTURES "${list}" "" in_toolchain)
        set(in_project "")
        if(in_toolchain)
            _archpolicy_project_sets(CMAKE_CUDA_ARCHITECTURES "${list}" "" in_project)
        endif()
        if(in_toolchain STREQUAL "value" OR (in_toolchain AND NOT in_project))
            set(${setter} toolchain PARENT_SCOPE)
        endif()
    elseif(author STREQUAL "project")
        set(list "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    elseif(author STREQUAL "archpolicy")
        set(list "${_ARCHPOLICY_REPLACED}")
    endif()
    set(${out} "${list}" PARENT_SCOPE)
endfunction()

# A word that CMake gives no architectures for, OFF or a project's own keyword, is left to it.
function(_archpolicy_state_for list out)
    set(${out} pending PARENT_SCOPE)
    if(list MATCHES "^[A-Za-z][A-Za-z_-]*$" AND NOT list MATCHES "^(all|all-major|native)$")
        set(${out} left PARENT_SCOPE)
    endif()
endfunction()

# Whoever builds may have made their list for one GPU alone.
function(_archpolicy_is_builders chooser out)
    string(REGEX MATCH "builder|toolchain|environment|unknown|option" found "${chooser}")
    set(${out} "${found}" PARENT_SCOPE)
endfunction()
