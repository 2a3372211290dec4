//! The words for accesses that are out of bounds or that race.

use super::{Account, Explainer};
use crate::Kind;
use crate::checks::fault::Who;
use crate::code::{Action, Space};
use crate::types::{Geometry, show, tuple};

impl Explainer<'_> {
    pub(super) fn index(&self, op: u32, index: u32, length: u32) -> Account {
        let indexing = &self.job.code.indexings[self.op(op).detail as usize];
        let (name, shown) = (&indexing.name, show(indexing.index_type, index));
        let message = format!("index {shown} is outside `{name}`, whose length is {length}");
        let length_register = self.op(op).inputs[2];
        let is_open = self.job.code.resources.iter().any(|it| it.register == length_register);
        let fix = if index.cast_signed() < 0 {
            "the index went below zero: test it first, or clamp it as an `int`".to_owned()
        } else if is_open {
            format!(
                "test the index against `{name}.length()`, or bind a larger buffer. A launch is \
                 rounded up to whole groups, so the last group may have spare invocations"
            )
        } else {
            format!("keep the index below {length}, or make `{name}` longer")
        };
        Account { variable: Some(name.clone()), ..Account::new(Kind::OutOfBounds, message, fix) }
    }

    pub(super) fn past_binding(&self, op: u32, offset: u32) -> Account {
        let (element, block, bytes) = self.touched(op).map_or_else(Default::default, |it| {
            (it.word_name(offset), it.resource.name.clone(), it.binding.words.len() * 4)
        });
        let start = u64::from(offset) * 4;
        let message =
            format!("`{element}` is at byte {start}, and `{block}` is bound to {bytes} bytes");
        let fix = format!("bind a buffer that holds all of `{block}`");
        Account { variable: Some(element), ..Account::new(Kind::OutOfBounds, message, fix) }
    }

    pub(super) fn texel(&self, op: u32, texel: [i32; 3], level: u32) -> Account {
        let touched = self.touched(op);
        let name = touched.map(|it| it.resource.name.clone()).unwrap_or_default();
        let mut account = Account::new(Kind::OutOfBounds, String::new(), "");
        if let Some(view) = touched.and_then(|it| it.binding.view.as_ref()) {
            let axes = view.ty.coordinates();
            let noun = if view.ty.geometry == Geometry::Multisample { "sample" } else { "level" };
            let measure = if view.ty.is_sampler { "textureSize" } else { "imageSize" };
            let count = view.levels.len();
            (account.message, account.fix) = match view.levels.get(level as usize) {
                Some(found) => {
                    let part =
                        if level == 0 { String::new() } else { format!("{noun} {level} of ") };
                    let (texel, size) = (tuple(&texel[..axes]), tuple(&found.size[..axes]));
                    (
                        format!("texel {texel} is outside {part}`{name}`, whose size is {size}"),
                        format!("test the coordinates against `{measure}`, or clamp them"),
                    )
                }
                None => (
                    format!("`{name}` has no {noun} {}: it has {count}", level.cast_signed()),
                    format!("keep the {noun} below {count}, or give the image more"),
                ),
            };
        }
        Account { variable: Some(name), ..account }
    }

    pub(super) fn race(
        &self,
        this: (u32, Who),
        other: (u32, Who),
        space: Space,
        address: u32,
    ) -> Account {
        let [element, their_element] =
            [this.0, other.0].map(|op| self.word_name(op, space, address));
        let [verb, their_verb] = [this.0, other.0].map(|op| self.verb(op));
        let [me, them] = [this.1, other.1].map(|who| self.invocation(who));
        let is_one_group = this.1.group == other.1.group;
        let order = if is_one_group { "with no `barrier()` between" } else { "from another group" };
        let message = format!(
            "invocation {me} {verb} `{element}`, which invocation {them} {their_verb} {order}"
        );
        let mut note = format!("invocation {them} {their_verb} `{their_element}` here");
        let [mine, theirs] =
            [this.0, other.0].map(|op| self.touched(op).map(|it| &it.resource.name));
        let aliased = mine.zip(theirs).filter(|(mine, theirs)| mine != theirs);
        if let Some((mine, theirs)) = aliased {
            note += &format!(", and `{mine}` and `{theirs}` are bound to the same memory");
        }
        let fix = if aliased.is_some() {
            "write to a second buffer or image instead of working in place"
        } else if is_one_group {
            "put a `barrier()` between the two accesses, since a memory barrier makes no invocation \
             wait. If many invocations update one word, use an atomic for every access"
        } else {
            "nothing orders two groups, so do the second access in a later launch, give each group \
             its own elements, or use an atomic for every access"
        };
        Account {
            // Either name may come first, and both must give one finding.
            variable: Some(if aliased.is_some() { element.min(their_element) } else { element }),
            other: Some((other.0, note)),
            ..Account::new(Kind::Race, message, fix)
        }
    }

    fn verb(&self, op: u32) -> &'static str {
        let op = self.op(op);
        match op.action {
            _ if !self.job.code.writes(op) => "reads",
            Action::Atomic(..) => "atomically updates",
            _ => "writes",
        }
    }
}
