//! Lowers the built-in functions that SPIR-V calls `GLSL.std.450`.

use super::{Lowerer, MALFORMED, Result, Value};
use crate::code::{Register, ZERO};
use crate::front::Instruction;
use crate::machine::math::Function::{self, *};
use crate::types::Type;
use spirv::GlslStd450Op as Glsl;

/// The function that a built-in applies to each component.
fn by_component(built_in: Glsl) -> Option<Function> {
    Some(match built_in {
        Glsl::Round | Glsl::RoundEven => RoundEven,
        Glsl::Trunc => Trunc,
        Glsl::FAbs => AbsFloat,
        Glsl::SAbs => AbsInt,
        Glsl::FSign => SignFloat,
        Glsl::SSign => SignInt,
        Glsl::Floor => Floor,
        Glsl::Ceil => Ceil,
        Glsl::Fract => Fract,
        Glsl::Radians => Radians,
        Glsl::Degrees => Degrees,
        Glsl::Sin => Sin,
        Glsl::Cos => Cos,
        Glsl::Tan => Tan,
        Glsl::Asin => Asin,
        Glsl::Acos => Acos,
        Glsl::Atan => Atan,
        Glsl::Sinh => Sinh,
        Glsl::Cosh => Cosh,
        Glsl::Tanh => Tanh,
        Glsl::Asinh => Asinh,
        Glsl::Acosh => Acosh,
        Glsl::Atanh => Atanh,
        Glsl::Atan2 => Atan2,
        Glsl::Pow => Pow,
        Glsl::Exp => Exp,
        Glsl::Log => Log,
        Glsl::Exp2 => Exp2,
        Glsl::Log2 => Log2,
        Glsl::Sqrt => Sqrt,
        Glsl::InverseSqrt => InverseSqrt,
        Glsl::FMin => MinFloat,
        Glsl::UMin => MinUint,
        Glsl::SMin => MinInt,
        Glsl::FMax => MaxFloat,
        Glsl::UMax => MaxUint,
        Glsl::SMax => MaxInt,
        Glsl::FClamp => ClampFloat,
        Glsl::UClamp => ClampUint,
        Glsl::SClamp => ClampInt,
        Glsl::FMix => Mix,
        Glsl::Step => Step,
        Glsl::SmoothStep => SmoothStep,
        Glsl::Fma => Fma,
        Glsl::Ldexp => Ldexp,
        Glsl::FindILsb => LowestBit,
        Glsl::FindSMsb => HighestBitInt,
        Glsl::FindUMsb => HighestBitUint,
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn built_in_function(
        &mut self,
        it: Instruction,
        ty: &Type,
    ) -> Result<Vec<Register>> {
        let built_in = Glsl::from_u32(it.at(3)).ok_or(MALFORMED)?;
        if built_in == Glsl::Modf {
            let (value, pointer) = (self.value(it.at(4))?, self.pointer(it.at(5))?);
            let whole = self.map(Trunc, &value);
            self.store(&pointer, &whole)?;
            return Ok(self.map(FractionalPart, &value));
        }
        let operands = self.values(it.from(4))?;
        if built_in == Glsl::Tanh && self.mediump {
            return Ok(self.each_component(MediumpTanh, &operands, ty));
        }
        if let Some(function) = by_component(built_in) {
            return Ok(self.each_component(function, &operands, ty));
        }
        Ok(match (built_in, &operands[..]) {
            (Glsl::ModfStruct, [x]) => [self.map(FractionalPart, x), self.map(Trunc, x)].concat(),
            (Glsl::FrexpStruct, [x]) => [self.map(Significand, x), self.map(Exponent, x)].concat(),
            (Glsl::PackUnorm4x8, [x]) => self.pack(ToUnorm, x),
            (Glsl::PackSnorm4x8, [x]) => self.pack(ToSnorm, x),
            (Glsl::PackUnorm2x16, [x]) => self.pack(ToUnorm, x),
            (Glsl::PackSnorm2x16, [x]) => self.pack(ToSnorm, x),
            (Glsl::PackHalf2x16, [x]) => self.pack(ToHalf, x),
            (Glsl::UnpackUnorm4x8 | Glsl::UnpackUnorm2x16, [x]) => self.unpack(FromUnorm, x, ty),
            (Glsl::UnpackSnorm4x8 | Glsl::UnpackSnorm2x16, [x]) => self.unpack(FromSnorm, x, ty),
            (Glsl::UnpackHalf2x16, [x]) => self.unpack(FromHalf, x, ty),
            (Glsl::Determinant, [matrix]) => vec![self.determinant(&matrix.registers)],
            (Glsl::MatrixInverse, [matrix]) => self.inverse(&matrix.registers),
            _ => self.geometric(built_in, &operands)?,
        })
    }

    fn map(&mut self, function: Function, value: &Value) -> Vec<Register> {
        value.registers.iter().map(|input| self.math(function, &[*input])).collect()
    }

    /// Converts each component to its share of a word, the first to the lowest bits.
    fn pack(&mut self, convert: Function, vector: &Value) -> Vec<Register> {
        let width = 32 / vector.ty.scalars;
        let bits = self.constant(width);
        let mut word = ZERO;
        for (index, component) in (0..).zip(vector.registers.iter()) {
            let offset = self.constant(index * width);
            let field = self.math(convert, &[*component, offset, bits]);
            word = self.math(Or, &[word, field]);
        }
        vec![word]
    }

    fn unpack(&mut self, convert: Function, word: &Value, ty: &Type) -> Vec<Register> {
        let width = 32 / ty.scalars;
        let bits = self.constant(width);
        let component = |index| {
            let offset = self.constant(index * width);
            // Some of these give `mediump` whatever the default precision is.
            self.step(convert, &[word.registers[0], offset, bits])
        };
        (0..ty.scalars).map(component).collect()
    }

    fn geometric(&mut self, built_in: Glsl, operands: &[Value]) -> Result<Vec<Register>> {
        let operands: Vec<&[Register]> = operands.iter().map(|value| &*value.registers).collect();
        Ok(match (built_in, &operands[..]) {
            (Glsl::Length, [x]) => vec![self.length(x)],
            (Glsl::Distance, [a, b]) => {
                let difference = self.zip(SubtractFloat, a, b);
                vec![self.length(&difference)]
            }
            (Glsl::Normalize, [x]) => {
                let length = self.length(x);
                self.zip(Normalize, x, &[length])
            }
            (Glsl::Cross, &[&[a0, a1, a2], &[b0, b1, b2]]) => {
                let forward = self.zip(MultiplyFloat, &[a1, a2, a0], &[b2, b0, b1]);
                let backward = self.zip(MultiplyFloat, &[a2, a0, a1], &[b1, b2, b0]);
                self.zip(SubtractFloat, &forward, &backward)
            }
            (Glsl::FaceForward, [normal, incident, reference]) => {
                let dot = self.dot(reference, incident);
                let faces = self.math(LessFloat, &[dot, ZERO]);
                let pick = |component: &Register| {
                    let flipped = self.math(NegateFloat, &[*component]);
                    self.select(faces, *component, flipped)
                };
                normal.iter().map(pick).collect()
            }
            (Glsl::Reflect, [incident, normal]) => {
                let dot = self.dot(normal, incident);
                let twice = self.step(AddFloat, &[dot, dot]);
                let along = self.zip(MultiplyFloat, normal, &[twice]);
                self.zip(SubtractFloat, incident, &along)
            }
            (Glsl::Refract, &[incident, normal, &[ratio]]) => self.refract(incident, normal, ratio),
            _ => return Err(format!("it uses the built-in function {built_in:?}").into()),
        })
    }

    /// Applies a function of two floats to each component. A scalar `right` stands for all.
    pub(super) fn zip(
        &mut self,
        function: Function,
        left: &[Register],
        right: &[Register],
    ) -> Vec<Register> {
        left.iter().zip(right.iter().cycle()).map(|(a, b)| self.step(function, &[*a, *b])).collect()
    }

    pub(super) fn dot(&mut self, left: &[Register], right: &[Register]) -> Register {
        let products = self.zip(MultiplyFloat, left, right);
        products.into_iter().reduce(|sum, next| self.step(AddFloat, &[sum, next])).unwrap_or(ZERO)
    }

    fn length(&mut self, vector: &[Register]) -> Register {
        if let [scalar] = vector {
            return self.math(AbsFloat, &[*scalar]);
        }
        let square = self.dot(vector, vector);
        self.step(Sqrt, &[square])
    }

    /// The formula of the specification. `k` is negative when the ray is wholly reflected.
    fn refract(
        &mut self,
        incident: &[Register],
        normal: &[Register],
        ratio: Register,
    ) -> Vec<Register> {
        let one = self.float(1.0);
        let cosine = self.dot(normal, incident);
        let cosine_squared = self.step(MultiplyFloat, &[cosine, cosine]);
        let sine_squared = self.step(SubtractFloat, &[one, cosine_squared]);
        let ratio_squared = self.step(MultiplyFloat, &[ratio, ratio]);
        let bent = self.step(MultiplyFloat, &[ratio_squared, sine_squared]);
        let k = self.step(SubtractFloat, &[one, bent]);
        let root = self.step(Sqrt, &[k]);
        let scaled_cosine = self.step(MultiplyFloat, &[ratio, cosine]);
        let factor = self.step(AddFloat, &[scaled_cosine, root]);
        let onward = self.zip(MultiplyFloat, incident, &[ratio]);
        let along = self.zip(MultiplyFloat, normal, &[factor]);
        let reflects = self.math(LessFloat, &[k, ZERO]);
        let ray = self.zip(SubtractFloat, &onward, &along);
        ray.into_iter().map(|component| self.select(reflects, ZERO, component)).collect()
    }
}
