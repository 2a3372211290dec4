//! Finds the names in the kernel for what an operation touches.

use super::Explainer;
use crate::code::{Action, Op, Register, Space, element_at};
use crate::outputs::Output;
use crate::resource::ResourceKind;

/// How many operations past a result are searched for the variable that takes it.
const MAX_LOOKAHEAD: usize = 256;

/// An element's name up to its first subscript, and without a vector's component.
pub(super) fn whole_variable(element: &str) -> &str {
    let name = element.split(['[', '(']).next().unwrap_or(element);
    [".x", ".y", ".z", ".w"].into_iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name)
}

impl Explainer<'_> {
    pub(super) fn op(&self, op: u32) -> &Op {
        &self.job.code.ops[op as usize]
    }

    /// The buffer or image that an operation touches.
    pub(super) fn touched(&self, op: u32) -> Option<Output<'_>> {
        let index = self.job.code.resource_of(self.op(op))? as usize;
        Some(Output {
            resource: &self.job.code.resources[index],
            binding: self.job.bindings[index].as_ref()?,
        })
    }

    /// The word at an address, by the name through which `op` reaches it.
    pub(super) fn word_name(&self, op: u32, space: Space, address: u32) -> String {
        let name = match space {
            Space::Shared => element_at(&self.job.code.shared, address),
            Space::Global => {
                self.touched(op).map(|it| it.word_name(address - it.binding.words.start))
            }
        };
        name.unwrap_or_default()
    }

    pub(super) fn uniform_in(&self, register: Register) -> Option<String> {
        let mut uniforms =
            self.job.code.resources.iter().filter(|it| it.kind == ResourceKind::Uniform);
        uniforms.find_map(|uniform| {
            let offset =
                register.checked_sub(uniform.register).filter(|it| *it < uniform.ty.words)?;
            Some(uniform.element_at(offset))
        })
    }

    /// The variable that the result of `op` goes into, if that happens on its line.
    pub(super) fn destination(&self, op: u32) -> Option<String> {
        let code = self.job.code;
        let ops = (op..code.ops.len() as u32).take(MAX_LOOKAHEAD);
        let mut results = vec![self.op(op).out];
        ops.take_while(|next| self.line_of(*next) == self.line_of(op)).find_map(|next| {
            let it = self.op(next);
            if next != op && !it.inputs.iter().any(|input| results.contains(input)) {
                return None;
            }
            results.push(it.out);
            self.written_by(next).map(|element| whole_variable(&element).to_owned())
        })
    }

    fn written_by(&self, op: u32) -> Option<String> {
        let (code, it) = (self.job.code, self.op(op));
        let offset = || code.accesses[it.detail as usize].offset;
        match it.action {
            Action::StoreLocal => element_at(&code.locals, it.detail),
            Action::Store(Space::Shared) => element_at(&code.shared, offset()),
            Action::Store(Space::Global) => Some(self.touched(op)?.resource.element_at(offset())),
            _ => element_at(&code.locals, it.out),
        }
    }

    /// What an operation does with the value that it observes.
    pub(super) fn use_by(&self, op: u32) -> String {
        let it = self.op(op);
        let target = || match (it.action, self.touched(op)) {
            (_, None) => String::new(),
            (Action::Texture, Some(output)) => output.resource.name.clone(),
            (_, Some(output)) => {
                let offset = self.job.code.accesses[it.detail as usize].offset;
                whole_variable(&output.word_name(offset)).to_owned()
            }
        };
        match it.action {
            Action::Index => {
                format!("is a subscript of `{}`", self.job.code.indexings[it.detail as usize].name)
            }
            Action::JumpUnless | Action::Assert => "decides a branch".into(),
            Action::Texture => format!("is given to a function of `{}`", target()),
            _ => format!("is stored in `{}`", target()),
        }
    }
}
