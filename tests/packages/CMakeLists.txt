# scripts/check-packages builds these outside the checkout. They are listed here for clang-tidy.
add_library(sinew_package_programs OBJECT EXCLUDE_FROM_ALL core.c live.c)
target_link_libraries(sinew_package_programs PRIVATE sinew)
sinew_settings(sinew_package_programs)
