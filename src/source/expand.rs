//! Joins a source's defines, text and includes into one list of lines.
//!
//! Each file has its own span of line numbers, the main file's from 1. One number then names both
//! file and line, whatever a driver does with source-string numbers.

use super::lex::tokens;
use super::map::{File, SourceMap};
use super::prepare::Changes;
use super::scan::{Lines, directive, normalise, scan, split_word};
use super::{MAX_BYTES, MAX_NESTING, Source, define};
use crate::error::{Error, Result, ensure, error};
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

/// A kernel's whole text, without comments, includes and `#version`.
#[derive(Clone, Default)]
pub(crate) struct Expanded {
    pub(super) map: SourceMap,
    pub(super) lines: Arc<Lines>,
    pub(super) changes: Changes,
    pub(super) uses_image_atomics: bool,
    /// Whether the text asks for GLSL ES 3.20.
    pub(crate) needs_es32: bool,
}

/// What expansion knows about a file.
struct Unit {
    lines: Rc<Lines>,
    path: Option<PathBuf>,
    guard: Guard,
    /// The depth and identity of the branch in which it was last included.
    included_in: Option<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Guard {
    None,
    PragmaOnce,
    /// `#ifndef`, `#define` and `#endif` around the whole file, with a name of its own.
    Macro,
}

struct Expander<'a> {
    source: &'a Source,
    out: Expanded,
    lines: Lines,
    units: Vec<Unit>,
    next_line: u32,
    bytes: usize,
    /// Indices into `Source::includes`, by name.
    registered: HashMap<String, usize>,
    /// Files by what an include directive says, and by path.
    known: HashMap<String, usize>,
    /// Each macro defined so far, with the file that it guards or `usize::MAX`.
    macros: HashMap<String, usize>,
    open_files: Vec<usize>,
    /// The identity of each open conditional branch, after that of the top level.
    branches: Vec<usize>,
    branch_count: usize,
}

/// The macro of the usual include guard, if one spans all of `lines`.
fn guard_macro(lines: &Lines) -> Option<&str> {
    let mut directives = lines.iter().map(|(_, line)| directive(line));
    let name = match directives.next()?? {
        ("ifndef", name) => name,
        ("if", test) => {
            let mut words = tokens(test).filter(|token| !matches!(*token, "(" | ")"));
            let is_negation = words.next()? == "!" && words.next()? == "defined";
            words.next().filter(|_| is_negation && words.next().is_none())?
        }
        _ => return None,
    };
    directives
        .next()?
        .filter(|(keyword, rest)| *keyword == "define" && split_word(rest).0 == name)?;
    let mut depth = 1;
    while depth > 0 {
        match directives.next()?.map(|(keyword, _)| keyword) {
            Some("if" | "ifdef" | "ifndef") => depth += 1,
            Some("else" | "elif") if depth == 1 => return None,
            Some("endif") => depth -= 1,
            _ => {}
        }
    }
    directives.next().is_none().then_some(name)
}

fn uses_image_atomics(lines: &Lines) -> bool {
    let is_atomic = |word: &str| {
        let operation = word.strip_prefix("imageAtomic").unwrap_or_default();
        matches!(operation, "Add" | "Min" | "Max" | "And" | "Or" | "Xor" | "Exchange" | "CompSwap")
    };
    let is_renumbering = |line| matches!(directive(line), Some(("line", _)));
    let mut candidates = lines.iter().filter(|(_, line)| line.contains("imageAtomic"));
    candidates.any(|(_, line)| !is_renumbering(line) && tokens(line).any(is_atomic))
}

impl Expander<'_> {
    fn check_size(&self, more: usize) -> Result<()> {
        let name = &self.source.name;
        ensure!(
            self.bytes.saturating_add(more) <= MAX_BYTES,
            Source,
            "{name} is over the limit of 16 MiB, with its includes"
        );
        Ok(())
    }

    fn add_file(&mut self, name: &str, text: &str, path: Option<PathBuf>) -> Result<usize> {
        self.check_size(text.len())?;
        let text = normalise(name, text)?;
        let lines = scan(name, &text)?;
        let index = self.units.len();
        let guard = match guard_macro(&lines).filter(|name| !self.macros.contains_key(*name)) {
            Some(name) => {
                self.macros.insert(name.to_owned(), index);
                Guard::Macro
            }
            None if lines.iter().any(|(_, line)| directive(line) == Some(("pragma", "once"))) => {
                Guard::PragmaOnce
            }
            None => Guard::None,
        };
        if let Some(path) = &path {
            self.known.insert(format!("path {}", path.display()), index);
        }
        let first_line = self.next_line;
        self.next_line += text.bytes().filter(|byte| *byte == b'\n').count() as u32 + 1;
        self.out.map.files.push(File { name: name.to_owned(), text, first_line });
        self.units.push(Unit { lines: Rc::new(lines), path, guard, included_in: None });
        Ok(index)
    }

    fn find(&mut self, from: usize, name: &str) -> Result<Option<usize>> {
        let registered = self.registered.get(name).copied();
        let key =
            if registered.is_some() { format!("name {name}") } else { format!("{from} {name}") };
        if let Some(&known) = self.known.get(&key) {
            return Ok(Some(known));
        }
        let source = self.source;
        let beside = self.units[from].path.as_ref().or(source.path.as_ref());
        let index = match (registered, source.open_beside.zip(beside)) {
            (Some(at), _) => self.add_file(name, &source.includes[at].1, None)?,
            (None, Some((open, beside))) => {
                let Some((path, text)) = open(beside, name).transpose()? else { return Ok(None) };
                match self.known.get(&format!("path {}", path.display())) {
                    Some(&known) => known,
                    None => self.add_file(&path.display().to_string(), &text, Some(path))?,
                }
            }
            (None, None) => return Ok(None),
        };
        self.known.insert(key, index);
        Ok(Some(index))
    }

    fn error_at(&self, number: u32, message: &str) -> Error {
        error!(Source, "{}", self.out.quote(number, message))
    }

    /// A fault that counts only if its branch is taken, which only the driver can tell.
    fn fault(&mut self, number: u32, short: &str, message: &str) -> Result<()> {
        if self.branches.len() == 1 {
            return Err(self.error_at(number, message));
        }
        self.lines.push(number, &format!("#error {short}"));
        Ok(())
    }

    /// Whether the driver has surely met `file`, if it gets to the current line.
    fn is_in_force(&self, file: usize) -> bool {
        self.units[file]
            .included_in
            .is_some_and(|(depth, id)| self.branches.get(depth) == Some(&id))
    }

    fn include(&mut self, from: usize, number: u32, argument: &str) -> Result<()> {
        let between = |open, close| argument.strip_prefix(open)?.strip_suffix(close);
        let Some(name) = between('"', '"').or(between('<', '>')) else {
            return self.fault(number, "malformed include", "expected #include \"name\"");
        };
        let Some(file) = self.find(from, name)? else {
            let mut message = format!(
                "cannot find \"{name}\"; register it with Source::include, or put it beside a \
                 source made by Source::from_file"
            );
            if name.starts_with("kernels/") {
                message +=
                    ". For the kernel library's includes, call gles_compute_kernels::with_includes";
            }
            return self.fault(number, "cannot find this include", &message);
        };
        if self.units[file].guard != Guard::None && self.is_in_force(file) {
            return Ok(());
        }
        if self.open_files.contains(&file) {
            let names = self.open_files.iter().map(|open| &self.out.map.files[*open].name);
            let chain = names.fold(String::new(), |chain, name| chain + name + " -> ");
            return Err(self.error_at(number, &format!("include cycle: {chain}{name}")));
        }
        if self.open_files.len() > MAX_NESTING {
            return Err(self.error_at(number, "includes nest deeper than the limit of 32"));
        }
        self.expand(file)
    }

    fn version(&mut self, number: u32, version: &str) -> Result<()> {
        let mut words = version.split_ascii_whitespace();
        match (words.next(), words.next(), words.next()) {
            (Some("310"), Some("es"), None) => {}
            (Some("320"), Some("es"), None) => self.out.needs_es32 = true,
            _ => {
                let message =
                    "compute needs `#version 310 es` or `#version 320 es`, or no #version";
                return self.fault(number, "compute needs version 310 es or 320 es", message);
            }
        }
        Ok(())
    }

    fn open_branch(&mut self) {
        self.branch_count += 1;
        self.branches.push(self.branch_count);
    }

    fn close_branch(&mut self) {
        self.branches.truncate((self.branches.len() - 1).max(1));
    }

    fn track(&mut self, keyword: &str, rest: &str) {
        let name = split_word(rest).0;
        match keyword {
            "if" | "ifdef" | "ifndef" => self.open_branch(),
            "else" | "elif" => {
                self.close_branch();
                self.open_branch();
            }
            "endif" => self.close_branch(),
            "define" => match self.macros.get(name).copied() {
                None => _ = self.macros.insert(name.to_owned(), usize::MAX),
                // Defined from outside, a guard no longer shows that its file's text was read.
                Some(file) if file != usize::MAX && !self.is_in_force(file) => {
                    self.units[file].guard = Guard::None;
                }
                Some(_) => {}
            },
            "undef" => {
                if let Some(unit) = self.macros.get(name).and_then(|file| self.units.get_mut(*file))
                {
                    unit.included_in = None;
                }
            }
            _ => {}
        }
    }

    fn expand(&mut self, file: usize) -> Result<()> {
        let File { text, first_line, .. } = &self.out.map.files[file];
        let (size, first_line) = (text.len(), *first_line);
        self.check_size(size)?;
        self.bytes += size;
        let depth = self.branches.len() - 1;
        self.units[file].included_in = Some((depth, self.branches[depth]));
        let (lines, guard) = (self.units[file].lines.clone(), self.units[file].guard);
        // The driver needs a guard too, for inclusions in branches that may not be taken.
        if guard == Guard::PragmaOnce {
            self.lines.push(first_line, &format!("#ifndef GLC_ONCE_{file}"));
            self.lines.push(first_line, &format!("#define GLC_ONCE_{file}"));
        }
        self.open_files.push(file);
        for (index, (number, line)) in lines.iter().enumerate() {
            let number = first_line + number - 1;
            let is_guard = guard == Guard::Macro && (index == 0 || index == lines.len() - 1);
            match directive(line).unwrap_or_default() {
                ("include", argument) => self.include(file, number, argument)?,
                ("version", version) => self.version(number, version)?,
                ("pragma", "once") => {}
                // It never reaches the driver, so the file name in it may have any characters.
                ("line", _) => self.lines.push(number, line),
                ("extension", name) if split_word(name).0 == "GL_GOOGLE_include_directive" => {}
                _ if !line.bytes().all(|byte| matches!(byte, b' '..=b'~')) => {
                    let message = "GLSL allows only ASCII outside comments; look for a pasted \
                                   no-break space, dash or quote";
                    self.fault(number, "non-ASCII character outside a comment", message)?;
                }
                _ if line.ends_with('\\') => {
                    let message = "a backslash continues a line only as its last character";
                    self.fault(number, "stray backslash", message)?;
                }
                (keyword, rest) => {
                    if !is_guard {
                        self.track(keyword, rest);
                    }
                    self.lines.push(number, line);
                }
            }
        }
        self.open_files.pop();
        if guard == Guard::PragmaOnce {
            self.lines.push(first_line, "#endif");
        }
        Ok(())
    }
}

impl Expanded {
    pub(super) fn new(source: &Source) -> Result<Self> {
        let mut expander = Expander {
            source,
            out: Self::default(),
            lines: Lines::default(),
            units: Vec::new(),
            next_line: 1,
            bytes: 0,
            registered: HashMap::new(),
            known: HashMap::new(),
            macros: HashMap::new(),
            open_files: Vec::new(),
            branches: vec![0],
            branch_count: 0,
        };
        for (at, (name, _)) in source.includes.iter().enumerate() {
            expander.registered.insert(name.clone(), at);
        }
        let mut defines = String::new();
        let mut last = HashMap::new();
        for (at, (name, _)) in source.defines.iter().enumerate() {
            last.insert(split_word(name).0, at);
        }
        for (at, (name, value)) in source.defines.iter().enumerate() {
            if last.get(split_word(name).0) == Some(&at) {
                defines += &define::directive(name, value)?;
                expander.track("define", name);
            }
        }
        let main = expander.add_file(&source.name, &source.text, source.path.clone())?;
        let defines = expander.add_file("Source::define", &defines, None)?;
        expander.expand(defines)?;
        expander.expand(main)?;
        let uses_image_atomics = uses_image_atomics(&expander.lines);
        Ok(Self { lines: Arc::new(expander.lines), uses_image_atomics, ..expander.out })
    }

    pub(crate) fn name(&self) -> &str {
        &self.map.files[0].name
    }
}
