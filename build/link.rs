//! How the binary is linked.
//!
//! On Linux the release binary is static, because loading glibc would cost more than judging a call.
//! `-C target-feature=+crt-static` is the usual way, but a crate cannot ask for it, so it would not reach
//! anybody who uses `cargo install`. Set `MONBAN_LINK=dynamic` to link as usual, or `static` for any profile.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The shared libraries that Rust's standard library asks the linker for.
const SHARED: [&str; 7] = ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"];

/// Puts the functions of everyday calls side by side, so that fewer pages are mapped. `scripts/order_hot_code.py` writes it.
const HOT_CODE: &str = "build/hot_code.ld";

pub fn choose() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=MONBAN_LINK");
    let variable = |name| env::var(name).unwrap_or_default();
    let is_wanted = (variable("PROFILE") == "release" || variable("MONBAN_LINK") == "static")
        && variable("TARGET").ends_with("-linux-gnu")
        && variable("TARGET") == variable("HOST")
        && variable("MONBAN_LINK") != "dynamic"
        && variable("CARGO_ENCODED_RUSTFLAGS").is_empty();
    let folder = PathBuf::from(variable("OUT_DIR"));
    if is_wanted && links_statically(&folder, &[])? {
        // The linker finds these scripts first, and takes the archives that they name instead.
        for name in SHARED {
            fs::write(folder.join(format!("lib{name}.so")), "GROUP(-l:libc.a -l:libm.a -l:libgcc_eh.a -l:libgcc.a)\n")?;
        }
        println!("cargo::rustc-link-arg-bins=-L{}", folder.display());
        println!("cargo::rustc-link-arg-bins=-static");
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rerun-if-changed={HOT_CODE}");
        let order = format!("-Wl,-T,{}/{HOT_CODE}", variable("CARGO_MANIFEST_DIR"));
        // Not every linker can add to its own script. This tries the C compiler's, and the LLD that rustc may use instead can.
        if links_statically(&folder, &[&order])? {
            println!("cargo::rustc-link-arg-bins={order}");
        }
    }
    if variable("TARGET").ends_with("-apple-darwin") && !variable("HOST").ends_with("-apple-darwin") {
        stand_in_for_frameworks(&folder)?;
    }
    Ok(())
}

/// libgit2 names two frameworks that only its networking uses, and another system lacks Apple's SDK to find them in.
/// These stubs export nothing, so the link fails if anything of them is needed after all.
fn stand_in_for_frameworks(folder: &Path) -> io::Result<()> {
    for name in ["Security", "CoreFoundation"] {
        let framework = folder.join(format!("{name}.framework"));
        let installed = format!("/System/Library/Frameworks/{name}.framework/Versions/A/{name}");
        let stub = format!(
            "--- !tapi-tbd\ntbd-version: 4\ntargets: [ x86_64-macos, arm64-macos ]\ninstall-name: '{installed}'\n...\n"
        );
        fs::create_dir_all(&framework)?;
        fs::write(framework.join(format!("{name}.tbd")), stub)?;
    }
    println!("cargo::rustc-link-arg-bins=-F{}", folder.display());
    println!("cargo::rustc-link-arg-bins=-Wl,-dead_strip_dylibs");
    Ok(())
}

/// Whether a C program links statically with these flags. Some systems have the C library's archives in a package of their own.
fn links_statically(folder: &Path, flags: &[&str]) -> io::Result<bool> {
    fs::write(folder.join("probe.c"), "int main(void) { return 0; }\n")?;
    let probe =
        Command::new("cc").args(["-static", "probe.c", "-lm", "-o", "probe"]).args(flags).current_dir(folder).output();
    Ok(probe.is_ok_and(|output| output.status.success()))
}
