//! Carries the dependencies on indirect launches from a command's inputs to its outputs, and checks
//! them before a read. `track::indirect` says why.

use super::{Binding, Command, Dispatch, Executor, Grid, Transfer, Upload};
use crate::compute::backend::Backend;
use crate::compute::kernel::Author;
use crate::compute::resource::{BufferView, ImageView, Texture};
use crate::compute::track::{Access, Dependency, IndirectDependencies};
use crate::error::Result;
use std::ops::Range;

/// A range of a buffer's bytes or of a texture's levels.
pub(crate) struct Contents<'a>(&'a IndirectDependencies, Range<usize>);

impl<'a> Contents<'a> {
    pub(crate) fn of_buffer(view: &'a BufferView) -> Self {
        Self(&view.allocation.history.indirect, view.range())
    }

    pub(crate) fn of_image(view: &'a ImageView) -> Self {
        Self::of_levels(&view.texture, view.level..view.level + 1)
    }

    fn of_levels(texture: &'a Texture, levels: Range<u32>) -> Self {
        match texture.buffer() {
            Some(buffer) => Self::of_buffer(buffer),
            None => Self(&texture.history().indirect, levels.start as usize..levels.end as usize),
        }
    }

    pub(crate) fn dependencies(&self) -> Vec<Dependency> {
        self.0.of(&self.1)
    }
}

/// What a command does to some contents.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Read,
    /// It may read them, and may write any part of them.
    Update,
    Replace,
}

fn dispatch_effects(dispatch: &Dispatch) -> Vec<(Contents<'_>, Effect)> {
    let slots = dispatch.values.bindings.iter().zip(&dispatch.kernel.signature.slots);
    let effects = slots.filter_map(|(binding, slot)| {
        let contents = match binding {
            Binding::None => return None,
            Binding::Buffer { view, .. } => Contents::of_buffer(view),
            Binding::Image(texture, part) => {
                Contents::of_levels(texture, part.level..part.level + 1)
            }
            Binding::Sampled(texture, sampling) => Contents::of_levels(texture, sampling.levels()),
        };
        Some(match (slot.access, dispatch.kernel.author) {
            (Access::Read, _) => (contents, Effect::Read),
            (Access::Write, Author::User) => (contents, Effect::Update),
            (Access::Write, Author::Crate) => (contents, Effect::Replace),
        })
    });
    match &dispatch.grid {
        Grid::Empty => Vec::new(),
        Grid::Whole(_) | Grid::Pieces(_) => effects.collect(),
        Grid::Indirect(counts, _) => {
            effects.chain([(Contents::of_buffer(counts), Effect::Read)]).collect()
        }
    }
}

/// Images are followed by whole levels, so writing a part of one only updates it.
fn image_effect(to: &ImageView) -> (Contents<'_>, Effect) {
    (Contents::of_image(to), if to.is_whole_level() { Effect::Replace } else { Effect::Update })
}

fn effects(command: Command<'_>) -> Vec<(Contents<'_>, Effect)> {
    match command {
        Command::Dispatch(dispatch) => dispatch_effects(dispatch),
        Command::Transfer(Transfer::BufferToBuffer { from, to }) => {
            vec![
                (Contents::of_buffer(from), Effect::Read),
                (Contents::of_buffer(to), Effect::Replace),
            ]
        }
        Command::Transfer(Transfer::BufferToImage { from, to }) => {
            vec![(Contents::of_buffer(from), Effect::Read), image_effect(to)]
        }
        Command::Transfer(Transfer::FillBuffer { to, .. }) => {
            vec![(Contents::of_buffer(to), Effect::Replace)]
        }
        Command::Transfer(Transfer::FillImage { to, .. }) => vec![image_effect(to)],
        Command::Upload(Upload::ToBuffer { to, .. }) => {
            vec![(Contents::of_buffer(to), Effect::Replace)]
        }
        Command::Upload(Upload::ToImage { to, .. }) => vec![image_effect(to)],
    }
}

/// Makes the outputs of a command that was just sent depend on whatever its inputs do. If it was an
/// indirect launch, then it is `newest`, and they depend on that too.
pub(super) fn pass_on(command: Command<'_>, newest: Option<Dependency>) {
    let effects = effects(command);
    let mut inherited = Vec::new();
    for (Contents(dependencies, range), effect) in &effects {
        match effect {
            Effect::Read => {}
            Effect::Update => dependencies.rewrite(range),
            Effect::Replace => dependencies.overwrite(range),
        }
        inherited.extend(dependencies.of(range));
    }
    if let Command::Dispatch(Dispatch { grid: Grid::Indirect(..), .. }) = command {
        inherited.extend(newest);
    }
    for (Contents(dependencies, range), _) in
        effects.iter().filter(|(_, effect)| *effect != Effect::Read)
    {
        inherited.iter().for_each(|dependency| dependencies.add(range, dependency));
    }
}

impl Executor {
    /// Fails if the contents are stale because an indirect launch was refused.
    pub(crate) fn check_not_stale(
        &mut self,
        backend: &mut Backend,
        contents: Contents<'_>,
    ) -> Result<()> {
        if !self.indirect.has_doubts() {
            return Ok(());
        }
        let dependencies = contents.dependencies();
        let Some(launch) = self.indirect.first_refused(backend, &dependencies)? else {
            return Ok(());
        };
        contents.0.note_reported(&contents.1, launch);
        launch.report().map_or(Ok(()), Err)
    }
}
