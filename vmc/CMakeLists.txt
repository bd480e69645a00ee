# These need no sockets, files or clock, so they also build for WebAssembly.
add_library(sinew_vmc_codec OBJECT
  codec/decoder.c codec/encoder.c codec/message.c codec/names.c codec/osc_read.c codec/osc_write.c
  codec/weights.c)
target_link_libraries(sinew_vmc_codec PUBLIC sinew)
sinew_settings(sinew_vmc_codec)

add_library(sinew_vmc STATIC clip.c receiver.c recording.c sender.c sockets.c ${SINEW_PLATFORM}.c)
target_link_libraries(sinew_vmc PUBLIC sinew)
sinew_settings(sinew_vmc)
sinew_library(sinew_vmc vmc "Live motion capture for sinew, over VMC"
  OBJECTS sinew_vmc_codec sinew_os SYSTEM ${SINEW_SOCKET_LIBRARIES})
