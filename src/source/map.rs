//! Leads from a line number in the prepared text back to the user's file and line.

use std::fmt;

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
    /// The name of the source, or of the include that holds the line.
    pub file: String,
    /// The line's number in that file, from 1.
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
        Some(SourceLine { file: file.name.clone(), line: index + 1, text: text.to_owned() })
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
