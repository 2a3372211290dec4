//! Every kernel that the project ships, under the checker.

mod clean;
mod guards;
mod mutants;

use gles_compute::Result;
use gles_compute_kernels::Kernels;
use tour::{Memory, Tour};

fn run(ops: &Kernels, tours: &[(&str, Tour)]) -> Result<()> {
    let gpu = ops.device().lock()?;
    tours.iter().try_for_each(|(_, tour)| tour(ops, &Memory::new(&gpu)))
}

/// Gives each tunable the candidate of that number, or its last.
fn choose_candidate(ops: &Kernels, number: usize) -> Result<()> {
    Kernels::tunables().try_for_each(|name| {
        let candidates = ops.candidates(name)?;
        ops.set_sizes(name, candidates[number.min(candidates.len() - 1)])
    })
}
