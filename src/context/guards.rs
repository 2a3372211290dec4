//! The thread's live guards. The first saves what was current, and the last puts it back.
//!
//! Nothing here logs or runs a user's code, so the thread's list is never borrowed twice.

use super::binding::Binding;
use super::handle::{Native, Origin};
use crate::error::{Result, error};
use crate::loader::mute_this_thread;
use crate::wrap::active::{self, Active};
use crate::wrap::fork;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::sync::Arc;

struct Held {
    native: Arc<Native>,
    binding: Binding,
    open_to_wrappers: bool,
    guards: usize,
}

struct Stack {
    saved: Binding,
    saved_active: Active,
    current: Binding,
    /// The most recently active is last.
    held: Vec<Held>,
}

/// A thread's stack, which exists while the thread has a guard.
struct StackSlot(RefCell<Option<Stack>>);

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

fn with_stack<T>(mut work: impl FnMut(&mut Option<Stack>) -> T) -> T {
    let _muted = mute_this_thread();
    let mut work_on = |slot: &StackSlot| work(&mut slot.0.borrow_mut());
    STACK.try_with(&mut work_on).unwrap_or_else(|_| LATE_STACK.with(|slot| work_on(slot)))
}

impl Stack {
    fn position(&self, native: &Native) -> Option<usize> {
        self.held.iter().position(|held| held.native.id == native.id)
    }

    /// Makes the newest entry current, or what was saved if there is none.
    fn settle(&mut self) -> Result<()> {
        let guarded = !self.held.is_empty();
        active::set(Active { guarded, ..Active::default() });
        fork::refuse_in_child()?;
        let (binding, active) = match self.held.last() {
            Some(Held { native, binding, open_to_wrappers, .. }) => {
                let (context, open_to_wrappers) = (Some(native.id), *open_to_wrappers);
                (*binding, Active { context, open_to_wrappers, guarded })
            }
            None => (self.saved, self.saved_active),
        };
        self.current.switch_to(binding)?;
        active::set(active);
        Ok(())
    }

    fn activate(&mut self, position: usize) -> Result<()> {
        if !active::get().guarded {
            // An exiting thread on Android may lose that record before this stack, and the wrappers
            // are then free to switch contexts.
            self.current = Binding::current();
        }
        self.held[position..].rotate_left(1);
        self.settle()
    }

    /// An adopted context is used with the surfaces that its host has given it on this thread.
    fn binding_for(&self, native: &Native) -> Result<Binding> {
        if native.origin != Origin::Adopted {
            return Ok(native.binding);
        }
        let mut known = self.held.iter().map(|held| held.binding).chain([self.saved]);
        known.find(|binding| binding.context == native.binding.context).ok_or_else(|| {
            error!(
                Context,
                "an adopted context works only on a thread where its host has it current"
            )
        })
    }

    fn enter(&mut self, native: &Arc<Native>, open_to_wrappers: bool, wait: bool) -> Result<bool> {
        if let Some(position) = self.position(native) {
            self.activate(position)?;
        } else {
            let binding = self.binding_for(native)?;
            if !native.lock.acquire(wait) {
                return Ok(false);
            }
            self.held.push(Held { native: native.clone(), binding, open_to_wrappers, guards: 0 });
            if let Err(error) = self.settle() {
                self.remove(self.held.len() - 1);
                return Err(error);
            }
        }
        let newest = self.held.len() - 1;
        self.held[newest].guards += 1;
        Ok(true)
    }

    fn remove(&mut self, position: usize) {
        let held = self.held.remove(position);
        // The context must leave this thread before another takes its lock, whatever else fails.
        if self.settle().is_err() && !fork::happened() {
            let none = Binding { api: self.saved.api, ..self.current.released() };
            if self.current.context == held.binding.context && self.settle().is_err() {
                // A surface that the host had destroyed lived only while it was current.
                let bare = Binding { context: self.saved.context, ..self.saved.released() };
                if !self.held.is_empty() || self.current.switch_to(bare).is_err() {
                    _ = self.current.switch_to(none);
                }
            }
        }
        if !fork::happened() {
            held.native.lock.release();
        }
    }
}

/// Holds a context's lock for this thread.
pub(crate) struct Guard {
    native: Arc<Native>,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl Guard {
    /// Locks the context and makes it active. Without `wait`, gives `None` if another thread has it.
    pub(super) fn enter(
        native: &Arc<Native>,
        open_to_wrappers: bool,
        wait: bool,
    ) -> Result<Option<Self>> {
        fork::refuse_in_child()?;
        let entered = with_stack(|slot| {
            let stack = slot.get_or_insert_with(|| {
                let saved = Binding::current();
                Stack { saved, saved_active: active::get(), current: saved, held: Vec::new() }
            });
            let entered = stack.enter(native, open_to_wrappers, wait);
            slot.take_if(|stack| stack.held.is_empty());
            entered
        })?;
        Ok(entered.then(|| Self { native: native.clone(), stays_on_its_thread: PhantomData }))
    }

    /// Makes this guard's context the active one again.
    pub(crate) fn activate(&self) -> Result<()> {
        let activated = self.native.activate_if_held();
        activated.unwrap_or_else(|| {
            Err(error!(Context, "the thread is exiting, and its guards have ended"))
        })
    }

    /// Whether this is the thread's only guard of its context.
    pub(crate) fn is_only(&self) -> bool {
        with_stack(|slot| {
            let stack = slot.as_ref()?;
            Some(stack.held[stack.position(&self.native)?].guards == 1)
        }) == Some(true)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        with_stack(|slot| {
            let Some(stack) = slot else { return };
            let Some(position) = stack.position(&self.native) else { return };
            stack.held[position].guards -= 1;
            if stack.held[position].guards == 0 {
                stack.remove(position);
            }
            slot.take_if(|stack| stack.held.is_empty());
        });
    }
}

impl Native {
    /// Makes the context active, or gives `None` if this thread has no guard of it.
    pub(super) fn activate_if_held(&self) -> Option<Result<()>> {
        with_stack(|slot| {
            let stack = slot.as_mut()?;
            Some(stack.activate(stack.position(self)?))
        })
    }

    /// The share group of the guarded context that is active on this thread.
    pub(super) fn active_share_group() -> Option<usize> {
        with_stack(|slot| Some(slot.as_ref()?.held.last()?.native.share_group))
    }
}
