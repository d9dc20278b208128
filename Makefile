# Each target first installs the Debian packages that it lacks. Plain CMake works too.

CONFIGURE := cmake --preset release --log-level=WARNING $(CMAKE_FLAGS)
BUILD := cmake --build --preset release
DEMO := examples/demo/scene.lua
SOURCES = $(shell find adapters apps bench examples games include src tests -name '*.[ch]pp')

.PHONY: all demo web test test-ffmpeg bench lint format clean

all:
	@tools/install-packages build
	$(CONFIGURE)
	$(BUILD) --target earshot earshot-studio

# Exit code 3 means that there is no sound device.
demo: all
	@build/earshot play $(DEMO); status=$$?; [ $$status -eq 3 ] || exit $$status; \
	build/earshot render $(DEMO) -o build/demo.wav && echo "The demo is in $(CURDIR)/build/demo.wav"

web:
	@tools/install-packages web
	apps/web/build build/converter.html

test:
	@tools/install-packages build test web
	$(CONFIGURE) -DEARSHOT_TESTS=ON
	$(BUILD)
	ctest --preset release --parallel $$(nproc)

test-ffmpeg:
	@tools/install-packages build test web ffmpeg
	$(CONFIGURE) -DEARSHOT_TESTS=ON -DEARSHOT_FFMPEG=ON
	$(BUILD)
	ctest --preset release --tests-regex Ffmpeg --no-tests=error

bench:
	@tools/install-packages build bench
	$(CONFIGURE) -DEARSHOT_BENCH=ON
	$(BUILD) --target earshot earshot_bench
	build/earshot_bench $(ONLY)

lint:
	@tools/install-packages build test web ffmpeg bench lint
	$(CONFIGURE) -DEARSHOT_TESTS=ON -DEARSHOT_FFMPEG=ON -DEARSHOT_BENCH=ON
	$(BUILD)
	@echo clang-format; clang-format-19 --dry-run --Werror $(SOURCES)
	@echo clang-tidy; printf '%s\n' $(filter %.cpp,$(SOURCES)) | xargs -P $$(nproc) -n 1 tools/tidy
	shellcheck .ci/run tools/* apps/web/build
	NODE_PATH=/usr/share/nodejs eslint --format unix apps/web tests/web
	NODE_PATH=/usr/share/nodejs tsc --project apps/web
	luacheck --quiet examples

format:
	@tools/install-packages lint
	@clang-format-19 -i $(SOURCES)

clean:
	rm -rf build build-*/
