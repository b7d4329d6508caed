# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# pmutab_add_tables(NAME TREE dir [ARCH arch] [MODELS model...] [BASE dir] [PACK] [SYMBOL name])
#
# Makes the object library NAME from a JSON tree. It is built again whenever the tree, the
# arguments and the generator no longer give these tables.

cmake_policy(PUSH)
cmake_policy(VERSION 3.15)

function(pmutab_add_tables name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PACK" "TREE;ARCH;BASE;SYMBOL" "MODELS")
  if(NOT DEFINED arg_TREE OR DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: pmutab_add_tables(NAME TREE dir [ARCH arch] [MODELS model...] "
                        "[BASE dir] [PACK] [SYMBOL name])")
  endif()
  if(NOT PMUTAB_GEN)
    message(FATAL_ERROR "pmutab_add_tables: found no pmutab-gen for this host; set PMUTAB_GEN")
  endif()

  set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
  set(options --target native)
  get_filename_component(tree "${arg_TREE}" ABSOLUTE)
  if(arg_PACK)
    list(APPEND options --pack)
  endif()
  if(DEFINED arg_BASE)
    get_filename_component(base "${arg_BASE}" ABSOLUTE)
    list(APPEND options --base "${base}")
  endif()
  if(NOT DEFINED arg_ARCH)
    set(arg_ARCH all)
  endif()
  if(NOT DEFINED arg_MODELS)
    set(arg_MODELS all)
  endif()
  list(JOIN arg_MODELS "," models)

  # Dates would not tell a torn file, so each build compares. Tables that are right stay untouched.
  set(arguments ${options} "${arg_ARCH}" "${models}" "${tree}" "${source}")
  set(always "${CMAKE_CURRENT_BINARY_DIR}/${name}-always")
  add_custom_command(OUTPUT "${always}" COMMAND "${CMAKE_COMMAND}" -E echo_append COMMENT "")
  set_source_files_properties("${always}" PROPERTIES SYMBOLIC ON)
  add_custom_command(OUTPUT "${source}"
    COMMAND "${PMUTAB_GEN}" --verify ${arguments} 2> /dev/null || "${PMUTAB_GEN}" ${arguments}
    DEPENDS "${PMUTAB_GEN}" "${always}"
    COMMENT "Bringing the tables of ${name} up to date"
    VERBATIM)
  add_library(${name} OBJECT "${source}")
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(DEFINED arg_SYMBOL)
    target_compile_definitions(${name} PRIVATE "PMUTAB_TABLES=${arg_SYMBOL}")
  endif()
endfunction()

cmake_policy(POP)
