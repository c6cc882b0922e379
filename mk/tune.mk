# The tuner is a program of its own, so that nothing else needs libclang or isl.
LLVM ?= /usr/lib/llvm-19
HAS_TUNER := $(shell $(CC) -E -I$(LLVM)/include -include clang-c/Index.h -include isl/version.h \
	-x c /dev/null >/dev/null 2>&1 && echo 1)
TUNER := $(BUILD)/libtune.a
TUNER_LIBS := -L$(LLVM)/lib -lclang -Wl,-rpath,$(LLVM)/lib -lisl -ljansson
TUNER_CLI := $(call objects,src/cli/tune/* $(addprefix src/cli/,card_option.c options.c terminal.c))

$(BUILD)/obj/src/tune/reader/%.o: INCLUDES += -isystem $(LLVM)/include
tidy/src/tune/reader/%: TIDY_FLAGS += -isystem $(LLVM)/include
$(TUNER): $(call objects,src/tune/*.c src/tune/*/*)

$(BUILD)/lanewise-tune $(BUILD)/bench/tune-sources: LIBS += $(TUNER_LIBS)
$(BUILD)/lanewise-tune: $(TUNER_CLI) $(TUNER) $(FORMATS) $(LIBRARY)
	$(LINK)

.PHONY: tuner
products test-programs: tuner
tuner: $(if $(HAS_TUNER),$(BUILD)/lanewise-tune)
	@$(if $(HAS_TUNER),,echo 'No libclang 19 or isl: built without `lanewise tune`.')

# The benchmark. Its kernels are generated, and take minutes to compile, so only `bench-tune` does that.
TUNE_HARNESS := $(call objects,bench/common/* bench/tune/*.cu)
TUNE_NESTS := $(BUILD)/bench/tune-nests/nests.a
$(BUILD)/bench/tune-sources: $(call objects,bench/tune/sources.c) $(filter-out %/main.c.o,$(TUNER_CLI)) \
	$(TUNER) $(FORMATS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)
test-programs: $(if $(HAS_TUNER),$(BUILD)/bench/tune-sources)
ONE_ARCH_TARGETS += $(patsubst %,$(ONE_ARCH)/obj/%.o,$(wildcard bench/tune/*.cu))
