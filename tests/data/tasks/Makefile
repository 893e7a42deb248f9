# Every recipe only touches files. A test runs them.
.DEFAULT_GOAL := first
A = early
LATE = $(A)
NOW := $(A)
A = late
B ?= unset
override C = kept
D = one
D += two# a comment
export E = exported
F != echo shell
LIST := b.in \
        a.in

ifeq ($(MODE),one)
  PICK = one
else ifneq "$(MODE)" ""
  PICK = other
else
  PICK = none
endif

define rule
made-$(1):
	touch $$@-by-$(1)
endef
$(foreach name,x y,$(eval $(call rule,$(name))))

define canned
@touch canned-1
-false
touch canned-2
endef

not-first:
	touch not-first
first: ; touch $@
values:
	touch late-$(LATE) now-$(NOW) b-$(B) c-${C} $(D) e-$$E f-$(F) $(shell echo from; echo shell)-x
text:
	touch $(LIST:.in=.1) $(patsubst %.in,%.2,$(sort $(LIST))) $(addprefix p-,$(basename $(wildcard *.in))) \
	  $(if $(filter a.%,$(LIST)),yes,no) n-$(words $(LIST)) $(notdir x/y.z) $(subst b,c,$(firstword $(LIST)))
conditions:
	touch $(PICK)
ifdef MODE
	touch defined
endif
	touch after
%.out: %.in | order
	touch $@ $<-from $*-stem
order:
	touch ordered
a.copy b.copy: %.copy: %.in
	touch $(@F) $^-all
scoped: A = inherited
scoped: helper
helper:
	touch helper-$(A)
twice::
	touch twice-1
twice::
	touch twice-2
stops:
	false
	touch not-reached
ignores:
	-false
	touch reached
folders:
	cd sub
	touch here
	cd sub && touch there
nested:
	$(MAKE) -C sub
a.in:
	touch up-to-date
canned:
	$(canned)
inline: first order ; touch inline-$(lastword $^)
odd.%:
	@for n in 1 2; do \
	  touch $*-$$n; \
	done
refuses:
	touch too-early
	$(if $(SURE),,$(error not sure))
