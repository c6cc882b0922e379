# Installing, and the source archive. docs/install.md is the manual.
PREFIX ?= /usr/local
LIBDIR ?= lib
OBJCOPY ?= objcopy
VERSION = $(shell sed -n 's/^.define LW_VERSION "\(.*\)"/\1/p' include/lanewise/runtime.h)

PACKAGE := $(BUILD)/package
PACKAGE_LIBRARIES := lanewise $(if $(METIS),lanewise_metis)
PACKAGE_COMMANDS := lanewise $(if $(HAS_TUNER),lanewise-tune)

# Each library is first merged into one object, in which only the names that its headers declare
# stay global. So the static form hides as much as the shared one. CUB's templates are taken out of
# their groups, or a program's own copies would replace them.
$(PACKAGE)/lanewise.o: MEMBERS = --whole-archive $(LIBRARY)
$(PACKAGE)/lanewise.o: $(wildcard include/lanewise/*.h include/lanewise/device/*.h)
$(PACKAGE)/lanewise_metis.o: MEMBERS = --whole-archive $(METIS) --no-whole-archive $(LIBRARY)
$(PACKAGE)/lanewise_metis.o: include/lanewise/metis.h $(METIS)
$(PACKAGE_LIBRARIES:%=$(PACKAGE)/%.o): $(LIBRARY)
	@mkdir -p $(@D)
	grep -ohP '\blw_\w+(?=\()' $(filter %.h,$^) >$(@:.o=.names)
	$(LD) -r --force-group-allocation $(MEMBERS) -o $@
	$(OBJCOPY) --keep-global-symbols=$(@:.o=.names) $@

$(PACKAGE_LIBRARIES:%=$(PACKAGE)/lib%.a): $(PACKAGE)/lib%.a: $(PACKAGE)/%.o

# Programs inline the core, which any minor release may change, so the soname has two numbers.
$(PACKAGE)/liblanewise_metis.so: private LIBS := $(METIS_LIBS)
$(PACKAGE)/lib%.so: $(PACKAGE)/%.o
	$(LINK) -shared -Wl,-soname,$(@F).$(basename $(VERSION)),--exclude-libs,ALL,-z,defs

# All that packaging/install.sh needs to know of a build.
$(PACKAGE)/settings: FORCE
	@mkdir -p $(@D)
	@settings="version=$(VERSION) libraries='$(PACKAGE_LIBRARIES)' commands='$(PACKAGE_COMMANDS)'"; \
	settings+=" static_flags='$(LIBS) -lgomp -lpthread'"; \
	[[ -f $@ && $$(<$@) == "$$settings" ]] || echo "$$settings" >$@

.PHONY: package install uninstall dist
products: package
test-programs: $(if $(IS_CHECKED),,package)
package: $(PACKAGE_COMMANDS:%=$(BUILD)/%) $(PACKAGE)/settings \
	$(foreach kind,a so,$(PACKAGE_LIBRARIES:%=$(PACKAGE)/lib%.$(kind)))

# sudo resets the PATH, and the build would then be redone for the host alone.
LOST_NVCC = $(and $(filter file,$(origin NVCC)),$(if $(NVCC),,1),$(filter %nvcc,$(file <$(BUILD)/flags)))

install uninstall: export PREFIX := $(PREFIX)
install uninstall: export LIBDIR := $(LIBDIR)
install: | $(filter setup,$(MAKECMDGOALS)) ## install into PREFIX (also LIBDIR, DESTDIR)
	$(if $(LOST_NVCC),$(error $(BUILD)/ was built with nvcc, which is not on this PATH. \
		Add NVCC=$(LOST_NVCC), or NVCC= for the host alone))
	@packaging/install.sh --check
	@$(SUBMAKE) -s WERROR= package tuner
	@packaging/install.sh $(BUILD)
	@$(if $(NVCC),,echo 'No nvcc: installed for the host alone.')

uninstall: ## remove what was installed into PREFIX
	@packaging/uninstall.sh

dist: ## make a source archive
	@mkdir -p $(BUILD)
	@packaging/archive.sh lanewise-$(VERSION) $(BUILD)
