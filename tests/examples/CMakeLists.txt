sinew_test(mannequin SOURCES test_mannequin.c LIBRARIES sinew_mannequin sinew_io)
