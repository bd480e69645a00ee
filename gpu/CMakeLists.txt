# Without what it needs to build, the library is still there, and its calls say what was missing.
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include Include)
find_program(SINEW_GLSLANG NAMES glslangValidator glslang HINTS ENV VULKAN_SDK PATH_SUFFIXES bin Bin)
set(missing "")
if(NOT SINEW_GPU)
  set(missing "it was configured with SINEW_GPU off")
elseif(NOT VULKAN_INCLUDE_DIR)
  set(missing "Vulkan's headers were not found")
elseif(NOT SINEW_GLSLANG)
  set(missing "glslangValidator, which compiles the shaders, was not found")
endif()

add_library(sinew_gpu STATIC reasons.c)
target_link_libraries(sinew_gpu PUBLIC sinew)
sinew_settings(sinew_gpu)

# The library takes one of these. Both are listed, for clang-tidy.
add_library(sinew_gpu_loader OBJECT EXCLUDE_FROM_ALL ${SINEW_PLATFORM}.c)
add_library(sinew_gpu_missing OBJECT EXCLUDE_FROM_ALL missing.c)
target_link_libraries(sinew_gpu_missing PUBLIC sinew)
target_compile_definitions(sinew_gpu_missing PRIVATE "SGPU_MISSING=\"${missing}\"")
sinew_settings(sinew_gpu_loader)
sinew_settings(sinew_gpu_missing)

set(description "Crowds of sinew on a GPU, with Vulkan compute")
if(missing)
  message(STATUS "Building libsinew_gpu without Vulkan: ${missing}")
  sinew_library(sinew_gpu gpu ${description} OBJECTS sinew_gpu_missing)
  return()
endif()

file(GLOB shader_sources CONFIGURE_DEPENDS shaders/*)
add_custom_target(sinew_gpu_shaders)
add_dependencies(sinew_gpu sinew_gpu_shaders)
foreach(shader pose skin)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/${shader}.spv.h)
  add_custom_command(OUTPUT ${header}
    COMMAND ${SINEW_GLSLANG} --quiet -V --target-env vulkan1.0 --vn ${shader}_spirv -o ${header}
      ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader}.comp
    DEPENDS ${shader_sources}
    VERBATIM)
  target_sources(sinew_gpu_shaders PRIVATE ${header})
endforeach()

target_sources(sinew_gpu PRIVATE
  buffer.c clip.c crowd.c device.c encode.c frame.c gpu.c library.c pipelines.c record.c steps.c
  tables.c)
target_include_directories(sinew_gpu SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(sinew_gpu PROPERTIES SINEW_HAS_VULKAN ON)
sinew_library(sinew_gpu gpu ${description} OBJECTS sinew_gpu_loader SYSTEM ${CMAKE_DL_LIBS})
