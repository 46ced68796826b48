cmake_minimum_required(VERSION 3.20)

# In your own project this is wherever you keep ArchPolicy; docs/install.md has the other routes.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/../../cmake")
include(ArchPolicy)
archpolicy_select(POLICY portable)

project(minimal CXX CUDA)
add_library(kernels SHARED kernels.cu)

enable_testing()
archpolicy_add_tests(kernels)
