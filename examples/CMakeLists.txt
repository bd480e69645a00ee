add_subdirectory(mannequin)
