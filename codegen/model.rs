//! What the entries lists declare.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    Egl,
    Gl,
    /// Android's libnativewindow. It has no registry and no safe wrappers.
    NativeWindow,
}

impl Api {
    /// All that the Khronos registry describes.
    pub const ALL: [Api; 2] = [Api::Egl, Api::Gl];

    pub fn prefix(self) -> &'static str {
        match self {
            Api::Egl => "egl",
            Api::Gl => "gl",
            Api::NativeWindow => "nativewindow",
        }
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Entries {
    pub types: Vec<TypeAlias>,
    pub constants: Vec<Constant>,
    pub commands: Vec<Command>,
}

#[derive(Debug, PartialEq)]
pub struct TypeAlias {
    pub name: String,
    pub definition: String,
}

#[derive(Debug, PartialEq)]
pub struct Constant {
    pub name: String,
    pub ty: String,
    /// `None` is the null handle.
    pub value: Option<i128>,
    pub providers: Vec<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Command {
    pub name: String,
    pub params: Vec<Param>,
    pub returns: Option<String>,
    pub providers: Vec<String>,
    pub aliases: Vec<String>,
    /// A constant or a number. Without one, a missing command returns zero or null.
    pub default: Option<String>,
    pub wrapper: Option<Wrapper>,
    /// What must hold of the arguments before the wrapper passes them on.
    pub checks: Vec<Check>,
}

/// A call of a function in `src/gl/checks.rs` with some of a command's parameters.
#[derive(Debug, PartialEq)]
pub struct Check {
    pub function: String,
    pub params: Vec<String>,
}

impl Command {
    /// The names to look up, in order, separated by spaces.
    pub fn lookup_names(&self) -> String {
        [std::slice::from_ref(&self.name), &self.aliases].concat().join(" ")
    }

    /// Whether a hint supplies `param`, so that the wrapper does not take it.
    pub fn is_derived(&self, param: &Param) -> bool {
        self.params.iter().flat_map(|other| &other.hint).any(|hint| hint.derives(&param.name))
    }
}

#[derive(Debug, PartialEq)]
pub struct Param {
    pub name: String,
    pub ty: String,
    pub hint: Option<Hint>,
}

impl Param {
    pub fn pointee(&self) -> Option<&str> {
        self.ty.strip_prefix("*const ").or_else(|| self.ty.strip_prefix("*mut "))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wrapper {
    /// Generated, and runs on any context.
    Query,
    /// Generated, and runs only where the thread may change state.
    Changes,
    /// Written by hand.
    Manual,
}

/// How a wrapper passes one pointer.
#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    /// An input of `count * group` items.
    Slice { count: String, group: usize },
    /// An input of `size` bytes.
    Bytes { size: String },
    /// An input of a fixed number of items.
    Array(usize),
    /// A NUL-terminated input.
    Str,
    /// An output of `count` items.
    Out { count: String },
    /// An output of one item.
    One,
    /// An output of a few items, as many as another argument implies.
    Values,
    /// Like `Values`, for context state, where some names stand for long lists.
    State,
    /// An output string of at most `capacity` bytes.
    Text { capacity: String },
    /// An optional output that the wrapper does not ask for.
    Null,
}

impl Hint {
    /// The parameter that carries this pointer's length.
    pub fn length_param(&self) -> Option<&str> {
        match self {
            Hint::Slice { count: name, .. }
            | Hint::Bytes { size: name }
            | Hint::Out { count: name }
            | Hint::Text { capacity: name } => Some(name),
            Hint::Array(_) | Hint::Str | Hint::One | Hint::Values | Hint::State | Hint::Null => {
                None
            }
        }
    }

    fn derives(&self, param: &str) -> bool {
        self.length_param() == Some(param)
    }

    pub fn is_output(&self) -> bool {
        !matches!(self, Hint::Slice { .. } | Hint::Bytes { .. } | Hint::Array(_) | Hint::Str)
    }

    /// Whether the wrapper's result is this output and nothing else.
    pub fn is_sole_result(&self) -> bool {
        matches!(self, Hint::Values | Hint::State | Hint::Text { .. })
    }
}
