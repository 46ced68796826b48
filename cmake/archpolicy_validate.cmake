#[[
archpolicy_validate(LIST entry... [GPUS gpu...] [OPTIONAL_GPUS gpu...] [MIN cc] [DRIVER version]
                    [CLOSED] [STRICT] [SOURCES path...] [REQUIRES feature|cc...] [ALLOW rule...]
                    [OUTPUT variable])

Checks a list in CMake syntax and stops the configure on an error. Once CUDA is enabled the list is
judged against its compiler too. OUTPUT receives the list unchanged.
#]]
function(archpolicy_validate)
    cmake_parse_arguments(
        arg
        "CLOSED;STRICT"
        "MIN;DRIVER;OUTPUT;FALLBACK"
        "GPUS;OPTIONAL_GPUS;REQUIRES;ALLOW;SOURCES;LIST"
        ${ARGN}
    )
    _archpolicy_check_arguments(archpolicy_validate
        "${arg_UNPARSED_ARGUMENTS}" "${arg_KEYWORDS_MISSING_VALUES}"
    )
    if(NOT DEFINED arg_LIST)
        message(FATAL_ERROR "archpolicy_validate needs a LIST that is not empty.")
    endif()
    _archpolicy_judging_options("${ARGN}" options)
    _archpolicy_choosing_options("${ARGN}" "${CMAKE_CURRENT_SOURCE_DIR}" choosing)
    set(records "")
    _archpolicy_record(records request call
        OPTIONS "${options};${choosing}"  GIVEN "${arg_LIST}"  IS_VALIDATED TRUE
    )
    _archpolicy_ask(select "${records}" report)
    _archpolicy_show_messages()

    # If the project never calls archpolicy_select, targets with this list get these options.
    get_property(earlier GLOBAL PROPERTY _archpolicy_validated_records)
    set(record "")
    _archpolicy_record(record validated "${arg_LIST}" OPTIONS "${options}")
    set_property(GLOBAL PROPERTY _archpolicy_validated_records "${record}${earlier}")
    if(arg_OUTPUT)
        set(${arg_OUTPUT} "${arg_LIST}" PARENT_SCOPE)
    endif()
endfunction()
