sinew_test(bench SOURCES test_bench.c LIBRARIES sinew_bench_rows sinew_mannequin)
