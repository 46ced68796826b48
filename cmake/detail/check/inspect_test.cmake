# The test <target>.archpolicy.inspect. `settings` names a file of variables about the target.
cmake_minimum_required(VERSION 3.20...4.0)
include("${settings}")

# Fails the test if the tool does. Shows its report, without the tables if <detail> is FINDINGS.
function(inspect heading detail)
    execute_process(
        COMMAND "${tool}" inspect --no-config ${ARGN}
        RESULT_VARIABLE code
        OUTPUT_VARIABLE report
    )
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

if(expected STREQUAL "unresolved")
    message(FATAL_ERROR "Cannot tell which images the target's list promises.")
elseif(objects AND NOT expected)
    message(STATUS "The target has no one list, so its objects are not compared with one.")
endif()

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
# coverage. It must still have what its own objects have, and what was selected.
string(REPLACE "," ";" least "${expected},${demanded}")
list(REMOVE_ITEM least "")
list(REMOVE_DUPLICATES least)
list(JOIN least "," least)
if(objects AND least)
    list(APPEND options "--at-least=${least}")
endif()
inspect(
    "The built file"
    TABLES
    --kernels
    ${platform}
    ${options}
    ${restricted}
    --
    ${files}
)
