add_library(sinew INTERFACE)
target_include_directories(sinew INTERFACE ${PROJECT_SOURCE_DIR}/include)
