# Model checking with SPIN. docs/model-checking.md is the manual.
CHECK = $(PYTHON) models/check.py --build $(BUILD)/models
# Only the command line sets these: their names are too common to take from the environment.
given = $(if $(filter command line,$(origin $(1))),'$(2)$($(1))')
# Whatever a plan sets is a bound, so a model of your own brings its own.
CHECK_BOUNDS = WEAK $(shell grep -sh '^bounds' models/*/checks.toml '$(MODEL)/checks.toml' | \
	grep -o '[A-Z_]\+')

.PHONY: check
check: ## explore the core with SPIN; takes MODEL, SEARCH and bounds such as LANES and OBJECTS
	@$(CHECK) $(call given,MODEL,--model=) $(call given,SEARCH,--search=) \
		$(call given,PROPERTY,--property=) $(call given,JOBS,--jobs=) \
		$(call given,MAX_SECONDS,--seconds=) $(call given,MAX_MEGABYTES,--megabytes=) \
		$(call given,MAX_DEPTH,--depth=) \
		$(foreach bound,$(sort $(CHECK_BOUNDS)),$(call given,$(bound),$(bound)=)) \
		$(if $(filter command line,$(origin BOUNDS)),$(BOUNDS))

FORMAL_SUITES += '$(CHECK) --quick --tap'

tidy/models/% tidy/tests/models/%: TIDY_FLAGS += -Imodels -DLW_PORT_HEADER='"harness/port.h"'
