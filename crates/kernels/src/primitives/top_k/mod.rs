//! Top-k by radix selection. Four histograms find the k-th best score a byte at a time, the scores
//! that reach it are gathered in order, and only those are sorted.

use super::histogram::HISTOGRAM;
use super::number::{Number, Order};
use super::scan::Scan;
use super::sort::{MOST_TO_RANK, Records, SORT};
use super::tiles::{self, group_count};
use crate::Kernels;
use crate::operation::{BindSlice, Operation};
use crate::variant::{Shader, Variant, shader};
use gles_compute::types::UVec4;
use gles_compute::{Buffer, ErrorKind, Result};

static COUNT_BYTES: Shader =
    shader!("count_bytes.comp", "search.glsl", "../tiles.glsl", "../order.glsl");
static PICK_BYTE: Shader = shader!("pick_byte.comp", "search.glsl");
static COUNT_BEST: Shader =
    shader!("count_best.comp", "classes.glsl", "search.glsl", "../tiles.glsl", "../order.glsl");
static GATHER_BEST: Shader =
    shader!("gather_best.comp", "classes.glsl", "search.glsl", "../tiles.glsl", "../order.glsl");

const BINS: usize = 256;
/// The uniform block `Search`, which has two words and is padded to four.
const SEARCH_WORDS: usize = 4;

impl Kernels {
    /// Fills `best` with the greatest `scores`, descending, and `indices` with where they are.
    ///
    /// k is the length of `best` and of `indices`, and at most that of `scores`. Of equal scores,
    /// the lowest index comes first. Floats are ordered as by [`f32::total_cmp`], so a positive NaN
    /// is the best of all. The time hardly depends on k while that is small beside the scores.
    ///
    /// ```
    /// # let gpu = gles_compute::Device::new()?.lock()?;
    /// let ops = gles_compute_kernels::Kernels::new(gpu.device());
    /// let (scores, best, indices) = (gpu.buffer(&[0.1f32, 0.7, 0.2, 0.7])?, gpu.zeroed(3)?, gpu.zeroed(3)?);
    /// ops.top_k(&scores, &best, &indices)?;
    /// assert_eq!((gpu.read(&best)?, gpu.read(&indices)?), (vec![0.7, 0.7, 0.2], vec![1, 3, 2]));
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    pub fn top_k<T: Number>(
        &self,
        scores: impl AsRef<Buffer<T>>,
        best: impl AsRef<Buffer<T>>,
        indices: impl AsRef<Buffer<u32>>,
    ) -> Result<()> {
        let (scores, best, indices) = (scores.as_ref(), best.as_ref(), indices.as_ref());
        let mut op = self.begin("top_k")?;
        op.input("scores", scores)?;
        op.output("best", best)?;
        op.output("indices", indices)?;
        let (len, k) = (scores.len(), best.len());
        op.expect_len("indices", indices, k, "one for each element of `best`")?;
        if k > len {
            return Err(op.error(
                ErrorKind::Mismatch,
                format_args!(
                    "`best` has {k} elements, but there are only {len} scores; give it a slice"
                ),
            ));
        }
        if k == 0 {
            return Ok(());
        }

        let (scores, order) = (scores.cast()?, Order::descending::<T>());
        let taken = Records { keys: best.cast()?, values: Some(indices.clone()) };
        if len <= MOST_TO_RANK {
            return Records { keys: scores, values: None }.rank_into(&op, order, &taken);
        }
        op.step(|op| {
            let search = find_threshold(op, &scores, order, k)?;
            gather(op, &scores, order, &search, &taken.keys, indices)
        })?;
        taken.sort(&mut op, order)
    }
}

/// Gives the block `Search` with the whole key of the k-th score.
fn find_threshold(
    op: &mut Operation,
    scores: &Buffer<u32>,
    order: Order,
    k: usize,
) -> Result<Buffer<u32>> {
    let bins = op.scratch::<u32>(BINS)?;
    let (mut search, mut next) =
        (op.scratch::<u32>(SEARCH_WORDS)?, op.scratch::<u32>(SEARCH_WORDS)?);
    op.gpu().fill(&bins, 0)?;
    // This sets `wanted`. No byte of `threshold` is known yet, so its value does not matter.
    op.gpu().fill(&search, k as u32)?;

    let sizes = op.sizes(&HISTOGRAM);
    let mut count = tiles::launch(
        op,
        Variant::of(&COUNT_BYTES),
        sizes,
        &[("Scores", "scores_offset", scores)],
    )?;
    count.bind("Bins", &bins).set("flips", order.flips);
    let mut pick = op.launch(Variant::of(&PICK_BYTE))?;
    pick.bind("Bins", &bins.cast::<UVec4>()?);
    for shift in [24u32, 16, 8, 0] {
        count
            .bind("Search", &search)
            .set("shift", shift)
            .run_groups(group_count(sizes, scores.len()))?;
        pick.bind("Search", &search).bind("NextSearch", &next).set("shift", shift).run_groups(1)?;
        std::mem::swap(&mut search, &mut next);
    }
    Ok(search)
}

/// Fills the outputs with the scores that reach the threshold, equal ones in the order of their indices.
fn gather(
    op: &mut Operation,
    scores: &Buffer<u32>,
    order: Order,
    search: &Buffer<u32>,
    best: &Buffer<u32>,
    indices: &Buffer<u32>,
) -> Result<()> {
    // This is a pass of a radix sort with two digits, and counts in 16 bits as that does.
    let sizes = op.sizes(&SORT);
    let groups = group_count(sizes, scores.len());
    let streams = [("Scores", "scores_offset", scores)];
    let counts = op.scratch(2 * groups)?;
    tiles::launch(op, Variant::of(&COUNT_BEST), sizes, &streams)?
        .bind("Search", search)
        .bind("Counts", &counts)
        .set("flips", order.flips)
        .run_groups(groups)?;
    let starts = Scan::Exclusive.of_counts(op, &counts)?;
    tiles::launch(op, Variant::of(&GATHER_BEST), sizes, &streams)?
        .bind("Search", search)
        .bind("Starts", &starts)
        .bind_slice("Best", "best_offset", best)?
        .bind_slice("Indices", "indices_offset", indices)?
        .set("flips", order.flips)
        .set("k", best.len() as u32)
        .run_groups(groups)
}
