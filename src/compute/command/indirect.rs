//! Guards the launches whose size is in a buffer.
//!
//! Counts over the device's limit raise no GL error there, and what they do is undefined. So a small
//! kernel copies them first, and turns counts that are too large into no work and a flag. The flag is
//! read only when the user reads something that depends on the launch.

use super::{ArgumentValues, Binding, Dispatch, Grid, Unit};
use crate::compute::backend::Backend;
use crate::compute::kernel::{Author, Compiled};
use crate::compute::resource::BufferView;
use crate::compute::track::{Dependency, IndirectLaunch};
use crate::error::{Result, error};
use crate::source::Source;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Checks three counts of groups.
const GROUPS_GUARD: &str = "
    layout(local_size_x = 1) in;
    uniform uint first;
    uniform uvec3 limit;
    layout(std430, binding = 0) readonly buffer Asked { uint asked[]; };
    layout(std430, binding = 1) buffer Checked { uvec4 allowed; uvec4 refused; };
    void main() {
        uvec3 groups = uvec3(asked[first], asked[first + 1u], asked[first + 2u]);
        bool fits = all(lessThanEqual(groups, limit));
        allowed = uvec4(fits ? groups : uvec3(0u), 0u);
        if (!fits) refused = uvec4(groups, 1u);
    }";

/// Turns one count of invocations into groups, and checks those.
const INVOCATIONS_GUARD: &str = "
    layout(local_size_x = 1) in;
    uniform uint first;
    uniform uvec3 limit;
    uniform uint width;
    layout(std430, binding = 0) readonly buffer Asked { uint asked[]; };
    layout(std430, binding = 1) buffer Checked { uvec4 allowed; uvec4 refused; };
    void main() {
        uint groups = asked[first] / width + min(asked[first] % width, 1u);
        bool fits = groups <= limit.x;
        allowed = uvec4(fits ? groups : 0u, 1u, 1u, 0u);
        if (!fits) refused = uvec4(groups, 1u, 1u, 1u);
    }";

/// The bytes of the block `Checked`.
const CHECKED_LEN: usize = 32;

/// The most launches whose flags are unread. Past this, the CPU waits for the oldest.
const MOST_UNREAD: usize = 64;

/// An indirect launch whose flag has not been read.
struct Unread {
    launch: Arc<IndirectLaunch>,
    kernel: Arc<Compiled>,
    checked: BufferView,
}

#[derive(Default)]
pub(crate) struct IndirectGuard {
    /// The guard kernel for each `Unit`.
    kernels: [Option<Arc<Compiled>>; 2],
    /// Oldest first. Each has its own buffer, so that reading one flag waits for no later launch.
    unread: VecDeque<Unread>,
    /// Buffers whose flag was read and was clear.
    spare: Vec<BufferView>,
    /// The refused launches that `finish` has yet to deal with.
    refused: Vec<Arc<IndirectLaunch>>,
    has_refused_any: bool,
}

impl IndirectGuard {
    /// Whether any contents may depend on a launch that did not run.
    pub(super) fn has_doubts(&self) -> bool {
        self.has_refused_any || !self.unread.is_empty()
    }

    /// Gives the dispatch that checks `counts` for `kernel`, and the buffer that it puts the allowed
    /// groups in.
    pub(super) fn guard(
        &mut self,
        backend: &mut Backend,
        kernel: &Compiled,
        counts: &BufferView,
        unit: Unit,
    ) -> Result<(Dispatch, BufferView)> {
        if self.unread.len() >= MOST_UNREAD {
            self.read_oldest(backend)?;
        }
        let guard = match &mut self.kernels[unit as usize] {
            Some(guard) => guard.clone(),
            missing => {
                let text = match unit {
                    Unit::Groups => GROUPS_GUARD,
                    Unit::Invocations => INVOCATIONS_GUARD,
                };
                let source = Source::new(text).name("(indirect guard)");
                missing.insert(kernel.compiler.build(backend, source, Author::Crate)?).clone()
            }
        };
        let checked = match self.spare.pop() {
            Some(spare) => spare,
            None => BufferView::with_data(backend, &[0; CHECKED_LEN])?,
        };
        let asked = counts.aligned(4)?;
        let mut values = ArgumentValues::blank(&guard.signature);
        for parameter in &guard.signature.parameters.list {
            let value = match &*parameter.name {
                "first" => &[asked.lead as u32 / 4][..],
                "width" => &kernel.signature.interface.local_size[..1],
                _ => &backend.info().limits.max_group_count,
            };
            values.words[parameter.start..][..value.len()].copy_from_slice(value);
        }
        let whole = |view: BufferView| Binding::Buffer { size: view.len, view };
        values.bindings = vec![whole(asked), whole(checked.clone())];
        Ok((Dispatch { kernel: guard, values, grid: Grid::Whole([1; 3]) }, checked))
    }

    /// Notes that a launch of `kernel` was queued with the groups in `checked`.
    pub(super) fn note_launch(&mut self, kernel: &Arc<Compiled>, checked: BufferView) {
        self.unread.push_back(Unread { launch: Arc::default(), kernel: kernel.clone(), checked });
    }

    /// The dependency on the launch that was queued last.
    pub(super) fn newest(&self) -> Option<Dependency> {
        let Unread { launch, .. } = self.unread.back()?;
        Some(Dependency { launch: launch.clone(), is_rewritten: false })
    }

    /// Waits for the oldest unread launch's guard, and records its outcome.
    fn read_oldest(&mut self, backend: &mut Backend) -> Result<()> {
        let Some(oldest) = self.unread.front() else { return Ok(()) };
        let mut flag = [0; 4];
        oldest.checked.read(backend, &mut |bytes| {
            let (words, _) = bytes.as_chunks();
            flag = [4, 5, 6, 7].map(|at| u32::from_ne_bytes(words[at]));
        })?;
        let Some(Unread { launch, kernel, checked }) = self.unread.pop_front() else {
            return Ok(());
        };
        let [x, y, z, 1] = flag else {
            _ = launch.outcome.set(Ok(()));
            self.spare.push(checked);
            return Ok(());
        };
        let [most_x, most_y, most_z] = backend.info().limits.max_group_count;
        _ = launch.outcome.set(Err(kernel.signature.blame(error!(
            Limit,
            "an indirect launch asked for {x} x {y} x {z} groups and did not run; this device's \
             limit is {most_x} x {most_y} x {most_z}"
        ))));
        self.has_refused_any = true;
        // A program that never calls `finish` must not collect these for ever.
        if self.refused.len() >= MOST_UNREAD {
            self.refused.remove(0);
        }
        self.refused.push(launch);
        Ok(())
    }

    /// Gives the first of these launches that was refused, waiting until that is known.
    pub(crate) fn first_refused<'a>(
        &mut self,
        backend: &mut Backend,
        dependencies: &'a [Dependency],
    ) -> Result<Option<&'a Arc<IndirectLaunch>>> {
        for Dependency { launch, .. } in dependencies {
            while launch.outcome.get().is_none() && !self.unread.is_empty() {
                self.read_oldest(backend)?;
            }
            if let Some(Err(_)) = launch.outcome.get() {
                return Ok(Some(launch));
            }
        }
        Ok(None)
    }

    /// Reports the first refused launch that the user has not been told of.
    pub(crate) fn check_all(&mut self, backend: &mut Backend) -> Result<()> {
        while !self.unread.is_empty() {
            self.read_oldest(backend)?;
        }
        self.refused.retain(|launch| !launch.is_reported.load(Relaxed));
        if self.refused.is_empty() {
            return Ok(());
        }
        let launch = self.refused.remove(0);
        launch.is_reported_by_finish.store(true, Relaxed);
        launch.report().map_or(Ok(()), Err)
    }
}
