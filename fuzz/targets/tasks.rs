#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| monban::fuzzing::tasks(input));
