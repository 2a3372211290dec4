//! Writes Rust values as GLSL literals, and keeps a define to its one line.

use super::{is_identifier, split_word};
use crate::error::{Result, ensure};
use std::collections::HashSet;

mod sealed {
    pub trait Glsl {
        fn glsl(&self) -> String;
    }
}

/// A value for [`Source::define`](super::Source::define).
///
/// An `f32` becomes a `float` (`2.0`), a `u32` a `uint` (`2u`), an `i32` or `usize` an `int` (`2`),
/// and a `bool` a `bool`. Text stays as it is.
pub trait DefineValue: sealed::Glsl {}

macro_rules! define_value {
    ($($ty:ty: $value:ident => $glsl:expr;)*) => {$(
        impl DefineValue for $ty {}
        impl sealed::Glsl for $ty {
            fn glsl(&self) -> String {
                let $value = self;
                $glsl
            }
        }
    )*};
}

define_value! {
    &str: text => (*text).to_owned();
    String: text => text.clone();
    &String: text => (*text).clone();
    bool: value => value.to_string();
    i32: value => value.to_string();
    u32: value => format!("{value}u");
    usize: value => if i32::try_from(*value).is_ok() { value.to_string() } else { format!("{value}u") };
    f32: value => match value.abs() {
        // The shortest digits lie just above the largest float, and ANGLE reads them as infinity.
        f32::MAX => format!("{value:.9e}"),
        magnitude if magnitude.is_finite() => format!("{value:?}"),
        _ => format!("uintBitsToFloat({:#x}u)", value.to_bits()),
    };
}

/// Whether `text` is empty, or a macro's list of distinct parameters such as `(a, b)`.
fn is_parameter_list(text: &str) -> bool {
    let Some(list) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) else {
        return text.is_empty();
    };
    let mut seen = HashSet::new();
    let mut names = list.split(',').map(|name| name.trim_matches(' '));
    list.trim_matches(' ').is_empty() || names.all(|name| is_identifier(name) && seen.insert(name))
}

/// The `#define` line for one define, whose `name` may have parameters.
pub(super) fn directive(name: &str, value: &str) -> Result<String> {
    let (word, parameters) = split_word(name);
    ensure!(
        is_identifier(word) && !word.starts_with("GL_") && is_parameter_list(parameters),
        Source,
        "cannot define \"{}\": a name is letters, digits and underscores, and starts with neither a \
         digit nor GL_; distinct parameters may follow it, as in MIX(a, b)",
        name.replace(['\n', '\r'], "\\n")
    );
    let is_plain = value.bytes().all(|byte| matches!(byte, b'\t' | b' '..=b'~') && byte != b'\\');
    let has_comment = value.as_bytes().windows(2).any(|pair| pair == b"//" || pair == b"/*");
    ensure!(
        is_plain && !has_comment,
        Source,
        "cannot define {name}: a value is one line of ASCII with no comment and no backslash"
    );
    Ok(format!("#define {name} {value}\n"))
}
