//! Builds kernels, and finds out what they take. It knows nothing of resources.

mod annotate;
mod cache;
mod compile;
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
use crate::error::{Result, ensure, error};
use crate::gl;
use crate::source::{Declarations, Expanded, Source};
use crate::sys::gl::GL_COMPUTE_WORK_GROUP_SIZE;
use compile::{Linked, is_linked};
use signature::blame;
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
    split_program: OnceLock<Program>,
    messages: Vec<String>,
}

/// What it takes to build a kernel again.
struct Text {
    source: Source,
    expanded: Expanded,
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
        if linked.has_lost_readonly {
            signature.distrust_readonly();
        }
        let messages = text.as_ref().map(|text| text.expanded.explain(&linked.log));
        Ok(Arc::new(Self {
            program: Program::new(linked, &signature),
            split_program: OnceLock::new(),
            messages: messages.unwrap_or_default(),
            signature,
            author,
            compiler: compiler.clone(),
            text,
        }))
    }

    /// The program for one piece of a split launch, whose built-in IDs read as they would in the
    /// whole launch. It is built when it is first needed.
    pub(super) fn split_program(&self, backend: &mut Backend) -> Result<&Program> {
        if let Some(program) = self.split_program.get() {
            return Ok(program);
        }
        let Text { expanded, .. } = self.text.as_ref().ok_or_else(|| {
            let [x, y, z] = backend.info().limits.max_group_count;
            error!(
                Limit,
                "a kernel made from a program has no source, so its launch cannot be sliced or \
                 split; this device's limit is {x} x {y} x {z} groups"
            )
        })?;
        backend.check_dispatches()?;
        let linked = self.compiler.link(backend, expanded, &self.signature.source, true)?;
        ensure!(
            is_served_by(&linked.interface, &self.signature.interface),
            Unsupported,
            "its build for split launches has another interface"
        );
        let program = Program::new(linked, &self.signature);
        Ok(self.split_program.get_or_init(|| program))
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
        let expanded = Expanded::new(&source)?;
        let declarations = Declarations::new(&expanded);
        let name = expanded.name().to_owned();
        let linked = self.link(backend, &expanded, &declarations, false);
        let text = Some(Text { source, expanded });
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
