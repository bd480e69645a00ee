# The flags that every target of the project is built with.
function(sinew_settings target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /fp:precise $<$<BOOL:${SINEW_WERROR}>:/WX>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    if(CMAKE_C_COMPILER_ID STREQUAL Clang)
      target_compile_options(${target} PRIVATE /clang:-ffp-contract=off
        -Wpedantic -Wno-language-extension-token -Wvla)
    else()
      target_compile_options(${target} PRIVATE /FI${CMAKE_CURRENT_FUNCTION_LIST_DIR}/msvc.h
        $<$<VERSION_GREATER_EQUAL:${MSVC_VERSION},1935>:/experimental:c11atomics>)
    endif()
    return()
  endif()
  # Contracting a multiply and an add into one instruction changes the bits. So does gcc 12's packing
  # of scalars into vectors, which drops the rounding of a double that goes to a float and back.
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-math-errno $<$<COMPILE_LANG_AND_ID:C,GNU>:-fno-tree-slp-vectorize>
    -Wall -Wextra -Wpedantic -Wshadow -Wvla
    $<$<COMPILE_LANGUAGE:C>:-Wconversion -Wstrict-prototypes -Wmissing-prototypes>
    $<$<BOOL:${SINEW_WERROR}>:-Werror>)
  if(MINGW)
    # Its isfinite converts a double to a float, in a branch that is never taken.
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
  if(SINEW_SANITIZE)
    # At -O3, gcc takes minutes to instrument the kernels.
    target_compile_options(${target} PRIVATE
      -fsanitize=${SINEW_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1)
    target_link_options(${target} PRIVATE -fsanitize=${SINEW_SANITIZE})
  endif()
  if(SINEW_FUZZ)
    # Tracing comparisons helps a fuzzer through a parser, but would slow the core's tests.
    target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
    if(target MATCHES "^sinew_(io|vmc)")
      target_compile_options(${target} PRIVATE -fsanitize-coverage=trace-cmp)
    endif()
  endif()
endfunction()
