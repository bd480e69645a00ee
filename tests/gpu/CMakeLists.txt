sinew_test(gpu_without SOURCES without.c LIBRARIES sinew_graph_harness sinew_gpu)
set_tests_properties(gpu_without PROPERTIES
  ENVIRONMENT "VK_ICD_FILENAMES=no-such-driver.json;VK_DRIVER_FILES=no-such-driver.json")

# These need a device, so scripts/check-gpu runs them and ctest does not.
get_target_property(has_vulkan sinew_gpu SINEW_HAS_VULKAN)
find_library(VULKAN_LIBRARY vulkan)
if(has_vulkan AND VULKAN_LIBRARY)
  add_executable(test_gpu characters.c compare.c host.c limits.c main.c plans.c)
  target_include_directories(test_gpu SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
  target_link_libraries(test_gpu PRIVATE sinew_graph_harness sinew_gpu
    ${VULKAN_LIBRARY})
  set_target_properties(test_gpu PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
    EXCLUDE_FROM_ALL $<NOT:$<BOOL:${SINEW_WERROR}>>)
  sinew_settings(test_gpu)
endif()
