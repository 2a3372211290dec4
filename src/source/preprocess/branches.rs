//! Steers the preprocessor through the branches that the kernel's own conditions leave out.

use crate::source::scan::{Lines, directive};

/// Which branches of a kernel's conditionals some run of the preprocessor has taken.
pub(in crate::source) struct Coverage<'a> {
    lines: &'a Lines,
    /// By the index of the line that starts the branch.
    is_taken: Vec<bool>,
}

impl<'a> Coverage<'a> {
    pub(in crate::source) fn new(lines: &'a Lines) -> Self {
        Self { lines, is_taken: vec![false; lines.len()] }
    }

    pub(in crate::source) fn add(&mut self, taken_branches: &[usize]) {
        taken_branches.iter().for_each(|index| self.is_taken[*index] = true);
    }

    /// The outcomes to force so that each conditional takes its first branch that is, or holds, one
    /// that no run has taken. It is `None` when no such branch is left.
    pub(in crate::source) fn next_run(&self) -> Option<Vec<Option<bool>>> {
        let mut forced = vec![None; self.lines.len()];
        // For each open conditional, its branches so far, and whether each is still wanted.
        let mut open: Vec<Vec<(usize, bool)>> = Vec::new();
        for (index, (_, line)) in self.lines.iter().enumerate() {
            let branch = (index, !self.is_taken[index]);
            match directive(line).unwrap_or_default().0 {
                "if" | "ifdef" | "ifndef" => open.push(vec![branch]),
                "elif" | "else" => open.last_mut()?.push(branch),
                "endif" => {
                    let branches = open.pop()?;
                    let Some(first) = branches.iter().position(|(_, is_wanted)| *is_wanted) else {
                        continue;
                    };
                    for (at, (index, _)) in branches[..=first].iter().enumerate() {
                        forced[*index] = Some(at == first);
                    }
                    if let Some((_, is_wanted)) = open.last_mut().and_then(|outer| outer.last_mut())
                    {
                        *is_wanted = true;
                    }
                }
                _ => {}
            }
        }
        forced.contains(&Some(true)).then_some(forced)
    }
}
