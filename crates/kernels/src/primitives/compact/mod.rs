//! Compaction. One launch marks and counts what each group keeps, a scan of the counts gives each
//! group its place, and another launch moves the elements.

use super::scan::Scan;
use super::tiles::{self, group_count, sizes};
use super::{Expression, Number};
use crate::Kernels;
use crate::operation::{BindSlice, Operation};
use crate::tuning::Tunable;
use crate::variant::{Shader, Variant, shader};
use gles_compute::info::Family;
use gles_compute::{Buffer, Result};

static COUNT: Shader = shader!("count_kept.comp", "../expression.glsl", "../tiles.glsl");
static MOVE: Shader = shader!("move_kept.comp");
static TOTAL: Shader = shader!("total_kept.comp");

/// A tile has at most 32 elements, since one word holds a bit for each.
pub(crate) static COMPACT: Tunable = Tunable {
    name: "compact",
    candidates: &[sizes(64, 16), sizes(64, 32), sizes(128, 16), sizes(256, 8)],
    default: |info| match info.identity.family {
        _ if info.identity.is_software => sizes(64, 32),
        Family::Adreno => sizes(128, 16),
        _ => sizes(64, 16),
    },
    shared_bytes: tiles::group_sum_bytes,
    workload: |gpu| {
        let values = tiles::typical_input(gpu)?;
        let (kept, count) = (gpu.zeroed(values.len())?, gpu.zeroed(1)?);
        Ok(Box::new(move |ops| ops.compact_if(&values, &kept, &count, "x < 0x40000000u")))
    },
};

impl Kernels {
    /// Copies the `values` whose `flags` are not 0 to the front of `kept`, in order, and puts how
    /// many it copied in the one element of `count`.
    ///
    /// `kept` may have any length. What does not fit is dropped and not counted, so `count` can
    /// safely drive the next launch, through `Launch::run_count`. The rest of `kept` is unchanged.
    pub fn compact<T: Number>(
        &self,
        values: impl AsRef<Buffer<T>>,
        flags: impl AsRef<Buffer<u32>>,
        kept: impl AsRef<Buffer<T>>,
        count: impl AsRef<Buffer<u32>>,
    ) -> Result<()> {
        let (values, flags) = (values.as_ref(), flags.as_ref());
        let mut op = self.begin("compact")?;
        op.input("values", values)?;
        op.input("flags", flags)?;
        op.output("kept", kept.as_ref())?;
        op.expect_len("flags", flags, values.len(), "one for each element of `values`")?;
        let condition = Expression::new("x != 0u");
        run(op, flags, &condition, Some(&values.cast()?), &kept.as_ref().cast()?, count.as_ref())
    }

    /// Like [`compact`](Self::compact), keeping each value `x` that meets a condition.
    ///
    /// ```
    /// # let gpu = gles_compute::Device::new()?.lock()?;
    /// let ops = gles_compute_kernels::Kernels::new(gpu.device());
    /// let (values, kept, count) = (gpu.buffer(&[4, -1, 0, 7])?, gpu.zeroed(4)?, gpu.zeroed(1)?);
    /// ops.compact_if(&values, &kept, &count, "x > 0")?;
    /// assert_eq!((gpu.read(&count)?, gpu.read(kept.slice(..2))?), (vec![2], vec![4, 7]));
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    pub fn compact_if<T: Number>(
        &self,
        values: impl AsRef<Buffer<T>>,
        kept: impl AsRef<Buffer<T>>,
        count: impl AsRef<Buffer<u32>>,
        condition: impl Into<Expression>,
    ) -> Result<()> {
        let (values, kept) = (values.as_ref(), kept.as_ref());
        let mut op = self.begin("compact_if")?;
        op.input("values", values)?;
        op.output("kept", kept)?;
        run(op, values, &condition.into(), Some(&values.cast()?), &kept.cast()?, count.as_ref())
    }

    /// Like [`compact_if`](Self::compact_if), giving the indices of the values in place of them.
    pub fn indices_if<T: Number>(
        &self,
        values: impl AsRef<Buffer<T>>,
        indices: impl AsRef<Buffer<u32>>,
        count: impl AsRef<Buffer<u32>>,
        condition: impl Into<Expression>,
    ) -> Result<()> {
        let mut op = self.begin("indices_if")?;
        op.input("values", values.as_ref())?;
        op.output("indices", indices.as_ref())?;
        run(op, values.as_ref(), &condition.into(), None, indices.as_ref(), count.as_ref())
    }
}

/// Keeps the `values`, or with none the indices, of the `tested` elements that meet `condition`.
fn run<T: Number>(
    mut op: Operation,
    tested: &Buffer<T>,
    condition: &Expression,
    values: Option<&Buffer<u32>>,
    kept: &Buffer<u32>,
    count: &Buffer<u32>,
) -> Result<()> {
    op.output("count", count)?;
    op.expect_len("count", count, 1, "the count is one number")?;
    let sizes = op.sizes(&COMPACT);
    let stream = ("Tested", "tested_offset", &tested.cast()?);
    let condition = condition.check(&op, &[T::KIND], "bool")?;
    let mut count_kept = condition.launch(&mut op, Variant::of(&COUNT), sizes, &[stream])?;
    if tested.is_empty() || kept.is_empty() {
        return op.gpu().fill(count, 0);
    }

    let groups = group_count(sizes, tested.len());
    let masks = op.scratch::<u32>(groups * sizes.group[0] as usize)?;
    let counts = op.scratch(groups)?;
    count_kept.bind("Masks", &masks).bind("Counts", &counts).run_groups(groups)?;
    let ends = Scan::Inclusive.of_counts(&mut op, &counts)?;

    let mut total = op.launch(Variant::of(&TOTAL))?;
    let mut move_kept =
        op.launch(Variant::of(&MOVE).sizes(sizes).flag("HAS_VALUES", values.is_some()))?;
    if let Some(values) = values {
        move_kept.bind_slice("Values", "values_offset", values)?;
    }
    move_kept
        .bind("Masks", &masks)
        .bind("Ends", &ends)
        .bind_slice("Kept", "kept_offset", kept)?
        .set("capacity", kept.len() as u32)
        .run_groups(groups)?;
    total
        .bind("Ends", &ends)
        .bind_slice("Count", "count_offset", count)?
        .set("last_group", groups as u32 - 1)
        .set("capacity", kept.len() as u32)
        .run_groups(1)
}
