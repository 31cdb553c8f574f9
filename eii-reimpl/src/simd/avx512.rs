//! AVX-512, which only the word kernel gains from. The other kernels run their AVX2 code beside it.

/// Proof that the processor has AVX-512 with its byte instructions: Intel since Ice Lake, and AMD since Zen 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512Bytes(());

impl Avx512Bytes {
    pub fn detect() -> Option<Avx512Bytes> {
        let has_all = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Avx512Bytes(()))
    }
}
