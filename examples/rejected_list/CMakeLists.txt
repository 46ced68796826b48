# The list that onnxruntime 1.23 shipped, less the two targets that CUDA 13 has dropped. CMake and
# nvcc take it without a word, and nothing runs on an RTX 5090.
#
#   cmake -B build               stops, and prints the corrected list
#   cmake -B build -DFIXED=ON    builds with it
cmake_minimum_required(VERSION 3.20)

option(FIXED "Use the corrected list" OFF)
if(FIXED)
    set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90a-real;90-virtual")
else()
    set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90a-real;90a-virtual")
endif()

list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/../../cmake")
include(ArchPolicy)
archpolicy_select(POLICY portable) # a list that is set already is validated, and left as it is

project(rejected_list CXX CUDA)
add_library(kernels SHARED ../minimal/kernels.cu)

enable_testing()
archpolicy_add_tests(kernels)
