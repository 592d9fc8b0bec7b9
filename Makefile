# Each job first installs the system packages that it needs and that are missing.

# The vector kernels are a hundred times slower without optimisation, even in tests.
STRICT := -Xswiftc -warnings-as-errors -Xcxx -O2 -Xcxx -Wall -Xcxx -Wextra -Xcxx -Werror
SCHEDULING := FrameAccuracyTests|EngineTests\.EngineTests|ThreadGroupTests|PreviewTests
PREFIX ?= /usr/local
PORTABLE := --static-swift-stdlib --scratch-path .build/static

.PHONY: build portable install deb demo docs test test-cluster test-library test-package test-current-ffmpeg
.PHONY: test-studio test-hardware test-arm suite api sanitize lint format bench gpu-bench clean

# Leaves the command in .build/release/halation.
build:
	@scripts/install-packages.sh build
	swift build -c release --product halation

# Leaves a command that needs no Swift toolchain in .build/static/release/halation.
portable:
	@scripts/install-packages.sh build
	swift build -c release $(PORTABLE) --product halation

install: portable
	scripts/install.sh .build/static/release/halation '$(DESTDIR)$(PREFIX)'

# Leaves a Debian package in .build.
deb: portable
	@scripts/install-packages.sh deb
	scripts/deb.sh .build/static/release/halation .build

# Makes sample clips, and renders a short film from them.
demo:
	@scripts/install-packages.sh demo
	@$(MAKE) --no-print-directory build
	scripts/demo.sh

# Writes docs/effects.md and its pictures from the shader files.
docs:
	@scripts/install-packages.sh demo
	@$(MAKE) --no-print-directory build
	scripts/docs.sh

# Lints, runs the tests, and holds the public API to its record.
test:
	@scripts/install-packages.sh test
	@$(MAKE) --no-print-directory lint suite
	python3 Tests/API/check.py

# Drives the studio's page through every case in Chromium, and through its journeys in Firefox.
test-studio:
	@scripts/install-packages.sh studio
	HALATION_PAGE=1 $(MAKE) --no-print-directory suite ONLY=PageTests
	HALATION_BROWSER=firefox $(MAKE) --no-print-directory suite ONLY=BrowserTests

# Runs the tests that start a Slurm cluster on loopback. Installing Slurm adds system services.
test-cluster:
	@scripts/install-packages.sh cluster
	HALATION_CLUSTER=1 $(MAKE) --no-print-directory suite ONLY=ClusterTests

# Runs the hardware paths on mock and real drivers that need no GPU, and the renderers' suite on
# Chromium's SwiftShader.
test-hardware:
	@scripts/install-packages.sh hardware
	@scripts/unpack-mesa.sh
	HALATION_RIGS=1 $(MAKE) --no-print-directory suite ONLY=RigTests
	HALATION_VULKAN_ALONE=1 VK_DRIVER_FILES=/usr/lib/chromium/vk_swiftshader_icd.json \
		$(MAKE) --no-print-directory suite ONLY=HalationRenderingTests

# Builds and runs the example package and the manual's Swift, which use the library through git.
test-library:
	@scripts/install-packages.sh demo
	scripts/test-library.sh

# Installs the Debian package on this machine, renders with it, and removes it. The command's tests
# then run on that optimised build, which can have faults that the debug build lacks.
test-package: deb
	@scripts/install-packages.sh test
	scripts/test-package.sh .build/halation_*.deb
	HALATION_COMMAND=$(CURDIR)/.build/static/release/halation MALLOC_PERTURB_=165 \
		$(MAKE) --no-print-directory suite ONLY=HalationCLITests

# Runs the CPU renderer's kernels on an emulated arm64 processor.
test-arm:
	@scripts/install-packages.sh arm
	scripts/test-arm.sh

# Runs the tests against conda-forge's FFmpeg, which micromamba installs. It takes ONLY too.
test-current-ffmpeg:
	@scripts/install-packages.sh test
	STRICT='$(STRICT)' ONLY='$(ONLY)' scripts/test-current-ffmpeg.sh

# Adds what is new in the public API to its record.
api:
	swift build $(STRICT) --target HalationProjects
	python3 Tests/API/check.py --record

# Runs the tests alone, or with ONLY=PATTERN those whose names match.
suite:
	scripts/suite.sh $(STRICT) $(if $(ONLY),--filter '$(ONLY)')

# Runs the scheduler's tests under the thread and address sanitizers, and the CPU renderer's too
# under the latter.
sanitize:
	@scripts/install-packages.sh test
	swift test $(STRICT) --disable-xctest --sanitize=thread --scratch-path .build/thread \
		--filter '$(SCHEDULING)'
	HALATION_UNVALIDATED=1 LSAN_OPTIONS=suppressions=$(CURDIR)/Tests/foreign-leaks.txt \
		swift test $(STRICT) --disable-xctest --sanitize=address --scratch-path .build/address \
		--filter '$(SCHEDULING)|ShaderLanguageTests|GeometryTests'

lint:
	scripts/lint.sh

format:
	scripts/lint.sh --fix

# Times Halation beside FFmpeg and MLT. ONLY=NAME runs one workload.
bench:
	@scripts/install-packages.sh bench
	@$(MAKE) --no-print-directory build
	swift run -c release halation-bench $(ONLY)

# Checks each hardware path, and times the renderers and whole exports beside FFmpeg's. It leaves
# .build/gpu-bench.tar.gz, which does the same on a host that has only a GPU's driver.
gpu-bench: portable
	@scripts/install-packages.sh gpu-bench
	swift build -c release $(PORTABLE) --product halation-gpu-bench
	scripts/pack-gpu-bench.sh .build/static/release
	.build/gpu-bench/run

clean:
	rm -rf .build
