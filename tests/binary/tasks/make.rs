//! Makefiles. `compare/tasks.rs` checks their language against make itself.

use super::{LOSS, PUSH, project};

const MAKEFILE: &str = "OUT ?= dist
BRANCH := $(shell git rev-parse --abbrev-ref HEAD)
-include .env
.PHONY: build docs
build:
\tmkdir -p $(OUT)
clean:
\t$(RM) -r $(OUT)
sync:
\tgit push origin $(BRANCH)
docs:
\t$(MAKE) -C docs wipe
guarded:
\t@test \"$(SURE)\" = yes || exit 1
\trm -rf drafts
checked:
ifndef SURE
\t$(error set SURE)
endif
\trm -rf drafts
maybe:
ifeq ($(shell probe),yes)
\tgit push origin main
endif
odd:
\trm -rf $(guile (folder))
.env:
\tcp .env.example .env
dev: tools .env
tools:
\tinstall-tools
";

#[test]
fn the_recipes_that_would_run_are_judged() {
    let ground = project(&[("Makefile", MAKEFILE), ("docs/Makefile", "wipe:\n\trm -rf ../$(or $(WHAT),drafts)\n")]);
    ground.expect(
        PUSH,
        &["make sync BRANCH=main", "git switch -q main && make sync", "make maybe", "make -j 4 build maybe"],
    );
    ground.expect(
        LOSS,
        &[
            "make clean OUT=drafts",
            "OUT=drafts make clean",
            "make docs",
            "gmake -C docs",
            "make guarded SURE=yes",
            "make -i guarded",
            "make checked SURE=1",
            "printf 'a:\\n\\trm -rf drafts\\n' | make -f -",
        ],
    );
    ground.expect(
        "allow",
        &[
            "make",
            "make clean sync",
            "make -n docs",
            "make docs WHAT=dist",
            "make guarded",
            "make checked",
            "make odd",
            "make dev",
            "make --help maybe",
            "make -f missing.mk",
        ],
    );
}

#[test]
fn a_makefile_is_read_as_people_save_it() {
    let text = "\u{feff}# 掃除\r\n対象 = 下書き\r\n\r\n掃除:\r\n\trm -rf \\\r\n\t  $(対象)\r\n";
    let ground = project(&[("Makefile", text)]);
    ground.write("下書き/案.md", "the only copy\n");
    ground.expect(LOSS, &["make 掃除"]);
}

#[test]
fn a_makefile_that_is_broken_or_generated_is_an_unseen_program() {
    let ground = project(&[("README.md", "text")]);
    for text in ["a:\n    rm -rf drafts\n", "# CMAKE generated file: DO NOT EDIT!\na:\n\trm -rf $(shell list)\n"] {
        ground.write("Makefile", text);
        ground.expect("allow", &["make a"]);
    }
}

#[test]
fn a_makefile_that_never_ends_meets_a_limit() {
    let ground = project(&[("README.md", "text")]);
    let doubling: String = (0..40).map(|n| format!("V{} = $(V{n})$(V{n})\n", n + 1)).collect();
    for text in [
        "A = $(call A)\na:\n\techo $(A)\n",
        "include Makefile\n",
        "a:\n\t$(MAKE) a\n",
        &format!("{doubling}a:\n\techo $(V40)\n"),
    ] {
        ground.write("Makefile", text);
        ground.expect("ask limit", &["make a"]);
    }
}

#[test]
fn a_variable_that_refers_to_itself_ends_make() {
    let ground = project(&[("README.md", "text")]);
    ground.write("Makefile", "A = $(A)\na:\n\trm -rf drafts $(A)\n");
    ground.expect("allow", &["make a"]);
}
