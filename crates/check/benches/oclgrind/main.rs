//! Measures the checker's memory, and its speed beside Oclgrind's. It needs Linux, and
//! `oclgrind-kernel` on the path. Run it with `--profile dev` to get what a test suite gets.
//!
//! Times are CPU time, so that a busy machine changes them little.

use anyhow::{Context, Result, ensure};
use gles_compute::Source;
use gles_compute_check::{Kind, Options, Program, Report};
use std::fs;
use std::process::Command;
use std::time::Instant;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/oclgrind");
/// Each time is the least of this many runs.
const RUNS: usize = 3;

/// A kernel whose buffers `X` and `Y` start with a 1.0 for each invocation.
struct Case {
    name: &'static str,
    invocations: [u32; 3],
    /// What `y[0]` must end as.
    expected: f32,
}

const CASES: [Case; 3] = [
    Case { name: "saxpy", invocations: [262_144, 1, 1], expected: 3.0 },
    Case { name: "reduction", invocations: [65_536, 1, 1], expected: 128.0 },
    Case { name: "matmul", invocations: [96, 96, 1], expected: 96.0 },
];

fn main() -> Result<()> {
    // A process's peak only rises, so the smallest launches go first.
    println!("| Kernel | Invocations | Bound | Peak memory of the process |\n|---|---|---|---|");
    let (histogram, saxpy) = (compile("histogram")?, compile("saxpy")?);
    println!("| None | 0 | 0 | {} MiB |", peak_mebibytes()?);
    for count in [1_000_000, 10_000_000] {
        clean(histogram.launch().buffer("Y", &[0u32; 256]).run(count)?)?;
        println!("| histogram | {count} | 1 KiB | {} MiB |", peak_mebibytes()?);
    }
    for count in [1_000_000, 10_000_000] {
        check(&saxpy, [count, 1, 1], Options::new())?;
        println!("| saxpy | {count} | {} MiB | {} MiB |", (8 * count) >> 20, peak_mebibytes()?);
    }

    println!("\n| Kernel | Invocations | Oclgrind | Checker | Ratio | All cores, wall clock |");
    println!("|---|---|---|---|---|---|");
    CASES.iter().try_for_each(compare)?;

    println!("\n| Endless loop | Stopped after |\n|---|---|");
    for (name, body) in [("With no barrier", ""), ("With a barrier", "barrier();")] {
        println!("| {name} | {:.1} s |", seconds_to_stop(body)?);
    }
    Ok(())
}

/// The CPU seconds until a group of 256 that sums forever, with `extra` in its loop, is a `Hang`.
fn seconds_to_stop(extra: &str) -> Result<f64> {
    let program = Program::compile(format!(
        "layout(local_size_x = 256) in;
         layout(std430) readonly buffer X {{ float x[]; }};
         void main() {{
             float sum = 0.0;
             for (uint k = 255u; k >= 0u; k--) {{ sum += x[k & 255u]; {extra} }}
         }}"
    ))?;
    let before = cpu_seconds(libc::RUSAGE_SELF);
    let report = program.launch().buffer("X", &[1.0; 256]).run(256)?;
    ensure!(report.findings().iter().any(|it| it.kind() == Kind::Hang), "the loop was not found");
    Ok(cpu_seconds(libc::RUSAGE_SELF) - before)
}

fn compare(case: &Case) -> Result<()> {
    let Case { name, invocations, expected } = *case;
    let program = compile(name)?;
    let group = program.local_size();
    let (mut ours, mut theirs, mut start_up, mut wall) = (f64::MAX, f64::MAX, f64::MAX, f64::MAX);
    for _ in 0..RUNS {
        let before = cpu_seconds(libc::RUSAGE_SELF);
        let report = check(&program, invocations, Options::new().threads(1))?;
        ours = ours.min(cpu_seconds(libc::RUSAGE_SELF) - before);
        ensure!(report.read::<f32>("Y").context("no output")?[0] == expected, "{name} is wrong");

        let started = Instant::now();
        check(&program, invocations, Options::new())?;
        wall = wall.min(started.elapsed().as_secs_f64());

        theirs = theirs.min(oclgrind(name, invocations, group)?);
        start_up = start_up.min(oclgrind(name, group, group)?);
    }
    // Neither side's time includes compiling the kernel.
    let [theirs, ours, wall] = [theirs - start_up, ours, wall].map(|seconds| seconds * 1e3);
    let (count, ratio) = (element_count(invocations), theirs / ours);
    println!("| {name} | {count} | {theirs:.0} ms | {ours:.0} ms | {ratio:.0} | {wall:.0} ms |");
    Ok(())
}

fn compile(name: &str) -> Result<Program> {
    Ok(Program::compile(Source::from_file(format!("{FOLDER}/{name}.comp"))?)?)
}

fn element_count(invocations: [u32; 3]) -> usize {
    invocations.iter().product::<u32>() as usize
}

fn check(program: &Program, invocations: [u32; 3], options: Options) -> Result<Report> {
    let ones = vec![1.0f32; element_count(invocations)];
    let launch = program.launch().options(options).buffer("X", &ones).buffer("Y", &ones);
    drop(ones);
    clean(launch.run(invocations)?)
}

fn clean(report: Report) -> Result<Report> {
    ensure!(report.findings().is_empty(), "{report:?}");
    Ok(report)
}

/// The CPU seconds of one run of Oclgrind on one thread, with its checks on.
fn oclgrind(name: &str, invocations: [u32; 3], group: [u32; 3]) -> Result<f64> {
    let words = |axes: [u32; 3]| axes.map(|axis| axis.to_string()).join(" ");
    let buffer = format!("<size={} float fill=1>", 4 * element_count(invocations));
    let (global, local) = (words(invocations), words(group));
    let script = format!("{}/{name}.sim", env!("CARGO_TARGET_TMPDIR"));
    fs::write(&script, format!("kernels.cl\n{name}\n{global}\n{local}\n{buffer}\n{buffer}\n"))?;

    let before = cpu_seconds(libc::RUSAGE_CHILDREN);
    let output = Command::new("oclgrind-kernel")
        .args(["--data-races", "--uninitialized", "--num-threads", "1", &script])
        .current_dir(FOLDER)
        .output()
        .context("cannot run `oclgrind-kernel`; install Debian's `oclgrind`")?;
    let complaints = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success() && complaints.is_empty(), "Oclgrind says: {complaints}");
    Ok(cpu_seconds(libc::RUSAGE_CHILDREN) - before)
}

/// The user and system time so far of this process, or of its children that have ended.
fn cpu_seconds(who: libc::c_int) -> f64 {
    // SAFETY: the struct holds only integers, and the call writes nothing else.
    let usage = unsafe {
        let mut usage = std::mem::zeroed::<libc::rusage>();
        libc::getrusage(who, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|it| it.tv_sec as f64 + it.tv_usec as f64 / 1e6)
        .sum()
}

fn peak_mebibytes() -> Result<u64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
    Ok(line.trim_end_matches("kB").trim().parse::<u64>()? >> 10)
}
