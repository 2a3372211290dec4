//! Converts a Rust value to the words of one parameter.

use super::select::{Pick, field};
use crate::compute::inspect::UniformValue;
use crate::compute::kernel::{Parameter, Signature};
use crate::error::{Result, ensure, error};
use crate::types::layout::Layout;
use crate::types::parameter::Value;
use crate::types::{Scalar, ValueType};
use std::ops::Range;

/// One component of a Rust value.
enum Number {
    Float(u32),
    Integer(i64),
    Bool(bool),
    Bits(u32),
}

pub(super) fn word_at(bytes: &[u8], index: usize) -> u32 {
    u32::from_ne_bytes(std::array::from_fn(|byte| bytes[4 * index + byte]))
}

/// A value as a run of components, column by column.
struct Components<'a> {
    value: Value<'a>,
    len: usize,
    /// The type that they come in groups of, unless they are words or types that GLSL lacks.
    ty: Option<ValueType>,
}

impl<'a> Components<'a> {
    fn new(value: Value<'a>) -> Option<Self> {
        let (len, ty) = match value {
            Value::Sizes(sizes) => (sizes.len(), None),
            Value::Bools(bools) => (bools.len(), None),
            Value::Data(layout, bytes) => match *layout.innermost().0 {
                Layout::Value(ty) => {
                    (bytes.len() / Layout::Value(ty).size() * ty.components(), Some(ty))
                }
                Layout::Word => (bytes.len() / 4, None),
                _ => return None,
            },
        };
        Some(Self { value, len, ty })
    }

    fn get(&self, index: usize) -> Number {
        match (self.value, self.ty) {
            (Value::Sizes(sizes), _) => {
                Number::Integer(sizes[index].try_into().unwrap_or(i64::MAX))
            }
            (Value::Bools(bools), _) => Number::Bool(bools[index]),
            (Value::Data(_, bytes), None) => Number::Bits(word_at(bytes, index)),
            (Value::Data(_, bytes), Some(ty)) => {
                let has_padded_columns = ty.columns > 1 && ty.rows == 3;
                let word =
                    word_at(bytes, if has_padded_columns { index + index / 3 } else { index });
                match ty.scalar {
                    Scalar::Float => Number::Float(word),
                    Scalar::Int => Number::Integer((word as i32).into()),
                    _ => Number::Integer(word.into()),
                }
            }
        }
    }

    /// Whether they group into values of `wanted`: as those, as its columns, or as scalars.
    fn group_into(&self, wanted: ValueType) -> bool {
        let is_part = |ty: ValueType| match (ty.columns, ty.rows) {
            (1, rows) => rows == 1 || rows == wanted.rows,
            shape => shape == (wanted.columns, wanted.rows),
        };
        // So must the inner arrays of `[[f32; 3]; 2]`, or its rows would be read askew.
        if let Value::Data(layout @ Layout::Array { .. }, bytes) = self.value
            && bytes.len() > layout.size()
        {
            let each = self.len / (bytes.len() / layout.size());
            if ![1, wanted.rows.into(), wanted.components()].contains(&each) {
                return false;
            }
        }
        self.len > 0 && self.len.is_multiple_of(wanted.components()) && self.ty.is_none_or(is_part)
    }
}

/// How many numbers a value holds, unless it is a struct.
pub(super) fn count_numbers(value: Value<'_>) -> Option<usize> {
    Components::new(value).map(|components| components.len)
}

/// A value as an array of its own scalars, unless it is a struct or words of no type.
pub(super) fn as_given(name: &str, value: Value<'_>) -> Option<UniformValue> {
    let components = Components::new(value)?;
    let scalar = match value {
        Value::Data(..) => components.ty?.scalar,
        Value::Sizes(_) => Scalar::Uint,
        Value::Bools(_) => Scalar::Bool,
    };
    let word = |index| match components.get(index) {
        Number::Float(bits) | Number::Bits(bits) => bits,
        Number::Integer(integer) => integer as u32,
        Number::Bool(holds) => holds.into(),
    };
    let words = (0..components.len).map(word).collect();
    Some(UniformValue { name: name.to_owned(), ty: ValueType::new(scalar, 1, 1), words })
}

pub(super) fn describe(value: Value<'_>) -> String {
    let (name, len) = match value {
        Value::Data(layout, bytes) => (layout.to_string(), bytes.len() / layout.size().max(1)),
        Value::Sizes(sizes) => ("usize".to_owned(), sizes.len()),
        Value::Bools(bools) => ("bool".to_owned(), bools.len()),
    };
    if len == 1 { name } else { format!("{len} of {name}") }
}

/// Writes what `pick` takes from a value into `words`, and gives the parameter's elements that are
/// set by that.
#[inline]
pub(super) fn encode(
    signature: &Signature,
    parameter: &Parameter,
    pick: Pick<'_>,
    value: Value<'_>,
    words: &mut [u32],
) -> Result<Range<usize>> {
    match (pick, value) {
        // One scalar or vector of the parameter's own type needs no conversion.
        (Pick::From(0), Value::Data(&Layout::Value(ty), bytes))
            if ty == parameter.ty && ty.columns == 1 && bytes.len() == 4 * ty.components() =>
        {
            let (given, _) = bytes.as_chunks();
            for (word, given) in words[parameter.start..].iter_mut().zip(given) {
                *word = u32::from_ne_bytes(*given);
            }
            Ok(0..1)
        }
        _ => convert(signature, parameter, pick, value, words),
    }
}

fn convert(
    signature: &Signature,
    parameter: &Parameter,
    pick: Pick<'_>,
    value: Value<'_>,
    words: &mut [u32],
) -> Result<Range<usize>> {
    let (first, value) = match pick {
        Pick::From(first) => (first, value),
        Pick::Field(path) => {
            let no_part = || error!(Mismatch, "the value, {}, has no such part", describe(value));
            (0, field(value, path).ok_or_else(no_part)?)
        }
    };
    // A shared struct has no `bool`, so an integer field stands for one.
    let is_field = matches!(pick, Pick::Field(_));
    // The source's array may be longer than its active part. Elements past that are dropped.
    let declared_len = signature.declared_len(parameter);
    let Parameter { ty, len, .. } = *parameter;
    let mismatch = || error!(Mismatch, "it is {ty}, and the value is {}", describe(value));
    let components =
        Components::new(value).filter(|all| all.group_into(ty)).ok_or_else(mismatch)?;
    let count = components.len / ty.components();
    if !parameter.is_array && count != 1 {
        return Err(mismatch());
    }
    let end = first.saturating_add(count);
    ensure!(
        end <= declared_len,
        OutOfRange,
        "it has {declared_len} elements, and the value needs {end}"
    );

    for index in 0..components.len {
        let word = match (components.get(index), ty.scalar) {
            (Number::Float(bits), Scalar::Float) => bits,
            (Number::Bool(value), Scalar::Bool) => value.into(),
            (Number::Bits(bits), Scalar::Bool) => (bits != 0).into(),
            (Number::Bits(bits), _) => bits,
            (Number::Integer(value), Scalar::Bool) if is_field => (value != 0).into(),
            (Number::Integer(value), scalar @ (Scalar::Int | Scalar::Uint)) => {
                let fits = match scalar {
                    Scalar::Int => i32::try_from(value).is_ok(),
                    _ => u32::try_from(value).is_ok(),
                };
                ensure!(fits, OutOfRange, "it is {ty}, which cannot hold {value}");
                value as u32
            }
            _ => return Err(mismatch()),
        };
        let (element, within) = (first + index / ty.components(), index % ty.components());
        if element < len {
            words[parameter.word(element, within)] = word;
        }
    }
    Ok(first.min(len)..end.min(len))
}
