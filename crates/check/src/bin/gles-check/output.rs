//! Writes the results, for a person or as JSON.

use crate::Checked;
use crate::diagnostic::{Diagnostic, invocation_json};
use crate::flags::Format;
use annotate_snippets::{Group, Level, Renderer};
use anyhow::Result;
use gles_compute_check::{Difference, Print, Report};
use serde_json::{Map, Value, json};
use std::io::{self, BufWriter, IsTerminal, Write};

pub fn write(result: &Result<Vec<Checked>>, format: Format) {
    let mut out = BufWriter::new(io::stdout().lock());
    let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let is_coloured = wants_colour && io::stderr().is_terminal();
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    // A reader that has gone, such as `head`, changes nothing about the exit status.
    _ = match (format, result) {
        (Format::Json, Ok(files)) => {
            writeln!(out, "{:#}", json!({ "kernels": Value::from_iter(files.iter().map(to_json)) }))
        }
        (Format::Json, Err(error)) => {
            writeln!(out, "{:#}", json!({ "error": format!("{error:#}") }))
        }
        (Format::Human, Ok(files)) => {
            files.iter().try_for_each(|checked| for_person(checked, &renderer, &mut out))
        }
        (Format::Human, Err(error)) => {
            let title = Level::ERROR.primary_title(format!("{error:#}"));
            writeln!(io::stderr(), "{}", renderer.render(&[Group::with_title(title)]))
        }
    };
}

/// What the kernel printed and wrote goes to `out`. As with a compiler, the rest goes to stderr.
fn for_person(checked: &Checked, renderer: &Renderer, out: &mut impl Write) -> io::Result<()> {
    let printed = checked.report.iter().flat_map(Report::printed).map(Print::to_string);
    let scalars = checked.shown.iter().flat_map(|(_, scalars)| scalars);
    let mut lines = printed.chain(scalars.map(|(name, value)| format!("{name} = {value}")));
    _ = lines.try_for_each(|line| writeln!(out, "{line}")).and_then(|()| out.flush());

    let mut errors = io::stderr().lock();
    for diagnostic in &checked.diagnostics {
        writeln!(errors, "{}\n", diagnostic.render(&checked.file, renderer))?;
    }
    if let Some(report) = &checked.report {
        report.differences().iter().try_for_each(|it| writeln!(errors, "note: {it}"))?;
        if let count @ 1.. = report.unprinted() {
            writeln!(errors, "note: {count} more calls of GLC_PRINT are not shown")?;
        }
    }
    let error_count = checked.diagnostics.iter().filter(|it| it.is_error()).count();
    let warning_count = checked.diagnostics.len() - error_count;
    let (error_count, warning_count) = (some(error_count, "error"), some(warning_count, "warning"));
    let ran = if checked.report.is_some() { "ran" } else { "not run" };
    writeln!(errors, "{}: {error_count}, {warning_count} ({ran})", checked.file)
}

fn some(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn to_json(checked: &Checked) -> Value {
    let print = |print: &Print| {
        json!({
            "file": print.line.as_ref().map(|line| &line.file),
            "line": print.line.as_ref().map(|line| line.line),
            "invocation": invocation_json(print.invocation),
            "values": print.values,
        })
    };
    let difference = |it: &Difference| {
        let element = it.at.as_ref().map(|(element, _)| element);
        json!({ "output": it.output, "largest": number(it.largest), "element": element })
    };
    let buffers = checked.shown.iter().map(|(name, scalars)| {
        (name.clone(), scalars.iter().map(|(_, value)| number(value)).collect())
    });
    let report = checked.report.as_ref();
    json!({
        "file": checked.file,
        "ran": report.is_some(),
        "diagnostics": Value::from_iter(checked.diagnostics.iter().map(Diagnostic::to_json)),
        "printed": Value::from_iter(report.into_iter().flat_map(Report::printed).map(print)),
        "unprinted": report.map_or(0, Report::unprinted),
        "mediump": Value::from_iter(report.into_iter().flat_map(Report::differences).map(difference)),
        "buffers": Map::from_iter(buffers),
    })
}

/// JSON has no infinity and no NaN, so those become strings.
fn number(number: impl ToString) -> Value {
    let text = number.to_string();
    text.parse().unwrap_or(Value::String(text))
}
