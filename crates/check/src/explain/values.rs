//! The words for values that are unset, undefined or too large for 16 bits.

use super::{Account, Explainer};
use crate::Kind;
use crate::checks::fault::Who;
use crate::checks::precision::Loss;
use crate::code::{Action, Register, element_at};
use crate::machine::math::Function;
use crate::types::show;
use gles_compute::types::Scalar;
use half::f16;

impl Explainer<'_> {
    pub(super) fn unset_local(&self, op: u32, register: Register) -> Account {
        let variable = element_at(&self.job.code.locals, register);
        let name = variable.as_ref().map_or("a variable".to_owned(), |name| format!("`{name}`"));
        let message = format!("{name} has not been set, and a value from it {}", self.use_by(op));
        let fix = format!("give {name} a value on every path. A phone does not start it at zero");
        Account { variable, ..Account::new(Kind::Uninitialized, message, fix) }
    }

    pub(super) fn unset_shared(&self, op: u32, address: u32, (read, who): (u32, Who)) -> Account {
        let name = element_at(&self.job.code.shared, address).unwrap_or_default();
        let message =
            format!("shared `{name}` has not been set, and a value from it {}", self.use_by(op));
        let fix = if name.contains('[') {
            "write every element that is read, and then call `barrier()`. Shared memory does not \
             start at zero, and invocations past the end of the data must still store something"
                .to_owned()
        } else {
            format!(
                "set `{name}` under `if (gl_LocalInvocationIndex == 0u)`, and then call \
                 `barrier()`. Shared memory does not start at zero, and takes no initialiser"
            )
        };
        let other =
            Some((read, format!("invocation {} reads `{name}` here", self.invocation(who))));
        Account { variable: Some(name), other, ..Account::new(Kind::Uninitialized, message, fix) }
    }

    pub(super) fn precision(&self, op: u32, loss: Loss, bits: u32) -> Account {
        let variable = self.uniform_in(self.op(op).inputs[0]).or_else(|| self.destination(op));
        let value = f32::from_bits(bits);
        let what = match loss {
            Loss::Overflow => format!("float reaches {value:?}, and 16 bits end at 65504"),
            Loss::WholeNumber => format!(
                "float holds {value}, which 16 bits round to {}; they hold every \
                 whole number only up to 2048",
                f16::from_f32(value).to_f32()
            ),
            Loss::IntRange => {
                format!("int reaches {}, and 16 bits hold -32768 to 32767", bits.cast_signed())
            }
            Loss::UintRange => format!("uint reaches {bits}, and 16 bits end at 65535"),
        };
        let place = variable.as_ref().map(|name| format!("for `{name}`, ")).unwrap_or_default();
        let fix = "make the variable `highp`. An operation has the precision of its operands, so if \
                   all of them are `mediump`, as the results of `unpackHalf2x16` and \
                   `unpackUnorm4x8` are, copy one to a `highp` variable first";
        let account = Account::new(Kind::Precision, format!("{place}a mediump {what}"), fix);
        Account { variable, variant: format!("{loss:?}"), ..account }
    }

    pub(super) fn math(&self, op: u32, operands: [u32; 3], used_at: u32) -> Account {
        let function = match self.op(op).action {
            Action::Math(function) => function,
            _ => Function::AddFloat,
        };
        let (message, fix) = undefined(function, operands);
        Account {
            variable: self.destination(op),
            other: Some((used_at, format!("a value from it {} here", self.use_by(used_at)))),
            variant: format!("{function:?}"),
            ..Account::new(Kind::UndefinedMath, message, fix)
        }
    }
}

/// Why a function has no reliable result for these operands, and the fix.
fn undefined(function: Function, operands: [u32; 3]) -> (String, &'static str) {
    use Function::*;
    let [x, y, z] = operands.map(|bits| show(Scalar::Float, bits));
    let [i, j, k] = operands.map(u32::cast_signed);
    let [a, b, c] = operands;
    let name = format!("{function:?}").to_lowercase();
    let nonzero = "test the divisor for zero first, or keep it away from zero with `max`";
    let ordered = "make sure that the lower limit is below the upper one";
    let field = "keep the offset and the width at 0 or more, and their sum at 32 or less";
    let finite = "test for infinity first, or keep the operands finite";
    let (call, fix) = match function {
        Tanh | MediumpTanh => {
            let message =
                format!("`tanh({x})` is NaN on phones that compute it from `exp`, which overflows");
            return (
                message,
                "clamp the argument to -10.0 to 10.0, where the result is already -1 or 1",
            );
        }
        DivideInt => (format!("`{i} / {j}`"), nonzero),
        DivideUint => (format!("`{a}u / {b}u`"), nonzero),
        RemainderInt if j == 0 => (format!("`{i} % {j}`"), nonzero),
        RemainderInt => {
            (format!("`{i} % {j}`"), "make both operands positive first, or use `uint`")
        }
        RemainderUint => (format!("`{a}u % {b}u`"), nonzero),
        ShiftLeft | ShiftRightInt | ShiftRightUint => (
            format!("a shift by {j}"),
            "keep the shift from 0 to 31, and treat 32 as a case of its own",
        ),
        ClampInt => (format!("`clamp({i}, {j}, {k})`"), ordered),
        ClampUint => (format!("`clamp({a}u, {b}u, {c}u)`"), ordered),
        ClampFloat => (format!("`clamp({x}, {y}, {z})`"), ordered),
        SmoothStep => (
            format!("`smoothstep({x}, {y}, {z})`"),
            "put the lower edge first, and subtract from 1.0 to reverse the ramp",
        ),
        ExtractInt | ExtractUint => (format!("`bitfieldExtract` of {k} bits at offset {j}"), field),
        FieldMask => (format!("`bitfieldInsert` of {j} bits at offset {i}"), field),
        FloatToInt => (format!("`int({x})`"), "clamp the float to the range of `int` first"),
        FloatToUint => (
            format!("`uint({x})`"),
            "clamp the float to the range of `uint` first, or go through `int` if it can be negative",
        ),
        DivideFloat => (format!("`{x} / {y}`"), nonzero),
        Mod => (format!("`mod({x}, {y})`"), nonzero),
        AddFloat => (format!("`{x} + {y}`"), finite),
        SubtractFloat => (format!("`{x} - {y}`"), finite),
        MultiplyFloat => (format!("`{x} * {y}`"), finite),
        Mix | Fma => (format!("`{name}({x}, {y}, {z})`"), finite),
        Pow => (
            format!("`pow({x}, {y})`"),
            "write a whole power as a product, or keep the base above zero with `abs` or `max`",
        ),
        Sqrt => (format!("`sqrt({x})`"), "keep the argument at zero or above with `max`"),
        Log | Log2 | InverseSqrt => {
            (format!("`{name}({x})`"), "keep the argument above zero with `max`")
        }
        Asin | Acos | Atanh => {
            (format!("`{name}({x})`"), "clamp the argument to between -1.0 and 1.0")
        }
        Acosh => (format!("`acosh({x})`"), "keep the argument at 1.0 or above with `max`"),
        Atan2 => (format!("`atan({x}, {y})`"), "treat the origin as a case of its own"),
        Ldexp => (
            format!("`ldexp({x}, {j})`"),
            "keep the exponent at 128 or below, and the result finite",
        ),
        Significand | Exponent => (format!("`frexp({x})`"), finite),
        Normalize => (format!("`normalize` of a vector of length {y}"), "test the length first"),
        Invert => (
            format!("`inverse` of a matrix whose determinant is {y}"),
            "test the determinant first",
        ),
        _ => (format!("`{name}({x})`"), finite),
    };
    (format!("{call} is undefined"), fix)
}
