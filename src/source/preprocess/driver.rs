//! The macros that a driver defines before it reads a kernel.

/// Whether a kernel is forbidden to define or undefine `name`.
pub(super) fn is_reserved(name: &str) -> bool {
    name.starts_with("GL_") || matches!(name, "__LINE__" | "__FILE__" | "__VERSION__" | "defined")
}

/// Whether drivers are free to differ on the macro `name`. GLSL keeps for them the names that
/// start with `GL_` or `__`.
pub(super) fn may_define(name: &str) -> bool {
    (name.starts_with("GL_") || name.starts_with("__"))
        && !matches!(name, "GL_ES" | "__LINE__" | "__FILE__" | "__VERSION__")
}

/// What the preprocessor needs to know about the driver that will compile the kernel.
#[derive(Clone, Copy)]
pub(in crate::source) struct Driver<'a> {
    /// 310 or 320.
    pub version: u32,
    /// Whether the compiler has a macro of this name for an extension.
    pub has_extension_macro: &'a dyn Fn(&str) -> bool,
}

impl Driver<'_> {
    /// The value of one of the driver's macros. `__LINE__` and `__FILE__` are not among these.
    pub(super) fn value_of(&self, name: &str) -> Option<u32> {
        match name {
            "__VERSION__" => Some(self.version),
            "GL_ES" | "GL_FRAGMENT_PRECISION_HIGH" => Some(1),
            _ => (name.starts_with("GL_") && (self.has_extension_macro)(name)).then_some(1),
        }
    }
}
