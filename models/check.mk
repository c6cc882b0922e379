# Model checking with SPIN. docs/model-checking.md is the manual.
CHECK = $(PYTHON) models/check.py --build $(BUILD)/models
# Only the command line sets these: their names are too common to take from the environment.
given = $(if $(filter command line,$(origin $(1))),$(2)$($(1)))
CHECK_BOUNDS := LANES OBJECTS HEAP QUEUE ARRAYS STRATEGY REQUESTS KINDS REGIONS FILLS \
	TURNS MOVES SIZES

.PHONY: check
check: ## explore the core with SPIN; takes MODEL, SEARCH and bounds such as LANES and OBJECTS
	@$(CHECK) $(call given,MODEL,--model=) $(call given,SEARCH,--search=) \
		$(call given,MAX_SECONDS,--seconds=) $(call given,MAX_MEGABYTES,--megabytes=) \
		$(foreach bound,$(CHECK_BOUNDS),$(call given,$(bound),$(bound)=)) $(call given,BOUNDS)

FORMAL_SUITES += '$(CHECK) --quick --tap'

tidy/models/% tidy/tests/models/%: TIDY_FLAGS += -Imodels -DLW_PORT_HEADER='"harness/port.h"'
