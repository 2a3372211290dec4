//! Sum, minimum and maximum. Each group reduces its part to one number, and further launches
//! reduce those until one is left.

use super::number::{Kind, Number, Order};
use super::tiles::{self, group_count, sizes};
use crate::operation::{BindSlice, Operation};
use crate::tuning::Tunable;
use crate::variant::{Shader, Variant, shader};
use crate::{Kernels, Sizes};
use gles_compute::info::Family;
use gles_compute::{Buffer, Launch, Result};

static SUM: Shader = shader!("sum.comp", "../tiles.glsl", "../addition.glsl");
static EXTREME: Shader = shader!("extreme.comp", "../tiles.glsl", "../order.glsl");
static EXTREME_INDEX: Shader = shader!("extreme_index.comp", "../tiles.glsl", "../order.glsl");

pub(crate) static REDUCE: Tunable = Tunable {
    name: "reduce",
    candidates: &[sizes(64, 64), sizes(64, 16), sizes(128, 64), sizes(256, 32), sizes(8, 1024)],
    default: |info| match info.identity.family {
        _ if info.identity.is_software => sizes(8, 1024),
        Family::Adreno => sizes(128, 64),
        _ => sizes(64, 64),
    },
    shared_bytes: tiles::group_sum_bytes,
    workload: |gpu| {
        let (values, total) = (tiles::typical_input(gpu)?, gpu.zeroed(1)?);
        Ok(Box::new(move |ops| ops.sum(&values, &total)))
    },
};

impl Kernels {
    /// Adds up `values` into the one element of `total`. Integers wrap.
    ///
    /// Floats are added in a fixed tree, which loses less than a loop does. The sum of nothing is
    /// 0, and a zero sum is +0. A NaN, or infinities of both signs, give NaN on a GPU that has it.
    ///
    /// ```
    /// # let gpu = gles_compute::Device::new()?.lock()?;
    /// let ops = gles_compute_kernels::Kernels::new(gpu.device());
    /// let (values, total) = (gpu.buffer(&[1.5f32, 2.0, 4.0])?, gpu.zeroed(1)?);
    /// ops.sum(values.slice(1..), &total)?;
    /// assert_eq!(gpu.read(&total)?, [6.0]);
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    pub fn sum<T: Number>(
        &self,
        values: impl AsRef<Buffer<T>>,
        total: impl AsRef<Buffer<T>>,
    ) -> Result<()> {
        let reduction = Reduction::Sum(T::KIND);
        self.reduce("sum", reduction, values.as_ref(), ("total", total.as_ref()), 0)
    }

    /// Puts the least of `values` in the one element of `least`.
    ///
    /// Floats are ordered as by [`f32::total_cmp`], so -0 is less than 0, and a NaN is beyond the
    /// infinity of its sign. With no values, the result is the type's maximum, or infinity.
    pub fn min<T: Number>(
        &self,
        values: impl AsRef<Buffer<T>>,
        least: impl AsRef<Buffer<T>>,
    ) -> Result<()> {
        let reduction = Reduction::First(Order::ascending::<T>());
        self.reduce(
            "min",
            reduction,
            values.as_ref(),
            ("least", least.as_ref()),
            T::GREATEST.bits(),
        )
    }

    /// Puts the greatest of `values`, in the order of [`min`](Self::min), in the one element of
    /// `greatest`. With no values, the result is the type's minimum, or minus infinity.
    pub fn max<T: Number>(
        &self,
        values: impl AsRef<Buffer<T>>,
        greatest: impl AsRef<Buffer<T>>,
    ) -> Result<()> {
        let reduction = Reduction::First(Order::descending::<T>());
        self.reduce(
            "max",
            reduction,
            values.as_ref(),
            ("greatest", greatest.as_ref()),
            T::LEAST.bits(),
        )
    }

    /// Puts the lowest index of the [least](Self::min) value in the one element of `index`. With no
    /// values, the result is `u32::MAX`.
    pub fn argmin<T: Number>(
        &self,
        values: impl AsRef<Buffer<T>>,
        index: impl AsRef<Buffer<u32>>,
    ) -> Result<()> {
        let reduction = Reduction::IndexOfFirst(Order::ascending::<T>());
        self.reduce("argmin", reduction, values.as_ref(), ("index", index.as_ref()), u32::MAX)
    }

    /// Puts the lowest index of the [greatest](Self::max) value in the one element of `index`. With
    /// no values, the result is `u32::MAX`.
    pub fn argmax<T: Number>(
        &self,
        values: impl AsRef<Buffer<T>>,
        index: impl AsRef<Buffer<u32>>,
    ) -> Result<()> {
        let reduction = Reduction::IndexOfFirst(Order::descending::<T>());
        self.reduce("argmax", reduction, values.as_ref(), ("index", index.as_ref()), u32::MAX)
    }

    fn reduce<T: Number, R: Number>(
        &self,
        name: &'static str,
        reduction: Reduction,
        values: &Buffer<T>,
        (result_name, result): (&'static str, &Buffer<R>),
        if_empty: u32,
    ) -> Result<()> {
        let mut op = self.begin(name)?;
        op.input("values", values)?;
        op.output(result_name, result)?;
        op.expect_len(result_name, result, 1, "the result is one number")?;
        let (values, result) = (values.cast::<u32>()?, result.cast::<u32>()?);
        if values.is_empty() {
            return op.gpu().fill(&result, if_empty);
        }

        let sizes = op.sizes(&REDUCE);
        let mut partial: Option<Buffer<u32>> = None;
        loop {
            let groups = group_count(sizes, partial.as_ref().unwrap_or(&values).len());
            let results = if groups == 1 { result.clone() } else { op.scratch(groups)? };
            let mut launch = reduction.launch(&op, sizes, &values, partial.as_ref())?;
            launch.bind_slice("Results", "results_offset", &results)?.run_groups(groups)?;
            if groups == 1 {
                return Ok(());
            }
            partial = Some(results);
        }
    }
}

#[derive(Clone, Copy)]
enum Reduction {
    Sum(Kind),
    First(Order),
    IndexOfFirst(Order),
}

impl Reduction {
    /// A launch that reduces the last launch's `partial` results, or at first the `values`.
    fn launch(
        self,
        op: &Operation,
        sizes: Sizes,
        values: &Buffer<u32>,
        partial: Option<&Buffer<u32>>,
    ) -> Result<Launch> {
        let stream = ("Values", "values_offset", partial.unwrap_or(values));
        let by_index = Variant::of(&EXTREME_INDEX).flag("HAS_CANDIDATES", partial.is_some());
        let (mut launch, order) = match (self, partial) {
            (Self::Sum(kind), _) => return launch_sum(op, sizes, kind, stream.2),
            (Self::First(order), _) => {
                (tiles::launch(op, Variant::of(&EXTREME), sizes, &[stream])?, order)
            }
            (Self::IndexOfFirst(order), None) => {
                (tiles::launch(op, by_index, sizes, &[stream])?, order)
            }
            (Self::IndexOfFirst(order), Some(candidates)) => {
                let stream = ("Candidates", "candidates_offset", candidates);
                let mut launch = tiles::launch(op, by_index, sizes, &[stream])?;
                launch.bind_slice("Values", "values_offset", values)?;
                (launch, order)
            }
        };
        launch.set("flips", order.flips);
        Ok(launch)
    }
}

/// A launch that adds up each group's part of `values`. Its block `Results` is still to be bound.
pub(super) fn launch_sum(
    op: &Operation,
    sizes: Sizes,
    kind: Kind,
    values: &Buffer<u32>,
) -> Result<Launch> {
    let variant = Variant::of(&SUM).flag("IS_FLOAT", kind == Kind::Float);
    tiles::launch(op, variant, sizes, &[("Values", "values_offset", values)])
}
