# cuda_warp_add_lint(<target> [ALL] [ARGS <argument>...])
#
# Adds the target <target>-lint, which runs cuda-warp-lint with ARGS on the CUDA
# sources of <target> and fails on a finding. ALL puts it in the default build.

function(cuda_warp_add_lint target)
  cmake_parse_arguments(PARSE_ARGV 1 lint ALL "" ARGS)
  if(lint_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cuda_warp_add_lint: unknown argument '${lint_UNPARSED_ARGUMENTS}'")
  elseif(NOT TARGET ${target})
    message(FATAL_ERROR "cuda_warp_add_lint: '${target}' is not a target")
  endif()

  set(program cuda_warp::lint)
  if(NOT TARGET cuda_warp::lint)
    find_program(CUDA_WARP_LINT cuda-warp-lint REQUIRED)
    set(program ${CUDA_WARP_LINT})
  endif()
  set(all "")
  if(lint_ALL)
    set(all ALL)
  endif()

  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
  get_target_property(source_dir ${target} SOURCE_DIR)
  add_custom_target(${target}-lint ${all}
    COMMAND ${program} -p ${CMAKE_BINARY_DIR}
      "$<FILTER:$<TARGET_PROPERTY:${target},SOURCES>,INCLUDE,\\.cu$>"
      "$<TARGET_PROPERTY:${target},CUDA_WARP_OTHER_SOURCES>" ${lint_ARGS}
    WORKING_DIRECTORY ${source_dir}
    COMMENT "Linting ${target}"
    COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
  # Sources may still be added after this call.
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==] CALL _cuda_warp_list_sources ${target})")
endfunction()

# Records the sources that are CUDA by their LANGUAGE property, not their name.
function(_cuda_warp_list_sources target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(source_dir ${target} SOURCE_DIR)
  string(GENEX_STRIP "${sources}" plain_sources)
  list(FILTER plain_sources EXCLUDE REGEX "\\.cu$")
  set(others "")
  foreach(source IN LISTS plain_sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${source_dir})
    get_source_file_property(language ${source} TARGET_DIRECTORY ${target} LANGUAGE)
    if(language STREQUAL "CUDA")
      list(APPEND others ${source})
    endif()
  endforeach()
  if(NOT others AND NOT sources MATCHES "\\.cu($|[;>])")
    message(FATAL_ERROR "cuda_warp_add_lint: '${target}' has no CUDA source")
  endif()
  set_target_properties(${target} PROPERTIES CUDA_WARP_OTHER_SOURCES "${others}")
endfunction()
