//! Turns text into a linked program, by the compiler or from the cache.

use super::extension_macros::ExtensionMacros;
use super::{Store, limits, query};
use crate::compute::backend::{Backend, Object, ObjectKind};
use crate::compute::format::IMAGE_FORMATS;
use crate::compute::reflect::Interface;
use crate::error::{Error, ErrorKind, Result, ensure, error};
use crate::gl;
use crate::info::{DeviceInfo, Workaround};
use crate::source::{Build, Declarations, Dialect, Expanded};
use crate::sys::gl::*;
use std::sync::Arc;

/// A linked program, and what the driver said about it.
pub(crate) struct Linked {
    pub object: Object,
    pub interface: Interface,
    pub log: String,
    /// Whether the driver compiled it only once its blocks had lost their `readonly`.
    pub has_lost_readonly: bool,
}

impl Linked {
    pub(crate) fn new(object: Object, log: String) -> Self {
        Self { interface: query::interface(object.name()), object, log, has_lost_readonly: false }
    }
}

pub(crate) fn is_linked(program: GLuint) -> bool {
    gl::get_programiv(program, GL_LINK_STATUS) != [0]
}

fn dialect_of(backend: &Backend) -> Dialect {
    let info = backend.info();
    Dialect {
        es32: info.version.is_es_at_least(3, 2),
        atomics_extension: info.has_extension("GL_OES_shader_image_atomic"),
        lengths_as_uniforms: backend.has(Workaround::ArrayLengthsAsUniforms),
        shared_memory_barrier: backend.has(Workaround::SharedMemoryBarrier),
        ..Dialect::default()
    }
}

/// Builds programs for one device.
pub(crate) struct Compiler {
    pub(super) dialect: Dialect,
    pub(super) macros: ExtensionMacros,
    pub cache: Option<Arc<dyn Store>>,
    /// Whether the device has an inspector.
    pub(super) is_inspected: bool,
}

impl Compiler {
    pub(crate) fn new(
        backend: &Backend,
        cache: Option<Arc<dyn Store>>,
        is_inspected: bool,
    ) -> Arc<Self> {
        let (dialect, macros) = (dialect_of(backend), ExtensionMacros::default());
        Arc::new(Self { dialect, macros, cache, is_inspected })
    }

    /// Builds a kernel's text for this driver, whole or as one piece of a split launch.
    pub(super) fn link(
        &self,
        backend: &mut Backend,
        text: &Expanded,
        source: &Declarations,
        split: bool,
    ) -> Result<Linked> {
        let dialect = Dialect { split, ..self.dialect };
        ensure!(
            dialect.es32 || !text.needs_es32,
            Unsupported,
            "it asks for #version 320 es, and this driver is {}",
            backend.info().version
        );
        let glsl = text.assemble(dialect);
        let cache = self.cache.as_ref().filter(|cache| cache.holds_programs(backend));
        if let Some(linked) = cache.and_then(|cache| cache.load_program(backend, &glsl)) {
            return Ok(linked);
        }
        let mut compiled = compile(backend, &glsl, cache.is_some());
        let is_refusal = |error: &Error| error.kind() == ErrorKind::Compile;
        if compiled.as_ref().is_err_and(is_refusal)
            && backend.has(Workaround::RetryWithoutReadonly)
            && let retry = text.assemble(Dialect { drop_readonly: true, ..dialect })
            && retry != glsl
        {
            // If this fails too, its log is the one without the driver's own fault.
            compiled = compile(backend, &retry, cache.is_some())
                .map(|linked| Linked { has_lost_readonly: true, ..linked });
        }
        match (compiled, cache) {
            (Err(error), _) if is_refusal(&error) => {
                Err(explain(backend.info(), &error, text, source))
            }
            (Ok(linked), Some(cache)) => {
                cache.store_program(backend, &glsl, &linked);
                Ok(linked)
            }
            (compiled, _) => compiled,
        }
    }
}

pub(super) fn create_program(backend: &mut Backend) -> Result<Object> {
    // SAFETY: the call takes no pointer.
    match unsafe { glCreateProgram() } {
        0 => Err(backend.failure("glCreateProgram")),
        name => Ok(Object::new(&backend.owner, ObjectKind::Program, name)),
    }
}

/// Compiles and links. A refusal is a `Compile` error with the driver's log and no more.
pub(super) fn compile(backend: &mut Backend, text: &str, is_for_cache: bool) -> Result<Linked> {
    let len = GLint::try_from(text.len()).map_err(|_| error!(Source, "the text is too long"))?;
    let object = create_program(backend)?;
    let program = object.name();
    // SAFETY: the call takes no pointer.
    let shader = unsafe { glCreateShader(GL_COMPUTE_SHADER) };
    if shader == 0 {
        return Err(backend.failure("glCreateShader"));
    }
    // SAFETY: there is one string, of `len` bytes, and no other call takes a pointer.
    let log = unsafe {
        glShaderSource(shader, 1, &text.as_ptr().cast(), &len);
        glCompileShader(shader);
        let mut log = gl::get_shader_info_log(shader);
        if gl::get_shaderiv(shader, GL_COMPILE_STATUS) != [0] {
            if is_for_cache {
                glProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, 1);
            }
            glAttachShader(program, shader);
            glLinkProgram(program);
            glDetachShader(program, shader);
            log = log + "\n" + &gl::get_program_info_log(program);
        }
        glDeleteShader(shader);
        log.trim_ascii().to_owned()
    };
    let is_linked = is_linked(program);
    backend.check("compiling")?;
    if !is_linked {
        return Err(error!(Compile, "it does not compile").with_driver_log(&log));
    }
    let linked = Linked::new(object, log);
    backend.check("reflecting").map(|()| linked)
}

/// Explains an image whose format is one of desktop GLSL's, such as `r8`.
fn unknown_format(source: &Build) -> Option<Error> {
    let mut unknown = source.list.iter().filter(|one| one.is_image() && one.format().is_none());
    let (name, format) = unknown.find_map(|one| {
        Some((&one.name, one.qualifiers.iter().find(|word| word.starts_with('r'))?))
    })?;
    Some(error!(
        Compile,
        "image {name} is declared {format}, and GLSL ES has no such image format. To read the \
         image, declare {name} as a sampler and call texelFetch. To write, use a buffer, or one of \
         these formats: {}",
        IMAGE_FORMATS.join(", ")
    ))
}

/// Words in the logs of Mesa and of ANGLE, and the rule of GLSL ES that they leave unsaid.
const ADVICE: [(&[&str], &str); 2] = [
    (
        &[
            "implicitly convert",
            "cannot be assigned to variable of type",
            "wrong operand types",
            "cannot convert from",
        ],
        "GLSL ES converts no number by itself: write 2.0 for a float and 2u for a uint, or convert with float(..), int(..) or uint(..)",
    ),
    (
        &["must contain a fixed"],
        "declare the size of a group, such as layout(local_size_x = 64) in;",
    ),
];

/// Says why the driver refused a kernel, with its messages at the user's own lines.
fn explain(info: &DeviceInfo, refusal: &Error, text: &Expanded, source: &Declarations) -> Error {
    let cause = if text.uses_image_atomics() && !info.features.image_atomics {
        error!(
            Unsupported,
            "image atomics need GL_OES_shader_image_atomic or OpenGL ES 3.2, and this driver \
                 has neither"
        )
    } else if !source.mentions("main") {
        error!(Compile, "{refusal}, and has no main(); for a file, use Source::from_file")
    } else {
        let cause = limits::check_text(&source.compiled, &info.limits).err();
        cause.or_else(|| unknown_format(&source.compiled)).unwrap_or(refusal.clone())
    };
    let log = refusal.driver_log().unwrap_or_default();
    let mut messages = text.explain(log).join("\n");
    // Not every driver says how much shared memory it allows, and some pad what the kernel declares.
    let (needed, limit) = (source.compiled.shared_bytes, info.limits.max_shared_memory_size);
    if needed > limit.into() || needed > 0 && log.to_ascii_lowercase().contains("shared") {
        messages += &format!(
            "\nit needs at least {needed} bytes of shared memory, and this device's limit is {limit}"
        );
    }
    for (_, advice) in
        ADVICE.iter().filter(|(signs, _)| signs.iter().any(|sign| log.contains(sign)))
    {
        messages += &format!("\n{advice}");
    }
    let messages = if log.is_empty() { "the driver gave no message" } else { &messages };
    Error::new(cause.kind(), format_args!("{cause}\n{messages}")).with_driver_log(log)
}
