_archpolicy_minimal_sources("${WIN32}" sources definitions CONFIGURE_DEPENDS)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(archpolicy_core STATIC ${sources})
target_include_directories(archpolicy_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(archpolicy_core PUBLIC ${definitions})
target_link_libraries(archpolicy_core PUBLIC ${CMAKE_DL_LIBS})

if(TARGET archpolicy_libraries)
    file(
        GLOB_RECURSE full_sources
        CONFIGURE_DEPENDS
        document/*.c
        settings/*.c
        lint/*.c
        binary/format/full/*.c
        binary/package/full/*.c
        commands/full/*.c
        cli/commands/full/*.c
        cli/options/full/*.c
        cli/output/full/*.c
    )
    if(WIN32)
        list(APPEND full_sources base/windows/full/thread.c)
    else()
        list(APPEND full_sources base/posix/full/thread.c)
    endif()
    find_package(Threads REQUIRED)
    target_sources(archpolicy_core PRIVATE ${full_sources})
    target_compile_definitions(archpolicy_core PUBLIC ARCHPOLICY_FULL=1)
    target_link_libraries(archpolicy_core PUBLIC archpolicy_libraries ${CMAKE_THREAD_LIBS_INIT})
endif()

add_executable(archpolicy cli/main.c)
target_link_libraries(archpolicy PRIVATE archpolicy_core)
