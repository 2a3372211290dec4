//! Column-major matrices, with three-row columns padded as std430 pads them.

use super::element::{element, pod};
use super::layout::Layout;
use super::{Scalar, ValueType, Vec2, Vec3, Vec4};
use std::{array, fmt, ops::*};

macro_rules! matrix {
    ($name:ident, $glsl:literal, $mint:ident, $columns:literal of $column:ident [$rows:literal in $stride:literal], $row:ident) => {
        #[doc = concat!("GLSL's `", $glsl, "`: ", $columns, " columns of ", $rows, " rows.")]
        #[derive(Clone, Copy, Default)]
        #[repr(transparent)]
        pub struct $name([[f32; $stride]; $columns]);

        element!($name, Layout::Value(ValueType::new(Scalar::Float, $columns, $rows)));
        pod!($name);
        crate::__parameter!($name);

        impl $name {
            /// The matrix with these columns.
            pub fn from_columns(columns: [$column; $columns]) -> Self {
                columns.map($column::to_array).into()
            }

            /// The columns, in order.
            pub fn columns(self) -> [$column; $columns] {
                self.0.map(|column| array::from_fn(|row| column[row]).into())
            }

            /// Ones on the diagonal, and zeros elsewhere.
            pub fn identity() -> Self {
                Self(array::from_fn(|column| array::from_fn(|row| f32::from(row == column && row < $rows))))
            }

            fn by_column(column: impl Fn(usize) -> $column) -> Self {
                Self::from_columns(array::from_fn(column))
            }
        }

        impl From<[[f32; $rows]; $columns]> for $name {
            fn from(columns: [[f32; $rows]; $columns]) -> Self {
                Self(columns.map(|column| array::from_fn(|row| *column.get(row).unwrap_or(&0.0))))
            }
        }

        impl From<$name> for [[f32; $rows]; $columns] {
            fn from(matrix: $name) -> Self {
                matrix.columns().map($column::to_array)
            }
        }

        #[cfg(feature = "mint")]
        impl From<mint::$mint<f32>> for $name {
            fn from(matrix: mint::$mint<f32>) -> Self {
                <[[f32; $rows]; $columns]>::from(matrix).into()
            }
        }

        #[cfg(feature = "mint")]
        impl From<$name> for mint::$mint<f32> {
            fn from(matrix: $name) -> Self {
                <[[f32; $rows]; $columns]>::from(matrix).into()
            }
        }

        // A kernel may leave anything in the padding.
        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.columns() == other.columns()
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.columns()).finish()
            }
        }

        matrix!(@op $name: Add::add(Self) |a, b, at| a[at] + b.columns()[at]);
        matrix!(@op $name: Sub::sub(Self) |a, b, at| a[at] - b.columns()[at]);
        matrix!(@op $name: Mul::mul(f32) |a, b, at| a[at] * b);
        matrix!(@op $name: Div::div(f32) |a, b, at| a[at] / b);

        impl Neg for $name {
            type Output = Self;
            fn neg(self) -> Self {
                self * -1.0
            }
        }

        impl Mul<$row> for $name {
            type Output = $column;
            fn mul(self, vector: $row) -> $column {
                let terms = self.columns().into_iter().zip(vector.to_array());
                terms.fold($column::default(), |sum, (column, weight)| sum + column * weight)
            }
        }
    };
    (@op $name:ident: $trait:ident::$method:ident($other:ty) |$a:ident, $b:ident, $at:ident| $column:expr) => {
        impl $trait<$other> for $name {
            type Output = Self;
            fn $method(self, $b: $other) -> Self {
                let $a = self.columns();
                Self::by_column(|$at| $column)
            }
        }
    };
}

matrix!(Mat2, "mat2", ColumnMatrix2, 2 of Vec2 [2 in 2], Vec2);
matrix!(Mat3, "mat3", ColumnMatrix3, 3 of Vec3 [3 in 4], Vec3);
matrix!(Mat4, "mat4", ColumnMatrix4, 4 of Vec4 [4 in 4], Vec4);
// GLSL counts columns first, and mint rows first.
matrix!(Mat2x3, "mat2x3", ColumnMatrix3x2, 2 of Vec3 [3 in 4], Vec2);
matrix!(Mat2x4, "mat2x4", ColumnMatrix4x2, 2 of Vec4 [4 in 4], Vec2);
matrix!(Mat3x2, "mat3x2", ColumnMatrix2x3, 3 of Vec2 [2 in 2], Vec3);
matrix!(Mat3x4, "mat3x4", ColumnMatrix4x3, 3 of Vec4 [4 in 4], Vec3);
matrix!(Mat4x2, "mat4x2", ColumnMatrix2x4, 4 of Vec2 [2 in 2], Vec4);
matrix!(Mat4x3, "mat4x3", ColumnMatrix3x4, 4 of Vec3 [3 in 4], Vec4);

macro_rules! square {
    ($($name:ident)*) => {$(
        impl $name {
            /// The matrix with rows and columns exchanged.
            #[must_use]
            pub fn transpose(self) -> Self {
                Self::by_column(|column| array::from_fn(|row| self.0[row][column]).into())
            }
        }

        impl Mul for $name {
            type Output = Self;
            fn mul(self, other: Self) -> Self {
                Self::from_columns(other.columns().map(|column| self * column))
            }
        }
    )*};
}

square!(Mat2 Mat3 Mat4);
