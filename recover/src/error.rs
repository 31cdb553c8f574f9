//! Why an input cannot be searched.

use crate::MAX_BYTES;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    #[error("this is neither a Windows program nor a zip archive")]
    NotAProgram,
    #[error("this is a 64-bit program; eii.exe is a 32-bit one")]
    SixtyFourBit,
    #[error("this is a program for another processor (machine {0:#06x}); eii.exe is for the i386")]
    OtherProcessor(u16),
    #[error("the program is truncated or damaged: {0}")]
    Truncated(String),
    #[error("the program is packed or encrypted ({0}), which hides its tables; unpack it first")]
    Packed(String),
    #[error("the zip archive is damaged or cannot be read: {0}")]
    Zip(String),
    #[error("unpacked, this is larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("there is no .exe file in it")]
    NoProgram,
    #[error("it holds {0} programs that could be eii.exe; name the one to read")]
    SeveralPrograms(usize),
}
