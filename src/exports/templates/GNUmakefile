# make reads this in place of `makefile`. Delete it, and run `make clean`, to go back to cudacpp's library.
include makefile

CUDACPP_COMMONLIB := ampforge_bridge
CUDACPP_BACKENDLIB := ampforge_bridge
LINKLIBS += -L. -Wl,-rpath,'$$ORIGIN:$$ORIGIN/..'

# cudacpp's own library is not built, and MadEvent is linked again each time.
.PHONY: $(CUDACPP_BUILDDIR)/.cudacpplibs
$(CUDACPP_BUILDDIR)/.cudacpplibs:
	@mkdir -p $(CUDACPP_BUILDDIR) $(LIBDIR)/$(CUDACPP_BUILDDIR)
