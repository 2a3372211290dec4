//! One error or warning, whether from the compiler, a limit or a run, and its two written forms.

use annotate_snippets::{AnnotationKind, Group, Level as Severity, Renderer, Snippet};
use gles_compute::SourceLine;
use gles_compute_check::{Finding, Invocation, Level, Note};
use serde_json::{Value, json};
use std::path::Path;

pub struct Diagnostic {
    level: Level,
    /// `Compile`, `Limit`, `Binding`, or the kind of a finding.
    kind: String,
    line: Option<Line>,
    message: String,
    variable: Option<String>,
    invocation: Option<Invocation>,
    count: u64,
    notes: Vec<(Option<Line>, String)>,
    fix: Option<String>,
}

struct Line {
    file: String,
    number: u32,
    text: String,
}

impl From<SourceLine> for Line {
    fn from(line: SourceLine) -> Self {
        Self::new(&line.file, line.line, &line.text)
    }
}

impl Line {
    /// An include has its full path, which is shortened if it is under the current folder.
    fn new(file: &str, number: u32, text: &str) -> Self {
        let folder = std::env::current_dir().unwrap_or_default();
        let file = Path::new(file).strip_prefix(folder).unwrap_or(file.as_ref());
        Self { file: file.display().to_string(), number, text: text.to_owned() }
    }

    /// The line with its code underlined, since no column is known.
    fn snippet(&self, kind: AnnotationKind) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
        let code = self.text.split("//").next().unwrap_or_default().trim_end();
        let span = code.len() - code.trim_start().len()..code.len();
        let snippet = Snippet::source(&self.text).path(&self.file);
        snippet.line_start(self.number as usize).annotation(kind.span(span))
    }
}

/// The members that a diagnostic and a note have in common.
fn located(line: Option<&Line>, message: &str) -> Value {
    json!({
        "file": line.map(|line| &line.file),
        "line": line.map(|line| line.number),
        "text": line.map(|line| &line.text),
        "message": message,
    })
}

pub fn invocation_json(invocation: Invocation) -> Value {
    json!({ "global": invocation.global, "group": invocation.group, "local": invocation.local })
}

/// The library's advice names its own settings, which here are flags.
fn in_terms_of_flags(advice: &str) -> String {
    advice.replace("Options::step_budget", "--step-budget")
}

impl Diagnostic {
    fn error(kind: &str, line: Option<Line>, message: String) -> Self {
        Self {
            level: Level::Error,
            kind: kind.to_owned(),
            line,
            message,
            variable: None,
            invocation: None,
            count: 1,
            notes: Vec::new(),
            fix: None,
        }
    }

    pub fn compile(note: &Note) -> Self {
        Self::error("Compile", note.line.clone().map(Line::from), note.message.clone())
    }

    pub fn limit(line: Option<SourceLine>, message: String) -> Self {
        let fix = "use less, or give `--profile` the limits of the least device that you support";
        Self { fix: Some(fix.into()), ..Self::error("Limit", line.map(Line::from), message) }
    }

    pub fn binding(line: SourceLine, message: String) -> Self {
        let fix = "give each its own `layout(binding = N)`";
        Self { fix: Some(fix.into()), ..Self::error("Binding", Some(line.into()), message) }
    }

    pub fn finding(finding: &Finding) -> Self {
        let line = Line::new(finding.file(), finding.line(), finding.text());
        let line = Some(line).filter(|line| line.number > 0);
        let note = |note: &Note| (note.line.clone().map(Line::from), note.message.clone());
        Self {
            level: finding.level(),
            variable: finding.variable().map(str::to_owned),
            invocation: finding.invocation(),
            count: finding.count(),
            notes: finding.notes().iter().map(note).collect(),
            fix: Some(in_terms_of_flags(finding.fix())),
            ..Self::error(&finding.kind().to_string(), line, in_terms_of_flags(finding.message()))
        }
    }

    pub fn is_error(&self) -> bool {
        self.level == Level::Error
    }

    /// As rustc would write it. `kernel` is named where the line does not say which it is.
    pub fn render(&self, kernel: &str, renderer: &Renderer) -> String {
        let severity = if self.is_error() { Severity::ERROR } else { Severity::WARNING };
        let mut main = Group::with_title(severity.primary_title(&self.message).id(&self.kind));
        main = main.elements(self.line.as_ref().map(|it| it.snippet(AnnotationKind::Primary)));
        let mut remarks = Vec::new();
        if self.line.as_ref().is_none_or(|line| !kernel.ends_with(&line.file)) {
            remarks.push(format!("in the kernel {kernel}"));
        }
        if let Some(invocation @ Invocation { group: [x, y, z], .. }) = self.invocation {
            let times = match self.count {
                1 => String::new(),
                count => format!(", the first of {count} times"),
            };
            remarks.push(format!("in invocation {invocation} of group ({x}, {y}, {z}){times}"));
        }
        main = main.elements(remarks.into_iter().map(|remark| Severity::NOTE.message(remark)));
        let mut groups = vec![main];
        for (line, message) in &self.notes {
            let note = Group::with_title(Severity::NOTE.primary_title(message));
            groups.push(note.elements(line.as_ref().map(|it| it.snippet(AnnotationKind::Context))));
        }
        groups.extend(
            self.fix.iter().map(|fix| Group::with_title(Severity::HELP.primary_title(fix))),
        );
        renderer.render(&groups)
    }

    pub fn to_json(&self) -> Value {
        let notes = self.notes.iter().map(|(line, message)| located(line.as_ref(), message));
        let mut object = located(self.line.as_ref(), &self.message);
        object["level"] = json!(if self.is_error() { "error" } else { "warning" });
        object["kind"] = json!(self.kind);
        object["variable"] = json!(self.variable);
        object["invocation"] = json!(self.invocation.map(invocation_json));
        object["count"] = json!(self.count);
        object["notes"] = notes.collect();
        object["fix"] = json!(self.fix);
        object
    }
}
