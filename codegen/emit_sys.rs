//! Prints the `sys` modules: types, constants, and one function with its own slot per command.

use super::model::{Api, Command, Entries, Wrapper};

/// `glGetString` becomes `get_string`, `texImage2D` becomes `tex_image_2d`.
pub fn snake_case(name: &str) -> String {
    let name = name.replace("2D", "_2d").replace("3D", "_3d");
    let mut snake = String::new();
    let mut after_capital = true;
    for c in name.chars() {
        if c.is_ascii_uppercase() && !after_capital {
            snake.push('_');
        }
        after_capital = c.is_ascii_uppercase() || c == '_';
        snake.push(c.to_ascii_lowercase());
    }
    snake
}

/// A parameter's name in Rust.
pub fn variable(name: &str) -> String {
    let name = snake_case(name);
    if matches!(&*name, "type" | "ref" | "in" | "box") { name + "_" } else { name }
}

pub fn wrapper_name(api: Api, command: &Command) -> String {
    snake_case(command.name.strip_prefix(api.prefix()).unwrap_or(&command.name))
}

pub fn provided_by(providers: &[String]) -> String {
    let readable = providers.iter().map(|provider| {
        let core = |prefix, api| {
            provider.strip_prefix(prefix).map(|rest| format!("{api} {}", rest.replace('_', ".")))
        };
        core("GL_ES_VERSION_", "OpenGL ES")
            .or_else(|| core("EGL_VERSION_", "EGL"))
            .unwrap_or_else(|| format!("`{provider}`"))
    });
    format!("Provided by {}.", readable.collect::<Vec<_>>().join(", "))
}

fn is_pointer(entries: &Entries, ty: &str) -> bool {
    let alias = entries.types.iter().find(|alias| alias.name == ty);
    ty.starts_with('*') || alias.is_some_and(|alias| is_pointer(entries, &alias.definition))
}

fn is_callback(entries: &Entries, ty: &str) -> bool {
    entries.types.iter().any(|alias| alias.name == ty && alias.definition.starts_with("fn("))
}

fn zero(entries: &Entries, ty: &str) -> &'static str {
    match ty {
        _ if is_pointer(entries, ty) => "core::ptr::null_mut()",
        _ if is_callback(entries, ty) => "None",
        _ => "0 as _",
    }
}

fn when_missing(entries: &Entries, command: &Command) -> String {
    match (&command.returns, &command.default) {
        (None, _) => "does nothing".to_owned(),
        (_, Some(default)) => format!("returns `{default}`"),
        (Some(ty), None) if is_pointer(entries, ty) => "returns null".to_owned(),
        (Some(ty), None) if is_callback(entries, ty) => "returns `None`".to_owned(),
        (Some(_), None) => "returns 0".to_owned(),
    }
}

/// The function is `#[inline]`, so that a call from another crate costs one load and one indirect call.
fn function(api: Api, entries: &Entries, slot: usize, command: &Command) -> String {
    let list = |print: fn(String, &str) -> String| {
        let params = command.params.iter().map(|param| print(variable(&param.name), &param.ty));
        params.collect::<Vec<_>>().join(", ")
    };
    let (params, arguments) = (list(|name, ty| format!("{name}: {ty}")), list(|name, _| name));
    let (name, names) = (&command.name, command.lookup_names());
    let returns = command.returns.as_ref().map_or(String::new(), |ty| format!(" -> {ty}"));
    let default = match (&command.default, &command.returns) {
        (Some(default), _) => default,
        (None, Some(ty)) => zero(entries, ty),
        (None, None) => "()",
    };
    let wrapper = match command.wrapper {
        Some(Wrapper::Query | Wrapper::Changes | Wrapper::Manual) => {
            let path = format!("{}::{}", api.prefix(), wrapper_name(api, command));
            format!(" Wrapped by [`{path}`](crate::{path}).")
        }
        None => String::new(),
    };
    format!(
        "/// {} When missing, it {}.{wrapper}
///
/// # Safety
/// The arguments must meet the specification of `{name}`, and the [rules of `sys`](crate::sys).
#[inline]
pub unsafe fn {name}({params}){returns} {{
    match TABLE.address({slot}, \"{names}\") {{
        // SAFETY: the address is that of `{name}`, and the caller vouches for the arguments.
        Some(address) => unsafe {{
            transmute::<NonNull<c_void>, unsafe extern \"system\" fn({params}){returns}>(address)({arguments})
        }},
        None => {default},
    }}
}}
",
        provided_by(&command.providers),
        when_missing(entries, command),
    )
}

pub fn module(api: Api, entries: &Entries) -> String {
    let mut text = String::new();
    for alias in &entries.types {
        let (name, mut definition) = (&alias.name, alias.definition.clone());
        if definition.starts_with("fn(") {
            definition = format!("Option<unsafe extern \"system\" {definition}>");
        }
        text += &format!("/// The C type `{name}`.\npub type {name} = {definition};\n");
    }
    for constant in &entries.constants {
        let value = match constant.value {
            None => "core::ptr::null_mut()".to_owned(),
            Some(value @ ..0) => value.to_string(),
            Some(value) => format!("{value:#X}"),
        };
        let docs = provided_by(&constant.providers);
        text += &format!("/// {docs}\npub const {}: {} = {value};\n", constant.name, constant.ty);
    }
    text += &format!("static TABLE: Table<{}> = Table::new();\n", entries.commands.len());
    for (slot, command) in entries.commands.iter().enumerate() {
        text += &function(api, entries, slot, command);
    }
    text
}

/// One line for each command that has aliases: its lookup names.
pub fn aliases(entries: &Entries) -> String {
    let aliased = entries.commands.iter().filter(|command| !command.aliases.is_empty());
    aliased.map(|command| command.lookup_names() + "\n").collect()
}

/// A test's table: each command's name, and a closure that calls it with zeros.
pub fn sweep(entries: &Entries) -> String {
    let rows = entries.commands.iter().map(|command| {
        let zeros: Vec<_> = command.params.iter().map(|param| zero(entries, &param.ty)).collect();
        format!("    call!({}({})),\n", command.name, zeros.join(", "))
    });
    format!("&[\n{}]\n", rows.collect::<String>())
}
