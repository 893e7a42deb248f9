#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| monban::fuzzing::powershell(input));
