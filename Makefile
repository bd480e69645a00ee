# A thin front for CMake. docs/contributing.md describes each target.
.PHONY: all demo game docs test lint format bench clean
.NOTPARALLEL:

all:
	@scripts/setup build
	@scripts/setup view || echo "Carrying on without the viewer." >&2
	@scripts/build build -DSINEW_TESTS=OFF -DSINEW_BENCH=OFF sinew_cli

demo: all
	@scripts/build build sinew-demo
	build/sinew-demo build/demo

game:
	@scripts/setup build game
	@scripts/build build sinew-game
	build/sinew-game

test:
	@scripts/setup build test
	@scripts/setup view || echo "Carrying on without the viewer." >&2
	@scripts/build build -DSINEW_TESTS=ON -DSINEW_BENCH=OFF
	ctest --test-dir build --output-on-failure --no-tests=error --parallel 2

bench:
	@scripts/setup build
	@test -n "$(OZZ_DIR)" || scripts/setup npm || echo "Carrying on without three.js." >&2
	@scripts/build build -DSINEW_TESTS=OFF -DSINEW_BENCH=ON "-DOZZ_DIR=$(OZZ_DIR)" sinew-bench
	@echo "Run build/sinew-bench MODEL. 'make demo' writes one: build/demo/mannequin.glb"

docs:
	@scripts/setup npm
	@node scripts/reference.mjs build/docs/api.html

lint:
	@scripts/lint

format:
	@scripts/lint reformat

clean:
	rm -rf build build-checks
