//! Takes each barrier and bounds test out of the kernels in turn, and expects a finding.
//!
//! This tests the checker, and also the tours: a guard that no tour needs has not been exercised.

use crate::guards::{Guard, guards};
use crate::{choose_candidate, run};
use anyhow::{Context, Result, ensure};
use gles_compute::inspect::{Inspector, Snapshot, Verdict};
use gles_compute::{Device, Gpu, Source};
use gles_compute_check::{Checker, Kind};
use gles_compute_kernels::Kernels;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use tour::{OTHER_TOURS, TOURS};

/// What looks like a guard and keeps no access safe, by its file and the start of its code.
const NOT_NEEDED_FOR_SAFETY: &[(&str, &str)] = &[
    // These are part of the arithmetic, which the tests against references cover.
    ("GROUPS_GUARD", "!fits"),
    ("INVOCATIONS_GUARD", "!fits"),
    ("INVOCATIONS_GUARD", "min(asked"),
    ("activation.glsl", "max(x, cutoff)"),
    ("border.glsl", "border_is_constant"),
    ("border.glsl", "clamp(at"),
    ("count_bytes.comp", "is_present"),
    ("extreme.comp", "min("),
    ("extreme_index.comp", "keys[lane] < best_key"),
    ("group.glsl", "max(a, b)"),
    ("histogram.comp", "is_present"),
    ("layer_norm.comp", "greatest >= INFINITY_BITS"),
    ("layer_norm.comp", "clamp(magnitude"),
    ("layer_norm.comp", "max(magnitudes"),
    ("layer_norm.comp", "max(variance"),
    ("of the self-test", "min(int(a), int(b))"),
    ("pool.comp", "max(greatest"),
    ("pool.comp", "tap.x >= size.x"),
    ("resample.glsl", "max(at * crop_len"),
    ("resample.glsl", "min((at + 1u) * crop_len"),
    ("softmax.comp", "max(maxima"),
    ("team.glsl", "is_sum"),
    ("team.glsl", "max("),
    ("total_kept.comp", "min(ends"),
    // These choose the arguments of a user's expression whose result is dropped.
    ("count_kept.comp", "min(indices_of"),
    ("map.comp", "min(indices_of"),
    // These only save work, since later tests guard each access.
    ("conv2d.comp", "column >= columns"),
    ("matmul.comp", "column >= columns"),
    ("matmul.comp", "row >= rows"),
    ("blur.comp", "has_column && row < rows + 2"),
    // Without these, spare invocations write what others write, and equal values are no race.
    ("layer_norm.comp", "member.is_spare"),
    ("matvec.comp", "!member.is_spare"),
    ("pool.comp", "!member.is_spare"),
    ("softmax.comp", "member.is_spare"),
    ("transpose.comp", "rest >= jobs"),
];

/// Keeps every launch, by kernel.
#[derive(Clone, Default)]
struct Recorder(Arc<Mutex<BTreeMap<u64, Vec<Snapshot>>>>);

impl Inspector for Recorder {
    fn inspect(&self, launch: &Snapshot) -> gles_compute::Result<Verdict> {
        self.0.lock().unwrap().entry(launch.kernel.id()).or_default().push(launch.clone());
        Ok(Verdict::Run)
    }
}

/// A guard as it was written. Several kernels may include it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    file: String,
    line: u32,
    column: usize,
    code: String,
    /// The code, and what follows it on its line.
    onward: String,
}

impl Site {
    /// `text` is the source as a driver gets it, with includes in place and `#line` directives.
    fn of(guard: &Guard, source: &Source, text: &str) -> Result<Self> {
        let before = &text[..guard.span.start];
        let (_, numbered) = before.rsplit_once("#line ").context("no line number")?;
        let first: u32 = numbered.lines().next().unwrap().parse()?;
        let number = first + numbered.matches('\n').count() as u32 - 1;
        let written = source.map()?.locate(number).context("no such line")?;
        Ok(Self {
            file: written.file.rsplit('/').next().unwrap().to_owned(),
            line: written.line,
            column: before.rsplit('\n').next().unwrap().len(),
            code: text[guard.span.clone()].trim().to_owned(),
            onward: text[guard.span.start..].lines().next().unwrap().trim().to_owned(),
        })
    }

    fn is(&self, (file, code): &(&str, &str)) -> bool {
        self.file == *file && self.onward.starts_with(code)
    }
}

/// One kernel without one guard, and the launches of the kernel as it was.
struct Mutant<'a> {
    text: String,
    launches: &'a [Snapshot],
}

/// The first finding that any launch of any of the mutants gives.
fn first_finding(gpu: &Gpu, mutants: &[Mutant]) -> Result<Option<Kind>> {
    let checker = Checker::new();
    for Mutant { text, launches } in mutants {
        let kernel = gpu.kernel(text)?;
        for mut launch in launches.iter().cloned() {
            launch.kernel = kernel.clone();
            if let Err(error) = checker.inspect(&launch) {
                let kind = checker.findings().first().context(error)?.kind();
                ensure!(kind != Kind::NotChecked, "{checker:?}");
                return Ok(Some(kind));
            }
        }
    }
    Ok(None)
}

#[test]
#[ignore = "slow; run `scripts/ci checked`"]
fn taking_out_any_barrier_or_bounds_test_gives_a_finding() -> Result<()> {
    let recorder = Recorder::default();
    let ops = Kernels::new(&Device::builder().inspector(recorder.clone()).build()?);
    let gpu = ops.device().lock()?;
    // Only the wide tiles of a software driver's defaults need some of the guards.
    run(&ops, TOURS)?;
    choose_candidate(&ops, 0)?;
    run(&ops, &[TOURS, OTHER_TOURS].concat())?;
    ensure!(gpu.self_test().passed());
    let recorded = std::mem::take(&mut *recorder.0.lock().unwrap());

    let mut sites = BTreeMap::<Site, Vec<Mutant>>::new();
    for launches in recorded.values().rev() {
        let source = launches[0].kernel.source().unwrap();
        let text = source.to_glsl()?;
        // Or a finding might come from the way that the launches are replayed.
        let unchanged = first_finding(&gpu, &[Mutant { text: text.clone(), launches }])?;
        ensure!(unchanged.is_none(), "{} has {unchanged:?}", launches[0].kernel.name());
        for guard in guards(&text) {
            let mutant = Mutant { text: guard.taken_out_of(&text), launches };
            sites.entry(Site::of(&guard, source, &text)?).or_default().push(mutant);
        }
    }
    for exception in NOT_NEEDED_FOR_SAFETY {
        ensure!(sites.keys().any(|site| site.is(exception)), "no kernel has {exception:?}");
    }
    let count = sites.len();
    sites.retain(|site, _| !NOT_NEEDED_FOR_SAFETY.iter().any(|exception| site.is(exception)));

    let mut unnoticed = Vec::new();
    for (Site { file, line, code, .. }, mutants) in &sites {
        let place = format!("{file}:{line}: {code}");
        match first_finding(&gpu, mutants).context(place.clone())? {
            Some(kind) => println!("{place}: {kind:?}"),
            None => unnoticed.push(place),
        }
    }
    ensure!(
        unnoticed.is_empty(),
        "taking these out gives no finding. Give the tour an input that needs each, or if it keeps \
         no access safe, list it in NOT_NEEDED_FOR_SAFETY:\n{}",
        unnoticed.join("\n")
    );
    println!("{} guards are found missing; {} others are exempt", sites.len(), count - sites.len());
    Ok(())
}
