//! Masks: a constant that a writer added to, or XORed with, every byte or piece number to hide it.

/// What the writer did to each value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum Mask {
    #[display("plus {_0}")]
    Add(u8),
    #[display("XOR {_0:#04x}")]
    Xor(u8),
}

impl Mask {
    pub const NONE: Mask = Mask::Add(0);

    /// Every mask that changes something.
    pub fn all() -> impl Iterator<Item = Mask> {
        (1..=255).map(Mask::Xor).chain((1..=255).map(Mask::Add))
    }

    #[inline]
    pub fn undo(self, byte: u8) -> u8 {
        match self {
            Mask::Add(key) => byte.wrapping_sub(key),
            Mask::Xor(key) => byte ^ key,
        }
    }

    pub fn undo_all(self, bytes: &[u8]) -> Vec<u8> {
        bytes.iter().map(|&byte| self.undo(byte)).collect()
    }
}

/// How often each byte occurs.
pub fn histogram(bytes: &[u8]) -> [usize; 256] {
    let mut counts = [0; 256];
    bytes.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
    counts
}

/// The few masks under which the bytes look more like decimal, hex or base64 text than they do now.
pub fn likely_for_text(bytes: &[u8]) -> Vec<Mask> {
    let alphabets: [fn(u8) -> bool; 3] = [
        |byte| byte.is_ascii_digit() || b" \t\r\n,;/".contains(&byte),
        |byte| byte.is_ascii_hexdigit() || b" \r\n".contains(&byte),
        |byte| byte.is_ascii_alphanumeric() || b"+/=\r\n".contains(&byte),
    ];
    let counts = histogram(bytes);
    let mut likely = Vec::new();
    for belongs in alphabets {
        let fit = |mask: Mask| -> usize {
            (0..=255).filter(|&byte| belongs(mask.undo(byte))).map(|byte| counts[usize::from(byte)]).sum()
        };
        let floor = fit(Mask::NONE).max(bytes.len() * 2 / 3);
        let mut fits: Vec<_> = Mask::all().map(|mask| (fit(mask), mask)).filter(|&(fit, _)| fit >= floor).collect();
        fits.sort_by_key(|&(fit, _)| std::cmp::Reverse(fit));
        for (_, mask) in fits.into_iter().take(3) {
            if !likely.contains(&mask) {
                likely.push(mask);
            }
        }
    }
    likely
}
