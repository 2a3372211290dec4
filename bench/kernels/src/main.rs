//! Runs sum, scan and sort of a million `u32` with gles-compute-kernels, and with lampshade on
//! wgpu's GL back end, in one process on one driver. The data is already on the GPU, and each
//! time runs from the call until the GPU has finished.

mod ours;
mod peer;

use anyhow::{Result, ensure};
use cpu_time::ProcessTime;
use std::time::{Duration, Instant};

const LEN: usize = 1_000_000;
const ROUNDS: usize = 9;

#[derive(Clone, Copy, Debug)]
enum Work {
    Sum,
    ExclusiveScan,
    Sort,
}

impl Work {
    fn on_the_cpu(self, data: &[u32]) -> Vec<u32> {
        let add = |sum: &mut u32, x: &u32| Some(std::mem::replace(sum, sum.wrapping_add(*x)));
        match self {
            Self::Sum => vec![data.iter().copied().fold(0, u32::wrapping_add)],
            Self::ExclusiveScan => data.iter().scan(0, add).collect(),
            Self::Sort => {
                let mut sorted = data.to_vec();
                sorted.sort();
                sorted
            }
        }
    }
}

/// A library with an input and an output buffer.
trait Contender {
    fn renderer(&self) -> &str;
    /// Does the work from the input into the output, and waits for it.
    fn run(&mut self, work: Work) -> Result<()>;
    fn read_output(&self) -> Result<Vec<u32>>;
}

fn main() -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let data: Vec<u32> = (0..LEN).map(|_| rng.u32(..)).collect();
    let mut both: [Box<dyn Contender>; 2] =
        [Box::new(ours::Ours::new(&data)?), Box::new(peer::Lampshade::new(&data)?)];
    let [renderer, peers] = [both[0].renderer(), both[1].renderer()];
    ensure!(renderer == peers, "we run on {renderer}, but lampshade on {peers}");
    println!("{renderer}: {LEN} u32, the median of {ROUNDS} rounds");
    println!("{:26}{:>12}{:>12}{:>8}", "", "ours", "lampshade", "speed");

    for work in [Work::Sum, Work::ExclusiveScan, Work::Sort] {
        let expected = work.on_the_cpu(&data);
        for (contender, name) in both.iter_mut().zip(["our", "lampshade's"]) {
            contender.run(work)?;
            ensure!(contender.read_output()?.starts_with(&expected), "{name} {work:?} is wrong");
        }
        let (mut wall, mut cpu) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        for _ in 0..ROUNDS {
            for (side, contender) in both.iter_mut().enumerate() {
                let start = (Instant::now(), ProcessTime::now());
                contender.run(work)?;
                wall[side].push(start.0.elapsed());
                cpu[side].push(start.1.elapsed());
            }
        }
        // A software driver's work is CPU time of this process, which other load hardly changes.
        for (clock, times) in [("wall", wall), ("CPU", cpu)] {
            let [ours, peer] = times.map(median);
            let (name, speed) = (format!("{work:?}, {clock} time"), peer.div_duration_f64(ours));
            println!("{name:26}{ours:12.2?}{peer:12.2?}{speed:7.1}x");
        }
    }
    Ok(())
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
