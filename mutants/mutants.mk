# One-line faults in copies of the core. docs/mutants.md is the manual.
MUTATE = $(PYTHON) mutants/mutate.py --jobs $(JOBS) --build $(BUILD)/$@ \
	--mutants '$(MUTANTS)' --checkers '$(CHECKERS)' \
	$(if $(filter 1,$(RECORD)),--csv $(RESULTS)/$@.csv)
RENDER = $(if $(filter 1,$(RECORD)),$(PYTHON) scripts/render_results.py)

.PHONY: mutants mutants-gpu
mutants: | $(filter setup,$(MAKECMDGOALS)) ## show what catches faults in the core (MUTANTS=a,b)
	@$(MUTATE)
	@$(RENDER)

mutants-gpu: | $(filter setup,$(MAKECMDGOALS)) ## show that the kernels get those faults too
	@$(if $(NVCC),$(MUTATE) --gpu,echo 'skipped: no nvcc')
	@$(RENDER)
