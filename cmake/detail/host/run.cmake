# Runs the tool and reads its JSON.

# Runs `archpolicy <command> <option>... --json -- <operand>` and sets <out> to the report. If there
# is none, it queues an error and gives an empty report. Only --config reads a declaration.
function(_archpolicy_run out operand)
    # gersemi: ignore
    set(${out} "{}" PARENT_SCOPE)
    _archpolicy_tool(tool)
    if(NOT tool)
        return()
    endif()
    if(NOT ARGN MATCHES ";--config=")
        list(APPEND ARGN --no-config)
    endif()
    execute_process(
        COMMAND "${tool}" ${ARGN} --json -- "${operand}"
        RESULT_VARIABLE code
        OUTPUT_VARIABLE report
        ERROR_VARIABLE complaint
    )
    string(JSON schema ERROR_VARIABLE unreadable GET "${report}" schema)
    if(schema STREQUAL "1")
        set(${out} "${report}" PARENT_SCOPE)
    else()
        _archpolicy_say(FATAL_ERROR
            "ArchPolicy: ${tool} gave no report (${code}). It must be of the same release as the "
            "module.\n${complaint}"
        )
    endif()
endfunction()

# Sets a variable for each of the keys that follow to its value in the JSON <object>, or to nothing.
function(_archpolicy_read object)
    # gersemi: ignore
    foreach(key IN LISTS ARGN)
        string(JSON value ERROR_VARIABLE absent GET "${object}" ${key})
        if(absent)
            set(value "")
        endif()
        set(${key} "${value}" PARENT_SCOPE)
    endforeach()
endfunction()

# Sets <out> to the indices of a JSON array, such as 0;1;2.
function(_archpolicy_positions array out)
    string(JSON count ERROR_VARIABLE absent LENGTH "${array}")
    set(positions "")
    if(NOT absent)
        foreach(position RANGE ${count})
            list(APPEND positions ${position})
        endforeach()
        list(POP_BACK positions)
    endif()
    set(${out} "${positions}" PARENT_SCOPE)
endfunction()

# Appends a record to the variable <out>. Pairs of a field and its value follow. The separators are
# characters that no value has; tool/configure/record.c reads this.
function(_archpolicy_record out kind name)
    # gersemi: ignore
    set(text "${${out}}")
    string(ASCII 30 record)
    string(ASCII 31 field)
    string(APPEND text "${record}${kind}${field}${name}")
    foreach(value RANGE 4 ${ARGC} 2)
        math(EXPR key "${value} - 1")
        string(APPEND text "${field}${ARGV${key}}=${ARGV${value}}")
    endforeach()
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Runs the tool on <records>, queues its messages, and sets <out> to its report. <step> is select
# (make or check a list), option (which option of the project is a list made from?) or survey.
function(_archpolicy_ask step records out)
    # gersemi: ignore
    get_property(said GLOBAL PROPERTY _archpolicy_said)
    get_property(queued GLOBAL PROPERTY _archpolicy_queued)
    _archpolicy_record(records build "${CMAKE_SOURCE_DIR}"
        STEP ${step}  CMAKE_VERSION ${CMAKE_VERSION}  CMAKE_MODULE_PATH "${CMAKE_MODULE_PATH}"
        POLICY "${ARCHPOLICY}"  FORCE "${ARCHPOLICY_FORCE}"  STRICT "${ARCHPOLICY_STRICT}"
        ALLOW "${ARCHPOLICY_ALLOW}"  SAID "${said}${queued}"
    )
    _archpolicy_compiler_options(options)
    string(LENGTH "${records}" length)
    if(length GREATER 8000) # a command line on Windows takes no more
        set(file "${CMAKE_BINARY_DIR}/CMakeFiles/ArchPolicy/${step}.records")
        file(WRITE "${file}" "${records}")
        list(APPEND options "--records=${file}")
        set(records "")
    endif()
    _archpolicy_run(report "${records}" cmake ${options})
    _archpolicy_read("${report}" error messages cuda)
    if(cuda AND "${options}" MATCHES "--nvcc=([^;]*)")
        set_property(GLOBAL PROPERTY "_archpolicy_version_of_${CMAKE_MATCH_1}" ${cuda})
    endif()
    if(error)
        _archpolicy_say(FATAL_ERROR "ArchPolicy cannot go on:\n  ${error}")
    endif()
    _archpolicy_positions("${messages}" positions)
    foreach(position IN LISTS positions)
        string(JSON message GET "${messages}" ${position})
        _archpolicy_read("${message}" mode text)
        _archpolicy_say(${mode} "${text}")
    endforeach()
    set(${out} "${report}" PARENT_SCOPE)
endfunction()

# Sets <out> to the records of the current directory and of those above it, where the tool looks for
# the command that has set a list.
function(_archpolicy_record_ancestors out)
    set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
    set(records "")
    while(directory AND NOT CMAKE_SCRIPT_MODE_FILE)
        get_property(above DIRECTORY "${directory}" PROPERTY PARENT_DIRECTORY)
        set(own "")
        _archpolicy_record(own directory "${directory}" PARENT_DIRECTORY "${above}")
        string(PREPEND records "${own}")
        set(directory "${above}")
    endwhile()
    set(${out} "${records}" PARENT_SCOPE)
endfunction()

# Sets <out> to the parts of <flags> that name architectures.
function(_archpolicy_architecture_flags flags out)
    _archpolicy_run(report OFF check --dialect=cmake "--flags=${flags}")
    string(JSON words ERROR_VARIABLE unread GET "${report}" flags words)
    _archpolicy_positions("${words}" positions)
    set(found "")
    foreach(position IN LISTS positions)
        string(JSON word GET "${words}" ${position})
        list(APPEND found "${word}")
    endforeach()
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

# Stops the configure if a report from _archpolicy_run has an error.
function(_archpolicy_refuse_report report subject)
    _archpolicy_read("${report}" error findings)
    _archpolicy_positions("${findings}" positions)
    foreach(position IN LISTS positions)
        string(JSON finding GET "${findings}" ${position})
        _archpolicy_read("${finding}" severity message rule)
        if(severity STREQUAL "error")
            set(error "${message} [${rule}]")
        endif()
    endforeach()
    if(error)
        _archpolicy_say(FATAL_ERROR "ArchPolicy cannot use ${subject}:\n  ${error}")
    endif()
    _archpolicy_show_messages()
endfunction()
