# The test <target>.archpolicy.inspect. `settings` names a file of variables about the target.
cmake_minimum_required(VERSION 3.20...4.0)
include("${settings}")

# Fails the test if the tool does. Shows its report, without the tables if <detail> is FINDINGS.
function(inspect heading detail)
    execute_process(COMMAND "${tool}" inspect ${ARGN} RESULT_VARIABLE code OUTPUT_VARIABLE report)
    if(detail STREQUAL "FINDINGS")
        string(REGEX REPLACE "\n(  [^f\n][^\n]*|  future[^\n]*)?" "\n" report "${report}")
        string(REGEX REPLACE "\n+" "\n" report "${report}")
    endif()
    message(STATUS "${heading}\n${report}")
    if(NOT code STREQUAL "0")
        message(SEND_ERROR "${heading}: archpolicy inspect failed (${code})")
    endif()
endfunction()

set(rules "${options}")
list(FILTER rules INCLUDE REGEX "^--(allow|strict)")

# What the list promises, with any keyword expanded.
set(images "")
if(list AND NOT list MATCHES "\\$<")
    execute_process(
        COMMAND "${tool}" check --json --dialect=cmake ${compiler} ${options} -- "${list}"
        OUTPUT_VARIABLE promise
    )
    string(JSON images ERROR_VARIABLE unresolved GET "${promise}" images)
    if(unresolved)
        message(FATAL_ERROR "Cannot tell what the list '${list}' promises.")
    endif()
    string(REGEX MATCHALL "[a-z0-9_]+" images "${images}")
endif()
list(JOIN images "," expected)

if(objects AND expected)
    inspect(
        "The target's own objects"
        FINDINGS
        --closed
        ${rules}
        "--expect=${expected}"
        --
        ${objects}
    )
endif()
foreach(group IN LISTS groups)
    inspect(
        "The ${group} objects"
        FINDINGS
        --closed
        ${rules}
        "--expect=${${group}.images}"
        --
        ${${group}.objects}
    )
endforeach()

# Other libraries may be linked in, with lists of their own, so the linked file is judged for
# coverage. It must still be at least what its own objects are.
list(FILTER compiler INCLUDE REGEX "^--platform")
inspect(
    "The built file"
    TABLES
    ${compiler}
    ${options}
    ${restricted}
    --
    ${files}
)
if(objects AND expected AND NOT rules MATCHES "missing-image")
    execute_process(
        COMMAND "${tool}" inspect --json -- ${files}
        OUTPUT_VARIABLE report
    )
    string(JSON count LENGTH "${report}" files)
    set(present "")
    foreach(number RANGE 1 ${count})
        math(EXPR index "${number} - 1")
        string(JSON linked GET "${report}" files ${index} images)
        string(JSON leftover GET "${report}" files ${index} leftover_images)
        # A device link keeps the PTX of its inputs beside it, but their cubins are never loaded.
        string(REPLACE "sm_" "" leftover "${leftover}")
        string(APPEND present "${linked}${leftover}")
    endforeach()
    # LTO IR stands for the cubin that a later link makes of it.
    string(REPLACE "lto_" "sm_" present "${present}")
    foreach(image IN LISTS images)
        if(NOT present MATCHES "\"${image}\"")
            message(
                SEND_ERROR
                "The built file lacks ${image}, which its list promises. [missing-image]"
            )
        endif()
    endforeach()
endif()
