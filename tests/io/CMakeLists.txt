add_library(sinew_io_fixture STATIC files.c fixture.c)
target_link_libraries(sinew_io_fixture PUBLIC sinew_test_support sinew_io)
sinew_settings(sinew_io_fixture)

foreach(name bad_files binding bvh disk export gltf_geometry gltf_rig graph host links schema
    ${SINEW_PLATFORM})
  sinew_test(io_${name} SOURCES ${name}.c LIBRARIES sinew_io_fixture)
endforeach()

target_link_libraries(test_io_${SINEW_PLATFORM} PRIVATE sinew_vmc)

add_library(sinew_vrm_fixture STATIC vrm_files.c)
target_include_directories(sinew_vrm_fixture PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sinew_vrm_fixture PUBLIC sinew_test_support)
sinew_settings(sinew_vrm_fixture)
foreach(name as_saved limits memory vrm vrm_untidy)
  sinew_test(io_${name} SOURCES ${name}.c LIBRARIES sinew_io_fixture sinew_vrm_fixture)
endforeach()

include(fbx.cmake)

target_compile_definitions(test_io_schema PRIVATE
  SCHEMA_FILE="${PROJECT_SOURCE_DIR}/schema/graph.schema.json")
target_include_directories(test_io_memory SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR})
target_include_directories(test_io_schema SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR})
target_include_directories(test_io_gltf_geometry SYSTEM PRIVATE ${MESHOPTIMIZER_INCLUDE_DIR})
if(TARGET sinew_draco)
  target_compile_definitions(test_io_gltf_geometry PRIVATE SINEW_DRACO)
endif()

# Few machines have a locale with a decimal comma installed, so make one where glibc's tool can.
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND NOT WIN32)
  set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
  file(WRITE ${locales}/comma.txt
    "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n")
  execute_process(COMMAND ${LOCALEDEF} -c -i ${locales}/comma.txt ${locales}/comma
    OUTPUT_QUIET ERROR_QUIET)
  set_tests_properties(io_as_saved io_graph io_host PROPERTIES ENVIRONMENT LOCPATH=${locales})
endif()
