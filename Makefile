PREFIX ?= /usr/local
BINARY := .build/release/picksel
STAGED := $(DESTDIR)$(PREFIX)
INSTALLED := bin/picksel share/man/man1/picksel.1 share/bash-completion/completions/picksel \
	share/zsh/site-functions/_picksel share/fish/vendor_completions.d/picksel.fish
SOURCES := Package.swift $(shell find Sources -type d -o -type f)
# Debian has no zellij, so it comes from conda-forge unless it is on the PATH.
ZELLIJ := $(abspath .build/zellij)
# Debian's fzf is years old, so the benchmarks take conda-forge's.
PEERS := $(abspath .build/peers)
# The benchmarks are a target only when asked for, so that `swift run` finds one executable.
TOOLS := PICKSEL_TOOLS=1 swift build -c release --static-swift-stdlib --scratch-path .build/tools --product
# The tests run faster on an optimized build, and they need no debugging information.
TEST := swift test -c release -debug-info-format none -Xswiftc -enable-testing --scratch-path .build/test

# Stdout belongs to the program: `make run > picked.txt` holds only IDs.
.SILENT:
MAKEFLAGS += --no-print-directory
.PHONY: build run test test-child test-file-systems test-shares test-libraries test-terminals test-interop test-model test-faces test-arm test-arm-program test-package simulate lint format bench fuzz recording install uninstall dist clean

build: $(BINARY)

# Swift's build must not read the list that may be waiting on stdin.
$(BINARY): $(SOURCES)
	.ci/install build
	swift build -c release --static-swift-stdlib -debug-info-format none --product picksel >&2 </dev/null
	touch $@

run: build
	.ci/install codecs
	$(BINARY) $(ARGS)

test:
	.ci/install build codecs test
	PICKSEL_TEST_ALL=1 $(TEST) $(ARGS)

test-child:
	.ci/install build codecs test
	PICKSEL_TEST_ALL=1 PICKSEL_LIBRARY=child $(TEST) --filter $(or $(ARGS),EndToEndTests)

test-file-systems: build
	.ci/install mounts
	.ci/try-file-systems $(BINARY)

test-shares: build
	.ci/install shares
	.ci/try-shares $(BINARY)

test-libraries: build
	.ci/install codecs test libraries
	.ci/try-libraries $(BINARY)

test-terminals:
	.ci/install build codecs test terminals
	command -v zellij >/dev/null || test -x $(ZELLIJ)/bin/zellij || micromamba create -qy -p $(ZELLIJ) -c conda-forge zellij
	PATH="$$PATH:$(ZELLIJ)/bin" PICKSEL_TEST_TERMINALS=1 swift test --no-parallel --filter RealTerminalTests

test-interop:
	.ci/install build codecs test interop
	PICKSEL_TEST_INTEROP=1 swift test --no-parallel --filter DarktableTests

test-model: build
	.ci/model $(BINARY)
	PICKSEL_TEST_MODEL=1 swift test --no-parallel --filter RealModelTests

test-faces:
	.ci/install build test
	.ci/faces
	PICKSEL_TEST_FACES=1 swift test --no-parallel --filter RealFaceTests

test-arm:
	.ci/install build arm
	.ci/try-arm

test-arm-program:
	.ci/install build codecs test arm roots
	.ci/try-arm-program '$(or $(ARGS),PromiseTests|MigrationTests|DuplicateTests)'

test-package: dist
	.ci/install package
	.ci/try-package

simulate: build
	PICKSEL_BINARY=$(abspath $(BINARY)) PICKSEL_STEPS=$(or $(ARGS),100000) swift test --filter 'SimulationTests|ChooseDisturbActTests|InterruptionTests|aCutAtAnyStep'

lint:
	.ci/install build
	swift format lint --strict --recursive --parallel Package.swift Sources Tests
	.ci/explicit-types
	PICKSEL_TOOLS=1 swift build --scratch-path .build/lint -Xswiftc -warnings-as-errors -Xcc -Wall -Xcc -Werror

format:
	swift format --in-place --recursive --parallel Package.swift Sources Tests

bench: build
	.ci/install codecs test terminals bench
	$(if $(filter meaning faces,$(or $(ARGS),meaning)),.ci/model $(BINARY))
	$(if $(filter faces,$(or $(ARGS),faces)),.ci/faces)
	test -x $(PEERS)/bin/fzf || micromamba create -qy -p $(PEERS) -c conda-forge fzf
	$(TOOLS) Bench >&2
	PATH="$(PEERS)/bin:$$PATH" .build/tools/release/Bench $(BINARY) $(ARGS)

fuzz:
	.ci/install build
	.ci/fuzz $(ARGS)

recording: build
	.ci/install terminals
	.ci/record $(BINARY)

install: build
	mkdir -p $(foreach file,$(INSTALLED),"$(STAGED)/$(dir $(file))")
	install -s -m 755 $(BINARY) "$(STAGED)/bin/picksel"
	$(BINARY) --man > "$(STAGED)/share/man/man1/picksel.1"
	$(BINARY) --completions bash > "$(STAGED)/share/bash-completion/completions/picksel"
	$(BINARY) --completions zsh > "$(STAGED)/share/zsh/site-functions/_picksel"
	$(BINARY) --completions fish > "$(STAGED)/share/fish/vendor_completions.d/picksel.fish"
	chmod 644 $(foreach file,$(filter share/%,$(INSTALLED)),"$(STAGED)/$(file)")

uninstall:
	rm -f $(foreach file,$(INSTALLED),"$(STAGED)/$(file)")

dist: build
	.ci/install dist
	.ci/dist

clean:
	rm -rf .build
