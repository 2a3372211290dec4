//! One context's GL objects and state. It knows nothing of launches or kernels.

mod bindings;
mod debug;
mod framebuffer;
mod health;
mod host_state;
mod object;
mod targets;

pub(super) use bindings::ImageAccess;
pub(super) use debug::{add_message, log_messages};
pub(super) use object::{Object, ObjectKind, ObjectOwner};
pub(super) use targets::{BufferTarget, IndexedTarget};

use super::track::Tracker;
use crate::context::Origin;
use crate::error::{Result, ensure};
use crate::gl;
use crate::info::{DeviceInfo, Workaround};
use crate::sys::gl::*;
use bindings::Bindings;
use framebuffer::SmallFramebuffer;
use health::Health;
use std::sync::Arc;

/// What a device knows about its context. A `&mut Backend` proves that the context is current.
///
/// The crate and other GL code take turns with a context. A turn of the crate's begins with its
/// first call, and ends when it hands the context to a host app or to `Gpu::with_raw_gl`.
pub(crate) struct Backend {
    pub owner: Arc<ObjectOwner>,
    pub bindings: Bindings,
    pub tracker: Tracker,
    health: Health,
    flushes: Flushes,
    /// The bits that this driver needs in any barrier that has the storage bit.
    bits_with_storage: GLbitfield,
    framebuffer: Option<SmallFramebuffer>,
    clock_jumps: u64,
    barrier_count: u64,
    /// The number of the crate's latest turn, from 1.
    turn: u64,
    is_our_turn: bool,
}

/// Counts dispatches for the drivers that stall unless they are flushed.
struct Flushes {
    /// Dispatches from one flush to the next.
    period: u64,
    unflushed: u64,
}

impl Backend {
    pub(super) fn new(owner: Arc<ObjectOwner>, debug: bool) -> Self {
        let has = |workaround| owner.context.workarounds().contains(workaround);
        let periods = [(Workaround::FlushEveryDispatch, 1), (Workaround::FlushPeriodically, 10)];
        let period = periods.into_iter().find(|(workaround, _)| has(*workaround));
        let needs_fetch_bit = has(Workaround::FetchBarrierWithStorage);
        Self {
            bindings: Bindings::new(owner.context.origin() == Origin::Adopted),
            tracker: Tracker::default(),
            health: Health::new(owner.info(), debug),
            flushes: Flushes { period: period.map_or(u64::MAX, |found| found.1), unflushed: 0 },
            bits_with_storage: if needs_fetch_bit { GL_TEXTURE_FETCH_BARRIER_BIT } else { 0 },
            framebuffer: None,
            clock_jumps: 0,
            barrier_count: 0,
            turn: 0,
            is_our_turn: false,
            owner,
        }
    }

    /// Does what a new device does once.
    pub(super) fn start(&mut self, debug: bool) -> Result<()> {
        // An adopted context's debug callback belongs to the host app.
        if debug && self.owner.context.origin() != Origin::Adopted {
            debug::listen(self.info());
        }
        if self.has(Workaround::ClearFramebufferOnce) {
            self.framebuffer = Some(SmallFramebuffer::cleared(self)?);
        }
        self.check("starting the device")
    }

    pub(super) fn info(&self) -> &DeviceInfo {
        self.owner.info()
    }

    pub(super) fn has(&self, workaround: Workaround) -> bool {
        self.owner.context.workarounds().contains(workaround)
    }

    /// Makes one object with a `glGen*` command, whose name is `call`.
    pub(super) fn generate(
        &mut self,
        kind: ObjectKind,
        command: unsafe fn(GLsizei, *mut GLuint),
        call: &str,
    ) -> Result<Object> {
        let mut name = 0;
        // SAFETY: there is room for the one name.
        unsafe { command(1, &mut name) };
        if name == 0 { Err(self.failure(call)) } else { Ok(Object::new(&self.owner, kind, name)) }
    }

    /// Comes before any operation: deletes dropped objects, refuses a lost device, and begins the
    /// crate's turn.
    pub(super) fn enter(&mut self) -> Result<()> {
        self.owner.delete_dropped();
        self.owner.check_not_lost()?;
        if self.is_our_turn { Ok(()) } else { self.begin_turn() }
    }

    /// Whatever the crate has set in an earlier turn than this one may have been changed since.
    pub(super) fn turn(&self) -> u64 {
        self.turn
    }

    #[cold]
    fn begin_turn(&mut self) -> Result<()> {
        // Errors that other code left behind are not the crate's, unless the context has gone.
        if gl::take_errors() == Some(GL_CONTEXT_LOST) {
            return Err(self.owner.note(gl::error_for("earlier GL work", GL_CONTEXT_LOST)));
        }
        if self.turn > 0 || self.owner.context.origin() != Origin::Own {
            let is_on = |name| gl::get_integerv(name) != [0];
            ensure!(
                !is_on(GL_TRANSFORM_FEEDBACK_ACTIVE) || is_on(GL_TRANSFORM_FEEDBACK_PAUSED),
                Context,
                "the host app has transform feedback running, so no other program can be used; \
                 pause it"
            );
            self.tracker.after_foreign_code();
        }
        self.turn += 1;
        self.is_our_turn = true;
        Ok(())
    }

    /// Hands the context to other code, with the kernels' writes visible and its state restored.
    pub(super) fn end_turn(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.is_our_turn) {
            return Ok(());
        }
        let checked = self.check_dispatches();
        self.publish_writes();
        self.bindings.reset();
        checked
    }

    /// Issues the barrier that the tracker has asked for, if it asked for one.
    pub(super) fn barrier(&mut self, mut bits: GLbitfield) {
        if bits == 0 {
            return;
        }
        if bits & GL_SHADER_STORAGE_BARRIER_BIT != 0 {
            bits |= self.bits_with_storage;
        }
        // SAFETY: the call takes no pointer.
        unsafe { glMemoryBarrier(bits) };
        self.barrier_count += 1;
        if self.flushes.period == 1 {
            self.flush();
        }
    }

    /// How many barriers have been issued.
    pub(super) fn barrier_count(&self) -> u64 {
        self.barrier_count
    }

    /// Issues the barrier for the command whose uses the tracker has just been told.
    pub(super) fn barrier_for_command(&mut self) {
        let bits = self.tracker.end_command();
        self.barrier(bits);
    }

    /// Makes the kernels' writes visible to every kind of later use.
    pub(super) fn publish_writes(&mut self) {
        let bits = self.tracker.before_foreign_code();
        self.barrier(bits);
    }

    /// Follows each dispatch: flushes if the driver needs it, and checks for errors.
    pub(super) fn after_dispatch(&mut self) -> Result<()> {
        self.flushes.unflushed += 1;
        if self.flushes.unflushed >= self.flushes.period {
            self.flush();
        }
        self.check_dispatch_now_or_later()
    }

    pub(super) fn flush(&mut self) {
        self.flushes.unflushed = 0;
        // SAFETY: the call takes no pointer.
        unsafe { glFlush() }
    }

    /// Waits until the GPU has done all work so far.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.flushes.unflushed = 0;
        // SAFETY: the call takes no pointer.
        unsafe { glFinish() };
        self.tracker.note_finished(self.tracker.now());
        self.check_after_wait("glFinish")
    }

    /// How often the GPU's clock has jumped. Asking the driver clears its flag, so the count is
    /// kept for all running timers.
    pub(super) fn clock_jumps(&mut self) -> u64 {
        self.clock_jumps += u64::from(gl::get_integerv(GL_GPU_DISJOINT_EXT) != [0]);
        self.clock_jumps
    }

    /// Binds a complete framebuffer, on the drivers whose timer queries need one.
    pub(super) fn bind_framebuffer_for_timer(&mut self) {
        if let Some(framebuffer) = &self.framebuffer {
            self.bindings.draw_framebuffer(&framebuffer.object);
        }
    }
}
