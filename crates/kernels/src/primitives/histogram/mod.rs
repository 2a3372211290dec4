//! Histograms with bins of equal width.

use super::number::{Kind, Number, Order};
use super::tiles::{self, group_count, sizes};
use crate::Kernels;
use crate::operation::BindSlice;
use crate::tuning::Tunable;
use crate::variant::{Shader, Variant, shader};
use gles_compute::info::Family;
use gles_compute::{Buffer, ErrorKind, Result};
use std::ops::{Bound, RangeBounds};

static SHADER: Shader = shader!("histogram.comp", "../tiles.glsl", "../order.glsl");

/// The lengths of shared array that kernels are compiled for.
const SHARED_BINS: [usize; 4] = [256, 1024, 4096, 8192];

/// Tiles are long, because each group clears and adds up every bin.
pub(crate) static HISTOGRAM: Tunable = Tunable {
    name: "histogram",
    candidates: &[sizes(64, 128), sizes(64, 32), sizes(128, 64), sizes(256, 64), sizes(8, 2048)],
    default: |info| match info.identity.family {
        _ if info.identity.is_software => sizes(8, 2048),
        Family::Adreno => sizes(128, 64),
        _ => sizes(64, 128),
    },
    shared_bytes: |_| 4 * SHARED_BINS[0] as u32,
    workload: |gpu| {
        let (values, bins) = (tiles::typical_input(gpu)?, gpu.zeroed(256)?);
        Ok(Box::new(move |ops| ops.histogram(&values, &bins, ..)))
    },
};

impl Kernels {
    /// Divides `range` into as many equal parts as `bins` has elements, and counts the `values` in
    /// each. Values outside the range are not counted, and nor is NaN.
    ///
    /// An integer's bin is exact. A float's is `(x - low) * (bins / (high - low))`, in `f32` and
    /// rounded down. A float range needs finite ends, -0 counts as 0, and the high end of an
    /// inclusive range goes in the last bin.
    ///
    /// ```
    /// # let gpu = gles_compute::Device::new()?.lock()?;
    /// let ops = gles_compute_kernels::Kernels::new(gpu.device());
    /// let (levels, bins) = (gpu.buffer(&[0u32, 63, 64, 255, 300])?, gpu.zeroed(4)?);
    /// ops.histogram(&levels, &bins, 0..256)?;
    /// assert_eq!(gpu.read(&bins)?, [2, 1, 0, 1]);
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    pub fn histogram<T: Number>(
        &self,
        values: impl AsRef<Buffer<T>>,
        bins: impl AsRef<Buffer<u32>>,
        range: impl RangeBounds<T>,
    ) -> Result<()> {
        let (values, bins) = (values.as_ref(), bins.as_ref());
        let mut op = self.begin("histogram")?;
        op.input("values", values)?;
        op.output("bins", bins)?;
        if bins.is_empty() {
            return Err(
                op.error(ErrorKind::Mismatch, "`bins` has 0 elements, but needs at least 1")
            );
        }
        let ends =
            [End::new(range.start_bound(), T::LEAST), End::new(range.end_bound(), T::GREATEST)];
        let Some(binning) = Binning::new(ends, bins.len()) else {
            let [low, high] = ends.map(|end| end.value);
            return Err(op.error(
                ErrorKind::OutOfRange,
                format_args!(
                    "the range from {low:?} to {high:?} cannot be divided into {} bins; its width \
                     must be finite and above zero",
                    bins.len()
                ),
            ));
        };

        let room = op.gpu().info().limits.max_shared_memory_size as usize / size_of::<u32>();
        let shared_bins = SHARED_BINS.into_iter().find(|len| (bins.len()..=room).contains(len));
        let variant = Variant::of(&SHADER)
            .flag("IS_FLOAT", T::KIND == Kind::Float)
            .define("SHARED_BINS", shared_bins.unwrap_or(0));
        let sizes = op.sizes(&HISTOGRAM);
        let mut launch =
            tiles::launch(&op, variant, sizes, &[("Values", "values_offset", &values.cast()?)])?;
        match binning.scale {
            Scale::Float { lowest, bins_per_unit } => {
                launch.set("lowest", lowest).set("bins_per_unit", bins_per_unit)
            }
            Scale::Fixed { bins_per_unit } => launch.set("bins_per_unit", bins_per_unit),
        };
        op.gpu().fill(bins, 0)?;
        launch
            .bind_slice("Bins", "bins_offset", bins)?
            .set("bin_count", bins.len() as u32)
            .set("flips", Order::ascending::<T>().flips)
            .set("key_range", binning.key_range)
            .run_groups(group_count(sizes, values.len()))
    }
}

#[derive(Clone, Copy)]
struct End<T> {
    value: T,
    is_included: bool,
}

impl<T: Number> End<T> {
    fn new(bound: Bound<&T>, extreme: T) -> Self {
        match bound {
            Bound::Included(value) => Self { value: *value, is_included: true },
            Bound::Excluded(value) => Self { value: *value, is_included: false },
            Bound::Unbounded => Self { value: extreme, is_included: true },
        }
    }

    /// The keys of the numbers that equal this end. There are two for a float's zero.
    fn keys(self) -> [u32; 2] {
        let is_zero = T::KIND == Kind::Float && self.value.widen() == 0.0;
        let bits = if is_zero { [-0.0, 0.0].map(f32::to_bits) } else { [self.value.bits(); 2] };
        bits.map(|bits| Order::ascending::<T>().key_of(bits))
    }
}

/// The uniforms that say which values are counted, and where.
struct Binning {
    key_range: [u32; 2],
    scale: Scale,
}

enum Scale {
    Float { lowest: f32, bins_per_unit: f32 },
    Fixed { bins_per_unit: [u32; 3] },
}

impl Binning {
    /// `None` if the range is empty, or too wide or too narrow for floats to divide.
    fn new<T: Number>([low, high]: [End<T>; 2], bins: usize) -> Option<Self> {
        let first = if low.is_included { low.keys()[0] } else { low.keys()[1].checked_add(1)? };
        let last = if high.is_included { high.keys()[1] } else { high.keys()[0].checked_sub(1)? };
        let width = u128::from(last.checked_sub(first)?) + 1;
        let scale = if T::KIND == Kind::Float {
            let [lowest, highest] = [low, high].map(|end| end.value.widen() as f32);
            let bins_per_unit =
                Some(bins as f32 / (highest - lowest)).filter(|scale| scale.is_normal())?;
            Scale::Float { lowest, bins_per_unit }
        } else {
            let fixed = ((bins as u128) << 64).div_ceil(width);
            Scale::Fixed { bins_per_unit: [0, 32, 64].map(|shift| (fixed >> shift) as u32) }
        };
        Some(Self { key_range: [first, last], scale })
    }
}
