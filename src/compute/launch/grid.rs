//! Turns a launch's size into the work groups of a dispatch.

use crate::compute::command::{Grid, Pieces, Unit};
use crate::compute::kernel::Signature;
use crate::compute::resource::BufferView;
use crate::error::{Result, ensure, error};
use crate::types::layout::Layout;
use crate::types::{Scalar, Whole};

/// Past this, a size is a mistake, and queueing it would hang the caller.
const MOST_PIECES: u64 = 1 << 20;

/// A launch's size, as the user gave it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Size {
    pub axes: [Whole; 3],
    pub unit: Unit,
    /// The most groups between two flushes.
    pub flush_every: Option<u32>,
}

/// The groups on one axis, if each of their invocations has a 32-bit ID.
fn groups_on_axis(size: Whole, local_size: u32, unit: Unit) -> Option<u32> {
    let size = u64::try_from(size).ok()?;
    let groups = match unit {
        Unit::Invocations => size.div_ceil(local_size.into()),
        Unit::Groups => size,
    };
    let groups = u32::try_from(groups).ok()?;
    (u64::from(groups) * u64::from(local_size) <= 1 << 32).then_some(groups)
}

/// The grid for a size that the CPU knows.
pub(super) fn direct(signature: &Signature, size: Size) -> Result<Grid> {
    let Size { axes, unit, flush_every } = size;
    let on = |axis: usize| groups_on_axis(axes[axis], signature.interface.local_size[axis], unit);
    let (Some(x), Some(y), Some(z)) = (on(0), on(1), on(2)) else {
        let [x, y, z] = axes;
        let unit = if unit == Unit::Groups { "groups" } else { "invocations" };
        return Err(error!(
            OutOfRange,
            "cannot run {x} x {y} x {z} {unit}: an axis has 0 to 2^32 invocations"
        ));
    };
    let (groups, limit) = ([x, y, z], signature.limits.max_group_count);
    if groups.contains(&0) {
        Ok(Grid::Empty)
    } else if flush_every.is_none() && (0..3).all(|axis| groups[axis] <= limit[axis]) {
        Ok(Grid::Whole(groups))
    } else {
        split(groups, limit, flush_every).map(Grid::Pieces)
    }
}

/// Cuts groups into the largest pieces allowed: as wide as may be, then as tall, then as deep.
#[cold]
fn split(groups: [u32; 3], limit: [u32; 3], flush_every: Option<u32>) -> Result<Pieces> {
    let mut room = flush_every.map_or(u64::MAX, u64::from);
    let piece = [0, 1, 2].map(|axis| {
        let len = u64::from(groups[axis].min(limit[axis])).min(room).max(1);
        room /= len;
        len as u32
    });
    let counts = [0, 1, 2].map(|axis| u64::from(groups[axis].div_ceil(piece[axis])));
    let (count, [x, y, z]) = (counts.into_iter().fold(1, u64::saturating_mul), groups);
    ensure!(
        count <= MOST_PIECES,
        Limit,
        "{x} x {y} x {z} groups would take {count} dispatches, and the limit is {MOST_PIECES}"
    );
    Ok(Pieces { groups, piece, flushes_each: flush_every.is_some() })
}

/// The grid for a size that is at the start of a buffer whose elements have this layout.
pub(crate) fn indirect(
    counts: &BufferView,
    element: &Layout,
    unit: Unit,
    flush_every: Option<u32>,
) -> Result<Grid> {
    let (needed, len) = (if unit == Unit::Groups { 12 } else { 4 }, counts.len);
    let is_u32 = |at: usize| element.scalar_at(at % element.size()) == Some(Scalar::Uint);
    ensure!(
        (0..needed).step_by(4).all(is_u32),
        Mismatch,
        "indirect counts are three u32, and the buffer has {element}"
    );
    ensure!(
        len >= needed,
        Mismatch,
        "indirect counts take {needed} bytes, and the buffer has {len}"
    );
    ensure!(flush_every.is_none(), Unsupported, "an indirect launch cannot be sliced");
    Ok(Grid::Indirect(counts.part(0, needed), unit))
}
