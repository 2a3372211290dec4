//! Reads the statistics of Mesa's Mali, Adreno and V3D compilers.

use anyhow::{Context, Result};

#[derive(Debug)]
pub struct Compiled<'a> {
    pub name: &'a str,
    pub statistics: &'a str,
    /// The instructions that store a register to memory.
    pub spills: u32,
}

/// Pairs each kernel that the crate built with the statistics that came last before it. Those of
/// the crate's own kernels, which have no line of their own, are passed over.
pub fn kernels(messages: &[String]) -> Result<Vec<Compiled<'_>>> {
    let (mut kernels, mut latest) = (Vec::new(), None);
    for message in messages {
        if let Some((_, statistics)) = message.split_once(" shader: ") {
            latest = Some(statistics);
        } else if let Some(name) = message.strip_prefix("built kernel ") {
            // V3D does not compile the same code twice, as when two operations share a file.
            let is_same_file = |other: &Compiled| file_of(other.name) == file_of(name);
            if latest.is_none() && kernels.iter().any(is_same_file) {
                continue;
            }
            let statistics = latest.take().with_context(|| {
                format!("the driver gave no statistics for {name}; use scripts/rig/compile")
            })?;
            let spills = spills(statistics)
                .with_context(|| format!("no count of spills is in {statistics:?}"))?;
            kernels.push(Compiled { name, statistics, spills });
        }
    }
    Ok(kernels)
}

/// A kernel's name without its operation.
fn file_of(name: &str) -> &str {
    name.rsplit_once('/').map_or(name, |(_, file)| file)
}

/// Mali and V3D say `3:5 spills:fills`. Adreno counts its stores to private memory, as `3 stp`.
fn spills(statistics: &str) -> Option<u32> {
    statistics.split(", ").find_map(|figure| match figure.split_once(' ')? {
        (counts, "spills:fills") => counts.split_once(':')?.0.parse().ok(),
        (count, "stp") => count.parse().ok(),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spills_in(messages: &[&str]) -> Result<Vec<u32>> {
        let messages: Vec<String> = messages.iter().map(|message| message.to_string()).collect();
        Ok(kernels(&messages)?.iter().map(|kernel| kernel.spills).collect())
    }

    #[test]
    fn each_compilers_spills_are_read() {
        let messages = [
            "MESA_SHADER_COMPUTE shader: 90 inst, 2 threads, 0 loops, 0:0 spills:fills",
            "built kernel a",
            "MESA_SHADER_COMPUTE shader: 900 inst, 41 max-temps, 3:5 spills:fills, 0 nops",
            "built kernel b",
            "CL shader: 900 inst, 48 full, 7 stp, 9 ldp, 2 waves",
            "built kernel c",
        ];
        assert_eq!(spills_in(&messages).unwrap(), [0, 3, 7]);
    }

    #[test]
    fn missing_statistics_are_not_taken_for_no_spills() {
        assert!(spills_in(&["CL shader: 0 stp", "built kernel a", "built kernel b"]).is_err());
        assert!(spills_in(&["CL shader: 90 inst", "built kernel a"]).is_err());
        let shared_file = ["CL shader: 2 stp", "built kernel min/a", "built kernel max/a"];
        assert_eq!(spills_in(&shared_file).unwrap(), [2]);
    }
}
