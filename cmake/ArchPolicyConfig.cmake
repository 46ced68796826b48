# For find_package(ArchPolicy).
include("${CMAKE_CURRENT_LIST_DIR}/ArchPolicy.cmake")
