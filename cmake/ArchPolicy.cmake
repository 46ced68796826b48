# ArchPolicy chooses, checks and proves a project's CUDA architectures. See docs/cmake.md.
# detail/lifecycle.cmake tells how it works.
#
#   include(ArchPolicy)
#   archpolicy_select(POLICY portable)

if(CMAKE_VERSION VERSION_LESS 3.20)
    message(FATAL_ERROR "ArchPolicy needs CMake 3.20 or later; this is ${CMAKE_VERSION}.")
endif()

# Functions keep the policy settings that they were defined under.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...4.0)

# If a project and its dependency each bring a copy of the module, only the first is loaded.
if(NOT COMMAND archpolicy_select)
    include("${CMAKE_CURRENT_LIST_DIR}/detail/lifecycle.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/settings.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/state.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/check/record.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/check/survey.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/check/targets.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/host/compiler.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/host/run.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/host/tool.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/select/author.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/select/cache_entry.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/select/declaration.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/select/evidence.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/select/hooks.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/select/last_checks.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/select/own_option.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/select/request.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/select/resolve.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/detail/select/torch.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/archpolicy_add_header.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/archpolicy_add_sources.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/archpolicy_add_tests.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/archpolicy_select.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/archpolicy_validate.cmake")
    _archpolicy_start()
    _archpolicy_start_if_injected("${CMAKE_PARENT_LIST_FILE}")
endif()
_archpolicy_mark_directory_for_check()

cmake_policy(POP)
