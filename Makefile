# A thin front for CMake. docs/contributing.md describes each target.
.PHONY: all demo game docs test coverage lint format bench install deb drop-in npm wheel clean
.NOTPARALLEL:

# The tests need cmocka. Once they are configured they stay so, or Ninja would compile them again.
UNTESTED = $(if $(wildcard build/tests/CTestTestfile.cmake),,-DSINEW_TESTS=OFF)

all:
	@scripts/setup build
	@scripts/setup view || echo "Carrying on without the viewer." >&2
	@scripts/build build $(UNTESTED) -DSINEW_BENCH=OFF sinew-package

demo: all
	@scripts/build build sinew-demo
	build/sinew-demo build/demo

game:
	@scripts/setup build game
	@scripts/build build $(UNTESTED) sinew-game
	build/sinew-game

test:
	@scripts/setup build test
	@scripts/setup view || echo "Carrying on without the viewer." >&2
	@scripts/build build -DSINEW_TESTS=ON -DSINEW_BENCH=OFF $(OPTIONS)
	ctest --test-dir build --output-on-failure --no-tests=error --parallel 2

coverage:
	@scripts/check-coverage

bench:
	@scripts/setup build
	@test -n "$(OZZ_DIR)" || scripts/setup npm || echo "Carrying on without three.js." >&2
	@scripts/build build $(UNTESTED) -DSINEW_BENCH=ON "-DOZZ_DIR=$(OZZ_DIR)" sinew-bench
	@echo "Run build/sinew-bench MODEL. 'make demo' writes one: build/demo/mannequin.glb"

docs:
	@scripts/setup npm
	@node scripts/reference.mjs build/docs/api.html

# It builds nothing, as it often runs as root.
install:
	@test -f build/packaging/sinew.1 || { echo "Run 'make' first." >&2; exit 1; }
	cmake --install build $(if $(PREFIX),--prefix "$(PREFIX)")

deb: all
	@scripts/setup deb
	cd build && cpack

drop-in:
	@scripts/setup node
	node scripts/drop-in.mjs build/drop-in

wheel:
	@scripts/setup build python
	@scripts/build build $(UNTESTED) sinew-wheel
	@ls build/dist/*.whl

npm:
	@scripts/build-npm

lint:
	@scripts/lint

format:
	@scripts/lint reformat

clean:
	rm -rf build build-checks build-coverage
