//! Owns GL objects, and deletes each once, in its own context.

use crate::context::{Context, Origin};
use crate::error::{Error, ErrorKind, Result, ensure, error};
use crate::info::DeviceInfo;
use crate::sys::gl::*;
use crate::util::lock;
use crate::wrap::fork;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::*};
use std::sync::{Arc, Mutex, OnceLock};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ObjectKind {
    Buffer,
    Framebuffer,
    Program,
    Query,
    Sampler,
    Sync,
    Texture,
    /// Never deleted: a host app's object, or the name 0.
    Borrowed,
}

/// A reference that keeps alive some memory which GL uses but does not own.
type ExternalMemory = Box<dyn Send + Sync + UnwindSafe + RefUnwindSafe>;

/// What a device and its objects share. It keeps the context alive until the last of them has gone.
///
/// An object may be dropped on any thread, where its context is not current. It then waits here
/// until the device's next operation deletes it.
pub(crate) struct ObjectOwner {
    pub context: Context,
    /// Why the device was lost.
    lost: OnceLock<Error>,
    dropped: Mutex<Vec<(ObjectKind, usize, Option<ExternalMemory>)>>,
    has_dropped: AtomicBool,
    /// Whether the device has gone, so that no later operation will delete anything.
    is_orphaned: AtomicBool,
}

impl ObjectOwner {
    pub(crate) fn new(context: Context) -> Arc<Self> {
        Arc::new(Self {
            context,
            lost: OnceLock::new(),
            dropped: Mutex::default(),
            has_dropped: AtomicBool::new(false),
            is_orphaned: AtomicBool::new(false),
        })
    }

    pub(crate) fn info(&self) -> &DeviceInfo {
        self.context.info()
    }

    pub(crate) fn check_not_lost(&self) -> Result<()> {
        self.lost.get().cloned().map_or(Ok(()), Err)
    }

    /// Marks the device as lost for good, and gives the error that all later work gets.
    pub(crate) fn lose(&self, cause: &Error) -> Error {
        let make = || error!(DeviceLost, "the device is lost; make a new one ({cause})");
        self.lost.get_or_init(make).clone()
    }

    /// Passes an error on, and remembers it if it says that the context was lost.
    pub(crate) fn note(&self, error: Error) -> Error {
        if error.kind() == ErrorKind::DeviceLost { self.lose(&error) } else { error }
    }

    pub(crate) fn has_dropped(&self) -> bool {
        self.has_dropped.load(Relaxed)
    }

    /// Deletes the objects that were dropped. The context must be current.
    pub(crate) fn delete_dropped(&self) {
        debug_assert!(self.context.is_active());
        if self.has_dropped() {
            self.delete_all_dropped();
        }
    }

    #[cold]
    fn delete_all_dropped(&self) {
        self.has_dropped.store(false, Relaxed);
        let dropped = std::mem::take(&mut *lock(&self.dropped));
        for (kind, raw, external_memory) in dropped {
            let name = raw as GLuint;
            // SAFETY: the object is this context's, and its one owner has gone.
            unsafe {
                match kind {
                    ObjectKind::Buffer => glDeleteBuffers(1, &name),
                    ObjectKind::Framebuffer => glDeleteFramebuffers(1, &name),
                    ObjectKind::Program => glDeleteProgram(name),
                    ObjectKind::Query => glDeleteQueriesEXT(1, &name),
                    ObjectKind::Sampler => glDeleteSamplers(1, &name),
                    ObjectKind::Sync => glDeleteSync(std::ptr::with_exposed_provenance_mut(raw)),
                    ObjectKind::Texture => glDeleteTextures(1, &name),
                    ObjectKind::Borrowed => {}
                }
                // Deleting a buffer does not stop the work that uses its memory. EGL keeps a
                // texture's memory for that work by itself.
                if external_memory.is_some() && kind == ObjectKind::Buffer {
                    glFinish();
                }
            }
        }
    }

    /// Notes that the device has gone, and deletes the dropped objects if the context is free.
    pub(crate) fn orphan(&self) {
        self.is_orphaned.store(true, SeqCst);
        while self.has_dropped.load(SeqCst)
            && let Ok(Some(_current)) = self.context.try_lock(false)
        {
            self.delete_dropped();
        }
    }
}

impl Drop for ObjectOwner {
    fn drop(&mut self) {
        self.orphan();
        // What could not be deleted lives on with the host app's context, and so must its memory.
        if self.context.origin() != Origin::Own
            && let Ok(dropped) = self.dropped.get_mut()
        {
            dropped.drain(..).for_each(std::mem::forget);
        }
    }
}

/// A GL object of one device.
pub(crate) struct Object {
    raw: usize,
    kind: ObjectKind,
    /// Never 0, and unlike the GL name never reused, so the binding cache cannot mistake it.
    pub serial: u64,
    pub owner: Arc<ObjectOwner>,
    /// What the user calls it.
    pub label: Mutex<Option<String>>,
    /// Dropped once the object has been deleted, and for a buffer once the GPU is done with it.
    pub external_memory: Option<ExternalMemory>,
}

impl Object {
    pub(crate) fn new(owner: &Arc<ObjectOwner>, kind: ObjectKind, name: GLuint) -> Self {
        Self::with_raw(owner, kind, name as usize)
    }

    pub(crate) fn of_sync(owner: &Arc<ObjectOwner>, sync: GLsync) -> Self {
        Self::with_raw(owner, ObjectKind::Sync, sync.expose_provenance())
    }

    fn with_raw(owner: &Arc<ObjectOwner>, kind: ObjectKind, raw: usize) -> Self {
        static LAST_SERIAL: AtomicU64 = AtomicU64::new(0);
        let serial = LAST_SERIAL.fetch_add(1, Relaxed) + 1;
        Self {
            raw,
            kind,
            serial,
            owner: owner.clone(),
            label: Mutex::default(),
            external_memory: None,
        }
    }

    pub(crate) fn name(&self) -> GLuint {
        self.raw as GLuint
    }

    pub(crate) fn sync(&self) -> GLsync {
        std::ptr::with_exposed_provenance_mut(self.raw)
    }

    /// Checks that the object is `owner`'s. `what` is the user's word for it, such as "buffer".
    pub(crate) fn check_owner(&self, owner: &Arc<ObjectOwner>, what: &str) -> Result<()> {
        ensure!(
            Arc::ptr_eq(&self.owner, owner),
            WrongDevice,
            "the {what} belongs to another device; make it with the device that uses it"
        );
        Ok(())
    }

    /// Puts the object's label, if it has one, in front of an error about it.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match &*lock(&self.label) {
            Some(label) => error.about(format_args!("\"{label}\"")),
            None => error,
        }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        // After a fork, a thread that no longer exists may hold the list's lock.
        if self.kind == ObjectKind::Borrowed || fork::happened() {
            return;
        }
        lock(&self.owner.dropped).push((self.kind, self.raw, self.external_memory.take()));
        self.owner.has_dropped.store(true, SeqCst);
        if self.owner.is_orphaned.load(SeqCst) {
            self.owner.orphan();
        }
    }
}
