//! GLSL's operators and built-in functions on scalars, and where each is undefined.

use half::f16;

/// Past this magnitude `exp(2x)` overflows, and so does a `tanh` that a driver builds from it.
const TANH_LIMIT: f32 = 44.0;
/// Past this magnitude even `exp(x)` overflows 16 bits.
const MEDIUMP_TANH_LIMIT: f32 = 11.0;

/// A function of up to three words. Those with no type in their name take any integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(crate) enum Function {
    Add, Subtract, Multiply, Negate, DivideInt, DivideUint, RemainderInt, RemainderUint,
    And, Or, Xor, Not, ShiftLeft, ShiftRightInt, ShiftRightUint,
    /// `||`, which unlike `|` is decided by one true operand.
    Either,
    Equal, Unequal, LessInt, LessUint, AtMostInt, AtMostUint,
    AbsInt, SignInt, MinInt, MinUint, MaxInt, MaxUint, ClampInt, ClampUint,
    Carry, HighInt, HighUint, Reverse, CountBits, LowestBit, HighestBitInt, HighestBitUint,
    ExtractInt, ExtractUint,
    /// The three steps of `bitfieldInsert`.
    FieldMask, ToField, Blend,

    AddFloat, SubtractFloat, MultiplyFloat, DivideFloat, NegateFloat, Mod, Fma,
    EqualFloat, UnequalFloat, LessFloat, AtMostFloat, IsNan, IsInf,
    FloatToInt, FloatToUint, IntToFloat, UintToFloat,
    AbsFloat, SignFloat, Floor, Ceil, Trunc, RoundEven, Fract, FractionalPart,
    MinFloat, MaxFloat, ClampFloat, Mix, Step, SmoothStep,
    Radians, Degrees, Sin, Cos, Tan, Asin, Acos, Atan, Atan2,
    Sinh, Cosh, Tanh, MediumpTanh, Asinh, Acosh, Atanh,
    Pow, Exp, Log, Exp2, Log2, Sqrt, InverseSqrt, Ldexp, Significand, Exponent,
    /// The divisions that end `normalize` and `inverse`.
    Normalize, Invert,
    /// These put a float in the field of a word that has an offset and a width, or take it out.
    ToUnorm, ToSnorm, ToHalf, FromUnorm, FromSnorm, FromHalf,
}

impl Function {
    /// The result, and whether GLSL defines it. An undefined one is what a CPU would give.
    pub fn evaluate(self, a: u32, b: u32, c: u32) -> (u32, bool) {
        use Function::*;
        let (i, j, k) = (a.cast_signed(), b.cast_signed(), c.cast_signed());
        let (x, y, z) = (f32::from_bits(a), f32::from_bits(b), f32::from_bits(c));
        let uint = |result: u32| (result, true);
        let int = |result: i32| (result.cast_unsigned(), true);
        let test = |result: bool| (u32::from(result), true);
        // OpenGL ES need not have NaN, so an operation that makes one has no defined result.
        let float = |result: f32| {
            (result.to_bits(), !result.is_nan() || x.is_nan() || y.is_nan() || z.is_nan())
        };
        let unless = |undefined: bool, (bits, defined): (u32, bool)| (bits, defined && !undefined);
        match self {
            Add => uint(a.wrapping_add(b)),
            Subtract => uint(a.wrapping_sub(b)),
            Multiply => uint(a.wrapping_mul(b)),
            Negate => uint(a.wrapping_neg()),
            DivideInt => i.checked_div(j).map_or((a, false), int),
            DivideUint => a.checked_div(b).map_or((u32::MAX, false), uint),
            RemainderInt => unless(i < 0 || j <= 0, int(i.checked_rem(j).unwrap_or(0))),
            RemainderUint => a.checked_rem(b).map_or((u32::MAX, false), uint),
            And => uint(a & b),
            Or | Either => uint(a | b),
            Xor => uint(a ^ b),
            Not => uint(!a),
            ShiftLeft => (a.wrapping_shl(b), b < 32),
            ShiftRightInt => unless(b >= 32, int(i.wrapping_shr(b))),
            ShiftRightUint => (a.wrapping_shr(b), b < 32),
            Equal => test(a == b),
            Unequal => test(a != b),
            LessInt => test(i < j),
            LessUint => test(a < b),
            AtMostInt => test(i <= j),
            AtMostUint => test(a <= b),
            AbsInt => int(i.wrapping_abs()),
            SignInt => int(i.signum()),
            MinInt => int(i.min(j)),
            MinUint => uint(a.min(b)),
            MaxInt => int(i.max(j)),
            MaxUint => uint(a.max(b)),
            ClampInt => unless(j > k, int(i.max(j).min(k))),
            ClampUint => (a.max(b).min(c), b <= c),
            Carry => test(a.checked_add(b).is_none()),
            HighInt => int(((i64::from(i) * i64::from(j)) >> 32) as i32),
            HighUint => uint(((u64::from(a) * u64::from(b)) >> 32) as u32),
            Reverse => uint(a.reverse_bits()),
            CountBits => uint(a.count_ones()),
            LowestBit => uint(if a == 0 { u32::MAX } else { a.trailing_zeros() }),
            HighestBitInt => uint(highest_bit(if i < 0 { !a } else { a })),
            HighestBitUint => uint(highest_bit(a)),
            ExtractInt => unless(!is_field(b, c), int(signed_field(a, b, c))),
            ExtractUint => (field(a, b, c), is_field(b, c)),
            FieldMask => (low_bits(b).unbounded_shl(a), is_field(a, b)),
            ToField => uint(a.unbounded_shl(b)),
            Blend => uint(a & !c | b & c),

            AddFloat => float(x + y),
            SubtractFloat => float(x - y),
            MultiplyFloat => float(x * y),
            DivideFloat => float(x / y),
            NegateFloat => float(-x),
            Mod => float(x - y * (x / y).floor()),
            Fma => float(x.mul_add(y, z)),
            EqualFloat => test(x == y),
            UnequalFloat => test(x != y),
            LessFloat => test(x < y),
            AtMostFloat => test(x <= y),
            IsNan => test(x.is_nan()),
            IsInf => test(x.is_infinite()),
            FloatToInt => unless(!(-2147483648.0..2147483648.0).contains(&x), int(x as i32)),
            // Every GPU drops the fraction first, so a value between -1 and 0 gives 0.
            FloatToUint => (x as i64 as u32, x > -1.0 && x < 4294967296.0),
            IntToFloat => float(i as f32),
            UintToFloat => float(a as f32),
            AbsFloat => float(x.abs()),
            SignFloat => float(if x == 0.0 { 0.0 } else { x.signum() }),
            Floor => float(x.floor()),
            Ceil => float(x.ceil()),
            Trunc => float(x.trunc()),
            RoundEven => float(x.round_ties_even()),
            Fract => float(x - x.floor()),
            FractionalPart => float(if x.is_infinite() { 0.0 } else { x.fract() }.copysign(x)),
            MinFloat => float(x.min(y)),
            MaxFloat => float(x.max(y)),
            ClampFloat => unless(y > z, float(x.max(y).min(z))),
            Mix => float(x * (1.0 - z) + y * z),
            Step => float(if y < x { 0.0 } else { 1.0 }),
            SmoothStep => {
                let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
                unless(x >= y, float(t * t * (3.0 - 2.0 * t)))
            }
            Radians => float(x.to_radians()),
            Degrees => float(x.to_degrees()),
            Sin => float(x.sin()),
            Cos => float(x.cos()),
            Tan => float(x.tan()),
            Asin => float(x.asin()),
            Acos => float(x.acos()),
            Atan => float(x.atan()),
            Atan2 => unless(x == 0.0 && y == 0.0, float(x.atan2(y))),
            Sinh => float(x.sinh()),
            Cosh => float(x.cosh()),
            Tanh => unless(x.abs() > TANH_LIMIT, float(x.tanh())),
            MediumpTanh => unless(x.abs() > MEDIUMP_TANH_LIMIT, float(x.tanh())),
            Asinh => float(f64::from(x).asinh() as f32),
            Acosh => float(f64::from(x).acosh() as f32),
            Atanh => unless(x.abs() >= 1.0, float(f64::from(x).atanh() as f32)),
            Pow => unless(x < 0.0 || x == 0.0 && y <= 0.0, float(x.powf(y))),
            Exp => float(x.exp()),
            Log => unless(x <= 0.0, float(x.ln())),
            Exp2 => float(x.exp2()),
            Log2 => unless(x <= 0.0, float(x.log2())),
            Sqrt => float(x.sqrt()),
            InverseSqrt => unless(x <= 0.0, float(x.sqrt().recip())),
            Ldexp => {
                let result = (f64::from(x) * 2f64.powi(j.clamp(-400, 400))) as f32;
                unless(j > 128 || result.is_infinite() && x.is_finite(), float(result))
            }
            Significand => (frexp(x).0.to_bits(), x.is_finite()),
            Exponent => unless(!x.is_finite(), int(frexp(x).1)),
            Normalize | Invert => unless(y == 0.0, float(x / y)),
            ToUnorm => {
                uint(((x.clamp(0.0, 1.0) * low_bits(c) as f32).round_ties_even() as u32) << b)
            }
            ToSnorm => {
                let code = (x.clamp(-1.0, 1.0) * low_bits(c - 1) as f32).round_ties_even() as i32;
                uint((code.cast_unsigned() & low_bits(c)) << b)
            }
            ToHalf => uint(u32::from(f16::from_f32(x).to_bits()) << b),
            FromUnorm => float(field(a, b, c) as f32 / low_bits(c) as f32),
            FromSnorm => float((signed_field(a, b, c) as f32 / low_bits(c - 1) as f32).max(-1.0)),
            FromHalf => uint(f16::from_bits(field(a, b, c) as u16).to_f32().to_bits()),
        }
    }
}

fn highest_bit(word: u32) -> u32 {
    word.checked_ilog2().unwrap_or(u32::MAX)
}

pub(super) fn low_bits(count: u32) -> u32 {
    !u32::MAX.unbounded_shl(count)
}

fn is_field(offset: u32, bits: u32) -> bool {
    offset.saturating_add(bits) <= 32
}

fn field(word: u32, offset: u32, bits: u32) -> u32 {
    word.unbounded_shr(offset) & low_bits(bits)
}

pub(super) fn signed_field(word: u32, offset: u32, bits: u32) -> i32 {
    let spare = 32u32.saturating_sub(bits);
    field(word, offset, bits).wrapping_shl(spare).cast_signed().wrapping_shr(spare)
}

fn frexp(x: f32) -> (f32, i32) {
    if x == 0.0 || !x.is_finite() {
        return (x, 0);
    }
    // As a double, even a subnormal float is normal.
    let exponent = ((f64::from(x).to_bits() >> 52) & 0x7ff) as i32 - 1022;
    ((f64::from(x) / 2f64.powi(exponent)) as f32, exponent)
}
