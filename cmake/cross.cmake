# For toolchain files: the headers and libraries of the machine that builds are of no use.
set(CMAKE_FIND_ROOT_PATH /usr/${SINEW_TRIPLE})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
