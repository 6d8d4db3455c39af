//! The vector of bits that the rules compute on.

use std::hint::black_box;
use std::mem::MaybeUninit;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::{Simd, u16x16, u64x2, u64x4};

/// `[f(0), f(1), f(2)]`, written out. A closure might not be inlined, and would then be compiled
/// without the backend's instruction set.
macro_rules! three {
    ($index:ident => $value:expr) => {
        [
            {
                let $index = 0;
                $value
            },
            {
                let $index = 1;
                $value
            },
            {
                let $index = 2;
                $value
            },
        ]
    };
}
pub(super) use three;

/// A loop of up to nine turns, written out so that every index is a constant and the arrays that
/// it touches can live in registers.
#[cfg(optimized)]
macro_rules! unrolled {
    ($index:ident in $turns:expr => $body:expr) => {
        unrolled!($index in $turns => $body; 0 1 2 3 4 5 6 7 8)
    };
    ($index:ident in $turns:expr => $body:expr; $($turn:literal)*) => {{
        $(if $turn < $turns {
            let $index: usize = std::convert::identity($turn);
            $body;
        })*
    }};
}

/// Without an optimiser, each copy of the body would have its own room on the stack.
#[cfg(not(optimized))]
macro_rules! unrolled {
    ($index:ident in $turns:expr => $body:expr) => {
        for $index in 0usize..$turns {
            $body;
        }
    };
}
pub(super) use unrolled;

/// Compiles `$body` as a function of its own, with the instruction set of `$simd`.
macro_rules! apart {
    ($simd:expr, $body:expr) => {
        $crate::engine::word::call_apart(
            $simd,
            #[cfg_attr(optimized, inline(always))]
            || $body,
        )
    };
}
pub(super) use apart;

#[inline(never)]
pub(super) fn call_apart<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    #[repr(align(64))]
    struct CacheLine(MaybeUninit<u8>);

    simd.vectorize(
        #[cfg_attr(optimized, inline(always))]
        || {
            // Without an aligned local, the compiler leaves the frame unaligned, and most spilled
            // vectors then straddle two cache lines.
            black_box(&mut CacheLine(MaybeUninit::uninit()).0);
            body()
        },
    )
}

/// Independent truth values side by side.
pub(super) trait Word:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Set where at least two of the three are.
    #[cfg_attr(optimized, inline(always))]
    fn majority([a, b, c]: [Self; 3]) -> Self {
        (a & b) | (c & (a | b))
    }

    /// As [`Word::majority`], but sharing a gate with the sum of the three.
    #[cfg_attr(optimized, inline(always))]
    fn carry([a, b, c]: [Self; 3]) -> Self {
        (a & b) | (c & (a ^ b))
    }

    /// `then` where `self` is set, `otherwise` elsewhere.
    #[cfg_attr(optimized, inline(always))]
    fn choose(self, then: Self, otherwise: Self) -> Self {
        otherwise ^ (self & (then ^ otherwise))
    }
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn any<W: BitOr<Output = W>>([a, b, c]: [W; 3]) -> W {
    a | b | c
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn all<W: Word>([a, b, c]: [W; 3]) -> W {
    a & b & c
}

/// The low and the high bit of the sum.
#[cfg_attr(optimized, inline(always))]
pub(super) fn add<W: Word>([a, b, c]: [W; 3]) -> (W, W) {
    (a ^ b ^ c, W::carry([a, b, c]))
}

/// The other two of three.
#[cfg_attr(optimized, inline(always))]
pub(super) const fn others(index: usize) -> (usize, usize) {
    ((index + 1) % 3, (index + 2) % 3)
}

impl Word for bool {}
impl<S: Simd> Word for u16x16<S> {}
impl<S: Simd> Word for u64x2<S> {}
impl<S: Simd> Word for u64x4<S> {}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::{__m512i, _mm512_ternarylogic_epi64};

    use fearless_simd::{Avx512, prelude::*, u64x8};

    fearless_simd::kernel!(
        /// Any function of three inputs, given by its truth table, in one instruction.
        #[cfg_attr(optimized, inline(always))]
        fn gate<const TABLE: i32>(avx512: Avx512, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
            _mm512_ternarylogic_epi64::<TABLE>(a, b, c)
        }
    );

    /// The compiler merges two gates into one `vpternlog` by itself, but seldom more.
    impl super::Word for u64x8<Avx512> {
        #[cfg_attr(optimized, inline(always))]
        fn majority([a, b, c]: [Self; 3]) -> Self {
            gate::<0b1110_1000>(a.simd, a.into(), b.into(), c.into()).simd_into(a.simd)
        }

        #[cfg_attr(optimized, inline(always))]
        fn carry(bits: [Self; 3]) -> Self {
            Self::majority(bits)
        }

        #[cfg_attr(optimized, inline(always))]
        fn choose(self, then: Self, otherwise: Self) -> Self {
            gate::<0b1100_1010>(self.simd, self.into(), then.into(), otherwise.into())
                .simd_into(self.simd)
        }
    }
}
