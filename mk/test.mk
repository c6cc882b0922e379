# Tests. A suite is any command that prints TAP; tests/run.sh adds them up.
# Asks the shell, since `make setup test` creates .venv after make has listed the folder.
PYTHON ?= $(shell [ -x .venv/bin/python ] && echo .venv/bin/python || echo python3)
SANITIZED := $(BUILD)/sanitized
CHECKED_BUILD := $(BUILD)/checked
ONE_ARCH := $(BUILD)/checked-kernels
# Reports need only line numbers, and describing variables takes a quarter of the time to compile.
SANITIZE_FLAGS := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all

# tests/PART/test_NAME.c is a cmocka program, linked with the other sources of its folder.
UNIT_TESTS := $(basename $(wildcard tests/*/test_*.c))
HEAP_TESTS := $(filter tests/heap/%,$(UNIT_TESTS))
PERMUTE_TESTS := $(filter tests/permute/%,$(UNIT_TESTS))
WAITFREE_TESTS := $(filter tests/waitfree/%,$(UNIT_TESTS))
test_support = $(call objects,tests/support/* $(filter-out $(1)/test_%,$(wildcard $(1)/*)))

$(BUILD)/obj/tests/%.o: INCLUDES += -Itests
$(BUILD)/tests/%: LIBS += -lcmocka
$(BUILD)/tests/predict/%: LIBS += $(PREDICTOR_LIBS)
$(BUILD)/tests/schedule/%: LIBS += $(METIS_LIBS)
.SECONDEXPANSION:
$(BUILD)/tests/%: $(BUILD)/obj/tests/%.c.o $$(call test_support,tests/$$(*D)) \
	$$(if $$(filter predict,$$(*D)),$(PREDICTOR)) \
	$$(if $$(filter schedule,$$(*D)),$(APPS) $(METIS)) $(FORMATS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

# One program of two files that both allocate and a third that permutes, as each language compiles it.
LINKING := $(wildcard tests/linking/*.c)
LINKED := $(addprefix $(BUILD)/linking/,c c++ $(if $(NVCC),cuda cuda-rdc))
$(BUILD)/linking/c: LANGUAGE = $(CC) -std=c11 -pedantic $(WARNINGS) $(CFLAGS)
$(BUILD)/linking/c++: LANGUAGE = $(CXX) -std=c++11 -pedantic $(WARNINGS) $(CFLAGS) -x c++
$(BUILD)/linking/c $(BUILD)/linking/c++: $(LINKING) tests/linking/half.h $(LIBRARY)
	@mkdir -p $(@D)
	$(LANGUAGE) -Iinclude $(LINKING) -x none $(LIBRARY) -fopenmp $(LIBS) -o $@
$(BUILD)/linking/cuda-rdc: RDC := -rdc=true
$(BUILD)/linking/cuda $(BUILD)/linking/cuda-rdc: $(LINKING) tests/linking/half.h $(LIBRARY)
	@mkdir -p $(@D)
	$(COMPILE_CUDA) $(RDC) -x cu $(LINKING) -L$(BUILD) -llanewise -lz -o $@

# Where no GPU can run them, `make test` compiles the tests' kernels for one architecture.
# They are compiled again when that changes, so `make test-gpu` gets them all.
TEST_ARCH :=
TEST_ARCH_HERE = $(if $(wildcard /dev/nvidiactl /dev/dxg),,$(firstword $(ARCH)))
TEST_KERNELS := $(call objects,tests/*/*.cu) $(BUILD)/linking/cuda $(BUILD)/linking/cuda-rdc
$(TEST_KERNELS): private GPU_CODE := $(if $(TEST_ARCH),-arch=$(TEST_ARCH),$(GPU_CODE))
$(TEST_KERNELS): $(BUILD)/test-arch
$(BUILD)/test-arch: FORCE
	@mkdir -p $(@D)
	@[[ -f $@ && $$(<$@) == '$(TEST_ARCH)' ]] || echo '$(TEST_ARCH)' >$@

# Launches kernels for Nsight Compute to count their bank conflicts.
WAVEFRONTS := $(BUILD)/tests/wavefronts/launches
$(WAVEFRONTS): $(call test_support,tests/permute)

# The back ends with a step that can be made to go wrong, which only a checked build notices.
MISSTEP := tests/checked/misstep
$(BUILD)/obj/tests/checked/%.o: INCLUDES += -Ikernels

.PHONY: test test-gpu test-programs sanitized-programs checked-kernels checked-programs
test-programs: $(PRODUCTS) $(addprefix $(BUILD)/,$(UNIT_TESTS) $(if $(IS_CHECKED),$(MISSTEP))) \
	$(LINKED) $(WAVEFRONTS)

# The CUDA runtime and AddressSanitizer do not get along, so this build is for the host alone.
SANITIZED_VARIABLES = BUILD=$(SANITIZED) NVCC= CHECKED=1 CFLAGS='$(SANITIZE_FLAGS)'
sanitized-programs:
	@$(MAKE) -s $(SANITIZED_VARIABLES) test-programs

# One of them, such as sanitized/tests/heap/test_collect.
sanitized/%:
	@$(MAKE) -s $(SANITIZED_VARIABLES) $(SANITIZED)/$*

# These are built, and not run. The host's code is still optimised, for the sake of GCC's warnings.
FAST_COMPILE = $(if $(findstring Ofast-compile,$(shell $(NVCC) --help)),--Ofast-compile=max)
ONE_ARCH_VARIABLES = BUILD=$(ONE_ARCH) CHECKED=1 ARCH=$(lastword $(ARCH)) TEST_ARCH= \
	NVCCFLAGS='-O3 $(FAST_COMPILE)'
ONE_ARCH_TARGETS = $(patsubst %,$(ONE_ARCH)/obj/%.o,$(wildcard kernels/*.cu tests/checked/*.cu))
checked-kernels:
	@$(if $(NVCC),$(MAKE) -s $(ONE_ARCH_VARIABLES) $(ONE_ARCH_TARGETS))

checked-programs:
	@$(MAKE) -s BUILD=$(CHECKED_BUILD) CHECKED=1 \
		$(addprefix $(CHECKED_BUILD)/,lanewise $(HEAP_TESTS) $(MISSTEP))

PYTEST = $(PYTHON) -m pytest -q -p no:cacheprovider
HOST_SUITES = $(addprefix $(SANITIZED)/,$(UNIT_TESTS)) \
	'LANEWISE_BUILD=$(SANITIZED) LANEWISE_FAST_BUILD=$(BUILD) $(PYTEST) tests'
# Without a GPU these report themselves skipped.
GPU_UNIT_TESTS = $(addprefix $(BUILD)/,$(HEAP_TESTS) $(PERMUTE_TESTS) tests/schedule/test_launch)
# Their processes race on shared memory on purpose, so racecheck has nothing to tell.
RACING_TESTS = $(addprefix $(BUILD)/,$(WAITFREE_TESTS))
GPU_SUITES = $(foreach test,$(GPU_UNIT_TESTS) $(RACING_TESTS),'LANEWISE_DEVICE=gpu $(test)') \
	'LANEWISE_DEVICE=gpu LANEWISE_BUILD=$(BUILD) $(PYTEST) -m on_device tests'
CHECKED_GPU_SUITES = $(foreach test,$(HEAP_TESTS),'LANEWISE_DEVICE=gpu $(CHECKED_BUILD)/$(test)') \
	'LANEWISE_DEVICE=gpu LANEWISE_BUILD=$(CHECKED_BUILD) $(PYTEST) tests/checked'
# models/check.mk and proofs/prove.mk add their quick forms here.
FORMAL_SUITES =

test: | $(filter setup,$(MAKECMDGOALS)) ## lint, test under ASan and UBSan, check and prove
	@$(HUGE_PAGES) $(SUBMAKE) -s TEST_ARCH=$(TEST_ARCH_HERE) \
		lint test-programs sanitized-programs checked-kernels
	@tests/run.sh $(HOST_SUITES) $(GPU_SUITES) -- $(FORMAL_SUITES)

test-gpu: | $(filter setup,$(MAKECMDGOALS)) ## test on the GPU: plain, checked, sanitized
	@$(SUBMAKE) -s test-programs checked-programs
	@tests/run.sh $(GPU_SUITES) $(CHECKED_GPU_SUITES) \
		'tests/sanitize_gpu.sh $(filter-out %/test_large,$(GPU_UNIT_TESTS))' \
		'TOOLS="memcheck synccheck" tests/sanitize_gpu.sh $(RACING_TESTS)' \
		'tests/wavefronts/count_wavefronts.sh $(WAVEFRONTS)'
