# Writes down the directories, targets and sources of the build for the tool, without judging any.
# This visits every target and source, so it does as little as it can for each.

# Sets <out> to a record for each of <targets>. <kind> is target, or library for an imported one or
# an alias. Further arguments name more properties to record.
function(_archpolicy_record_targets kind targets out)
    # gersemi: ignore
    string(ASCII 30 record)
    string(ASCII 31 field)
    set(properties TYPE ARCHPOLICY_CLOSED ARCHPOLICY_ALLOW ${ARGN})
    list(APPEND properties INTERFACE_COMPILE_OPTIONS INTERFACE_LINK_LIBRARIES INTERFACE_SOURCES)
    list(TRANSFORM properties REPLACE ".+" "${field}\\0=@_archpolicy_\\0@" OUTPUT_VARIABLE template)
    string(JOIN "" template "${record}${kind}${field}@target@" ${template})
    set(records "")
    foreach(target IN LISTS targets)
        foreach(property IN LISTS properties)
            get_property(_archpolicy_${property} TARGET ${target} PROPERTY ${property})
        endforeach()
        string(CONFIGURE "${template}" text @ONLY)
        string(APPEND records "${text}")
    endforeach()
    set(${out} "${records}" PARENT_SCOPE)
endfunction()

# Sets <out> to the records of <directory>, of its targets and of their sources.
function(_archpolicy_record_directory directory configurations out)
    set(records "")
    _archpolicy_get("${directory}" marked torch_record)
    _archpolicy_record(records directory "${directory}" IS_MARKED "${marked}")
    string(ASCII 31 field)
    foreach(property PARENT_DIRECTORY BINARY_DIR COMPILE_DEFINITIONS)
        get_directory_property(value DIRECTORY "${directory}" ${property})
        string(APPEND records "${field}${property}=${value}")
    endforeach()
    list(TRANSFORM configurations TOUPPER)
    list(TRANSFORM configurations PREPEND CMAKE_CUDA_FLAGS_ OUTPUT_VARIABLE flags)
    set(variables PROJECT_SOURCE_DIR CMAKE_CUDA_ARCHITECTURES CMAKE_CUDA_FLAGS CUDA_NVCC_FLAGS)
    foreach(variable IN LISTS variables flags)
        get_directory_property(value DIRECTORY "${directory}" DEFINITION ${variable})
        string(APPEND records "${field}${variable}=${value}")
    endforeach()

    # Only these versions of CMake get a list wrong under link-time optimization.
    set(switches "")
    if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25 AND CMAKE_VERSION VERSION_LESS 3.28)
        list(TRANSFORM configurations PREPEND _ OUTPUT_VARIABLE endings)
        foreach(ending "" ${endings})
            list(APPEND switches INTERPROCEDURAL_OPTIMIZATION${ending})
        endforeach()
    endif()
    get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
    _archpolicy_record_targets(target
        "${targets}" of_targets SOURCES CUDA_ARCHITECTURES COMPILE_FLAGS COMPILE_OPTIONS
        COMPILE_DEFINITIONS LINK_LIBRARIES INCLUDE_DIRECTORIES INTERFACE_INCLUDE_DIRECTORIES
        INTERFACE_SYSTEM_INCLUDE_DIRECTORIES ${switches}
    )
    string(REGEX MATCHALL "${field}SOURCES=[^${field}]*" sources "${of_targets}")
    string(REPLACE "${field}SOURCES=" "" sources "${sources}")
    _archpolicy_record_sources("${directory}" "${sources}" of_sources)
    set(of_findcuda "")
    if(COMMAND cuda_wrap_srcs AND sources MATCHES "_generated_")
        _archpolicy_record_findcuda_objects("${targets}" of_findcuda)
    endif()
    set(${out} "${records}${torch_record}${of_targets}${of_sources}${of_findcuda}" PARENT_SCOPE)
endfunction()

# Sets <out> to the absolute paths of those <sources> of <directory> that may be compiled. A
# generator expression that mentions a .cu file is taken to give it.
function(_archpolicy_source_paths directory sources out)
    if(sources MATCHES "\\$<")
        list(TRANSFORM sources REPLACE "^(.*[>A-Z][:,])?([^<>,]*\\.cu)([>,].*)?$" "\\2")
    endif()
    list(FILTER sources EXCLUDE REGEX "\\.(h|hh|hpp|hxx|cuh|inc|inl|o|obj)$|[<>]|^$")
    set(relative "${sources}")
    list(FILTER relative INCLUDE REGEX "^[^/][^:].*cu$")
    foreach(source IN LISTS relative)
        if(NOT EXISTS "${directory}/${source}") # then it is generated
            get_property(folder DIRECTORY "${directory}" PROPERTY BINARY_DIR)
            list(REMOVE_ITEM sources "${source}")
            list(APPEND sources "${folder}/${source}")
        endif()
    endforeach()
    list(TRANSFORM sources PREPEND "${directory}/" REGEX "^[^/][^:]")
    list(REMOVE_DUPLICATES sources)
    set(${out} "${sources}" PARENT_SCOPE)
endfunction()

# Only CUDA sources and .cu files get a record. The tool takes a file without one by its ending.
function(_archpolicy_record_sources directory sources out)
    string(ASCII 30 record)
    string(ASCII 31 field)
    _archpolicy_source_paths("${directory}" "${sources}" paths)
    set(records "")
    foreach(path IN LISTS paths)
        get_source_file_property(language "${path}" DIRECTORY "${directory}" LANGUAGE)
        if(language STREQUAL "CUDA" OR path MATCHES "\\.cu$")
            get_source_file_property(flags "${path}" DIRECTORY "${directory}" COMPILE_FLAGS)
            get_source_file_property(options "${path}" DIRECTORY "${directory}" COMPILE_OPTIONS)
            get_source_file_property(is_header "${path}" DIRECTORY "${directory}" HEADER_FILE_ONLY)
            string(
                APPEND records
                "${record}source${field}${path}${field}LANGUAGE=${language}"
                "${field}HEADER_FILE_ONLY=${is_header}${field}COMPILE_FLAGS=${flags}"
                "${field}COMPILE_OPTIONS=${options}"
            )
        endif()
    endforeach()
    set(${out} "${records}" PARENT_SCOPE)
endfunction()

# FindCUDA writes a script for each object, which has the flags.
function(_archpolicy_record_findcuda_objects targets out)
    set(records "")
    foreach(target IN LISTS targets)
        get_target_property(objects ${target} SOURCES)
        get_target_property(folder ${target} BINARY_DIR)
        list(FILTER objects INCLUDE REGEX "_generated_[^/]*\\.(o|obj|ptx|cubin|fatbin)$")
        foreach(object IN LISTS objects)
            get_filename_component(name "${object}" NAME)
            string(REGEX REPLACE "_generated_.*" "" wrapper "${name}")
            set(script "${object}.cmake.pre-gen")
            if(NOT EXISTS "${script}")
                file(
                    GLOB_RECURSE script
                    "${folder}/CMakeFiles/${wrapper}.dir/${name}.cmake.pre-gen"
                )
            endif()
            _archpolicy_record(records findcuda "${object}" TARGET ${target} SCRIPT "${script}")
        endforeach()
    endforeach()
    set(${out} "${records}" PARENT_SCOPE)
endfunction()

# Sets <out> to the records of the libraries that <records> link, directly or not, apart from the
# <known> targets. It also follows each "mention", which is a $<TARGET_PROPERTY:name,property>.
function(_archpolicy_record_libraries records known out)
    string(ASCII 30 record)
    string(ASCII 31 field)
    set(all "")
    set(own "${known}")
    while(NOT records STREQUAL "")
        string(REGEX MATCHALL "LINK_LIBRARIES=[^${field}${record}]*" names "${records}")
        string(REGEX MATCHALL "TARGET_PROPERTY:[^$<>,;]+,[A-Za-z0-9_]+" mentions "${records}")
        string(
            REGEX REPLACE "LINK_LIBRARIES=|TARGET_PROPERTY:|\\$<[A-Z_0-9]*:?|>:?|,"
            ";"
            names
            "${names};${mentions}"
        )
        list(REMOVE_DUPLICATES names)
        list(REMOVE_ITEM names "" ${known})
        list(REMOVE_ITEM mentions "" ${known})
        list(APPEND known ${names} ${mentions})
        set(libraries "")
        foreach(name IN LISTS names)
            if(TARGET "${name}")
                list(APPEND libraries "${name}")
            endif()
        endforeach()
        _archpolicy_record_targets(library "${libraries}" records ALIASED_TARGET ARCHPOLICY_LIST)
        _archpolicy_record_mentions("${mentions}" "${own}" of_mentions)
        string(APPEND records "${of_mentions}")
        string(APPEND all "${records}")
    endwhile()
    set(${out} "${all}" PARENT_SCOPE)
endfunction()

# Sets <out> to records with the mentioned properties. <own> are the targets that are built here.
function(_archpolicy_record_mentions mentions own out)
    set(records "")
    list(REMOVE_DUPLICATES mentions)
    foreach(mention IN LISTS mentions)
        string(REGEX MATCH ":(.+),(.+)" mention "${mention}")
        set(name "${CMAKE_MATCH_1}")
        set(property ${CMAKE_MATCH_2})
        if(TARGET "${name}" AND NOT property MATCHES "LOCATION")
            get_target_property(value ${name} ${property})
            get_target_property(real ${name} NAME)
            if(real IN_LIST own)
                _archpolicy_record(records target ${real} ${property} "${value}")
            else()
                _archpolicy_record(records library ${name} ${property} "${value}")
            endif()
        endif()
    endforeach()
    set(${out} "${records}" PARENT_SCOPE)
endfunction()

# An imported library is visible only in the directory that found it, and below. So it must be
# recorded before CMake leaves that directory, and CMake has no hook for that. But at that moment
# CMAKE_CURRENT_LIST_DIR is set back, from a file that is not on the directory's own include stack.
function(_archpolicy_watch_for_imported_libraries)
    _archpolicy_all_directories("${CMAKE_SOURCE_DIR}" directories)
    set_property(GLOBAL PROPERTY _archpolicy_first_directories "${directories}")
    variable_watch(CMAKE_CURRENT_LIST_DIR _archpolicy_watch_directories)
endfunction()

function(
    _archpolicy_watch_directories
    variable
    access
    value
    file
    stack
)
    if(access STREQUAL "MODIFIED_ACCESS" AND value AND NOT file IN_LIST stack)
        _archpolicy_record_imported_libraries()
    endif()
endfunction()

function(_archpolicy_record_imported_libraries)
    if(CMAKE_VERSION VERSION_LESS 3.21) # which brought IMPORTED_TARGETS
        get_property(targets DIRECTORY PROPERTY BUILDSYSTEM_TARGETS)
        _archpolicy_record_targets(target "${targets}" users LINK_LIBRARIES)
        _archpolicy_record_libraries("${users}" "${targets}" records)
    else()
        get_property(libraries DIRECTORY PROPERTY IMPORTED_TARGETS)
        _archpolicy_record_targets(library "${libraries}" records ARCHPOLICY_LIST)
    endif()
    set_property(GLOBAL APPEND_STRING PROPERTY _archpolicy_imported_records "${records}")
    set_property(GLOBAL PROPERTY _archpolicy_first_directories) # the watch works
endfunction()
