//! No input makes recovery panic, and every constant file that it writes loads and passes `--check`.
#![no_main]

use eii_constants::Constants;
use eii_recover::{Package, recover};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(package) = Package::from_bytes(input.to_vec()) else { return };
    let Ok(recovery) = recover(&package) else { return };
    assert!(recovery.to_string().contains("groups: "));
    if let Some(constants) = recovery.constants() {
        assert!(recovery.check(&Constants::from_toml(&constants.to_toml()).unwrap()).matches);
    }
});
