# The library, the command and the examples.
NVCC ?= $(shell command -v nvcc)
# Machine code for these; newer cards compile the last one's PTX when they load it.
ARCH ?= sm_75 sm_80 sm_90
CFLAGS ?= -O2 -g
NVCCFLAGS ?= -O3 -lineinfo

INCLUDES := -Iinclude -Isrc -I$(BUILD)/generated
DEFINES := -D_DEFAULT_SOURCE $(if $(IS_CHECKED),-DLW_CHECKED)
# `run` and `install` empty this, so that a newer compiler's warnings do not stop a user.
WERROR := 1
WARNINGS := -Wall -Wextra -Wconversion $(if $(WERROR),-Werror)
LIBS := -lz -lm

ifneq ($(NVCC),)
CUDA_HOME ?= $(abspath $(dir $(realpath $(shell command -v $(NVCC))))..)
DEFINES += -DLW_HAVE_CUDA
LIBS += -L$(CUDA_HOME)/lib64 -L$(CUDA_HOME)/lib -lcudart_static -lstdc++ -ldl -lrt
GPU_CODE := $(foreach sm,$(ARCH),-gencode arch=$(sm:sm_%=compute_%),code=$(sm)) \
	$(foreach ptx,$(patsubst sm_%,compute_%,$(lastword $(ARCH))),-gencode arch=$(ptx),code=$(ptx))
endif

COMPILE_C = $(CC) -std=c11 -fopenmp -fPIC $(INCLUDES) $(DEFINES) $(WARNINGS) $(CFLAGS)
# GCC's unique symbols could not be made private in the installed library.
COMPILE_CUDA = $(NVCC) -std=c++17 $(GPU_CODE) $(INCLUDES) $(DEFINES) $(if $(WERROR),-Werror all-warnings) \
	-Xcompiler -fPIC,-fopenmp,-fno-gnu-unique,-Wall,-Wextra $(NVCCFLAGS)
LINK = $(CC) -fopenmp $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIBS)

# The objects of the sources that match $(1); CUDA sources count only if there is an nvcc.
objects = $(patsubst %,$(BUILD)/obj/%.o,$(filter %.c $(if $(NVCC),%.cu),$(wildcard $(1))))

LIBRARY := $(BUILD)/liblanewise.a
FORMATS := $(BUILD)/libformats.a
# For the command alone, so that a program that links the library needs no JSON.
PREDICTOR := $(BUILD)/libpredict.a
PREDICTOR_LIBS := -ljansson -lstdc++ -ldl
# The scheduler's applications, for the command and the benchmark.
APPS := $(BUILD)/libapps.a
# The thorough planner is a library of its own, and is left out without METIS.
METIS := $(shell $(CC) -E -include metis.h -x c /dev/null >/dev/null 2>&1 && echo $(BUILD)/liblanewise_metis.a)
METIS_LIBS := $(if $(METIS),-lmetis)
DEFINES += $(if $(METIS),-DLW_HAVE_METIS)
HEAP_EXAMPLES := binary-trees hash-trie differentiate
EXAMPLES := $(addprefix $(BUILD)/examples/,$(HEAP_EXAMPLES) wide-queue)
PRODUCTS := $(BUILD)/lanewise $(LIBRARY) $(EXAMPLES)

.PHONY: all products products-after-setup
all: products$(if $(filter setup,$(MAKECMDGOALS)),-after-setup) ## build the library, the command and the examples
products-after-setup: | setup
	@$(SUBMAKE) products
products: $(PRODUCTS)
	@$(if $(NVCC),,echo 'No nvcc: built for the host alone.')

# Rewritten only when the flags change, so that another ARCH or NVCC rebuilds everything.
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@flags='$(CC) $(DEFINES) $(CFLAGS) $(NVCC) $(GPU_CODE) $(NVCCFLAGS)'; \
	[[ -f $@ && $$(<$@) == "$$flags" ]] || echo "$$flags" >$@
.PHONY: FORCE

$(BUILD)/obj/%.c.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE_C) -MMD -MP -c $< -o $@

$(BUILD)/obj/%.cu.o: %.cu $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE_CUDA) -MMD -MP -c $< -o $@

# A card's description is flat JSON with a key on each line, which reads as C's initializer.
CARDS := $(sort $(wildcard cards/*.json))
KNOWN_CARDS := $(BUILD)/generated/known_cards.inc
$(KNOWN_CARDS): $(CARDS)
	@mkdir -p $(@D)
	sed -E 's/^ *"(\w+)":/.\1 =/; s/^\{/{.gpu = -1,/; s/^\}/},/' $^ >$@
$(BUILD)/obj/src/cost/card.c.o tidy/src/cost/card.c: $(KNOWN_CARDS)

# A quick look at the core alone, as for a mutant.
.PHONY: compile-core
compile-core:
	$(COMPILE_C) -fsyntax-only $(addprefix -include ,$(wildcard src/core/*.h)) -x c /dev/null

$(LIBRARY): $(call objects,src/runtime/* src/cost/* src/heap/* src/permute/* src/waitfree/* \
	src/schedule/* kernels/*)
$(FORMATS): $(call objects,src/formats/*)
$(PREDICTOR): $(call objects,src/predict/*/*)
$(APPS): $(call objects,src/apps/*)
$(BUILD)/liblanewise_metis.a: $(call objects,src/metis/*)
$(BUILD)/%.a:
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/lanewise: LIBS += $(PREDICTOR_LIBS) $(METIS_LIBS)
$(BUILD)/lanewise: $(call objects,src/cli/*) $(PREDICTOR) $(APPS) $(METIS) $(FORMATS) $(LIBRARY)
	$(LINK)

# Examples see the public headers only.
$(BUILD)/obj/examples/%.o: INCLUDES := -Iinclude
.SECONDEXPANSION:
$(EXAMPLES): $$(call objects,examples/$$(@F)/* examples/common/*) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
