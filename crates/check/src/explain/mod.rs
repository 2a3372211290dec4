//! Turns the machine's faults into findings, with the user's names and lines.

mod access;
mod control;
mod names;
mod values;

use crate::checks::fault::{Detail, Fault, Who};
use crate::checks::marks::Word;
use crate::machine::{Job, Printed, position};
use crate::options::level_in_comment;
use crate::program::Compiled;
use crate::types::{Shape, show};
use crate::{Finding, Invocation, Kind, Level, Note, Options, Print};
use rustc_hash::FxHashMap;

pub(crate) struct Explainer<'a> {
    pub program: &'a Compiled,
    pub job: &'a Job<'a>,
    pub options: &'a Options,
}

/// The words for one fault.
struct Account {
    kind: Kind,
    message: String,
    variable: Option<String>,
    /// Another operation that has a part in it, and what that does.
    other: Option<(u32, String)>,
    fix: String,
    /// What tells it from other faults of its kind on its line, besides the variable.
    variant: String,
}

impl Account {
    fn new(kind: Kind, message: String, fix: impl Into<String>) -> Self {
        Self { kind, message, variable: None, other: None, fix: fix.into(), variant: String::new() }
    }
}

/// The most findings of one launch. Each costs a search of the kernel's text.
const MAX_FINDINGS: usize = 1000;

impl Explainer<'_> {
    /// The findings that are not allowed. Faults of one kind, line and variable become one.
    pub fn findings(&self, faults: &[Fault]) -> Vec<Finding> {
        let mut findings: Vec<Finding> = Vec::new();
        let mut positions = FxHashMap::<_, Option<usize>>::default();
        for fault in faults {
            let account = self.account(fault);
            let key = (account.kind, self.identity(fault, &account));
            if let Some(position) = positions.get(&key) {
                position.iter().for_each(|position| findings[*position].count += fault.count);
                continue;
            }
            let finding = self.finding(fault, account, key.1.clone());
            positions.insert(key, finding.as_ref().map(|_| findings.len()));
            findings.extend(finding);
            if findings.len() >= MAX_FINDINGS && findings.iter().any(|it| it.level == Level::Error)
            {
                break;
            }
        }
        findings
    }

    fn account(&self, fault: &Fault) -> Account {
        let op = fault.op;
        match fault.detail {
            Detail::Index { index, length } => self.index(op, index, length),
            Detail::PastBinding { offset } => self.past_binding(op, offset),
            Detail::Texel { texel, level } => self.texel(op, texel, level),
            Detail::Race { space, address, other } => {
                self.race((op, fault.who), other, space, address)
            }
            Detail::UnsetLocal { register } => self.unset_local(op, register),
            Detail::UnsetShared { address, read } => self.unset_shared(op, address, read),
            Detail::Math { operands, used_at } => self.math(op, operands, used_at),
            Detail::Precision { loss, bits } => self.precision(op, loss, bits),
            Detail::Divergence { other, arrived } => self.divergence(op, other, arrived),
            Detail::Hang { rounds, waits_on } => self.hang(rounds, waits_on),
            Detail::Assertion => Account::new(
                Kind::Assertion,
                "the assertion is false".into(),
                "look at the values with `GLC_PRINT`, and correct the kernel or its input",
            ),
        }
    }

    fn identity(&self, fault: &Fault, account: &Account) -> String {
        let line = self.line_of(fault.op);
        // Which access of a race is seen first is chance.
        let other = account.other.as_ref().filter(|_| account.kind == Kind::Race);
        let other = other.map_or(line, |(op, _)| self.line_of(*op));
        let variable = names::whole_variable(account.variable.as_deref().unwrap_or(""));
        format!("{} {} {variable} {}", line.min(other), line.max(other), account.variant)
    }

    fn finding(&self, fault: &Fault, account: Account, identity: String) -> Option<Finding> {
        let code = self.job.code;
        let place = code.places[fault.op as usize];
        let caller = |call: Option<u32>| call.map(|call| code.calls[call as usize]);
        let calls = std::iter::successors(caller(place.call), |place| caller(place.call));
        let mut notes: Vec<(u32, String)> =
            calls.map(|call| (call.line, "it is reached through this call".into())).collect();
        if let Some((op, message)) = account.other {
            notes.insert(0, (self.line_of(op), message));
        }
        let mut lines = [place.line].into_iter().chain(notes.iter().map(|(line, _)| *line));
        let commented = lines.find_map(|line| self.commented_level(line, account.kind));
        let note = |(line, message)| Note::new(self.program.map.locate(line), message);
        let finding = Finding {
            kind: account.kind,
            level: Level::Error,
            kernel: self.program.name.clone(),
            main: note((place.line, account.message)),
            variable: account.variable,
            invocation: Some(self.invocation(fault.who)),
            notes: notes.into_iter().map(note).collect(),
            fix: account.fix,
            count: fault.count,
            identity,
        };
        self.options.judge(finding, commented)
    }

    /// The level from a comment on a line, or from one that stands alone just above it.
    fn commented_level(&self, number: u32, kind: Kind) -> Option<Level> {
        let line = self.program.map.locate(number)?;
        level_in_comment(&line.text, kind).or_else(|| {
            let above = self.program.map.locate(number - 1).filter(|it| it.file == line.file)?;
            level_in_comment(&above.text, kind)
                .filter(|_| above.text.trim_start().starts_with("//"))
        })
    }

    fn line_of(&self, op: u32) -> u32 {
        self.job.code.places[op as usize].line
    }

    fn invocation(&self, who: Who) -> Invocation {
        let size = self.job.code.local_size;
        let (group, local) = (position(who.group, self.job.groups), position(who.local, size));
        let global = |axis: usize| group[axis].wrapping_mul(size[axis]).wrapping_add(local[axis]);
        Invocation { global: std::array::from_fn(global), group, local }
    }

    pub fn print(&self, printed: &Printed) -> Print {
        let code = self.job.code;
        let mut words = printed.values.iter();
        let mut values = Vec::new();
        for (ty, registers) in &code.prints[code.ops[printed.op as usize].detail as usize] {
            let scalar = |word: &Word| match word.is_defined() {
                true => show(ty.scalar(), word.bits),
                false => "undefined".to_owned(),
            };
            let scalars =
                words.by_ref().take(registers.len()).map(scalar).collect::<Vec<_>>().join(", ");
            values.push(if let Shape::Scalar(_) = ty.shape {
                scalars
            } else {
                format!("{ty}({scalars})")
            });
        }
        let line = self.program.map.locate(self.line_of(printed.op));
        Print { line, invocation: self.invocation(printed.who), values: values.join(", ") }
    }
}
