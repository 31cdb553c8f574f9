//! Bytes of an `eii.exe` in, constants with their provenance out. The program is never run.
