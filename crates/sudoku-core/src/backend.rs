//! The instruction sets that the engine runs on, and which of them this CPU has.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

/// A way to run the search. All but [`Backend::Reference`] give identical outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Backend {
    /// 512 puzzles at once. Needs Ice Lake, Zen 4 or later.
    Avx512,
    /// 256 puzzles at once.
    Avx2,
    /// 128 puzzles at once, on x86-64 with SSE4.2.
    Sse4,
    /// 128 puzzles at once, on 64-bit Arm.
    Neon,
    /// 128 puzzles at once, on any CPU.
    Portable,
    /// The textbook backtracker in [`crate::reference`].
    Reference,
}

/// Why a backend cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BackendError {
    /// No backend has this name.
    #[error("unknown backend {0:?}; this CPU has: {names}", names = available_names())]
    Unknown(String),
    /// The CPU lacks the instructions.
    #[error("this CPU cannot run the {0} backend; it has: {names}", names = available_names())]
    Unavailable(Backend),
}

fn available_names() -> String {
    Backend::available().map(Backend::name).collect::<Vec<_>>().join(", ")
}

impl Backend {
    /// Every backend, fastest first.
    pub const ALL: [Self; 6] =
        [Self::Avx512, Self::Avx2, Self::Sse4, Self::Neon, Self::Portable, Self::Reference];

    /// The backends that this CPU can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|backend| backend.kernel().is_some())
    }

    /// The fastest backend that this CPU can run.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    /// The lower-case name, which [`FromStr`] reads back. That also takes `auto`, for the best.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Sse4 => "sse4",
            Self::Neon => "neon",
            Self::Portable => "portable",
            Self::Reference => "reference",
        }
    }

    /// The reference solver can only count, so its engine does other work on the portable kernel.
    pub(crate) fn kernel(self) -> Option<Kernel> {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Level::new().as_avx512().map(Kernel::Avx512),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Level::new().as_avx2().map(Kernel::Avx2),
            #[cfg(target_arch = "x86_64")]
            Self::Sse4 => Level::new().as_sse4_2().map(Kernel::Sse4),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().map(Kernel::Neon),
            #[cfg(target_arch = "x86_64")]
            Self::Portable | Self::Reference => Level::new().as_sse2().map(Kernel::Portable),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Portable | Self::Reference => {
                Some(Kernel::Portable(fearless_simd::Fallback::new()))
            }
            _ => None,
        }
    }
}

/// A backend with the proof that the CPU has it.
///
/// The engine matches on this, not on `fearless_simd::dispatch!`, which would promote a forced
/// lower level under `target-cpu=native`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kernel {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse4(fearless_simd::Sse4_2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    /// Every x86-64 CPU has SSE2.
    #[cfg(target_arch = "x86_64")]
    Portable(fearless_simd::Sse2),
    #[cfg(not(target_arch = "x86_64"))]
    Portable(fearless_simd::Fallback),
}

impl FromStr for Backend {
    type Err = BackendError;

    fn from_str(name: &str) -> Result<Self, BackendError> {
        if name.eq_ignore_ascii_case("auto") {
            return Ok(Self::best());
        }
        let named = Self::ALL.into_iter().find(|backend| name.eq_ignore_ascii_case(backend.name()));
        named.ok_or_else(|| BackendError::Unknown(name.to_owned()))
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
