//! Leads from a line number in the prepared text back to the user's file and line.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// Leads from the line numbers that a compiler reports for
/// [`Source::to_glsl`](super::Source::to_glsl)'s text back to the files that it was made from.
///
/// ```
/// use gles_compute::Source;
///
/// let source = Source::new("#include \"gain.glsl\"").include("gain.glsl", "uniform float gain;");
/// assert!(source.to_glsl()?.ends_with("#line 3\nuniform float gain;\n"));
/// let line = source.map()?.locate(3).unwrap();
/// assert_eq!((line.file.as_str(), line.line), ("gain.glsl", 1));
/// # Ok::<(), gles_compute::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// Each file has its own span of numbers, so one number names both the file and the line.
    pub(super) files: Vec<File>,
    pub(super) renumberings: Renumberings,
}

/// The user's `#line` directives, by the compiler's number for the line after each.
pub(super) type Renumberings = BTreeMap<u32, Renumbering>;

/// What a `#line` directive says about the line after it. It holds to the end of its file.
#[derive(Clone, Debug)]
pub(super) struct Renumbering {
    pub line: u32,
    /// The source-string number, which `__FILE__` gives.
    pub string: u32,
    pub file: Option<Arc<str>>,
}

/// A file as the user wrote it.
#[derive(Clone, Debug)]
pub(super) struct File {
    pub name: String,
    pub text: String,
    /// The number that the compiler gives its first line.
    pub first_line: u32,
}

/// One line of a kernel, as the user wrote it. It displays as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLine {
    /// The name of the source, or of the include that holds the line, or the name that a `#line`
    /// gives. A source-string number from a `#line` follows in brackets, as in `blur.comp(2)`.
    pub file: String,
    /// The line's number in that file, counted from 1 or from the last `#line`.
    pub line: u32,
    /// The line's text, without its line ending.
    pub text: String,
}

impl SourceMap {
    /// The line to which a compiler gives `number`, or `None` if no file has such a line.
    ///
    /// The number is the one in the compiler's messages and debug information, which follows the
    /// `#line` directives in the prepared text. It is not a count of that text's lines.
    #[must_use]
    pub fn locate(&self, number: u32) -> Option<SourceLine> {
        let file = self.files.get(self.file_of(number))?;
        let index = number.checked_sub(file.first_line)?;
        let text = file.text.split('\n').nth(index as usize)?;
        let (line, by) = self.renumbered(&self.renumberings, number).unzip();
        let file = match by {
            Some(Renumbering { file: Some(name), .. }) => name.to_string(),
            Some(Renumbering { string: string @ 1.., .. }) => format!("{}({string})", file.name),
            _ => file.name.clone(),
        };
        Some(SourceLine { file, line: line.unwrap_or(index + 1), text: text.to_owned() })
    }

    /// The user's number for a line that follows a `#line`, and that directive.
    pub(super) fn renumbered<'a>(
        &self,
        renumberings: &'a Renumberings,
        number: u32,
    ) -> Option<(u32, &'a Renumbering)> {
        let (first, by) = renumberings.range(..=number).next_back()?;
        let is_same_file = self.file_of(first - 1) == self.file_of(number);
        is_same_file.then_some((by.line.saturating_add(number - first), by))
    }

    /// The index of the file whose span holds `number`.
    pub(super) fn file_of(&self, number: u32) -> usize {
        self.files.partition_point(|file| file.first_line <= number).saturating_sub(1)
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
