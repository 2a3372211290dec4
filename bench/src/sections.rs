//! What is measured, and how.

use crate::callgrind::Counts;
use crate::runner::{Figures, Runner, cargo_build, output};
use crate::table::{self, CONTENDERS};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

type Section = fn(&Runner) -> Result<()>;

pub const SECTIONS: [(&str, Section); 10] = [
    ("instructions", instructions),
    ("dispatch", dispatch),
    ("crowd", crowd),
    ("million", million),
    ("transfer", transfer),
    ("start", start),
    ("lookups", lookups),
    ("cache", cache),
    ("size", size),
    ("build", build),
];

const STEPS: f64 = work::STEPS as f64;
/// Mesa's cache takes two runs to hold both a kernel and its machine code.
const WARMING_RUNS: u32 = 2;

fn each<T>(measure: impl FnMut(&str) -> Result<T>) -> Result<Vec<T>> {
    CONTENDERS.into_iter().map(measure).collect()
}

fn column<'a>(all: &'a [Figures], name: &'a str, scale: f64) -> impl Iterator<Item = f64> + 'a {
    all.iter().map(move |figures| figures[name] * scale)
}

fn instructions(runner: &Runner) -> Result<()> {
    let all = each(|contender| runner.profile(contender, Some("count")))?;
    let (raw, ours) = (&all[0], &all[1]);
    let over = |counts: &Counts| (counts.own_instructions - raw["call"].own_instructions) / STEPS;
    let calls = all.iter().filter_map(|profile| profile.get("call"));
    table::plain("Call: instructions over a bare pointer", 0, calls.map(over));
    table::ours("  through a safe wrapper", format!("{:.0}", over(&ours["wrapper"])));

    let chains = || all.iter().map(|profile| profile["chain"]);
    let total = |counts: Counts| counts.instructions / STEPS;
    let own = |counts: Counts| counts.own_instructions / STEPS;
    let calls = |counts: Counts| {
        format!("{:.1}, {:.1}", counts.gl_calls / STEPS, counts.allocations / STEPS)
    };
    table::against_raw("Dependent dispatch: all instructions", 0, chains().map(total));
    table::plain("  those in the program itself", 0, chains().map(own));
    table::line("  GL calls, allocations", chains().map(calls));
    for (name, work) in [
        ("replayed", "Replayed from a sequence"),
        ("afresh", "Built afresh by name"),
        ("block", "Reused, parameter in a block"),
    ] {
        let (counts, raw) = (ours[name], total(raw["chain"]));
        let cell = format!("{:.0} ({:.3}x)", total(counts), total(counts) / raw);
        table::ours(&format!("{work}: all instructions"), cell);
        table::ours("  those in the program itself", format!("{:.0}", own(counts)));
        table::ours("  GL calls, allocations", calls(counts));
    }
    Ok(())
}

fn dispatch(runner: &Runner) -> Result<()> {
    let all = runner.interleaved(&CONTENDERS, "chain", 9)?;
    table::against_raw("Dependent dispatch: ns", 0, column(&all, "dispatch", 1e9));
    Ok(())
}

fn crowd(runner: &Runner) -> Result<()> {
    let profile = runner.profile("ours", Some("crowd"))?;
    for size in ["10", "100", "1000", "10000"] {
        let [here, least] = [size, "10"].map(|name| profile[name].instructions / STEPS);
        let work = format!("Launch among {size} kernels: all instructions");
        table::ours(&work, format!("{here:.0} ({:.3}x)", here / least));
        let own = profile[size].own_instructions / STEPS;
        table::ours("  those in the program itself", format!("{own:.0}"));
    }
    Ok(())
}

fn million(runner: &Runner) -> Result<()> {
    let figures = runner.job("ours", "million")?;
    for (name, work) in
        [("plain", "Growth over a million launches: KiB"), ("block", "  with a uniform block")]
    {
        let growth = figures[&format!("{name}-after")] - figures[&format!("{name}-before")];
        table::ours(work, growth.to_string());
    }
    Ok(())
}

fn transfer(runner: &Runner) -> Result<()> {
    let all = runner.interleaved(&CONTENDERS, "transfer", 5)?;
    let speed = |seconds: f64| work::TRANSFER_BYTES as f64 / seconds / 1e9;
    table::against_raw("64 MiB upload: GB/s", 2, column(&all, "upload", 1.0).map(speed));
    table::against_raw("64 MiB read-back: GB/s", 2, column(&all, "read-back", 1.0).map(speed));
    table::against_raw("  peak memory: MiB", 0, column(&all, "peak", 1.0 / 1024.0));
    Ok(())
}

fn start(runner: &Runner) -> Result<()> {
    const ROUNDS: usize = 61;
    each(|contender| runner.interleaved(&[contender], "warm", WARMING_RUNS))?;
    let mut times = CONTENDERS.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        for (contender, times) in CONTENDERS.iter().zip(&mut times) {
            let mut command = runner.command(&format!("{contender}-saxpy"));
            let start = Instant::now();
            output(&mut command)?;
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let rank = |rank: usize| times.iter().map(move |times| times[rank]);
    table::against_raw("Start to first result: least ms", 1, rank(0));
    table::against_raw("  median", 1, rank(ROUNDS / 2));
    Ok(())
}

fn lookups(runner: &Runner) -> Result<()> {
    let all = each(|contender| {
        // Valgrind shows the driver another CPU, which has its own entries in the driver's cache.
        for _ in 0..WARMING_RUNS {
            output(runner.valgrind().arg("--tool=none").arg(runner.path(contender)).arg("warm"))?;
        }
        Ok(runner.profile(&format!("{contender}-saxpy"), None)?[""])
    })?;
    let millions = all.iter().map(|counts| counts.instructions / 1e6);
    table::against_raw("The same run: million instructions", 1, millions);
    table::plain("  symbols looked up", 0, all.iter().map(|counts| counts.lookups));
    Ok(())
}

fn cache(runner: &Runner) -> Result<()> {
    let all = runner.interleaved(&CONTENDERS[..2], "cache", 5)?;
    table::against_raw("Compile saxpy: ms", 3, column(&all, "compile", 1e3));
    table::ours("  and store it", format!("{:.3}", all[1]["store"] * 1e3));
    table::against_raw("Reload it: ms", 3, column(&all, "reload", 1e3));
    let shares = all.iter().map(|figures| figures["reload"] / figures["compile"]);
    table::plain("  as a share of a compile", 3, shares);
    Ok(())
}

fn size(runner: &Runner) -> Result<()> {
    let stripped = |program: &Path| -> Result<f64> {
        let copy = runner.scratch.path().join("stripped");
        output(Command::new("strip").arg("-o").arg(&copy).arg(program))?;
        Ok(copy.metadata()?.len() as f64 / 1024.0)
    };
    let growth =
        |program: PathBuf| Ok(stripped(&program)? - stripped(&program.with_file_name("empty"))?);
    let sizes = each(|contender| growth(runner.path(&format!("{contender}-saxpy"))))?;
    table::plain("Stripped saxpy over an empty program: KiB", 0, sizes);
    table::ours("  the probe alone", format!("{:.0}", growth(runner.path("ours-probe"))?));

    output(&mut cargo_build("ours", "small", &runner.target))?;
    for (work, program) in
        [("Saxpy in the profile `small`: KiB", "ours-saxpy"), ("  the probe alone", "ours-probe")]
    {
        table::ours(work, format!("{:.0}", growth(runner.target.join("small").join(program))?));
    }
    Ok(())
}

/// The CPU time of all the processes that have ended under this one.
fn children_seconds() -> f64 {
    // SAFETY: the struct is plain numbers, and the call fills it.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let times = [usage.ru_utime, usage.ru_stime];
    times.iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum()
}

fn build(runner: &Runner) -> Result<()> {
    let seconds = each(|contender| {
        let mut cargo = cargo_build(contender, "release", &runner.scratch.path().join(contender));
        let before = children_seconds();
        // A compiler cache would do the work where it is not counted.
        output(cargo.args(["--bin", &format!("{contender}-saxpy")]).env("RUSTC_WRAPPER", ""))?;
        Ok(children_seconds() - before)
    })?;
    table::plain("Clean release build: CPU s", 1, seconds.clone());
    table::plain("  as a share of wgpu's", 3, seconds.iter().map(|one| one / seconds[3]));
    Ok(())
}
