//! The values of constant expressions, and the operators and built-in functions on them.

#[derive(Clone, PartialEq)]
pub(in crate::source) enum Value<'a> {
    /// Not a constant, or one that this crate cannot work out.
    Unknown,
    /// An `int`, a `bool`, or any number in an `#if`.
    Int(i64),
    Uint(u32),
    Float(f32),
    /// A vector or an array.
    List(Vec<Value<'a>>),
    Struct(Vec<(&'a str, Value<'a>)>),
    /// An array of which only the length is constant.
    Array(u32),
}

use Value::{Float, Int, List, Uint, Unknown};

/// Applies an operator that compares or combines two integers.
fn integer_operation(operator: &str, a: i64, b: i64) -> Option<i64> {
    Some(match operator {
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b)?,
        "%" => a.checked_rem(b)?,
        "<<" => a.checked_shl(b.try_into().ok()?)?,
        ">>" => a.checked_shr(b.try_into().ok()?)?,
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "min" => a.min(b),
        "max" => a.max(b),
        _ => return None,
    })
}

fn float_operation(operator: &str, a: f32, b: f32) -> Option<f32> {
    Some(match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "min" => a.min(b),
        "max" => a.max(b),
        "pow" => a.powf(b),
        "mod" => a - b * (a / b).floor(),
        _ => return None,
    })
}

impl<'a> Value<'a> {
    pub(super) fn literal(token: &str) -> Self {
        let digits = token.strip_suffix(['u', 'U']).unwrap_or(token);
        let integer = match digits.as_bytes() {
            [b'0', b'x' | b'X', ..] => i64::from_str_radix(&digits[2..], 16),
            [b'0', ..] => i64::from_str_radix(digits, 8),
            _ => digits.parse(),
        };
        match integer {
            Ok(value) if digits == token => Int(value),
            Ok(value) => value.try_into().map_or(Unknown, Uint),
            Err(_) => token.trim_end_matches(['f', 'F']).parse().map_or(Unknown, Float),
        }
    }

    pub(in crate::source) fn integer(&self) -> Option<i64> {
        match *self {
            Int(value) => Some(value),
            Uint(value) => Some(value.into()),
            _ => None,
        }
    }

    /// Applies `operation` to a scalar, or to each component of a vector.
    fn each(self, operation: &dyn Fn(Self) -> Self) -> Self {
        match self {
            List(items) => List(items.into_iter().map(operation).collect()),
            scalar => operation(scalar),
        }
    }

    /// Applies a prefix operator, a conversion, or a built-in function of one argument.
    pub(super) fn unary(self, operator: &str) -> Self {
        self.each(&|value| match (operator, value) {
            ("+", value) => value,
            ("-", Int(a)) => Int(a.wrapping_neg()),
            ("-", Uint(a)) => Uint(a.wrapping_neg()),
            ("-", Float(a)) => Float(-a),
            ("~", Int(a)) => Int(!a),
            ("~", Uint(a)) => Uint(!a),
            ("!", Int(a)) => Int((a == 0).into()),
            ("abs", Int(a)) => Int(a.wrapping_abs()),
            ("sign", Int(a)) => Int(a.signum()),
            ("abs", Float(a)) => Float(a.abs()),
            ("floor", Float(a)) => Float(a.floor()),
            ("ceil", Float(a)) => Float(a.ceil()),
            ("trunc", Float(a)) => Float(a.trunc()),
            ("round", Float(a)) => Float(a.round()),
            ("sqrt", Float(a)) => Float(a.sqrt()),
            ("exp2", Float(a)) => Float(a.exp2()),
            ("log2", Float(a)) => Float(a.log2()),
            ("int", Float(a)) => Int((a as i32).into()),
            ("uint", Float(a)) => Uint(a as u32),
            ("float", Float(a)) => Float(a),
            ("bool", Float(a)) => Int((a != 0.0).into()),
            (_, value) => match (operator, value.integer()) {
                ("int", Some(a)) => Int((a as i32).into()),
                ("uint", Some(a)) => Uint(a as u32),
                ("float", Some(a)) => Float(a as f32),
                ("bool", Some(a)) => Int((a != 0).into()),
                ("bitCount", Some(a)) => Int((a as u32).count_ones().into()),
                ("findMSB", Some(a @ 1..)) => Int(a.ilog2().into()),
                ("findLSB", Some(a @ 1..)) => Int(a.trailing_zeros().into()),
                _ => Unknown,
            },
        })
    }

    /// Applies an infix operator, or a built-in function of two arguments.
    pub(super) fn binary(self, operator: &str, other: Self) -> Self {
        let order = match (&self, &other) {
            (Float(a), Float(b)) => a.partial_cmp(b),
            _ => self.integer().zip(other.integer()).map(|(a, b)| a.cmp(&b)),
        };
        let [left, right] = [&self, &other].map(|value| value.integer().map(|value| value != 0));
        let truth = match operator {
            "&&" => left.and_then(|left| if left { right } else { Some(false) }),
            "||" => left.and_then(|left| if left { Some(true) } else { right }),
            "^^" => left.zip(right).map(|(left, right)| left != right),
            "==" => order.map(|order| order.is_eq()),
            "!=" => order.map(|order| order.is_ne()),
            "<" => order.map(|order| order.is_lt()),
            "<=" => order.map(|order| order.is_le()),
            ">" => order.map(|order| order.is_gt()),
            ">=" => order.map(|order| order.is_ge()),
            _ => return self.arithmetic(operator, other).unwrap_or(Unknown),
        };
        truth.map_or(Unknown, |truth| Int(truth.into()))
    }

    fn arithmetic(self, operator: &str, other: Self) -> Option<Self> {
        Some(match (self, other) {
            (List(a), List(b)) => {
                List(a.into_iter().zip(b).map(|(a, b)| a.binary(operator, b)).collect())
            }
            (a @ List(_), b @ (Int(_) | Uint(_) | Float(_))) => {
                a.each(&|a| a.binary(operator, b.clone()))
            }
            (a @ (Int(_) | Uint(_) | Float(_)), b @ List(_)) => {
                b.each(&|b| a.clone().binary(operator, b))
            }
            (Float(a), Float(b)) => Float(float_operation(operator, a, b)?),
            (Int(a), b) => Int(integer_operation(operator, a, b.integer()?)?),
            (Uint(a), b) => Uint(integer_operation(operator, a.into(), b.integer()?)? as u32),
            _ => return None,
        })
    }

    /// Calls a built-in function, or the constructor of a scalar or a vector.
    pub(super) fn call(function: &str, arguments: Vec<Self>) -> Option<Self> {
        if let Some((kind, len @ ("2" | "3" | "4"))) = function.split_once("vec") {
            let kinds = [("", "float"), ("i", "int"), ("u", "uint"), ("b", "bool")];
            let scalar = kinds.into_iter().find(|(letter, _)| *letter == kind)?.1;
            let mut components = Vec::new();
            for argument in arguments {
                match argument {
                    List(items) => components.extend(items),
                    // It may be a vector, so the places of later components are unknown too.
                    Unknown => return None,
                    scalar => components.push(scalar),
                }
            }
            components.resize(len.parse().ok()?, components.first()?.clone());
            return Some(List(components).unary(scalar));
        }
        let mut arguments = arguments.into_iter();
        Some(match (arguments.next()?, arguments.next(), arguments.next()) {
            (List(items), None, _) if matches!(function, "int" | "uint" | "float" | "bool") => {
                items.into_iter().next()?.unary(function)
            }
            (a, None, _) => a.unary(function),
            (a, Some(b), None) => a.binary(function, b),
            (a, Some(low), Some(high)) if function == "clamp" => {
                a.binary("max", low).binary("min", high)
            }
            _ => return None,
        })
    }

    pub(super) fn element(self, index: &Self) -> Option<Self> {
        let List(items) = self else { return None };
        items.into_iter().nth(index.integer()?.try_into().ok()?)
    }

    /// A struct's field, or a vector's components.
    pub(super) fn field(self, name: &str) -> Option<Self> {
        match self {
            Self::Struct(fields) => Some(fields.into_iter().find(|field| field.0 == name)?.1),
            List(items) if name.len() <= 4 && !matches!(items.first(), Some(List(_))) => {
                let component = |letter| items.get("xyzwrgbastpq".find(letter)? % 4).cloned();
                let mut picked = name.chars().map(component).collect::<Option<Vec<_>>>()?;
                picked.retain(|item| !matches!(item, List(_) | Self::Struct(_)));
                if name.len() == 1 { picked.pop() } else { Some(List(picked)) }
            }
            _ => None,
        }
    }

    pub(super) fn length(&self) -> Option<Self> {
        match self {
            List(items) => Some(Int(items.len() as i64)),
            Self::Array(len) => Some(Int((*len).into())),
            _ => None,
        }
    }
}
