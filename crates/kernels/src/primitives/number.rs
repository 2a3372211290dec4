//! The element types of the primitives, and their order.

use gles_compute::types::Element;

/// An element of the parallel primitives: `u32`, `i32` or `f32`.
pub trait Number: Element + Sealed {}

pub(super) use sealed::{Kind, Sealed};

mod sealed {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Kind {
        Unsigned,
        Signed,
        Float,
    }

    pub trait Sealed: Copy + std::fmt::Debug {
        const KIND: Kind;
        const LEAST: Self;
        const GREATEST: Self;
        /// The kernels move numbers as bits, which keeps each NaN and subnormal as it is.
        fn bits(self) -> u32;
        /// The same number, exactly.
        fn widen(self) -> f64;
    }
}

macro_rules! number {
    ($type:ty, $kind:ident, $least:expr, $greatest:expr) => {
        impl Number for $type {}
        impl Sealed for $type {
            const KIND: Kind = Kind::$kind;
            const LEAST: Self = $least;
            const GREATEST: Self = $greatest;
            fn bits(self) -> u32 {
                u32::from_ne_bytes(self.to_ne_bytes())
            }
            fn widen(self) -> f64 {
                self.into()
            }
        }
    };
}

number!(u32, Unsigned, u32::MIN, u32::MAX);
number!(i32, Signed, i32::MIN, i32::MAX);
number!(f32, Float, f32::NEG_INFINITY, f32::INFINITY);

impl Kind {
    pub(super) fn glsl_type(self) -> &'static str {
        match self {
            Self::Unsigned => "uint",
            Self::Signed => "int",
            Self::Float => "float",
        }
    }

    /// The GLSL function that makes a number of this kind from its bits.
    pub(super) fn glsl_decoder(self) -> &'static str {
        if self == Self::Float { "uintBitsToFloat" } else { self.glsl_type() }
    }

    /// The GLSL function that gives the bits of a number of this kind.
    pub(super) fn glsl_encoder(self) -> &'static str {
        if self == Self::Float { "floatBitsToUint" } else { "uint" }
    }
}

/// An order of one type's numbers, as `order.glsl` takes it. The order is data, so one compiled
/// kernel serves every type and both directions.
#[derive(Clone, Copy)]
pub(super) struct Order {
    /// The bits to flip in a number whose top bit is clear, and in one whose top bit is set.
    pub flips: [u32; 2],
}

impl Order {
    pub fn ascending<T: Number>() -> Self {
        const SIGN: u32 = 1 << 31;
        let flips = match T::KIND {
            Kind::Unsigned => [0, 0],
            Kind::Signed => [SIGN, SIGN],
            Kind::Float => [SIGN, u32::MAX],
        };
        Self { flips }
    }

    pub fn descending<T: Number>() -> Self {
        Self { flips: Self::ascending::<T>().flips.map(|flips| !flips) }
    }

    pub fn key_of(self, bits: u32) -> u32 {
        bits ^ self.flips[(bits >> 31) as usize]
    }
}
