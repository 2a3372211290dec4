//! `gles-check`: compiles kernels strictly, holds them to a phone's limits, and runs them on the CPU.

mod arguments;
mod diagnostic;
mod fill;
mod flags;
mod limits;
mod output;

use anyhow::{Context, Result};
use clap::Parser;
use diagnostic::Diagnostic;
use flags::Flags;
use gles_compute::Source;
use gles_compute::info::Limits;
use gles_compute_check::{Program, Report};
use std::path::Path;
use std::process::ExitCode;

/// All that came of one file.
struct Checked {
    file: String,
    diagnostics: Vec<Diagnostic>,
    /// What its launch did, if it had one.
    report: Option<Report>,
    /// The buffers that `--show` asked for, each as its scalars' names and values.
    shown: Vec<(String, Vec<(String, fill::Value)>)>,
}

impl Checked {
    fn new(file: &Path, diagnostics: Vec<Diagnostic>) -> Self {
        Self { file: file.display().to_string(), diagnostics, report: None, shown: Vec::new() }
    }
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    let result = check_all(&flags);
    output::write(&result, flags.format);
    match result {
        Ok(files) => {
            u8::from(files.iter().flat_map(|it| &it.diagnostics).any(Diagnostic::is_error)).into()
        }
        // clap gives 2 for the mistakes that it finds in the flags, too.
        Err(_) => 2.into(),
    }
}

fn check_all(flags: &Flags) -> Result<Vec<Checked>> {
    let limits = match &flags.profile {
        Some(path) => Limits::from_profile(&read_text(path)?)
            .with_context(|| format!("--profile {}", path.display()))?,
        None => Limits::portable(),
    };
    let sources = flags.files.iter().map(|file| source(file, flags)).collect::<Result<Vec<_>>>()?;
    let programs: Vec<_> = sources.iter().map(Program::compile).collect();
    // A kernel that is not understood may have names that are not known.
    let understood = programs.iter().map(|it| it.as_ref().ok().filter(|it| can_run(it)));
    if let Some(programs) = understood.collect::<Option<Vec<_>>>() {
        arguments::check_names(flags, &programs)?;
    }
    let each = flags.files.iter().zip(&sources).zip(&programs);
    each.map(|((file, source), program)| match program {
        Ok(program) => check(file, source, program, flags, &limits),
        Err(error) => {
            Ok(Checked::new(file, error.messages().iter().map(Diagnostic::compile).collect()))
        }
    })
    .collect()
}

fn check(
    file: &Path,
    source: &Source,
    program: &Program,
    flags: &Flags,
    limits: &Limits,
) -> Result<Checked> {
    let mut checked = Checked::new(file, limits::of_kernel(program, &source.map()?, limits));
    if !can_run(program) {
        let report = program.launch().options(flags.options()).run_groups([0; 3])?;
        checked.diagnostics.extend(report.findings().iter().map(Diagnostic::finding));
        return Ok(checked);
    }
    let Some(groups) = flags.groups_for(program) else { return Ok(checked) };
    checked.diagnostics.extend(limits::of_launch(program, flags, limits));
    let launch = arguments::launch(program, flags).with_context(|| checked.file.clone())?;
    let report = launch.options(flags.options()).run_groups(groups)?;
    checked.diagnostics.extend(report.findings().iter().map(Diagnostic::finding));
    checked.shown = arguments::shown(program, &report, flags);
    checked.report = Some(report);
    Ok(checked)
}

/// Even a launch of no groups has a finding if the checker cannot run the kernel.
fn can_run(program: &Program) -> bool {
    !program.launch().run_groups([0; 3]).is_ok_and(|report| !report.findings().is_empty())
}

fn source(file: &Path, flags: &Flags) -> Result<Source> {
    let mut source = Source::from_file(file)?;
    // The library's includes would hide the user's own files of the same names.
    if !file.with_file_name("kernels").is_dir() {
        source = gles_compute_kernels::with_includes(source);
    }
    for (name, value) in &flags.define {
        source = source.define(name, value);
    }
    for (name, path) in &flags.include {
        source = source.include(name, read_text(path)?);
    }
    Ok(source)
}

/// Reads a profile or an include. Neither has anything but ASCII where it matters.
fn read_text(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&fill::read(path)?).into_owned())
}
