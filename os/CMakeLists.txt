# What io, vmc, view and the command all need from the system. Each library takes a private copy.
add_library(sinew_os OBJECT EXCLUDE_FROM_ALL ${SINEW_PLATFORM}.c)
sinew_settings(sinew_os)
