# CONFIG: a declaration gives the keywords that the call of archpolicy_select leaves out.

# Sets <out> to the call's <arguments>, with those keywords in place of CONFIG.
function(_archpolicy_apply_declaration arguments out)
    list(FIND arguments CONFIG position)
    list(REMOVE_AT arguments ${position})
    list(GET arguments ${position} file)
    list(REMOVE_AT arguments ${position})
    get_filename_component(path "${file}" ABSOLUTE)
    _archpolicy_run(report "" cmake "--config=${path}")
    _archpolicy_read("${report}" error)
    if(error MATCHES "no YAML reader")
        message(
            FATAL_ERROR
            "ArchPolicy cannot read CONFIG ${file}, since its minimal tool has no YAML reader. "
            "Install the full tool and name it in ARCHPOLICY_EXECUTABLE; or include() a file from "
            "`archpolicy export` in place of the module."
        )
    endif()
    _archpolicy_refuse_report("${report}" "CONFIG ${file}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")

    # If the call names any GPUs, none are taken from the file.
    set(given "${arguments}")
    if("GPUS" IN_LIST given OR "MIN" IN_LIST given)
        list(APPEND given GPUS OPTIONAL_GPUS MIN)
    endif()
    list(REMOVE_ITEM given ALLOW) # the rules of the call and of the file both count
    set(keys "policy;gpus;optional_gpus;min;driver;closed;also;requires;sources;allow")
    _archpolicy_read("${report}" ${keys})
    set(taken "")
    foreach(key IN LISTS keys)
        string(TOUPPER ${key} keyword)
        if(NOT ${key} OR keyword IN_LIST given)
            continue()
        endif()
        list(APPEND taken ${key})
        list(APPEND arguments ${keyword})
        if(NOT keyword STREQUAL "CLOSED")
            list(APPEND arguments ${${key}})
        endif()
    endforeach()
    if(taken)
        list(JOIN taken ", " taken)
        message(STATUS "ArchPolicy: using ${taken} from ${file}")
    endif()
    set(${out} "${arguments}" PARENT_SCOPE)
endfunction()
