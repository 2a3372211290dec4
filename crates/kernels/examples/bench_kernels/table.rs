//! Times rows of work side by side, and prints them.

use crate::Options;
use anyhow::{Result, ensure};
use cpu_time::ProcessTime;
use gles_compute::Gpu;
use gles_compute_kernels::Kernels;
use std::io::{self, Write};
use std::time::{Duration, Instant};

pub struct Bench<'a> {
    pub gpu: Gpu,
    pub ops: Kernels,
    pub options: &'a Options,
}

pub struct Row<'a> {
    pub name: &'a str,
    /// The tunable that has most say in its speed.
    pub tunable: Option<&'a str>,
    pub run: &'a dyn Fn() -> gles_compute::Result<()>,
    /// Says whether the last run's result is right.
    pub is_right: &'a dyn Fn() -> gles_compute::Result<bool>,
}

impl Bench<'_> {
    /// Prints each row's best time, and its ratio to the first row's.
    pub fn table(&self, title: &str, rows: &[Row]) -> Result<()> {
        rows.iter().try_for_each(Row::run_and_check)?;
        // Round by round, so that a clock that speeds up or throttles favours no row.
        let mut times = vec![Duration::MAX; rows.len()];
        for _ in 0..self.options.rounds {
            for (row, best) in rows.iter().zip(&mut times) {
                *best = self.time(row)?.min(*best);
            }
        }

        writeln!(io::stdout(), "\n{title}")?;
        let print = |name: &str, time: Duration| {
            let (milliseconds, ratio) = (time.as_secs_f64() * 1e3, time.div_duration_f64(times[0]));
            writeln!(io::stdout(), "  {name:34}{milliseconds:10.2} ms{ratio:8.2}x")
        };
        for (row, time) in rows.iter().zip(&times) {
            print(row.name, *time)?;
            if let Some(tunable) = row.tunable.filter(|_| self.options.candidates) {
                let in_force = self.ops.sizes(tunable)?;
                for sizes in self.ops.candidates(tunable)? {
                    self.ops.set_sizes(tunable, sizes)?;
                    row.run_and_check()?;
                    let mut rounds = 0..self.options.rounds;
                    let best = rounds.try_fold(Duration::MAX, |best, _| {
                        self.time(row).map(|time| time.min(best))
                    })?;
                    print(&format!("  {sizes}"), best)?;
                }
                self.ops.set_sizes(tunable, in_force)?;
            }
        }
        Ok(())
    }

    /// The time from the call until the GPU has finished.
    fn time(&self, row: &Row) -> Result<Duration> {
        self.gpu.finish()?;
        let (wall, cpu) = (Instant::now(), ProcessTime::now());
        (row.run)()?;
        self.gpu.finish()?;
        Ok(if self.options.cpu_time { cpu.elapsed() } else { wall.elapsed() })
    }
}

impl Row<'_> {
    fn run_and_check(&self) -> Result<()> {
        (self.run)()?;
        ensure!((self.is_right)()?, "{} gave a wrong result", self.name);
        Ok(())
    }
}
