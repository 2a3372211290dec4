//! Prints the safe wrappers whose hints say all there is to check.

use super::emit_sys::{provided_by, variable, wrapper_name};
use super::model::{Api, Check, Command, Entries, Hint, Param, Wrapper};

/// The pieces of one wrapper, collected parameter by parameter.
#[derive(Default)]
struct Parts {
    generics: &'static str,
    inputs: Vec<String>,
    /// Statements that run even when the call is skipped.
    zeroing: String,
    /// Fallible conversions, as a pattern and an `Option`.
    conversions: Vec<(String, String)>,
    arguments: Vec<String>,
    /// Single outputs, as a variable and its type.
    outputs: Vec<(String, String)>,
    /// For a sole result: its type, its value when skipped, and the call that lends the memory.
    lender: Option<(String, &'static str, String)>,
}

impl Parts {
    fn add_value(&mut self, name: String, ty: &str) {
        let (ty, argument) = match ty {
            "GLboolean" | "EGLBoolean" => ("bool", format!("{name}.into()")),
            "EGLDisplay" => ("Display", format!("{name}.as_raw()")),
            "EGLConfig" => ("Config", format!("{name}.as_raw()")),
            "EGLContext" => ("&ContextHandle", format!("{name}.as_raw()")),
            "EGLSurface" => ("&SurfaceHandle", format!("{name}.as_raw()")),
            "GLsync" => ("&SyncHandle", format!("{name}.as_raw()")),
            _ => (ty, name.clone()),
        };
        self.inputs.push(format!("{name}: {ty}"));
        self.arguments.push(argument);
    }

    fn add_pointer(&mut self, command: &Command, param: &Param, hint: &Hint) {
        let (name, item) = (variable(&param.name), param.pointee().unwrap_or_default());
        let length = hint.length_param().map(variable).unwrap_or_default();
        let mut input = |ty: String| self.inputs.push(format!("{name}: {ty}"));
        let mut argument = format!("{name}.as_ptr()");
        match hint {
            Hint::Slice { group, .. } => {
                input(format!("&[{item}]"));
                self.conversions.push((length, format!("convert::count({name}.len(), {group})")));
            }
            Hint::Bytes { .. } => {
                input("&[T]".to_owned());
                self.generics = "<T: Plain>";
                self.conversions.push((length, format!("convert::count(size_of_val({name}), 1)")));
                argument += ".cast()";
            }
            Hint::Array(len) => input(format!("&[{item}; {len}]")),
            Hint::Str => {
                input("&str".to_owned());
                self.conversions.push((name.clone(), format!("convert::c_string({name})")));
            }
            Hint::Out { .. } => {
                input(format!("&mut [{item}]"));
                self.zeroing += &format!("    {name}.fill(0);\n");
                self.conversions.push((length, format!("convert::count({name}.len(), 1)")));
                argument = format!("{name}.as_mut_ptr()");
            }
            Hint::One => {
                self.zeroing += &format!("    let mut {name} = 0;\n");
                argument = format!("&mut {name}");
                self.outputs.push((name, item.to_owned()));
            }
            Hint::Values | Hint::State => {
                // The indexed queries call their name `target`.
                let takes = |key: &&str| command.params.iter().any(|param| param.name == *key);
                let (command, key) = (&command.name, ["pname", "target"].into_iter().find(takes));
                let lend = match (hint, key) {
                    (Hint::State, _) => format!("outputs::state(\"{command}\", pname, |{name}|"),
                    (_, Some(key)) => format!("outputs::named(\"{command}\", {key}, |{name}|"),
                    (_, None) => format!("outputs::few(|{name}|"),
                };
                self.generics = "<const N: usize>";
                self.lender = Some((format!("[{item}; N]"), "[0 as _; N]", lend));
                argument = name;
            }
            Hint::Text { .. } => {
                let lend = format!("outputs::text(|{length}, {name}|");
                self.lender = Some(("String".to_owned(), "String::new()", lend));
                argument = name;
            }
            Hint::Null => argument = "core::ptr::null_mut()".to_owned(),
        }
        self.arguments.push(argument);
    }

    /// The wrapper's return type, its value when skipped, and its body around `call`.
    fn result(&self, command: &Command, call: &str) -> (String, String, String) {
        if let Some((ty, skipped, lend)) = &self.lender {
            return (ty.clone(), (*skipped).to_owned(), format!("{lend} {call})"));
        }
        if !self.outputs.is_empty() {
            let (names, types): (Vec<_>, Vec<_>) = self.outputs.iter().cloned().unzip();
            let tuple = |items: Vec<String>| match &items[..] {
                [only] => only.clone(),
                _ => format!("({})", items.join(", ")),
            };
            let (value, ty) = (tuple(names), tuple(types));
            return match command.returns {
                Some(_) => (
                    format!("Option<{ty}>"),
                    "None".to_owned(),
                    format!("({call} != 0).then_some({value})"),
                ),
                None => (ty, value.clone(), format!("{call};\n    {value}")),
            };
        }
        let (ty, skipped, body) = match command.returns.as_deref() {
            None => ("()", "()", call.to_owned()),
            Some("GLboolean" | "EGLBoolean") => ("bool", "false", format!("0 != {call}")),
            Some("GLsync") => ("Option<SyncHandle>", "None", format!("SyncHandle::new({call})")),
            Some(ty @ ("*mut c_void" | "EGLContext" | "EGLDisplay" | "EGLSurface")) => {
                (ty, "core::ptr::null_mut()", call.to_owned())
            }
            Some("*const GLubyte" | "*const c_char") => (
                "Option<String>",
                "None",
                format!(
                    "let text = {call};\n    // SAFETY: the driver returns null or a C string.\n    \
                     unsafe {{ convert::driver_string(text.cast()) }}"
                ),
            ),
            Some(ty) => (ty, command.default.as_deref().unwrap_or("0"), call.to_owned()),
        };
        (ty.to_owned(), skipped.to_owned(), body)
    }
}

/// The function is `#[inline]`, which takes a call from about 20 instructions over a bare pointer to 7.
fn wrapper(api: Api, command: &Command, changes_state: bool) -> String {
    let mut parts = Parts::default();
    for param in &command.params {
        match &param.hint {
            Some(hint) => parts.add_pointer(command, param, hint),
            None if command.is_derived(param) => parts.arguments.push(variable(&param.name)),
            None => parts.add_value(variable(&param.name), &param.ty),
        }
    }
    let name = &command.name;
    let call = format!("unsafe {{ {name}({}) }}", parts.arguments.join(", "));
    let (returns, skipped, body) = parts.result(command, &call);
    let (returns, leave, outcome) = match &*returns {
        "()" => (String::new(), "return".to_owned(), "does nothing".to_owned()),
        _ if skipped.starts_with("[0") || !parts.outputs.is_empty() && skipped != "None" => {
            (format!(" -> {returns}"), format!("return {skipped}"), "gives zeros".to_owned())
        }
        _ => {
            (format!(" -> {returns}"), format!("return {skipped}"), format!("returns `{skipped}`"))
        }
    };
    let mut checks = parts.zeroing;
    let mut rule = "It works on any context.";
    if changes_state {
        checks += &format!("    if !may_change_state(\"{name}\") {{ {leave}; }}\n");
        rule = "It changes state, so the [module's rule](self) applies.";
    }
    for (pattern, value) in &parts.conversions {
        checks += &format!(
            "    let Some({pattern}) = {value} else {{ convert::refuse(\"{name}\"); {leave} }};\n"
        );
    }
    let mut checked_note = "";
    for Check { function, params } in &command.checks {
        let arguments =
            String::from_iter(params.iter().map(|param| format!(", {}", variable(param))));
        checks += &format!("    if !checks::{function}(\"{name}\"{arguments}) {{ {leave}; }}\n");
        checked_note = " Its [arguments are checked](self#checked-arguments).";
    }
    format!(
        "/// Calls [`{name}`]. {}
///
/// {rule}{checked_note} When missing or skipped, it {outcome}.
#[inline]
#[allow(clippy::too_many_arguments)]
pub fn {}{}({}){returns} {{
{checks}    // SAFETY: every pointer is to live memory of the length that the command's hints give.
    {body}
}}
",
        provided_by(&command.providers),
        wrapper_name(api, command),
        parts.generics,
        parts.inputs.join(", "),
    )
}

pub fn module(api: Api, entries: &Entries) -> String {
    let wrappers = entries.commands.iter().filter_map(|command| match command.wrapper? {
        Wrapper::Query => Some(wrapper(api, command, false)),
        Wrapper::Changes => Some(wrapper(api, command, true)),
        Wrapper::Manual => None,
    });
    wrappers.collect()
}

/// A sorted array of every constant that can name a query.
pub fn known_enums(entries: &Entries) -> String {
    let values =
        entries.constants.iter().filter_map(|constant| u16::try_from(constant.value?).ok());
    format!("{:?}", Vec::from_iter(values.collect::<std::collections::BTreeSet<_>>()))
}
