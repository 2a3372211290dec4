//! The command line.

use crate::fill::{self, Fill};
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{ArgGroup, Parser, ValueEnum};
use gles_compute::image::{Filter, Wrap};
use gles_compute_check::{Kind, Level, Options, Program};
use std::path::PathBuf;

const AFTER_HELP: &str = "\
A FILL is zero (the default), ramp (0, 1, 2, ...), random, a range to draw from such as -1..1,
numbers such as 1,0.5 that repeat, or @PATH for the bytes of a file. The types come from the kernel.

Exit status: 0 with no errors, 1 with errors in a kernel, 2 if the flags or files cannot be used.

Example:
  gles-check saxpy.comp --run 1000 --buffer X:1000=ramp --buffer Y:1000 --uniform a=2";

/// Finds what would go wrong on a phone in OpenGL ES 3.1 compute kernels. It needs no driver.
#[derive(Debug, Parser)]
#[command(name = "gles-check", version, after_help = AFTER_HELP, arg_required_else_help = true)]
#[command(group = ArgGroup::new("launch").args(["run", "groups"]))]
pub struct Flags {
    /// Kernels to compile, and to hold to the limits
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Define a macro, as 1 if it has no value
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]", value_parser = define)]
    pub define: Vec<(String, String)>,
    /// Make `#include "NAME"` stand for a file that is not beside the kernel
    #[arg(long, value_name = "NAME=PATH", value_parser = include)]
    pub include: Vec<(String, PathBuf)>,
    /// Use the limits that `info --json` wrote on a device, instead of the portable ones
    #[arg(long, value_name = "PATH")]
    pub profile: Option<PathBuf>,

    /// Run enough groups to cover this many invocations, such as 1000 or 640x480
    #[arg(long, value_name = "SIZE", value_parser = size)]
    run: Option<[u32; 3]>,
    /// Run this many groups
    #[arg(long, value_name = "SIZE", value_parser = size)]
    groups: Option<[u32; 3]>,
    /// Bind a block or atomic counters. COUNT is the length of an array that has none
    #[arg(long, value_name = "NAME[:COUNT][=FILL]", value_parser = buffer, requires = "launch")]
    pub buffer: Vec<BufferFlag>,
    /// Bind the block NAME to the same buffer as the block OTHER
    #[arg(long, value_name = "NAME=OTHER", value_parser = pair, requires = "launch")]
    pub alias: Vec<(String, String)>,
    /// Bind a sampler or an image. An OPTION is a format, linear, repeat or mirror
    #[arg(long, value_name = "NAME:SIZE[:OPTION...][=FILL]", value_parser = texture)]
    #[arg(requires = "launch")]
    pub texture: Vec<TextureFlag>,
    /// Set a uniform or a member of a uniform block, such as size=640,480
    #[arg(long, value_name = "NAME=NUMBERS", value_parser = uniform, requires = "launch")]
    pub uniform: Vec<(String, Vec<f64>)>,
    /// Print a block's contents after the run
    #[arg(long, value_name = "NAME", requires = "launch")]
    pub show: Vec<String>,

    /// Do not report a kind of finding, such as race or out-of-bounds
    #[arg(short = 'A', long, value_name = "KIND", value_parser = kind, value_delimiter = ',')]
    allow: Vec<Kind>,
    /// Report a kind of finding as a warning
    #[arg(short = 'W', long, value_name = "KIND", value_parser = kind, value_delimiter = ',')]
    warn: Vec<Kind>,
    /// The steps after which an invocation counts as hung [default: 100000000]
    #[arg(long, value_name = "STEPS")]
    step_budget: Option<u64>,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Human)]
    pub format: Format,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Format {
    Human,
    Json,
}

#[derive(Clone, Debug)]
pub struct BufferFlag {
    pub name: String,
    pub count: Option<u32>,
    pub fill: Fill,
}

#[derive(Clone, Debug)]
pub struct TextureFlag {
    pub name: String,
    pub size: [u32; 3],
    pub format: Option<String>,
    pub filter: Filter,
    pub wrap: Wrap,
    pub fill: Fill,
}

impl Flags {
    /// The groups to run on each axis, if a run was asked for.
    pub fn groups_for(&self, program: &Program) -> Option<[u32; 3]> {
        let size = program.local_size();
        let cover = |run: [u32; 3]| [0, 1, 2].map(|axis| run[axis].div_ceil(size[axis]));
        self.groups.or(self.run.map(cover))
    }

    pub fn options(&self) -> Options {
        let mut options = Options::new();
        for (kinds, level) in [(&self.warn, Level::Warning), (&self.allow, Level::Allowed)] {
            options = kinds.iter().fold(options, |options, kind| options.level(*kind, level));
        }
        self.step_budget.into_iter().fold(options, Options::step_budget)
    }
}

fn pair(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').context("it has no `=`")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn define(text: &str) -> Result<(String, String)> {
    Ok(pair(text).unwrap_or_else(|_| (text.to_owned(), "1".to_owned())))
}

fn include(text: &str) -> Result<(String, PathBuf)> {
    pair(text).map(|(name, path)| (name, path.into()))
}

fn uniform(text: &str) -> Result<(String, Vec<f64>)> {
    let (name, values) = pair(text)?;
    Ok((name, fill::numbers(&values)?))
}

fn kind(name: &str) -> Result<Kind> {
    let all = || Kind::ALL.iter().map(Kind::to_string).collect::<Vec<_>>().join(", ");
    Kind::named(name).ok_or_else(|| anyhow!("the kinds are {}", all()))
}

fn size(text: &str) -> Result<[u32; 3]> {
    const FORM: &str = "a size is one to three whole numbers above zero, such as 1000 or 640x480";
    let sides = text.split('x').map(|side| side.parse().ok().filter(|side| *side > 0));
    let sides: Vec<u32> = sides.collect::<Option<_>>().context(FORM)?;
    ensure!(sides.len() <= 3, FORM);
    Ok([0, 1, 2].map(|axis| sides.get(axis).copied().unwrap_or(1)))
}

/// Splits `NAME:FIELD:FIELD=FILL`.
fn fields(text: &str) -> Result<(String, Vec<&str>, Fill)> {
    let (head, fill) = text.split_once('=').unwrap_or((text, "zero"));
    let mut fields = head.split(':').map(str::trim);
    Ok((fields.next().unwrap_or_default().to_owned(), fields.collect(), fill.parse()?))
}

fn buffer(text: &str) -> Result<BufferFlag> {
    const FORM: &str = "a buffer is NAME, NAME:COUNT or NAME:COUNT=FILL, such as Values:256=ramp";
    let (name, fields, fill) = fields(text)?;
    let count = match fields[..] {
        [] => None,
        [count] => Some(count.parse().context(FORM)?),
        _ => bail!(FORM),
    };
    Ok(BufferFlag { name, count, fill })
}

fn texture(text: &str) -> Result<TextureFlag> {
    let (name, fields, fill) = fields(text)?;
    let (sides, options) = fields.split_first().context("it needs a size, as in photo:64x48")?;
    let (size, filter, wrap) = (size(sides)?, Filter::default(), Wrap::default());
    let mut flag = TextureFlag { name, size, format: None, filter, wrap, fill };
    for option in options {
        match *option {
            "linear" => flag.filter = Filter::Linear,
            "repeat" => flag.wrap = Wrap::Repeat,
            "mirror" => flag.wrap = Wrap::MirroredRepeat,
            format if flag.format.is_none() && format.contains(char::is_numeric) => {
                flag.format = Some(format.to_owned());
            }
            _ => bail!("`{option}` is not linear, repeat, mirror or the one format, such as rgba8"),
        }
    }
    Ok(flag)
}
