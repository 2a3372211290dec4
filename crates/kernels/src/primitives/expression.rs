//! GLSL expressions from users, and the check that keeps them expressions.

use super::number::{Kind, Number};
use super::tiles::{self, Stream};
use crate::Sizes;
use crate::operation::Operation;
use crate::variant::Variant;
use gles_compute::types::UVec4;
use gles_compute::{Buffer, Error, ErrorKind, Launch, Result};

const MOST_BYTES: usize = 4096;
const MOST_PARAMETERS: usize = 32;
const ELEMENT_NAMES: [&str; 2] = ["x", "y"];
const TAKEN_NAMES: [&str; 7] = ["x", "y", "i", "x_bits", "y_bits", "parameter_bits", "buffer_bits"];

/// A GLSL expression of an element `x` and its index `i`, a `uint`. Text converts into one.
///
/// It may use GLSL's operators and built-in functions. Statements, assignments, comments and
/// directives are errors, and it can reach no buffer. Each different text compiles a kernel, which
/// is kept, so give a number that changes as a [parameter](Self::with).
///
/// ```
/// use gles_compute_kernels::{Expression, Kernels};
///
/// # let gpu = gles_compute::Device::new()?.lock()?;
/// let ops = Kernels::new(gpu.device());
/// let (input, output) = (gpu.buffer(&[-1.0f32, 2.0])?, gpu.zeroed::<f32>(2)?);
/// ops.map(&input, &output, Expression::new("max(x, 0.0) * gain").with("gain", 1.5f32))?;
/// assert_eq!(gpu.read(&output)?, [0.0, 3.0]);
/// # Ok::<(), gles_compute::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Expression {
    text: String,
    parameters: Vec<Parameter>,
}

#[derive(Clone, Debug)]
struct Parameter {
    name: String,
    kind: Kind,
    value: Value,
}

#[derive(Clone, Debug)]
enum Value {
    Bits(u32),
    /// The error is that of a bad slice, kept for the operation to report.
    InBuffer(Result<Buffer<u32>>),
}

impl Expression {
    /// An expression of at most 4,096 bytes. The operation that takes it reports any mistake.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), parameters: Vec::new() }
    }

    /// Gives a name in the expression a value, in place of any earlier one. There may be 32.
    ///
    /// A sequence keeps the value that it was recorded with. To change it between runs, use
    /// [`with_buffer`](Self::with_buffer).
    pub fn with<T: Number>(self, name: impl Into<String>, value: T) -> Self {
        self.with_parameter(Parameter {
            name: name.into(),
            kind: T::KIND,
            value: Value::Bits(value.bits()),
        })
    }

    /// Like [`with`](Self::with), for the one element of a buffer or a slice, as it is each time
    /// that the operation starts. So it can change between the runs of a sequence, or be the result
    /// of an earlier operation.
    ///
    /// ```
    /// use gles_compute_kernels::{Expression, Kernels};
    ///
    /// # let gpu = gles_compute::Device::new()?.lock()?;
    /// let ops = Kernels::new(gpu.device());
    /// let (values, peak) = (gpu.buffer(&[1.0f32, 4.0])?, gpu.zeroed(1)?);
    /// ops.max(&values, &peak)?;
    /// ops.map_in_place(&values, Expression::new("x - peak").with_buffer("peak", &peak))?;
    /// assert_eq!(gpu.read(&values)?, [-3.0, 0.0]);
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    pub fn with_buffer<T: Number>(
        self,
        name: impl Into<String>,
        value: impl AsRef<Buffer<T>>,
    ) -> Self {
        let value = Value::InBuffer(value.as_ref().cast());
        self.with_parameter(Parameter { name: name.into(), kind: T::KIND, value })
    }

    fn with_parameter(mut self, parameter: Parameter) -> Self {
        match self.parameters.iter_mut().find(|earlier| earlier.name == parameter.name) {
            Some(earlier) => *earlier = parameter,
            None => self.parameters.push(parameter),
        }
        self
    }

    /// Checks the expression, and gives it the kinds of `x` and `y`, and a GLSL type to convert to.
    pub(super) fn check(
        &self,
        op: &Operation,
        elements: &[Kind],
        result: &'static str,
    ) -> Result<Function> {
        let refuse = |why: String| op.error(ErrorKind::Source, why);
        let (bytes, parameters) = (self.text.len(), self.parameters.len());
        if bytes > MOST_BYTES || parameters > MOST_PARAMETERS {
            return Err(op.error(
                ErrorKind::Limit,
                format_args!(
                    "the expression has {bytes} bytes and {parameters} parameters, and may have \
                     {MOST_BYTES} and {MOST_PARAMETERS}; write a kernel for it"
                ),
            ));
        }
        let words: Vec<_> =
            self.text.trim_start_matches('\u{feff}').split_ascii_whitespace().collect();
        let text = words.join(" ");
        check_text(&text)
            .map_err(|why| refuse(format!("{text:?} is not a GLSL expression: {why}")))?;

        let declare = |kind: Kind, name: &str, bits: String| {
            format!("{} {name} = {}({bits}); ", kind.glsl_type(), kind.glsl_decoder())
        };
        let (mut declared, mut parameter_bits, mut buffers) = (String::new(), vec![], vec![]);
        for Parameter { name, kind, value } in &self.parameters {
            if !is_identifier(name) || TAKEN_NAMES.contains(&name.as_str()) {
                return Err(refuse(format!(
                    "a parameter cannot be called {name:?}; use a GLSL name other than {}",
                    TAKEN_NAMES.join(", ")
                )));
            }
            let bits = match value {
                Value::Bits(bits) => {
                    parameter_bits.push(*bits);
                    format!("parameter_bits[{}]", parameter_bits.len() - 1)
                }
                Value::InBuffer(buffer) => {
                    let index = buffers.len();
                    buffers.push(check_buffer(op, name, buffer.clone())?);
                    format!("buffer_bits[{}][{}]", index / 4, index % 4)
                }
            };
            declared += &declare(*kind, name, bits);
        }
        let elements = elements.iter().zip(ELEMENT_NAMES);
        let parameters = self.parameters.iter().map(|one| (&one.kind, one.name.as_str()));
        let names = elements.clone().chain(parameters);
        Ok(Function {
            names: names
                .map(|(kind, name)| format!("{} {name}, ", kind.glsl_type()))
                .collect::<String>()
                + "uint i",
            text,
            result,
            elements: elements
                .map(|(kind, name)| declare(*kind, name, format!("{name}_bits")))
                .collect(),
            parameters: declared,
            parameter_bits,
            buffers,
        })
    }
}

fn check_buffer(op: &Operation, name: &str, buffer: Result<Buffer<u32>>) -> Result<Buffer<u32>> {
    let buffer = buffer.map_err(|error| op.blame(name, error))?;
    op.gpu().device().check_buffer(&buffer).map_err(|error| op.blame(name, error))?;
    op.expect_len(name, &buffer, 1, "a parameter is one number; give it a slice")?;
    Ok(buffer)
}

impl From<&str> for Expression {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Expression {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl From<&String> for Expression {
    fn from(text: &String) -> Self {
        Self::new(text)
    }
}

impl From<&Expression> for Expression {
    fn from(expression: &Expression) -> Self {
        expression.clone()
    }
}

/// A checked expression, in the pieces that `expression.glsl` makes a function of.
pub(super) struct Function {
    text: String,
    result: &'static str,
    elements: String,
    parameters: String,
    parameter_bits: Vec<u32>,
    buffers: Vec<Buffer<u32>>,
    /// All that the expression may name, with the types, for an error.
    names: String,
}

impl Function {
    /// Like [`tiles::launch`], for a kernel that includes `expression.glsl`.
    pub fn launch(
        &self,
        op: &mut Operation,
        variant: Variant,
        sizes: Sizes,
        streams: &[Stream],
    ) -> Result<Launch> {
        let quads = self.buffers.len().div_ceil(4);
        let variant = variant
            .define("EXPRESSION", format_args!("({})", self.text))
            .define("RESULT", self.result)
            .define("ELEMENTS", &self.elements)
            .define("PARAMETERS", &self.parameters)
            .define("PARAMETER_COUNT", self.parameter_bits.len())
            .define("BUFFER_QUADS", quads);
        let mut launch =
            tiles::launch(op, variant, sizes, streams).map_err(|error| match error.kind() {
                ErrorKind::Compile | ErrorKind::Source => self.refusal(op, &error),
                _ => error,
            })?;
        if !self.parameter_bits.is_empty() {
            launch.set("parameter_bits", self.parameter_bits.as_slice());
        }
        if quads > 0 {
            // Copies in one uniform block take none of a phone's few storage blocks, and do not
            // change if the operation writes the originals.
            let block = op.scratch::<UVec4>(quads)?;
            let words = block.cast::<u32>()?;
            for (index, buffer) in self.buffers.iter().enumerate() {
                op.gpu().copy(buffer, words.slice(index..=index))?;
            }
            launch.bind("BufferParameters", &block);
        }
        Ok(launch)
    }

    /// Keeps only the compiler's first complaint. The rest follow from it, in text that the user
    /// did not write.
    fn refusal(&self, op: &Operation, error: &Error) -> Error {
        let whole = error.to_string();
        let first = whole.lines().find_map(|line| line.split_once("error: "));
        let reason = first.map_or(whole.as_str(), |(_, reason)| reason);
        op.error(
            error.kind(),
            format_args!(
                "the expression {:?} does not compile: {reason}. It may name {}. GLSL ES does not \
                 mix types, so write 1.0 beside a float and 1u beside a uint",
                self.text, self.names
            ),
        )
    }
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_name_character)
}

/// Checks that text can only be one expression, with no effect but its value.
fn check_text(text: &str) -> Result<(), String> {
    if text.is_empty() {
        return Err("it is empty".into());
    }
    for (signs, what) in [
        (&["//", "/*"][..], "starts a comment"),
        (&["++", "--", "<<=", ">>="][..], "changes a variable"),
    ] {
        if let Some(sign) = signs.iter().find(|sign| text.contains(**sign)) {
            return Err(format!("`{sign}` {what}"));
        }
    }
    if ["==", "!=", "<=", ">="]
        .iter()
        .fold(text.to_owned(), |rest, sign| rest.replace(sign, " "))
        .contains('=')
    {
        return Err("`=` changes a variable; compare with `==`".into());
    }

    // For each open bracket, what closes it, and whether it holds a call's arguments.
    let mut open = Vec::new();
    let mut previous = ' ';
    for character in text.chars().filter(|character| *character != ' ') {
        match character {
            '(' => open.push((')', is_name_character(previous) || previous == ']')),
            '[' => open.push((']', false)),
            ')' | ']' => {
                if open.pop().is_none_or(|(closer, _)| closer != character) {
                    return Err(format!("a `{character}` closes nothing"));
                }
            }
            ',' if open.last().is_some_and(|(_, is_call)| *is_call) => {}
            ',' => return Err("a comma may stand only between a call's arguments".into()),
            _ if is_name_character(character) || ".+-*/%<>=!&|^~?:".contains(character) => {}
            _ => return Err(format!("it may not hold {character:?}")),
        }
        previous = character;
    }
    open.pop().map_or(Ok(()), |(closer, _)| Err(format!("a `{closer}` is missing")))
}
