# Each is a file here. scripts/check-fuzz builds and runs them.
set(fuzzers
  bvh
  fbx
  gltf
  graph
  json
  mapping
  osc
  pack
  replay
  save
  script
  vmcrec
  vrm
  )

# The files are in every build's list, for clang-tidy, but link only with libFuzzer.
add_library(sinew_fuzz STATIC EXCLUDE_FROM_ALL folder.c fuzz.c play.c)
target_include_directories(sinew_fuzz SYSTEM PUBLIC ${JANSSON_INCLUDE_DIR} ${MESHOPTIMIZER_INCLUDE_DIR})
target_compile_definitions(sinew_fuzz PUBLIC SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(sinew_fuzz PUBLIC
  sinew_fbx_fixture sinew_vrm_fixture sinew_mannequin sinew_vmc)
sinew_settings(sinew_fuzz)

add_custom_target(sinew-fuzzers)
foreach(name IN LISTS fuzzers)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE sinew_fuzz)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  sinew_settings(fuzz_${name})
  add_dependencies(sinew-fuzzers fuzz_${name})
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/fuzz/targets.txt CONTENT "${fuzzers}\n")

foreach(name osc pack replay save script vmcrec)
  target_link_libraries(fuzz_${name} PRIVATE sinew_forgery)
endforeach()

# These hold all of the command but its main function.
foreach(name replay script)
  target_sources(fuzz_${name} PRIVATE run.c "$<FILTER:$<TARGET_OBJECTS:sinew_cli>,EXCLUDE,/main\\.c>")
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/cli)
  target_link_libraries(fuzz_${name} PRIVATE $<TARGET_PROPERTY:sinew_cli,LINK_LIBRARIES>)
  add_dependencies(fuzz_${name} sinew_cli)
endforeach()
