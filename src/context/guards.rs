//! Keeps track of the contexts that a thread has locked, so that guards can nest and drop in any
//! order. The thread's first guard saves what was current, and its last guard puts that back.
//!
//! Nothing here logs or runs a user's code, so the thread's stack is never borrowed twice.

use super::egl_state::EglState;
use super::handle::{EglContext, Origin};
use crate::egl;
use crate::error::{Result, error};
use crate::loader::mute_this_thread;
use crate::wrap::active::{self, Active};
use crate::wrap::fork;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::sync::Arc;

/// A context that this thread has locked.
struct HeldContext {
    egl_context: Arc<EglContext>,
    state: EglState,
    open_to_wrappers: bool,
    /// How many of this thread's guards are for this context.
    guards: usize,
}

struct GuardStack {
    /// What was current before the thread's first guard.
    saved: EglState,
    saved_active: Active,
    current: EglState,
    /// The context that was active most recently is last.
    held: Vec<HeldContext>,
}

/// A thread's stack, which exists while the thread has a guard.
struct StackSlot(RefCell<Option<GuardStack>>);

// The order in which thread-locals end differs between systems, so nothing here depends on it.
thread_local! {
    static STACK: StackSlot = const { StackSlot(RefCell::new(None)) };
    // The destructor of a user's thread-local may take a guard after `STACK` has ended. Linux then
    // refuses access to `STACK`, and this one serves. Android makes a new `STACK`, and ends it too.
    static LATE_STACK: ManuallyDrop<StackSlot> =
        const { ManuallyDrop::new(StackSlot(RefCell::new(None))) };
}

/// Unlocks the contexts that a thread still holds when it exits.
impl Drop for StackSlot {
    fn drop(&mut self) {
        let _muted = mute_this_thread();
        let Some(stack) = self.0.get_mut() else { return };
        while let Some(newest) = stack.held.len().checked_sub(1) {
            stack.remove(newest);
        }
    }
}

fn with_stack<T>(mut work: impl FnMut(&mut Option<GuardStack>) -> T) -> T {
    let _muted = mute_this_thread();
    let mut work_on = |slot: &StackSlot| work(&mut slot.0.borrow_mut());
    STACK.try_with(&mut work_on).unwrap_or_else(|_| LATE_STACK.with(|slot| work_on(slot)))
}

impl GuardStack {
    fn position(&self, egl_context: &EglContext) -> Option<usize> {
        self.held.iter().position(|held| held.egl_context.id == egl_context.id)
    }

    /// Makes the last held context current. With none left, puts back what was saved.
    fn make_newest_current(&mut self) -> Result<()> {
        let guarded = !self.held.is_empty();
        active::set(Active { guarded, ..Active::default() });
        fork::refuse_in_child()?;
        let (state, active) = match self.held.last() {
            Some(HeldContext { egl_context, state, open_to_wrappers, .. }) => {
                let (context, open_to_wrappers) = (Some(egl_context.id), *open_to_wrappers);
                (*state, Active { context, open_to_wrappers, guarded })
            }
            None => (self.saved, self.saved_active),
        };
        self.current.switch_to(state)?;
        active::set(active);
        Ok(())
    }

    fn activate(&mut self, position: usize) -> Result<()> {
        if !active::get().guarded {
            // An exiting thread on Android may lose that record before this stack, and the wrappers
            // are then free to switch contexts.
            self.current = EglState::current();
        }
        self.held[position..].rotate_left(1);
        self.make_newest_current()
    }

    /// An adopted context is used with the surfaces that the host app has given it on this thread.
    fn state_for(&self, egl_context: &EglContext) -> Result<EglState> {
        if egl_context.origin != Origin::Adopted {
            return Ok(egl_context.state);
        }
        let mut known = self.held.iter().map(|held| held.state).chain([self.saved]);
        known.find(|state| state.context == egl_context.state.context).ok_or_else(|| {
            error!(
                Context,
                "an adopted context works only on a thread where its host app has it current"
            )
        })
    }

    /// Adds a guard for the context. Gives `false` if another thread has it and `wait` is off.
    fn enter(
        &mut self,
        egl_context: &Arc<EglContext>,
        open_to_wrappers: bool,
        wait: bool,
    ) -> Result<bool> {
        if let Some(position) = self.position(egl_context) {
            self.activate(position)?;
        } else {
            let state = self.state_for(egl_context)?;
            if !egl_context.lock.acquire(wait) {
                return Ok(false);
            }
            self.held.push(HeldContext {
                egl_context: egl_context.clone(),
                state,
                open_to_wrappers,
                guards: 0,
            });
            if let Err(error) = self.make_newest_current() {
                self.remove(self.held.len() - 1);
                return Err(error);
            }
        }
        let newest = self.held.len() - 1;
        self.held[newest].guards += 1;
        Ok(true)
    }

    /// libglvnd forgets an exiting thread's context without telling the driver, and may do so before
    /// this stack ends. Only a context that it knows to be current can be released.
    fn remind_egl_of_its_context(&mut self) {
        let should_have_one = !self.current.context.is_null() && !fork::happened();
        if should_have_one && egl::get_current_context().is_null() {
            self.current = EglState::current();
            _ = self.make_newest_current();
        }
    }

    /// Unlocks a held context, and makes the one before it current.
    fn remove(&mut self, position: usize) {
        self.remind_egl_of_its_context();
        let held = self.held.remove(position);
        // The context must leave this thread before another takes its lock, whatever else fails.
        if self.make_newest_current().is_err() && !fork::happened() {
            let none = EglState { api: self.saved.api, ..self.current.released() };
            if self.current.context == held.state.context && self.make_newest_current().is_err() {
                // A surface that the host app has destroyed lives only while it is current. So try
                // the saved context without its surfaces, and failing that, no context.
                let bare = EglState { context: self.saved.context, ..self.saved.released() };
                if !self.held.is_empty() || self.current.switch_to(bare).is_err() {
                    _ = self.current.switch_to(none);
                }
            }
        }
        if !fork::happened() {
            held.egl_context.lock.release();
        }
    }
}

/// Holds a context's lock for this thread.
pub(crate) struct Guard {
    egl_context: Arc<EglContext>,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl Guard {
    /// Locks the context and makes it active. Without `wait`, gives `None` if another thread has it.
    pub(super) fn enter(
        egl_context: &Arc<EglContext>,
        open_to_wrappers: bool,
        wait: bool,
    ) -> Result<Option<Self>> {
        fork::refuse_in_child()?;
        let entered = with_stack(|slot| {
            let stack = slot.get_or_insert_with(|| {
                let saved = EglState::current();
                GuardStack { saved, saved_active: active::get(), current: saved, held: Vec::new() }
            });
            let entered = stack.enter(egl_context, open_to_wrappers, wait);
            slot.take_if(|stack| stack.held.is_empty());
            entered
        })?;
        Ok(entered
            .then(|| Self { egl_context: egl_context.clone(), stays_on_its_thread: PhantomData }))
    }

    /// Makes this guard's context the active one again.
    pub(crate) fn activate(&self) -> Result<()> {
        let activated = self.egl_context.activate_if_held();
        activated.unwrap_or_else(|| {
            Err(error!(Context, "the thread is exiting, and its guards have ended"))
        })
    }

    /// Whether this is the thread's only guard of its context.
    pub(crate) fn is_only(&self) -> bool {
        with_stack(|slot| {
            let stack = slot.as_ref()?;
            Some(stack.held[stack.position(&self.egl_context)?].guards == 1)
        }) == Some(true)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        with_stack(|slot| {
            let Some(stack) = slot else { return };
            let Some(position) = stack.position(&self.egl_context) else { return };
            stack.held[position].guards -= 1;
            if stack.held[position].guards == 0 {
                stack.remove(position);
            }
            slot.take_if(|stack| stack.held.is_empty());
        });
    }
}

impl EglContext {
    /// Makes the context active, or gives `None` if this thread has no guard of it.
    pub(super) fn activate_if_held(&self) -> Option<Result<()>> {
        with_stack(|slot| {
            let stack = slot.as_mut()?;
            Some(stack.activate(stack.position(self)?))
        })
    }

    /// The share group of the guarded context that is active on this thread.
    pub(super) fn active_share_group() -> Option<usize> {
        with_stack(|slot| Some(slot.as_ref()?.held.last()?.egl_context.share_group))
    }
}
