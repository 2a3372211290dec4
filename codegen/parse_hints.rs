//! Reads a command's `safe` field, and refuses hints that would give an unsound wrapper.

use super::model::{Check, Command, Hint, Wrapper};
use super::parse::identifier;

const LENGTH_TYPES: [&str; 3] = ["GLsizei", "GLsizeiptr", "EGLint"];
/// Handle types for which the wrappers have a checked counterpart.
const CHECKED_HANDLES: [&str; 5] =
    ["EGLDisplay", "EGLConfig", "EGLContext", "EGLSurface", "GLsync"];

pub fn apply(command: &mut Command, field: &str) -> Result<(), String> {
    let mut words = field.split_whitespace();
    let wrapper = match words.next() {
        Some("query") => Wrapper::Query,
        Some("changes") => Wrapper::Changes,
        Some("manual") => Wrapper::Manual,
        _ => return Err("`safe` starts with query, changes or manual".to_owned()),
    };
    command.wrapper = Some(wrapper);
    for word in words {
        let (name, text) =
            word.split_once('=').ok_or_else(|| format!("expected `name=hint`, found `{word}`"))?;
        if name == "check" {
            command.checks.push(check(command, text)?);
            continue;
        }
        let param = command.params.iter_mut().find(|param| param.name == name);
        let param = param.ok_or_else(|| format!("no parameter is named `{name}`"))?;
        if param.hint.replace(hint(text)?).is_some() {
            return Err(format!("`{name}` has two hints"));
        }
    }
    if wrapper == Wrapper::Manual { Ok(()) } else { validate(command) }
}

fn check(command: &Command, text: &str) -> Result<Check, String> {
    let call = text.strip_suffix(')').and_then(|text| text.split_once('('));
    let (function, list) =
        call.ok_or_else(|| format!("expected `check=function(parameters)`, found `{text}`"))?;
    let params = list.split_terminator(',').map(|name| {
        let param = command.params.iter().find(|param| param.name == name);
        let param =
            param.filter(|param| is_plain(&param.ty) || matches!(param.hint, Some(Hint::Array(_))));
        param
            .map(|_| name.to_owned())
            .ok_or_else(|| format!("no number or array is named `{name}`"))
    });
    Ok(Check { function: identifier(function)?, params: params.collect::<Result<_, _>>()? })
}

fn hint(text: &str) -> Result<Hint, String> {
    let call = text.strip_suffix(')').and_then(|text| text.split_once('('));
    let positive = |digits: &str| {
        let parsed = digits.parse::<std::num::NonZeroUsize>();
        parsed.map(usize::from).map_err(|_| format!("`{digits}` is not a positive number"))
    };
    Ok(match call.unwrap_or((text, "")) {
        ("slice", length) => {
            let (count, group) = length.split_once('*').unwrap_or((length, "1"));
            Hint::Slice { count: identifier(count)?, group: positive(group)? }
        }
        ("bytes", size) => Hint::Bytes { size: identifier(size)? },
        ("array", length) => Hint::Array(positive(length)?),
        ("out", count) => Hint::Out { count: identifier(count)? },
        ("text", capacity) => Hint::Text { capacity: identifier(capacity)? },
        ("str", "") => Hint::Str,
        ("one", "") => Hint::One,
        ("values", "") => Hint::Values,
        ("state", "") => Hint::State,
        ("null", "") => Hint::Null,
        _ => return Err(format!("unknown hint `{text}`")),
    })
}

fn is_plain(ty: &str) -> bool {
    let ty = ty.strip_prefix("EGL").or_else(|| ty.strip_prefix("GL")).unwrap_or(ty);
    matches!(ty, "enum" | "bitfield" | "boolean" | "Boolean" | "int" | "uint" | "int64" | "uint64")
        || matches!(ty, "sizei" | "sizeiptr" | "intptr" | "float")
}

fn validate(command: &Command) -> Result<(), String> {
    let mut lengths = Vec::new();
    for param in &command.params {
        let name = &param.name;
        let (hint, pointee) = match (&param.hint, param.pointee()) {
            (Some(hint), Some(pointee)) => (hint, pointee),
            (None, Some(_)) => return Err(format!("the pointer `{name}` needs a hint")),
            (Some(_), None) => return Err(format!("`{name}` has a hint but is not a pointer")),
            (None, None) if is_plain(&param.ty) || CHECKED_HANDLES.contains(&&*param.ty) => {
                continue;
            }
            (None, None) => return Err(format!("`{name}` is a native handle; use `safe manual`")),
        };
        let fits = match hint {
            Hint::Bytes { .. } => pointee == "c_void",
            Hint::Str | Hint::Text { .. } => matches!(pointee, "GLchar" | "c_char"),
            Hint::Slice { .. }
            | Hint::Array(_)
            | Hint::Out { .. }
            | Hint::One
            | Hint::Values
            | Hint::State
            | Hint::Null => is_plain(pointee),
        };
        if !fits || hint.is_output() != param.ty.starts_with("*mut") {
            return Err(format!("the hint on `{name}` does not fit its type `{}`", param.ty));
        }
        if *hint == Hint::State && command.params.iter().all(|other| other.name != "pname") {
            return Err("`state` needs a parameter named `pname`".to_owned());
        }
        if let Some(length) = hint.length_param() {
            let carrier = command.params.iter().find(|other| other.name == length);
            if !carrier.is_some_and(|carrier| LENGTH_TYPES.contains(&&*carrier.ty)) {
                return Err(format!("`{length}` is not a length parameter"));
            }
            if lengths.contains(&length) {
                return Err(format!("two pointers share the length `{length}`; use `safe manual`"));
            }
            lengths.push(length);
        }
    }
    let hints = || command.params.iter().flat_map(|param| &param.hint);
    let results = hints().filter(|hint| hint.is_sole_result() || **hint == Hint::One).count();
    if hints().any(Hint::is_sole_result) && (results > 1 || command.returns.is_some()) {
        return Err("`values`, `state` and `text` must be the only result".to_owned());
    }
    Ok(())
}
