//! Rewrites a compiler's log to show the user's file, line and text.

use super::Expanded;
use crate::util::leading_number;

const MOST_MESSAGES: usize = 24;
const LONGEST_QUOTE: usize = 200;

/// The line number, severity and message in one line of a log.
///
/// | Compiler | Form |
/// |---|---|
/// | Mesa | `0:12(5): error: ...` |
/// | Mali | `0:12: L0002: ...` |
/// | Adreno, ANGLE, PowerVR | `ERROR: 0:12: ...` |
/// | NVIDIA | `0(12) : error C1008: ...` |
fn locate(line: &str) -> Option<(u32, &'static str, &str)> {
    let labels = [("ERROR:", "error: "), ("WARNING:", "warning: "), ("", "")];
    let (rest, severity) = labels
        .into_iter()
        .find_map(|(label, severity)| Some((line.strip_prefix(label)?, severity)))?;
    let (_source_string, rest) = leading_number(rest.trim_ascii_start())?;
    let (number, rest) = leading_number(rest.strip_prefix([':', '('])?)?;
    let column = rest.strip_prefix('(').and_then(leading_number);
    let rest = column.map_or(rest, |(_, rest)| rest);
    let message = rest.trim_start_matches([')', ' ']).strip_prefix(':')?;
    Some((number, severity, message.trim_ascii()))
}

fn is_warning(line: &str) -> bool {
    let message = locate(line).map_or(line, |(.., message)| message);
    line.starts_with("WARNING:")
        || message.trim_start_matches("preprocessor ").starts_with("warning")
}

impl Expanded {
    /// `file:line: message`, and under it the line's text.
    pub(super) fn quote(&self, number: u32, message: &str) -> String {
        match self.map.locate(number) {
            Some(line) => {
                let text: String = line.text.trim_ascii().chars().take(LONGEST_QUOTE).collect();
                format!("{line}: {message}\n    {text}")
            }
            None => format!("{}: {message}", self.name()),
        }
    }

    /// The log's messages, with the user's places. Those in no known form stay as they are.
    pub(crate) fn explain(&self, log: &str) -> Vec<String> {
        let lines = log.split('\n').map(str::trim_ascii).filter(|line| !line.is_empty());
        let total = lines.clone().count();
        // In a log that must be cut, warnings go last.
        let is_late = |line: &&str| total > MOST_MESSAGES && is_warning(line);
        let ordered = lines.clone().filter(|line| !is_late(line)).chain(lines.filter(is_late));
        let messages = ordered.take(MOST_MESSAGES).map(|line| match locate(line) {
            Some((number, severity, message)) => {
                self.quote(number, &format!("{severity}{message}"))
            }
            None => line.to_owned(),
        });
        let more = total.saturating_sub(MOST_MESSAGES);
        messages.chain((more > 0).then(|| format!("and {more} more in the driver's log"))).collect()
    }
}
