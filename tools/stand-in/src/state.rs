//! Everything that the driver is told, and everything that it has seen.

use crate::api::*;
use crate::faults::{Fault, Lookup, Quirk, matches};
use crate::layers::{Adapter, DmaBufLayout, HardwareBuffer, Platform, Unsynced};
use crate::profile::Profile;
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::os::fd::OwnedFd;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// One call, with integers and addresses as they are, and floats as their bits.
#[derive(Clone, Debug)]
pub struct Call {
    pub name: &'static str,
    pub args: Vec<u64>,
    pub result: u64,
}

/// The kinds of object that are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Context,
    Surface,
    Buffer,
    Texture,
    Sampler,
    Framebuffer,
    Renderbuffer,
    Query,
    Shader,
    Program,
    Sync,
    Image,
    NativeSync,
    HardwareBuffer,
}

/// The share group or context that owns an object, its kind, and its name.
pub(crate) type Object = (usize, Kind, u64);

#[derive(Debug, Default)]
pub(crate) struct Context {
    pub group: usize,
    pub attributes: Vec<(EGLint, EGLint)>,
    pub has_surface: bool,
    pub has_cleared: bool,
    pub is_lost: bool,
    pub is_disjoint: bool,
    pub errors: BTreeSet<GLenum>,
    pub unflushed_fences: Vec<usize>,
    /// By buffer: the real mapping, and the memory handed out in its place.
    pub shadows: BTreeMap<GLuint, (usize, Vec<u8>)>,
    pub unsynced: Unsynced,
}

/// The settings, which a test may change at any time, and the records.
#[derive(Debug, Default)]
pub struct Driver {
    pub profile: Profile,
    /// The displays on offer.
    pub adapters: Vec<Adapter>,
    /// Names, or prefixes and `*`, that a route does not find.
    pub hidden: Vec<(String, Lookup)>,
    pub faults: Vec<Fault>,
    pub quirks: Vec<Quirk>,
    /// The dma-bufs that it imports, with each format's lines together.
    pub dma_buf_layouts: Vec<DmaBufLayout>,

    pub calls: Vec<Call>,
    /// The text of each shader, as it was given.
    pub sources: Vec<String>,
    /// Each call that raised a GL error unasked, lacked a barrier, or would have crashed.
    pub violations: Vec<String>,
    /// Each call at which a driver would have kept the CPU waiting for a dispatch.
    pub stalls: Vec<&'static str>,
    /// What `eglCreateImageKHR` was last given.
    pub last_image_attributes: Vec<(i32, i32)>,
    /// The native fence that the GPU was last told to wait for.
    pub awaited_fence: Option<OwnedFd>,

    pub(crate) contexts: BTreeMap<usize, Context>,
    pub(crate) groups_made: usize,
    /// The context that goes by the reused handle, or 0.
    pub(crate) context_with_reused_handle: usize,
    pub(crate) objects: BTreeSet<Object>,
    /// By shader or program: the text that it was made from.
    pub(crate) texts: BTreeMap<Object, String>,
    /// By program: why this device would not have linked it.
    pub(crate) link_failures: BTreeMap<Object, String>,
    pub(crate) hardware_buffers: BTreeMap<usize, HardwareBuffer>,
    pub(crate) external_only_images: BTreeSet<usize>,
    /// By `EGLSyncKHR`: the descriptor that it owns.
    pub(crate) native_fences: BTreeMap<usize, OwnedFd>,
}

impl Driver {
    /// Hides a command from both routes.
    pub fn hide(&mut self, name: &str) {
        self.hidden.extend([Lookup::Dlsym, Lookup::GetProcAddress].map(|by| (name.to_owned(), by)));
    }

    pub(crate) fn hides(&self, name: &str, route: Lookup) -> bool {
        self.hidden.iter().any(|(pattern, by)| *by == route && matches(pattern, name))
    }

    /// The recorded calls of one command, or of a prefix and `*`.
    pub fn calls_of(&self, pattern: &str) -> Vec<Call> {
        self.calls.iter().filter(|call| matches(pattern, call.name)).cloned().collect()
    }

    /// How many objects of each kind are alive. A share group's go with its last context.
    pub fn live(&self) -> BTreeMap<Kind, usize> {
        let mut counts = BTreeMap::new();
        self.objects.iter().for_each(|&(_, kind, _)| *counts.entry(kind).or_default() += 1);
        counts
    }

    /// The attributes with which a live context was made.
    pub fn attributes_of(&self, context: *mut c_void) -> Vec<(i32, i32)> {
        self.contexts[&context.addr()].attributes.clone()
    }

    /// From now on, `eglGetCurrentContext` names this context by the same handle as it named the
    /// previous call's, as a driver does that reuses a dead context's memory. Null ends this.
    pub fn give_reused_handle_to(&mut self, context: *mut c_void) {
        self.context_with_reused_handle = context.addr();
    }

    /// Loses every context that exists, as a GPU reset does.
    pub fn reset_gpu(&mut self) {
        self.contexts.values_mut().for_each(|context| context.is_lost = true);
    }

    pub(crate) fn context(&mut self) -> &mut Context {
        self.contexts.get_mut(&CURRENT.get().context).expect("the gate checks for a context")
    }

    /// What `name` means in the current context.
    pub(crate) fn object(&mut self, kind: Kind, name: impl Into<u64>) -> Object {
        let owner = match kind {
            Kind::Context | Kind::Surface | Kind::Image => 0,
            Kind::Framebuffer | Kind::Query => CURRENT.get().context,
            _ => self.context().group,
        };
        (owner, kind, name.into())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Current {
    pub display: usize,
    pub context: usize,
}

thread_local! {
    pub(crate) static CURRENT: Cell<Current> = const { Cell::new(Current { display: 0, context: 0 }) };
    pub(crate) static EGL_ERROR: Cell<EGLint> = const { Cell::new(EGL_SUCCESS) };
    /// The command that this thread is in.
    pub(crate) static COMMAND: Cell<&'static str> = const { Cell::new("") };
}

pub(crate) static DRIVER: LazyLock<Mutex<Driver>> = LazyLock::new(|| {
    Mutex::new(Driver { adapters: vec![Adapter::new(Platform::Default)], ..Driver::default() })
});

/// Never held across a call into Mesa, which may run a debug callback.
pub(crate) fn lock() -> MutexGuard<'static, Driver> {
    DRIVER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn has(provider: &str) -> bool {
    lock().profile.has(provider)
}

pub(crate) fn quirk(quirk: Quirk) -> bool {
    lock().quirks.contains(&quirk)
}

pub(crate) fn violation(why: &str) {
    lock().violations.push(format!("{}: {why}", COMMAND.get()));
}

/// Raises a GL error that the caller brought on itself.
pub(crate) fn refuse(code: GLenum, why: &str) {
    lock().context().errors.insert(code);
    violation(&format!("error {code:#x}: {why}"));
}

/// Raises an EGL error, and gives `result`. These are not violations: EGL is probed by trying.
pub(crate) fn egl_fails<T>(code: EGLint, result: T) -> T {
    EGL_ERROR.set(code);
    result
}
