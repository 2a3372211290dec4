//! A stable radix sort, from the lowest digit up. For each digit, one launch counts its values in
//! each group, a scan turns the counts into places, and another launch moves the elements there.

use super::number::{Number, Order};
use super::scan::Scan;
use super::tiles::{self, group_count, sizes};
use crate::operation::{BindSlice, Operation};
use crate::tuning::Tunable;
use crate::variant::{Shader, Variant, shader};
use crate::{Kernels, Sizes};
use gles_compute::info::Family;
use gles_compute::{Buffer, Launch, Result};

static COUNT: Shader =
    shader!("count_digits.comp", "digits.glsl", "../tiles.glsl", "../order.glsl");
static SCATTER: Shader = shader!("scatter.comp", "digits.glsl", "../tiles.glsl", "../order.glsl");
static RANK: Shader = shader!("rank.comp", "../order.glsl");

const DIGIT_BITS: u32 = 4;
/// Up to this length, comparing every pair in one launch beats the radix sort's 24 launches.
pub(super) const MOST_TO_RANK: usize = 1024;

/// A group is a multiple of 8 invocations, and its elements can be counted in 16 bits.
pub(crate) static SORT: Tunable = Tunable {
    name: "sort",
    candidates: &[sizes(64, 16), sizes(64, 64), sizes(128, 16), sizes(128, 32), sizes(8, 1024)],
    default: |info| match info.identity.family {
        _ if info.identity.is_software => sizes(8, 1024),
        Family::Adreno => sizes(128, 16),
        _ => sizes(64, 16),
    },
    shared_bytes: |sizes| 36 * sizes.group[0],
    workload: |gpu| {
        let unsorted = tiles::typical_input(gpu)?.slice(..1 << 18);
        let keys = gpu.zeroed(unsorted.len())?;
        Ok(Box::new(move |ops| {
            ops.device().lock()?.copy(&unsorted, &keys)?;
            ops.sort(&keys)
        }))
    },
};

impl Kernels {
    /// Sorts `keys` in place, ascending. Floats are ordered as by [`f32::total_cmp`], and keep
    /// their bits. It takes scratch memory as large as `keys`.
    pub fn sort<K: Number>(&self, keys: impl AsRef<Buffer<K>>) -> Result<()> {
        let mut op = self.begin("sort")?;
        op.output("keys", keys.as_ref())?;
        Records { keys: keys.as_ref().cast()?, values: None }.sort(&mut op, Order::ascending::<K>())
    }

    /// Like [`sort`](Self::sort), moving each of `values` with its key. The sort is stable: values
    /// with equal keys stay in order.
    ///
    /// ```
    /// # let gpu = gles_compute::Device::new()?.lock()?;
    /// let ops = gles_compute_kernels::Kernels::new(gpu.device());
    /// let (depths, ids) = (gpu.buffer(&[2.5f32, -1.0, 2.5, 0.0])?, gpu.buffer(&[0u32, 1, 2, 3])?);
    /// ops.sort_pairs(&depths, &ids)?;
    /// assert_eq!(gpu.read(&ids)?, [1, 3, 0, 2]);
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    pub fn sort_pairs<K: Number, V: Number>(
        &self,
        keys: impl AsRef<Buffer<K>>,
        values: impl AsRef<Buffer<V>>,
    ) -> Result<()> {
        let (keys, values) = (keys.as_ref(), values.as_ref());
        let mut op = self.begin("sort_pairs")?;
        op.output("keys", keys)?;
        op.output("values", values)?;
        op.expect_len("values", values, keys.len(), "one for each key")?;
        let records = Records { keys: keys.cast()?, values: Some(values.cast()?) };
        records.sort(&mut op, Order::ascending::<K>())
    }
}

/// Keys, and perhaps a value for each, as bits.
pub(super) struct Records {
    pub keys: Buffer<u32>,
    pub values: Option<Buffer<u32>>,
}

impl Records {
    pub fn sort(&self, op: &mut Operation, order: Order) -> Result<()> {
        let len = self.keys.len();
        if len < 2 {
            return Ok(());
        }
        let keys = op.scratch(len)?;
        let spare =
            Self { keys, values: self.values.as_ref().map(|_| op.scratch(len)).transpose()? };
        if len <= MOST_TO_RANK {
            op.gpu().copy(&self.keys, &spare.keys)?;
            if let Some((values, spare)) = self.values.as_ref().zip(spare.values.as_ref()) {
                op.gpu().copy(values, spare)?;
            }
            return spare.rank_into(op, order, self);
        }
        // The first pass writes only scratch memory, so if it fails, nothing has changed.
        for shift in (0..u32::BITS).step_by(2 * DIGIT_BITS as usize) {
            op.step(|op| self.sort_by_digit(op, order, shift, &spare))?;
            op.step(|op| spare.sort_by_digit(op, order, shift + DIGIT_BITS, self))?;
        }
        Ok(())
    }

    /// Fills `sorted` with the first in the order of at most [`MOST_TO_RANK`] records. If only
    /// `sorted` has values, they become the keys' indices.
    pub fn rank_into(&self, op: &Operation, order: Order, sorted: &Self) -> Result<()> {
        let variant = Variant::of(&RANK)
            .flag("HAS_VALUES", self.values.is_some())
            .flag("HAS_SORTED_VALUES", sorted.values.is_some());
        let mut launch = op.launch(variant)?;
        if let Some(values) = &self.values {
            launch.bind_slice("Values", "values_offset", values)?;
        }
        if let Some(values) = &sorted.values {
            launch.bind_slice("SortedValues", "sorted_values_offset", values)?;
        }
        launch
            .bind_slice("Keys", "keys_offset", &self.keys)?
            .bind_slice("SortedKeys", "sorted_keys_offset", &sorted.keys)?
            .set("flips", order.flips)
            .set("count", self.keys.len() as u32)
            .set("wanted", sorted.keys.len() as u32)
            .run(self.keys.len())
    }

    fn sort_by_digit(
        &self,
        op: &mut Operation,
        order: Order,
        shift: u32,
        sorted: &Self,
    ) -> Result<()> {
        let sizes = op.sizes(&SORT);
        let groups = group_count(sizes, self.keys.len());
        let counts = op.scratch(groups << DIGIT_BITS)?;
        tiles::launch(op, Variant::of(&COUNT), sizes, &[("Keys", "keys_offset", &self.keys)])?
            .bind("Counts", &counts)
            .set("flips", order.flips)
            .set("shift", shift)
            .run_groups(groups)?;
        let starts = Scan::Exclusive.of_counts(op, &counts)?;

        // Moving keys and values at once takes five storage blocks, and a device may have four.
        let limits = &op.gpu().info().limits;
        let blocks = limits
            .max_storage_blocks
            .min(limits.max_storage_bindings)
            .min(limits.max_output_resources);
        let (keys, values) = (Some(&sorted.keys), sorted.values.as_ref());
        let targets: &[_] = match values.is_some() && blocks < 5 {
            true => &[(keys, None), (None, values)],
            false => &[(keys, values)],
        };
        for (keys, values) in targets {
            self.launch_scatter(op, sizes, *keys, *values)?
                .bind("Starts", &starts)
                .set("flips", order.flips)
                .set("shift", shift)
                .run_groups(groups)?;
        }
        Ok(())
    }

    fn launch_scatter(
        &self,
        op: &Operation,
        sizes: Sizes,
        sorted_keys: Option<&Buffer<u32>>,
        sorted_values: Option<&Buffer<u32>>,
    ) -> Result<Launch> {
        let variant = Variant::of(&SCATTER)
            .flag("MOVES_KEYS", sorted_keys.is_some())
            .flag("MOVES_VALUES", sorted_values.is_some())
            .define("SORTED_VALUES_BINDING", if sorted_keys.is_some() { 4 } else { 2 });
        let mut streams = vec![("Keys", "keys_offset", &self.keys)];
        streams.extend(
            sorted_values
                .and(self.values.as_ref())
                .map(|values| ("Values", "values_offset", values)),
        );
        let mut launch = tiles::launch(op, variant, sizes, &streams)?;
        if let Some(keys) = sorted_keys {
            launch.bind_slice("SortedKeys", "sorted_keys_offset", keys)?;
        }
        if let Some(values) = sorted_values {
            launch.bind_slice("SortedValues", "sorted_values_offset", values)?;
        }
        Ok(launch)
    }
}
