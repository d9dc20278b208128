# Each target first installs the Debian packages that it lacks, and removes none. Plain CMake works too.

CONFIGURE := cmake --preset release --log-level=WARNING $(CMAKE_FLAGS)
BUILD := cmake --build --preset release --parallel $$(nproc)
SECONDS_EACH := 300
DEMO := examples/demo/scene.lua
KEMAR := /usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa
CSHARP := bench/bindings/csharp/ bindings/csharp/ examples/csharp/ tests/bindings/csharp/
GENERATOR := bindings/generate bindings/generator
SOURCES = $(shell find adapters apps bench bindings examples games include src tests -name '*.[ch]pp' -o -name '*.[ch]')

.PHONY: all demo web deb bundle packaged test test-core test-system test-ffmpeg test-packages test-arm
.PHONY: test-games test-debian12 test-debian13 sdk test-sdk test-windows test-sanitized fuzz everything sanitized bench kemar-table lint format clean

all:
	@tools/install-packages library apps
	$(CONFIGURE)
	$(BUILD) --target earshot earshot-studio earshot_openal

# Exit code 3 means that there is no sound device.
demo: all
	@build/earshot play $(DEMO); status=$$?; [ $$status -eq 3 ] || exit $$status; \
	build/earshot render $(DEMO) -o build/demo.wav && echo "The demo is in $(CURDIR)/build/demo.wav"

.PHONY: birdsong
birdsong:
	@tools/install-packages library apps love
	$(CONFIGURE)
	$(BUILD) --target example_love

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

sdk:
	@tools/install-packages library apps sdk windows
	sdk/build linux
	sdk/build windows
	sdk/soundfont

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

# The tests of src/, which need no adapter, app or WebAssembly toolchain.
test-core:
	@tools/install-packages library test
	cmake --preset core --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset core --parallel $$(nproc)
	ctest --preset core --parallel $$(nproc)

test-system:
	@tools/install-packages library apps test web system love
	$(CONFIGURE) -DEARSHOT_TESTS=ON
	$(BUILD)
	ctest --preset system --parallel $$(nproc)

test-ffmpeg:
	@tools/install-packages library apps test web ffmpeg
	$(CONFIGURE) -DEARSHOT_TESTS=ON -DEARSHOT_FFMPEG=ON
	$(BUILD)
	ctest --preset release --label-regex ffmpeg --no-tests=error

test-packages: test
	@tools/install-packages package
	build/earshot_package_tests
	tools/test-codec-switches

test-sdk: sdk
	@tools/install-packages test web wine csharp
	$(CONFIGURE) -DEARSHOT_TESTS=ON
	$(BUILD) --target earshot_sdk_tests
	build/earshot_sdk_tests

test-games:
	@tools/install-packages library apps test web love games
	$(CONFIGURE) -DEARSHOT_TESTS=ON
	$(BUILD) --target earshot_real_game_tests
	build/earshot_real_game_tests

test-windows:
	@tools/install-packages library apps test sdk windows wine
	sdk/test-windows

test-arm:
	@tools/install-packages library arm
	tools/test-arm

test-debian12 test-debian13: test-debian%:
	@tools/install-packages debian
	tools/test-debian $*

test-sanitized: sanitized
	cmake --build --preset sanitized --parallel $$(nproc)
	ctest --preset sanitized --parallel $$(nproc)

fuzz: sanitized
	tools/fuzz $(SECONDS_EACH)

# The fuzzer and the core's tests share this build of src/, with ASan, UBSan and assertions.
sanitized:
	@tools/install-packages library test fuzz
	cmake --preset fuzz --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset fuzz --parallel $$(nproc)

bench:
	@tools/install-packages library apps bench peers csharp games
	tools/unpack-mumble
	tools/dotnet build --configuration Release --verbosity quiet bench/bindings/csharp
	$(CONFIGURE) -DEARSHOT_BENCH=ON
	$(BUILD) --target earshot earshot_bench
	build/earshot_bench $(ONLY)

kemar-table:
	@tools/install-packages library apps
	$(CONFIGURE)
	$(BUILD) --target write_kemar_table
	build/write_kemar_table $(KEMAR) >build/kemar_table.inc
	mv build/kemar_table.inc src/mixer/spatial

# The C# and Lua declarations are committed, so that a game can copy their folders.
.PHONY: bindings lint-generator
bindings:
	@tools/install-packages generate
	bindings/generate

lint: lint-generator
lint-generator:
	@tools/install-packages generate python
	bindings/generate --check
	black --quiet --check --diff --line-length 100 $(GENERATOR)
	flake8 --max-line-length 100 --extend-ignore E203 $(GENERATOR)
	mypy --strict --ignore-missing-imports --cache-dir build/mypy $(GENERATOR)

.PHONY: test-csharp lint-csharp
test-csharp:
	@tools/install-packages library apps csharp
	$(CONFIGURE)
	$(BUILD) --target earshot_c earshot_c_engine earshot_c_server example_two_clients_c
	tools/test-csharp build

lint: lint-csharp
lint-csharp:
	tools/dotnet format whitespace --folder --verify-no-changes --include $(CSHARP)
	printf '%s\n' $(CSHARP) | xargs -n 1 tools/dotnet build -c Release -warnaserror --verbosity quiet

# Every optional part, so that the compiler and clang-tidy see each file.
everything:
	@tools/install-packages library apps test web ffmpeg bench lint windows
	$(CONFIGURE) -DEARSHOT_TESTS=ON -DEARSHOT_FFMPEG=ON -DEARSHOT_BENCH=ON
	$(BUILD) --target all write_kemar_table

lint: everything
	@echo clang-format; clang-format-19 --dry-run --Werror $(SOURCES)
	@echo clang-tidy; printf '%s\n' $(filter %.c %.cpp,$(SOURCES)) | xargs -P $$(nproc) -n 1 tools/tidy
	tools/check-comments
	tools/check-windows-headers
	shellcheck .ci/run tools/* apps/web/build $$(find sdk -type f -executable)
	NODE_PATH=/usr/share/nodejs eslint --format unix apps/web tests/web
	NODE_PATH=/usr/share/nodejs tsc --project apps/web
	luacheck --quiet bench bindings/love examples tests
	tools/check-lua-types

format:
	@tools/install-packages lint python
	@clang-format-19 -i $(SOURCES)
	@tools/dotnet format whitespace --folder --include $(CSHARP)
	@black --quiet --line-length 100 $(GENERATOR)

clean:
	rm -rf build build-*/
