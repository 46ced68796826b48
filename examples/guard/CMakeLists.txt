cmake_minimum_required(VERSION 3.20)

# In your own project this is wherever you keep ArchPolicy; docs/install.md has the other routes.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/../../cmake")
include(ArchPolicy)
archpolicy_select(POLICY portable GPUS a100 h100)

project(guard CXX CUDA)
add_executable(app app.cu)
archpolicy_add_header(app)
