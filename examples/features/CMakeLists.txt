# One matrix product with three kernels: generic, Hopper's wgmma, and the block-scaled MMA of
# Blackwell's RTX parts. Each special kernel is built only where it can be, and chosen at run time.
cmake_minimum_required(VERSION 3.20)

list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/../../cmake")
include(ArchPolicy)
archpolicy_select(POLICY portable)

project(features CXX CUDA)
add_library(tile SHARED tile.cu)
target_include_directories(tile PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
archpolicy_add_sources(tile FEATURE wgmma SOURCES tile_wgmma.cu)
archpolicy_add_sources(tile FEATURE block-scaled-mma SOURCES tile_block_scaled.cu)

add_executable(tile_demo demo.cpp)
target_link_libraries(tile_demo PRIVATE tile)

enable_testing()
archpolicy_add_tests(tile)
add_test(NAME tile_demo COMMAND tile_demo)
set_tests_properties(tile_demo PROPERTIES SKIP_RETURN_CODE 77)
