//! Logarithms for heuristics. They are quick and rough, and the same on every machine, so that a search can be repeated.

/// 2^x, joined by straight lines between the integers.
#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    f32::from_bits(((x.clamp(-60.0, 60.0) + 127.0) * 8_388_608.0) as u32)
}

/// The inverse of [`exp2`], for a positive number.
#[inline(always)]
pub fn log2(x: f32) -> f32 {
    x.to_bits() as f32 / 8_388_608.0 - 127.0
}
