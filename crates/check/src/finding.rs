//! What the checker reports.

use crate::types::tuple;
use gles_compute::SourceLine;
use std::fmt;

/// The most characters of a line that a message quotes.
const LONGEST_QUOTE: usize = 200;

/// The kinds of [`Finding`]. One displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A subscript or an image coordinate is outside its array, vector, matrix or image.
    OutOfBounds,
    /// Two invocations touch one word, at least one writes it, and no barrier orders them.
    Race,
    /// A shared or local variable is used before it is set.
    Uninitialized,
    /// Not all of a group reach a barrier together.
    DivergentBarrier,
    /// A `mediump` value overflows 16 bits, or is a whole number that they cannot hold.
    Precision,
    /// A result is used that GLSL leaves undefined, or that phones are known to get wrong.
    UndefinedMath,
    /// A loop uses up the step budget, or waits for another group.
    Hang,
    /// The condition of a `GLC_ASSERT` is false.
    Assertion,
    /// The driver's result differs from the checker's.
    DriverMismatch,
    /// The checker could not run all of a launch.
    NotChecked,
    /// A launch was checked, but has no one right result to compare with the driver's. This is the
    /// only kind that is a warning by default.
    NotCompared,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::OutOfBounds,
        Self::Race,
        Self::Uninitialized,
        Self::DivergentBarrier,
        Self::Precision,
        Self::UndefinedMath,
        Self::Hang,
        Self::Assertion,
        Self::DriverMismatch,
        Self::NotChecked,
        Self::NotCompared,
    ];

    /// The kind with a name such as `OutOfBounds` or `out-of-bounds`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().replace(['-', '_'], "");
        Self::ALL.iter().copied().find(|kind| kind.to_string().eq_ignore_ascii_case(&name))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What a finding leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// It is not reported.
    Allowed,
    /// It is reported, and the launch goes ahead.
    Warning,
    /// It is reported, and the launch is refused.
    Error,
}

/// One invocation of a launch. It displays as its global ID.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Invocation {
    /// Its `gl_GlobalInvocationID`.
    pub global: [u32; 3],
    /// Its `gl_WorkGroupID`.
    pub group: [u32; 3],
    /// Its `gl_LocalInvocationID`.
    pub local: [u32; 3],
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&tuple(&self.global))
    }
}

/// A message about a line of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The line, unless the message is about no line in particular.
    pub line: Option<SourceLine>,
    /// The message.
    pub message: String,
}

impl Note {
    pub(crate) fn new(line: Option<SourceLine>, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.line {
            Some(line) => {
                let text: String = line.text.trim().chars().take(LONGEST_QUOTE).collect();
                write!(f, "{line}: {}\n    {text}", self.message)
            }
            None => f.write_str(&self.message),
        }
    }
}

/// One mistake in a kernel. It describes the first time that the mistake happened, and counts the
/// rest. It displays as several lines that say all of it.
#[derive(Clone, PartialEq)]
pub struct Finding {
    pub(crate) kind: Kind,
    pub(crate) level: Level,
    pub(crate) kernel: String,
    pub(crate) main: Note,
    pub(crate) variable: Option<String>,
    pub(crate) invocation: Option<Invocation>,
    pub(crate) notes: Vec<Note>,
    pub(crate) fix: String,
    pub(crate) count: u64,
    /// Findings of one kind in one kernel are repeats of each other if this is equal.
    pub(crate) identity: String,
}

impl Finding {
    /// A finding with no place, at the level of an error.
    pub(crate) fn new(kind: Kind, kernel: &str, message: String, fix: impl Into<String>) -> Self {
        Self {
            kind,
            level: Level::Error,
            kernel: kernel.to_owned(),
            identity: message.clone(),
            main: Note::new(None, message),
            variable: None,
            invocation: None,
            notes: Vec::new(),
            fix: fix.into(),
            count: 1,
        }
    }

    /// Adds this to a list, or to the count of the finding there that it repeats. Gives whether
    /// it is new.
    pub(crate) fn add_to(&self, findings: &mut Vec<Self>) -> bool {
        // Kernels may share a name, so the text of the line must agree too.
        let is_same = |other: &&mut Self| {
            (other.kind, &other.identity, &other.kernel)
                == (self.kind, &self.identity, &self.kernel)
                && [&self.main].into_iter().chain(&self.notes).any(|it| it.line == other.main.line)
        };
        let Some(earlier) = findings.iter_mut().find(is_same) else {
            findings.push(self.clone());
            return true;
        };
        earlier.count = earlier.count.saturating_add(self.count);
        false
    }

    /// What kind of mistake it is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether it is an error or a warning.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The kernel's name.
    pub fn kernel(&self) -> &str {
        &self.kernel
    }

    /// The file or include that it is in. For a finding about a whole launch, this is the kernel.
    pub fn file(&self) -> &str {
        self.main.line.as_ref().map_or(&self.kernel, |line| &line.file)
    }

    /// Its line in that file, from 1. For a finding about a whole launch, this is 0.
    pub fn line(&self) -> u32 {
        self.main.line.as_ref().map_or(0, |line| line.line)
    }

    /// The text of that line.
    pub fn text(&self) -> &str {
        self.main.line.as_ref().map_or("", |line| &line.text)
    }

    /// What happened, with the values.
    pub fn message(&self) -> &str {
        &self.main.message
    }

    /// The variable or element that it is about, such as `tile[3].x`.
    pub fn variable(&self) -> Option<&str> {
        self.variable.as_deref()
    }

    /// The first invocation that it happened in.
    pub fn invocation(&self) -> Option<Invocation> {
        self.invocation
    }

    /// The other places that have a part in it, such as a race's other access.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// How to fix it.
    pub fn fix(&self) -> &str {
        &self.fix
    }

    /// How often it happened. Each component of a vector counts.
    pub fn count(&self) -> u64 {
        self.count
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.level == Level::Error { "error" } else { "warning" };
        write!(f, "{level}[{}] in {}", self.kind, self.kernel)?;
        if let Some(invocation) = self.invocation {
            write!(f, ", invocation {invocation} in group {}", tuple(&invocation.group))?;
        }
        if self.count > 1 {
            write!(f, ", the first of {} times", self.count)?;
        }
        for note in [&self.main].into_iter().chain(&self.notes) {
            write!(f, "\n{note}")?;
        }
        write!(f, "\nfix: {}", self.fix)
    }
}

// A failed `assert_eq!(checker.findings(), [])` prints `Debug`, which should be as easy to read.
impl fmt::Debug for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}\n")
    }
}
