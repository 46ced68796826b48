# A wheel has this file in places where CMake looks for packages, but where the module cannot lie:
# the Python package, and Scripts on Windows. It goes on to the file of the same name in the module.
get_filename_component(_archpolicy_name "${CMAKE_CURRENT_LIST_FILE}" NAME)
set(_archpolicy_prefix "${CMAKE_CURRENT_LIST_DIR}")
foreach(_archpolicy_level RANGE 4) # lib/python3.x/site-packages/archpolicy is the deepest
    if(EXISTS "${_archpolicy_prefix}/share/cmake/ArchPolicy")
        break()
    endif()
    get_filename_component(_archpolicy_prefix "${_archpolicy_prefix}" DIRECTORY)
endforeach()
include("${_archpolicy_prefix}/share/cmake/ArchPolicy/${_archpolicy_name}")
unset(_archpolicy_name)
unset(_archpolicy_prefix)
unset(_archpolicy_level)
