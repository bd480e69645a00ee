# The flags that every target of the project is built with.
function(sinew_settings target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /fp:precise $<$<BOOL:${SINEW_WERROR}>:/WX>)
    return()
  endif()
  # Contracting a multiply and an add into one instruction changes the bits.
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wpedantic -Wshadow -Wvla
    $<$<COMPILE_LANGUAGE:C>:-Wconversion -Wstrict-prototypes -Wmissing-prototypes>
    $<$<BOOL:${SINEW_WERROR}>:-Werror>)
  if(SINEW_SANITIZE)
    # At -O3, gcc takes minutes to instrument the kernels.
    target_compile_options(${target} PRIVATE
      -fsanitize=${SINEW_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g -O1)
    target_link_options(${target} PRIVATE -fsanitize=${SINEW_SANITIZE})
  endif()
endfunction()
