//! Holds `mediump` values to 16 bits, and tells a loss from ordinary rounding.

use super::fault::{Detail, Fault};
use super::marks::{Mark, Word};
use crate::code::Narrowing;
use half::f16;
use rustc_hash::FxHashSet;

/// A 16-bit float holds every whole number up to this one.
const LAST_EXACT: f32 = 2048.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loss {
    /// A float is past 65,504.
    Overflow,
    /// A float holds a whole number, or the centre of a pixel, that is past `LAST_EXACT`.
    WholeNumber,
    IntRange,
    UintRange,
}

pub(crate) struct Narrowed {
    pub word: Word,
    pub loss: Option<Loss>,
    /// Whether the value is a float that is neither a whole number nor half way between two.
    pub has_fraction: bool,
}

/// Narrows `value`, which was computed from `operands` or else comes with zeros there.
pub(crate) fn narrow(narrowing: Narrowing, [value, operands @ ..]: [Word; 3]) -> Narrowed {
    let exact = f32::from_bits(value.bits);
    let bits = match narrowing {
        Narrowing::Int => i32::from(value.bits as i16).cast_unsigned(),
        Narrowing::Uint => u32::from(value.bits as u16),
        Narrowing::Float | Narrowing::Intermediate if exact.is_nan() => value.bits,
        Narrowing::Float | Narrowing::Intermediate => f16::from_f32(exact).to_f32().to_bits(),
    };
    let has_fraction =
        narrowing == Narrowing::Float && exact.is_finite() && (exact * 2.0).fract() != 0.0;
    let is_exact_position = !has_fraction && value.mark == Mark::NONE;
    let loss = match narrowing {
        _ if !value.is_defined() => None,
        Narrowing::Float if exact.is_infinite() && became_infinite(operands) => {
            Some(Loss::Overflow)
        }
        _ if bits == value.bits => None,
        Narrowing::Int => Some(Loss::IntRange),
        Narrowing::Uint => Some(Loss::UintRange),
        _ if f32::from_bits(bits).is_infinite() => Some(Loss::Overflow),
        Narrowing::Float if is_exact_position && exact.abs() > LAST_EXACT => {
            Some(Loss::WholeNumber)
        }
        _ => None,
    };
    let mark = match loss {
        Some(Loss::Overflow | Loss::IntRange | Loss::UintRange) => Mark::REPORTED,
        _ if bits != value.bits => value.mark.max(Mark::ROUNDED),
        _ => value.mark,
    };
    Narrowed { word: Word { bits, mark }, loss, has_fraction }
}

/// Whether an infinite result is new. It is not if an operand was infinite, or for a division by a
/// true zero, which gives infinity in any precision. A divisor that was rounded to zero does count.
fn became_infinite([a, b]: [Word; 2]) -> bool {
    let (x, y) = (f32::from_bits(a.bits), f32::from_bits(b.bits));
    x.is_finite() && y.is_finite() && x != 0.0 && (y != 0.0 || b.mark == Mark::ROUNDED)
}

/// Drops the faults about whole numbers that are not worth a finding.
///
/// At an operation that also met fractions, the value is a measurement, not a count or a position,
/// and was whole by chance. At one that went on to overflow, that is the thing to report.
pub(crate) fn drop_ordinary_rounding(faults: &mut Vec<Fault>, fractional: FxHashSet<u32>) {
    let mut excused = fractional;
    let is = |fault: &Fault, wanted| matches!(fault.detail, Detail::Precision { loss, .. } if loss == wanted);
    excused.extend(faults.iter().filter(|fault| is(fault, Loss::Overflow)).map(|fault| fault.op));
    faults.retain(|fault| !(is(fault, Loss::WholeNumber) && excused.contains(&fault.op)));
}
