# Install rules, for a prefix, for CPack and for the wheel. All have the same layout.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(programs "${CMAKE_INSTALL_BINDIR}")
set(data "${CMAKE_INSTALL_DATADIR}")
set(manuals "${CMAKE_INSTALL_MANDIR}")
if(SKBUILD)
    # pip unpacks these two into the environment's bin (Scripts on Windows) and its root.
    set(programs "${SKBUILD_SCRIPTS_DIR}")
    set(data "${SKBUILD_DATA_DIR}/share")
    set(manuals "${data}/man")
    set(tool_from_module ../../../bin)
    if(WIN32)
        set(tool_from_module ../../../Scripts)
    endif()
else()
    set(module "${CMAKE_INSTALL_FULL_DATADIR}/cmake/ArchPolicy")
    file(RELATIVE_PATH tool_from_module "${module}" "${CMAKE_INSTALL_FULL_BINDIR}")
    file(RELATIVE_PATH module_from_tool "${CMAKE_INSTALL_FULL_BINDIR}" "${module}")
    target_compile_definitions(archpolicy PRIVATE "MODULE_FROM_TOOL=\"${module_from_tool}\"")
endif()
set(module "${data}/cmake/ArchPolicy")

# The build tree serves as a package too, for `--cmake-dir` and find_package before any install.
set(staged "${PROJECT_BINARY_DIR}/cmake")
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
    foreach(name ArchPolicy ArchPolicyConfig)
        file(
            CONFIGURE
            OUTPUT "${staged}/${name}.cmake"
            CONTENT "include([==[@PROJECT_SOURCE_DIR@/cmake/ArchPolicy.cmake]==])\n"
            @ONLY
        )
    endforeach()
    configure_file(cmake/test_kernel.cu "${staged}/test_kernel.cu" COPYONLY)
endif()
write_basic_package_version_file(
    "${staged}/ArchPolicyConfigVersion.cmake"
    COMPATIBILITY AnyNewerVersion
    ARCH_INDEPENDENT
)
configure_file(packaging/installed.cmake.in installed.cmake @ONLY)

install(TARGETS archpolicy DESTINATION "${programs}")
install(DIRECTORY cmake/ DESTINATION "${module}")
install(FILES "${staged}/ArchPolicyConfigVersion.cmake" DESTINATION "${module}")
install(FILES "${PROJECT_BINARY_DIR}/installed.cmake" DESTINATION "${module}/detail")
if(SKBUILD)
    # find_package looks beside a `bin` on PATH, but only inside a `Scripts`.
    set(places "${SKBUILD_PLATLIB_DIR}/archpolicy")
    if(WIN32)
        list(APPEND places "${programs}")
    endif()
    foreach(place IN LISTS places)
        foreach(name ArchPolicyConfig ArchPolicyConfigVersion)
            install(FILES packaging/forward.cmake DESTINATION "${place}" RENAME ${name}.cmake)
        endforeach()
    endforeach()
endif()
install(FILES packaging/archpolicy.1 DESTINATION "${manuals}/man1")
install(
    FILES packaging/completion.bash
    DESTINATION "${data}/bash-completion/completions"
    RENAME archpolicy
)
install(FILES archpolicy.schema.json DESTINATION "${data}/archpolicy")
install(FILES LICENSE README.md CHANGELOG.md CONTRIBUTING.md DESTINATION "${data}/doc/ArchPolicy")
install(DIRECTORY docs DESTINATION "${data}/doc/ArchPolicy")
set(ARCHPOLICY_NOTICES
    ""
    CACHE FILEPATH
    "The licence of the compiler's runtime, if it is linked in"
)
if(ARCHPOLICY_NOTICES)
    file(READ "${ARCHPOLICY_NOTICES}" runtime)
    string(APPEND notices "${runtime}")
endif()
if(NOT "${notices}" STREQUAL "")
    file(WRITE "${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES" "${notices}")
    install(FILES "${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES" DESTINATION "${data}/doc/ArchPolicy")
endif()

set(CPACK_GENERATOR TGZ)
if(WIN32)
    set(CPACK_GENERATOR ZIP)
endif()
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" system)
set(CPACK_PACKAGE_FILE_NAME "archpolicy-${PROJECT_VERSION}-${system}")
include(CPack)
