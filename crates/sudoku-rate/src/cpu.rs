//! Runs hot code with the best instructions that the CPU has.

use fearless_simd::Simd;

/// The instruction set that hot code runs on. Every choice gives the same results.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cpu {
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    Baseline(Baseline),
}

/// What every CPU of the target architecture has.
#[cfg(target_arch = "x86_64")]
type Baseline = fearless_simd::Sse2;
#[cfg(target_arch = "aarch64")]
type Baseline = fearless_simd::Neon;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
type Baseline = fearless_simd::Fallback;

impl Cpu {
    pub fn baseline() -> Self {
        #[cfg(target_arch = "x86_64")]
        let simd = fearless_simd::Level::new().as_sse2().expect("x86-64 includes SSE2");
        #[cfg(target_arch = "aarch64")]
        let simd = fearless_simd::Level::new().as_neon().expect("64-bit Arm includes Neon");
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        let simd = fearless_simd::Fallback::new();
        Self::Baseline(simd)
    }
}

impl Default for Cpu {
    fn default() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = fearless_simd::Level::new().as_avx2() {
            return Self::Avx2(simd);
        }
        Self::baseline()
    }
}

/// Compiles `$body` once for each instruction set, and runs the one for `$cpu`.
///
/// Only code inlined into the body gains, which is why its helpers are `#[inline(always)]`.
/// Scalar code gains too, from the instructions that count and find bits.
macro_rules! accelerated {
    ($cpu:expr, $simd:pat => $body:expr) => {
        match $cpu {
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Avx2(simd) => $crate::cpu::accelerated!(@on simd, $simd => $body),
            $crate::cpu::Cpu::Baseline(simd) => $crate::cpu::accelerated!(@on simd, $simd => $body),
        }
    };
    (@on $token:ident, $simd:pat => $body:expr) => {
        $crate::cpu::call_apart(
            $token,
            #[inline(always)]
            || {
                let $simd = $token;
                $body
            },
        )
    };
}
pub(crate) use accelerated;

#[inline(never)]
pub(crate) fn call_apart<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}

#[cfg(test)]
mod tests {
    use super::Cpu;
    use crate::Rater;

    #[test]
    fn the_baseline_rates_as_sudoku_explainer_does() {
        let mut rater = Rater::new();
        rater.solver.context.cpu = Cpu::baseline();
        for row in include_str!("../tests/rate/rated.csv").lines().skip(1) {
            let rated = rater.rate(&row[..81].parse().unwrap()).unwrap().rated().unwrap();
            assert_eq!(format!("{},{},{}", rated.er, rated.ep, rated.ed), row[82..], "{row}");
        }
    }
}
