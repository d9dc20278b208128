# Each target first installs the Debian packages that it lacks, and removes none. Plain CMake works too.

CONFIGURE := cmake --preset release --log-level=WARNING $(CMAKE_FLAGS)
BUILD := cmake --build --preset release --parallel $$(nproc)
SECONDS_EACH := 300
DEMO := examples/demo/scene.lua
SOURCES = $(shell find adapters apps bench examples games include src tests -name '*.[ch]pp' -o -name '*.[ch]')

.PHONY: all demo web deb bundle packaged test test-system test-ffmpeg test-packages test-arm fuzz bench lint format clean

all:
	@tools/install-packages library apps
	$(CONFIGURE)
	$(BUILD) --target earshot earshot-studio

# Exit code 3 means that there is no sound device.
demo: all
	@build/earshot play $(DEMO); status=$$?; [ $$status -eq 3 ] || exit $$status; \
	build/earshot render $(DEMO) -o build/demo.wav && echo "The demo is in $(CURDIR)/build/demo.wav"

web:
	@tools/install-packages web
	apps/web/build build/converter.html

deb bundle: packaged
deb:
	cpack --config build-package/CPackConfig.cmake -B build

bundle:
	rm -rf build/earshot-bundle
	tools/bundle build-package build/earshot-bundle
	tar -C build -czf build/earshot-bundle.tar.gz earshot-bundle

# A build of its own, so that what the tests switch on is not shipped.
packaged:
	@tools/install-packages library apps package
	$(CONFIGURE) -B build-package
	cmake --build build-package --parallel $$(nproc)

test:
	@tools/install-packages library apps test web
	$(CONFIGURE) -DEARSHOT_TESTS=ON
	$(BUILD)
	ctest --preset release --parallel $$(nproc)

test-system:
	@tools/install-packages library apps test web system
	$(CONFIGURE) -DEARSHOT_TESTS=ON
	$(BUILD)
	ctest --preset system --parallel $$(nproc)

test-ffmpeg:
	@tools/install-packages library apps test web ffmpeg
	$(CONFIGURE) -DEARSHOT_TESTS=ON -DEARSHOT_FFMPEG=ON
	$(BUILD)
	ctest --preset release --tests-regex Ffmpeg --no-tests=error

test-packages: test
	@tools/install-packages package
	build/earshot_package_tests

test-arm:
	@tools/install-packages library arm
	tools/test-arm

fuzz:
	@tools/install-packages library fuzz
	cmake --preset fuzz --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset fuzz --parallel $$(nproc)
	tools/fuzz $(SECONDS_EACH)

bench:
	@tools/install-packages library apps bench peers
	$(CONFIGURE) -DEARSHOT_BENCH=ON
	$(BUILD) --target earshot earshot_bench
	build/earshot_bench $(ONLY)

lint:
	@tools/install-packages library apps test web ffmpeg bench lint
	$(CONFIGURE) -DEARSHOT_TESTS=ON -DEARSHOT_FFMPEG=ON -DEARSHOT_BENCH=ON
	$(BUILD)
	@echo clang-format; clang-format-19 --dry-run --Werror $(SOURCES)
	@echo clang-tidy; printf '%s\n' $(filter %.c %.cpp,$(SOURCES)) | xargs -P $$(nproc) -n 1 tools/tidy
	shellcheck .ci/run tools/* apps/web/build
	NODE_PATH=/usr/share/nodejs eslint --format unix apps/web tests/web
	NODE_PATH=/usr/share/nodejs tsc --project apps/web
	luacheck --quiet examples

format:
	@tools/install-packages lint
	@clang-format-19 -i $(SOURCES)

clean:
	rm -rf build build-*/
