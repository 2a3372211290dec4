//! Builds kernels, and finds out what they take. It knows nothing of resources.

mod annotate;
mod cache;
mod compile;
mod extension_macros;
mod gl_types;
mod limits;
mod parameters;
mod program;
mod query;
mod signature;

pub use cache::{CacheStats, ProgramCache};

pub(super) use cache::Store;
pub(super) use compile::Compiler;
pub(super) use parameters::Parameter;
pub(super) use program::Program;
pub(super) use query::split_index;
pub(super) use signature::{Signature, Slot};

use super::backend::{Backend, Object, ObjectKind};
use super::reflect::Interface;
use crate::error::{Error, Result, ensure, error};
use crate::gl;
use crate::source::{Declarations, Dialect, Expanded, Source};
use crate::sys::gl::GL_COMPUTE_WORK_GROUP_SIZE;
use compile::{Linked, is_linked};
use signature::blame;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// Who wrote a kernel.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Author {
    User,
    /// The crate's own kernels replace all of each output, and inspectors do not see them.
    Crate,
}

/// One source's signature, and the programs built from it.
pub(super) struct Compiled {
    pub signature: Signature,
    pub program: Program,
    pub author: Author,
    pub compiler: Arc<Compiler>,
    /// A kernel that was made from a linked program has none.
    text: Option<Text>,
    /// The program for each `Variant` but the default, built when it is first needed.
    variants: [OnceLock<Program>; 3],
    messages: Vec<String>,
}

/// What a dispatch needs beyond the kernel's usual program.
#[derive(Clone, Copy)]
pub(super) struct Variant {
    /// It runs one piece of a split launch, and its built-in IDs read as in the whole launch.
    pub is_split: bool,
    /// An array is empty, so `.length()` must not count what GL has bound.
    pub has_empty_array: bool,
}

/// What it takes to build a kernel again.
struct Text {
    source: Source,
    expanded: Expanded,
    /// The extensions' macros that it tests, and whether the driver defines each.
    extension_macros: BTreeMap<String, bool>,
}

impl Compiled {
    fn new(
        compiler: &Arc<Compiler>,
        name: &str,
        linked: Linked,
        declarations: Declarations,
        text: Option<Text>,
        author: Author,
    ) -> Result<Arc<Self>> {
        let (interface, limits) = (linked.interface.clone(), &linked.object.owner.info().limits);
        let mut signature = Signature::new(name, interface, declarations, limits)?;
        signature.keeps_inactive_values = compiler.is_inspected;
        if linked.has_lost_readonly {
            signature.distrust_readonly();
        }
        let messages = text.as_ref().map(|text| text.expanded.explain(&linked.log));
        let measured_blocks = text.as_ref().map(|text| text.expanded.measured_blocks());
        Ok(Arc::new(Self {
            program: Program::new(linked, &signature, measured_blocks.unwrap_or_default()),
            variants: Default::default(),
            messages: messages.unwrap_or_default(),
            signature,
            author,
            compiler: compiler.clone(),
            text,
        }))
    }

    pub(super) fn extension_macros(&self) -> BTreeMap<String, bool> {
        self.text.as_ref().map(|text| text.extension_macros.clone()).unwrap_or_default()
    }

    /// The program that a dispatch runs.
    pub(super) fn program_for(&self, backend: &mut Backend, variant: Variant) -> Result<&Program> {
        match variant {
            Variant { is_split: false, has_empty_array: false } => Ok(&self.program),
            _ => self.variant(backend, variant),
        }
    }

    #[cold]
    fn variant(&self, backend: &mut Backend, variant: Variant) -> Result<&Program> {
        let Some(Text { expanded, .. }) = &self.text else {
            return Err(self.no_source_for(variant));
        };
        let (source, dialect) = (&self.signature.source, self.compiler.dialect);
        let adds_lengths =
            variant.has_empty_array && source.compiled.calls_length && !dialect.lengths_as_uniforms;
        let built = match (variant.is_split, adds_lengths) {
            (false, false) => return Ok(&self.program),
            (true, false) => &self.variants[0],
            (false, true) => &self.variants[1],
            (true, true) => &self.variants[2],
        };
        if let Some(program) = built.get() {
            return Ok(program);
        }
        backend.check_dispatches()?;
        let mut text = expanded.clone();
        if adds_lengths {
            let dialect = Dialect { lengths_as_uniforms: true, ..dialect };
            self.compiler.macros.answer(backend, |has_macro| text.adapt(dialect, has_macro))?;
        }
        let linked = self.compiler.link(backend, &text, source, variant.is_split)?;
        ensure!(
            is_served_by(&linked.interface, &self.signature.interface),
            Unsupported,
            "its build for {} has another interface",
            if variant.is_split { "split launches" } else { "empty buffers" }
        );
        let program = Program::new(linked, &self.signature, text.measured_blocks());
        Ok(built.get_or_init(|| program))
    }

    /// Why a kernel that was made from a linked program cannot run as `variant`.
    fn no_source_for(&self, variant: Variant) -> Error {
        let cause = "a kernel made from a program has no source";
        let [x, y, z] = self.signature.limits.max_group_count;
        match variant.is_split {
            true => error!(
                Limit,
                "{cause}, so its launch cannot be sliced or split; this device's limit is \
                 {x} x {y} x {z} groups"
            ),
            false => error!(
                Mismatch,
                "{cause}, so a block's last array cannot be empty; bind one element there"
            ),
        }
    }
}

/// Whether arguments that were checked against `checked` give a second build of the kernel all that
/// it needs. Only `packed` blocks, and code that one build proves dead, can make the two differ.
fn is_served_by(build: &Interface, checked: &Interface) -> bool {
    build.blocks.iter().all(|new| {
        let old = checked.blocks.iter().find(|old| old.name == new.name);
        old.is_some_and(|old| new.members.iter().all(|member| old.members.contains(member)))
    }) && build.uniforms.iter().all(|new| {
        checked.uniforms.iter().any(|old| old.name == new.name && old.array_len >= new.array_len)
    }) && build.textures.len() <= checked.textures.len()
}

impl Compiler {
    pub(super) fn build(
        self: &Arc<Self>,
        backend: &mut Backend,
        source: Source,
        author: Author,
    ) -> Result<Arc<Compiled>> {
        backend.check_dispatches()?;
        let ((expanded, declarations), extension_macros) = self
            .macros
            .answer(backend, |has_macro| Expanded::prepare(&source, self.dialect, has_macro))?;
        let name = expanded.name().to_owned();
        let linked = self.link(backend, &expanded, &declarations, false);
        let text = Some(Text { source, expanded, extension_macros });
        linked
            .and_then(|linked| Compiled::new(self, &name, linked, declarations, text, author))
            .map_err(|error| blame(&name, error))
    }

    /// Makes a kernel of a program that other code has linked.
    pub(super) fn adopt(
        self: &Arc<Self>,
        backend: &mut Backend,
        name: &str,
        program: u32,
    ) -> Result<Arc<Compiled>> {
        let mut adopt = || {
            ensure!(
                gl::is_program(program),
                UnknownName,
                "{program} is not a program of this device"
            );
            let object = Object::new(&backend.owner, ObjectKind::Program, program);
            ensure!(is_linked(program), Compile, "program {program} is not linked");
            let [width] = gl::get_programiv(program, GL_COMPUTE_WORK_GROUP_SIZE);
            _ = backend.check("glGetProgramiv");
            ensure!(width > 0, Mismatch, "program {program} has no compute shader");
            let linked = Linked::new(object, String::new());
            backend.check("reflecting")?;
            Compiled::new(self, name, linked, Declarations::default(), None, Author::User)
        };
        adopt().map_err(|error| blame(name, error))
    }
}

/// A compiled compute shader. Clones share the program, which is freed after the last drops.
#[derive(Clone)]
pub struct Kernel(pub(super) Arc<Compiled>);

impl Kernel {
    /// The name from [`Source::name`], or the file's, or `kernel`.
    pub fn name(&self) -> &str {
        &self.0.signature.name
    }

    /// What it was built from, unless it was made from a linked program.
    pub fn source(&self) -> Option<&Source> {
        self.0.text.as_ref().map(|text| &text.source)
    }

    /// A number that its clones share, and that no other kernel in the process has.
    pub fn id(&self) -> u64 {
        self.0.program.object.serial
    }

    /// The GL name of its program.
    pub fn as_raw(&self) -> u32 {
        self.0.program.object.name()
    }

    /// Invocations in a work group, on each axis.
    pub fn local_size(&self) -> [u32; 3] {
        self.0.signature.interface.local_size
    }

    /// What it takes.
    pub fn interface(&self) -> &Interface {
        &self.0.signature.interface
    }

    /// The compiler's and linker's warnings, at the source's own lines.
    pub fn messages(&self) -> &[String] {
        &self.0.messages
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Kernel");
        fields.field("name", &self.name()).field("local_size", &self.local_size());
        fields.finish_non_exhaustive()
    }
}
