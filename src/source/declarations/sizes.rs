//! Works out how much data a type holds, and how much `shared` memory a kernel uses.

use super::{Build, Length, Variable};
use std::collections::{HashMap, HashSet};

impl Build {
    /// How many numbers one value of a type holds, or `None` for a type such as a sampler.
    pub(crate) fn numbers_in(&self, ty: &str) -> Option<u64> {
        let digit = |byte: &u8| u64::from(byte.wrapping_sub(b'0'));
        match ty.as_bytes() {
            b"float" | b"int" | b"uint" | b"bool" => Some(1),
            [b'v', b'e', b'c', len] | [b'i' | b'u' | b'b', b'v', b'e', b'c', len] => {
                Some(digit(len))
            }
            [b'm', b'a', b't', len] => Some(digit(len) * digit(len)),
            [b'm', b'a', b't', columns, b'x', rows] => Some(digit(columns) * digit(rows)),
            _ => self.structs.get(ty)?.numbers,
        }
    }

    /// The same for a variable, with all its elements.
    pub(super) fn numbers_of(&self, variable: &Variable) -> Option<u64> {
        variable.lengths.iter().try_fold(self.numbers_in(&variable.ty)?, |count, length| {
            match length {
                Length::Fixed(len) => count.checked_mul((*len).into()),
                _ => None,
            }
        })
    }

    /// The bytes of those `shared` variables that `main` can reach, with no padding.
    pub(super) fn shared_bytes(&self, shared: &[Variable], functions: &[(&str, &[&str])]) -> u64 {
        let mut bodies: HashMap<&str, Vec<&[&str]>> = HashMap::new();
        for (name, body) in functions {
            bodies.entry(name).or_default().push(body);
        }
        let (mut reached, mut unread) = (HashSet::new(), vec![&["main"][..]]);
        while let Some(body) = unread.pop() {
            for token in body.iter().filter(|token| reached.insert(**token)) {
                unread.extend(bodies.remove(token).unwrap_or_default());
            }
        }
        let used = shared.iter().filter(|variable| reached.contains(&*variable.name));
        used.filter_map(|variable| self.numbers_of(variable))
            .fold(0, u64::saturating_add)
            .saturating_mul(4)
    }
}
