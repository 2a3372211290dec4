//! Vectors of `f32`, `i32` and `u32`.

use super::element::{element, pod};
use super::layout::Layout;
use super::{Scalar, ValueType};
use std::ops::*;

/// The largest `f32` that is not above `value`. An `f64` holds both exactly.
fn round_down(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) > value { nearest.next_down() } else { nearest }
}

fn round_up(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) < value { nearest.next_up() } else { nearest }
}

/// `f32::min` and `max` will not do: on Arm, some compilers' versions let a signalling NaN win.
fn is_nan<T: PartialOrd>(value: T) -> bool {
    value.partial_cmp(&value).is_none()
}

/// One operator, between vectors and with a scalar on the right, and its assigning form.
macro_rules! operator {
    ($name:ident, $scalar:ty, $trait:ident::$method:ident, $assign:ident::$assign_method:ident, $op:expr) => {
        impl $trait for $name {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.zip(other, $op)
            }
        }
        impl $trait<$scalar> for $name {
            type Output = Self;
            fn $method(self, other: $scalar) -> Self {
                self.zip(Self::splat(other), $op)
            }
        }
        impl<T> $assign<T> for $name
        where
            Self: $trait<T, Output = Self>,
        {
            fn $assign_method(&mut self, other: T) {
                *self = $trait::$method(*self, other);
            }
        }
    };
}

macro_rules! vector {
    (
        $name:ident, $glsl:literal, $mint:ident, [$scalar:ty; $len:literal], $kind:ident, [$($axis:ident)*],
        derive[$($derive:ident)*], $add:ident $sub:ident $mul:ident $div:ident $neg:ident
    ) => {
        #[doc = concat!("GLSL's `", $glsl, "`, with no padding.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, $($derive),*)]
        #[repr(C)]
        pub struct $name {
            $(#[doc = concat!("The `", stringify!($axis), "` component.")] pub $axis: $scalar,)*
        }

        element!($name, Layout::Value(ValueType::new(Scalar::$kind, 1, $len)));
        pod!($name);
        crate::__parameter!($name);

        impl $name {
            /// The vector with these components.
            pub const fn new($($axis: $scalar),*) -> Self {
                Self { $($axis),* }
            }

            /// The vector with `value` in every component.
            pub const fn splat(value: $scalar) -> Self {
                Self { $($axis: value),* }
            }

            /// The components, in order.
            pub const fn to_array(self) -> [$scalar; $len] {
                [$(self.$axis),*]
            }

            /// The sum of the components' products.
            pub fn dot(self, other: Self) -> $scalar {
                (self * other).to_array().into_iter().fold(<$scalar>::default(), <$scalar>::$add)
            }

            /// The smaller of each pair of components. A NaN loses to a number.
            #[must_use]
            pub fn min(self, other: Self) -> Self {
                self.zip(other, |a, b| if b < a || is_nan(a) { b } else { a })
            }

            /// The larger of each pair of components. A NaN loses to a number.
            #[must_use]
            pub fn max(self, other: Self) -> Self {
                self.zip(other, |a, b| if b > a || is_nan(a) { b } else { a })
            }

            fn zip(self, other: Self, op: impl Fn($scalar, $scalar) -> $scalar) -> Self {
                Self { $($axis: op(self.$axis, other.$axis)),* }
            }
        }

        impl From<[$scalar; $len]> for $name {
            fn from([$($axis),*]: [$scalar; $len]) -> Self {
                Self { $($axis),* }
            }
        }

        impl From<$name> for [$scalar; $len] {
            fn from(vector: $name) -> Self {
                vector.to_array()
            }
        }

        #[cfg(feature = "mint")]
        impl From<mint::$mint<$scalar>> for $name {
            fn from(vector: mint::$mint<$scalar>) -> Self {
                Self { $($axis: vector.$axis),* }
            }
        }

        #[cfg(feature = "mint")]
        impl From<$name> for mint::$mint<$scalar> {
            fn from(vector: $name) -> Self {
                vector.to_array().into()
            }
        }

        impl Neg for $name {
            type Output = Self;
            fn neg(self) -> Self {
                self.to_array().map(<$scalar>::$neg).into()
            }
        }

        impl Mul<$name> for $scalar {
            type Output = $name;
            fn mul(self, vector: $name) -> $name {
                vector * self
            }
        }

        impl Div<$name> for $scalar {
            type Output = $name;
            fn div(self, vector: $name) -> $name {
                $name::splat(self) / vector
            }
        }

        operator!($name, $scalar, Add::add, AddAssign::add_assign, <$scalar>::$add);
        operator!($name, $scalar, Sub::sub, SubAssign::sub_assign, <$scalar>::$sub);
        operator!($name, $scalar, Mul::mul, MulAssign::mul_assign, <$scalar>::$mul);
        operator!($name, $scalar, Div::div, DivAssign::div_assign, <$scalar>::$div);
    };
}

macro_rules! integer_vector {
    ($name:ident, $glsl:literal, $mint:ident, [$scalar:ty; $len:literal], $kind:ident, $axes:tt, $float:ident) => {
        vector!(
            $name, $glsl, $mint, [$scalar; $len], $kind, $axes, derive[Eq Hash],
            wrapping_add wrapping_sub wrapping_mul wrapping_div wrapping_neg
        );
        operator!($name, $scalar, Shl::shl, ShlAssign::shl_assign, |a, b| a.wrapping_shl(b as u32));
        operator!($name, $scalar, Shr::shr, ShrAssign::shr_assign, |a, b| a.wrapping_shr(b as u32));
        operator!($name, $scalar, BitAnd::bitand, BitAndAssign::bitand_assign, BitAnd::bitand);
        operator!($name, $scalar, BitOr::bitor, BitOrAssign::bitor_assign, BitOr::bitor);
        operator!($name, $scalar, BitXor::bitxor, BitXorAssign::bitxor_assign, BitXor::bitxor);

        impl $name {
            /// The nearest floats, with ties to even.
            pub fn to_f32(self) -> $float {
                self.to_array().map(|value| value as f32).into()
            }

            /// The floats rounded toward negative infinity.
            pub fn to_f32_down(self) -> $float {
                self.to_array().map(|value| round_down(value.into())).into()
            }

            /// The floats rounded toward positive infinity.
            pub fn to_f32_up(self) -> $float {
                self.to_array().map(|value| round_up(value.into())).into()
            }

            /// The floats with the same bits.
            pub fn bits_to_f32(self) -> $float {
                self.to_array().map(|value| f32::from_bits(value as u32)).into()
            }
        }
    };
}

macro_rules! vectors {
    ($len:literal, $axes:tt, $mint:ident, $float:ident $vec:literal, $int:ident $ivec:literal, $uint:ident $uvec:literal) => {
        vector!($float, $vec, $mint, [f32; $len], Float, $axes, derive[], add sub mul div neg);
        integer_vector!($int, $ivec, $mint, [i32; $len], Int, $axes, $float);
        integer_vector!($uint, $uvec, $mint, [u32; $len], Uint, $axes, $float);

        impl $float {
            /// The unsigned integers with the same bits.
            pub fn bits_to_u32(self) -> $uint {
                self.to_array().map(f32::to_bits).into()
            }

            /// The signed integers with the same bits.
            pub fn bits_to_i32(self) -> $int {
                self.to_array().map(|value| value.to_bits() as i32).into()
            }
        }
    };
}

vectors!(2, [x y], Vector2, Vec2 "vec2", IVec2 "ivec2", UVec2 "uvec2");
vectors!(3, [x y z], Vector3, Vec3 "vec3", IVec3 "ivec3", UVec3 "uvec3");
vectors!(4, [x y z w], Vector4, Vec4 "vec4", IVec4 "ivec4", UVec4 "uvec4");
