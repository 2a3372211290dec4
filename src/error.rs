//! The crate's one error type.

use std::{fmt, sync::Arc};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. The message names the cause, and the [kind](Self::kind) sorts it for code.
#[derive(Clone, thiserror::Error)]
#[error("{}", .0.message)]
#[non_exhaustive]
pub struct Error(Arc<Detail>);

#[derive(Clone)]
struct Detail {
    kind: ErrorKind,
    message: String,
    driver_log: Option<String>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No library, display or context that meets the request was found.
    Unavailable,
    /// The device lacks a feature, or a policy turns it away.
    Unsupported,
    /// A context cannot be made current on this thread, or in this process.
    Context,
    /// The context was lost. The device stays lost; make a new one.
    DeviceLost,
    /// The driver or the CPU has no memory for the request.
    OutOfMemory,
    /// The driver refused a call, or answered against its specification.
    Driver,
    /// A wrapped call was [skipped](crate::loader::Skipped).
    Skipped,
    /// A shader file cannot be read, or its text cannot be prepared.
    Source,
    /// The driver did not compile or link a kernel.
    Compile,
    /// A name, binding or location that the kernel does not have.
    UnknownName,
    /// A resource was left unbound or a parameter unset.
    Missing,
    /// A type, layout, format or size differs from what the kernel or the call needs.
    Mismatch,
    /// Two resources of a kernel share a binding.
    BindingClash,
    /// A size, index or range is negative, overflows, or lies outside its resource.
    OutOfRange,
    /// An offset breaks an alignment rule.
    Misaligned,
    /// A request exceeds a limit of the device.
    Limit,
    /// A resource belongs to another device.
    WrongDevice,
    /// A buffer is in use by a mapping.
    Mapped,
    /// The device's inspector found a mistake in a launch, which did not run.
    Refused,
    /// A sequence is being recorded, and this call cannot be part of one.
    Recording,
}

impl Error {
    /// Makes an error, for a library that is built on this crate.
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self::formatted(kind, format_args!("{message}"))
    }

    #[cold]
    pub(crate) fn formatted(kind: ErrorKind, message: fmt::Arguments<'_>) -> Self {
        Self(Arc::new(Detail { kind, message: fmt::format(message), driver_log: None }))
    }

    /// Puts `subject` in front of the message.
    #[cold]
    pub(crate) fn about(mut self, subject: fmt::Arguments<'_>) -> Self {
        let detail = Arc::make_mut(&mut self.0);
        detail.message = format!("{subject}: {}", detail.message);
        self
    }

    pub(crate) fn with_driver_log(mut self, log: &str) -> Self {
        Arc::make_mut(&mut self.0).driver_log = Some(log.to_owned());
        self
    }

    /// The kind of fault.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The compiler's or linker's log as the driver wrote it, when a kernel did not build.
    pub fn driver_log(&self) -> Option<&str> {
        self.0.driver_log.as_deref()
    }
}

// `main` and `unwrap` print `Debug`, where a compile error must keep its lines.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.0.kind, self.0.message)
    }
}

/// Makes an [`Error`] from a kind and a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::error::Error::formatted($crate::error::ErrorKind::$kind, format_args!($($message)+))
    };
}

/// Returns an [`Error`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        if !$condition {
            return Err($crate::error::error!($kind, $($message)+));
        }
    };
}

pub(crate) use {ensure, error};
