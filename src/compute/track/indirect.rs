//! Remembers which contents depend on an indirect launch.
//!
//! Only the GPU knows whether an indirect launch was within the device's limit and ran. If it did
//! not, its outputs are stale, and so is everything computed from them. Reading those must fail,
//! while reading anything else must neither fail nor wait.

use crate::error::{Error, Result};
use crate::util::lock;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

/// What became of one indirect launch.
#[derive(Default)]
pub(crate) struct IndirectLaunch {
    /// Set once the GPU has told whether the launch ran.
    pub outcome: OnceLock<Result<()>>,
    /// Whether any call has returned its error.
    pub is_reported: AtomicBool,
    /// Whether `finish` has, which speaks for all resources.
    pub is_reported_by_finish: AtomicBool,
}

impl IndirectLaunch {
    /// The error for the user, if the launch is known to have been refused.
    pub(crate) fn report(&self) -> Option<Error> {
        let error = self.outcome.get()?.clone().err()?;
        self.is_reported.store(true, Relaxed);
        Some(error)
    }
}

/// The dependency of some contents on an indirect launch.
#[derive(Clone)]
pub(crate) struct Dependency {
    pub launch: Arc<IndirectLaunch>,
    /// Whether a kernel has written the contents since. It may or may not have read the stale
    /// values, so the refusal is reported once, where otherwise it is reported by every read.
    pub is_rewritten: bool,
}

impl Dependency {
    fn still_matters(&self) -> bool {
        let has_run = matches!(self.launch.outcome.get(), Some(Ok(())));
        let is_settled = self.is_rewritten && self.launch.is_reported_by_finish.load(Relaxed);
        !has_run && !is_settled
    }
}

/// The dependencies of one resource, by range: bytes of a buffer, or levels of a texture.
#[derive(Default)]
pub(crate) struct IndirectDependencies(Mutex<Vec<(Range<usize>, Dependency)>>);

fn intersection(one: &Range<usize>, other: &Range<usize>) -> Range<usize> {
    one.start.max(other.start)..one.end.min(other.end)
}

impl IndirectDependencies {
    /// What the contents of `range` depend on.
    pub(crate) fn of(&self, range: &Range<usize>) -> Vec<Dependency> {
        let mut all = lock(&self.0);
        all.retain(|(_, dependency)| dependency.still_matters());
        let within = all.iter().filter(|(part, _)| !intersection(part, range).is_empty());
        within.map(|(_, dependency)| dependency.clone()).collect()
    }

    pub(crate) fn add(&self, range: &Range<usize>, new: &Dependency) {
        let mut all = lock(&self.0);
        let is_same = |old: &Dependency| Arc::ptr_eq(&old.launch, &new.launch);
        match all.iter_mut().find(|(part, old)| part == range && is_same(old)) {
            Some((_, old)) => old.is_rewritten &= new.is_rewritten,
            None => all.push((range.clone(), new.clone())),
        }
    }

    /// Replaces each dependency within `range` by what `change` gives, and leaves the rest.
    fn update(&self, range: &Range<usize>, change: impl Fn(Dependency) -> Option<Dependency>) {
        let mut all = lock(&self.0);
        for (part, dependency) in std::mem::take(&mut *all) {
            let before = part.start..part.end.min(range.start);
            let after = part.start.max(range.end)..part.end;
            let within = change(dependency.clone()).map(|new| (intersection(&part, range), new));
            let outside = [before, after].map(|part| (part, dependency.clone()));
            let parts = outside.into_iter().chain(within);
            all.extend(parts.filter(|(part, one)| !part.is_empty() && one.still_matters()));
        }
    }

    /// Notes that all of `range` is replaced.
    pub(crate) fn overwrite(&self, range: &Range<usize>) {
        self.update(range, |_| None);
    }

    /// Notes that a kernel may write `range`. A user who already knows of a refusal is taken to be
    /// mending its results.
    pub(crate) fn rewrite(&self, range: &Range<usize>) {
        self.update(range, |old| {
            let is_known = old.launch.is_reported.load(Relaxed);
            (!is_known).then_some(Dependency { is_rewritten: true, ..old })
        });
    }

    /// Notes that a read of `range` has reported the refusal of `launch`.
    pub(crate) fn note_reported(&self, range: &Range<usize>, launch: &Arc<IndirectLaunch>) {
        self.update(range, |old| {
            (!old.is_rewritten || !Arc::ptr_eq(&old.launch, launch)).then_some(old)
        });
    }
}
