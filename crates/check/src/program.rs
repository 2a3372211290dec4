//! A compiled kernel.

use crate::code::{Code, Unsupported};
use crate::finding::Note;
use crate::front::{self, Module};
use crate::{Launch, Resource, lower};
use gles_compute::{Error, ErrorKind, Source, SourceMap};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// A kernel that is compiled for the checker. It needs no driver, and clones are cheap.
#[derive(Clone)]
pub struct Program(pub(crate) Arc<Compiled>);

pub(crate) struct Compiled {
    pub name: String,
    pub map: SourceMap,
    pub code: Code,
    /// Why it cannot be run, if it cannot.
    pub unsupported: Option<Unsupported>,
}

impl Program {
    /// Compiles a kernel with glslang, the reference compiler, which is stricter than most drivers.
    ///
    /// A valid kernel that the checker cannot run still compiles. Each of its launches then gives a
    /// finding of [`Kind::NotChecked`](crate::Kind::NotChecked).
    ///
    /// # Errors
    /// When the text is not valid GLSL ES, or is past a limit.
    pub fn compile(source: impl Into<Source>) -> Result<Self, CompileError> {
        Self::with_extension_macros(source.into(), &BTreeMap::new())
    }

    /// Compiles a kernel for a driver that does or does not define each of these macros.
    pub(crate) fn with_extension_macros(
        source: Source,
        macros: &BTreeMap<String, bool>,
    ) -> Result<Self, CompileError> {
        let source = front::for_checking(source);
        let (text, map) = (front::adapt_extensions(&source.to_glsl()?, macros), source.map()?);
        let words = front::compile(&text).map_err(|log| CompileError::from_log(&log, &map))?;
        let (code, unsupported) = match Module::parse(&words) {
            Ok(module) => lower::lower(&module),
            Err(unsupported) => (Code { local_size: [1; 3], ..Code::default() }, Some(unsupported)),
        };
        let name = map.locate(1).map(|line| line.file).unwrap_or_default();
        Ok(Self(Arc::new(Compiled { name, map, code, unsupported })))
    }

    /// The name of its source.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The size of a work group.
    pub fn local_size(&self) -> [u32; 3] {
        self.0.code.local_size
    }

    /// The bytes of its `shared` variables, with no padding between them.
    pub fn shared_bytes(&self) -> usize {
        self.0.code.shared_words as usize * 4
    }

    /// Its blocks, uniforms, samplers and images.
    pub fn resources(&self) -> &[Resource] {
        &self.0.code.resources
    }

    /// Starts a launch on plain buffers.
    pub fn launch(&self) -> Launch {
        Launch::new(self.clone())
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// Why a kernel does not compile. It converts to a [`gles_compute::Error`].
#[derive(Clone)]
pub struct CompileError {
    kind: ErrorKind,
    messages: Vec<Note>,
}

/// The most messages that are kept. Later ones mostly follow from the first.
const MAX_MESSAGES: usize = 24;

impl CompileError {
    /// Reads glslang's log, in which an error looks like `ERROR: 0:12: 'x' : undeclared identifier`.
    fn from_log(log: &str, map: &SourceMap) -> Self {
        let errors =
            log.lines().filter_map(|line| line.split_once("ERROR: ")).map(|it| it.1.trim());
        let is_summary = |text: &&str| {
            text.ends_with("compilation terminated") || text.ends_with("No code generated.")
        };
        let message = |text: &str| {
            let mut fields = text.splitn(3, ':').skip(1);
            match fields.next().and_then(|number| number.parse().ok()).zip(fields.next()) {
                Some((number, rest)) => {
                    Note::new(map.locate(number), rest.trim().trim_start_matches("'' :").trim())
                }
                None => Note::new(None, text),
            }
        };
        let mut messages: Vec<_> =
            errors.filter(|text| !is_summary(text)).take(MAX_MESSAGES).map(message).collect();
        if messages.is_empty() {
            messages.push(Note::new(None, log.trim()));
        }
        Self { kind: ErrorKind::Compile, messages }
    }

    /// The compiler's messages, each with its line where it has one. There is at least one.
    pub fn messages(&self) -> &[Note] {
        &self.messages
    }
}

impl From<Error> for CompileError {
    fn from(error: Error) -> Self {
        Self { kind: error.kind(), messages: vec![Note::new(None, error.to_string())] }
    }
}

impl From<CompileError> for Error {
    fn from(error: CompileError) -> Self {
        Self::new(error.kind, error)
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.messages.iter().map(Note::to_string).collect::<Vec<_>>().join("\n"))
    }
}

// `main` and `unwrap` print `Debug`, where the messages must keep their lines.
impl fmt::Debug for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for CompileError {}
