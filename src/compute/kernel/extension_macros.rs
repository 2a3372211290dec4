//! Finds out which extensions have a macro in the driver's compiler.
//!
//! GL has no query for this, and drivers differ: Mesa defines `GL_EXT_draw_buffers`, and ANGLE lists
//! that extension but does not define it. So the compiler is given a tiny kernel whose local size
//! is the answer. That happens once for each device and macro, and only if a kernel tests the macro.

use super::compile::compile;
use crate::compute::backend::Backend;
use crate::error::Result;
use crate::util::lock;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

/// The answers so far, by the extension's name.
#[derive(Default)]
pub(super) struct ExtensionMacros(Mutex<HashMap<String, bool>>);

impl ExtensionMacros {
    fn is_defined(&self, backend: &mut Backend, name: &str) -> Result<bool> {
        if !backend.info().has_extension(name) {
            return Ok(false);
        }
        if let Some(known) = lock(&self.0).get(name) {
            return Ok(*known);
        }
        let text = format!(
            "#version 310 es\n#ifdef {name}\nlayout(local_size_x = 2) in;\n#else\n\
             layout(local_size_x = 1) in;\n#endif\nvoid main() {{}}\n"
        );
        let is_defined = compile(backend, &text, false)?.interface.local_size[0] == 2;
        lock(&self.0).insert(name.to_owned(), is_defined);
        Ok(is_defined)
    }

    /// Runs `read` with a function that tells whether an extension has a macro, and also gives
    /// the answers that it got. If the driver fails to answer, its error is the outcome.
    pub(super) fn answer<T>(
        &self,
        backend: &mut Backend,
        read: impl FnOnce(&dyn Fn(&str) -> bool) -> Result<T>,
    ) -> Result<(T, BTreeMap<String, bool>)> {
        let (usable, answers) = (RefCell::new(Ok(backend)), RefCell::new(BTreeMap::new()));
        let outcome = read(&|name| {
            let mut usable = usable.borrow_mut();
            let Ok(backend) = &mut *usable else { return false };
            let answer = self.is_defined(backend, name);
            let is_defined = answer.map_err(|error| *usable = Err(error)).unwrap_or(false);
            answers.borrow_mut().insert(name.to_owned(), is_defined);
            is_defined
        });
        Ok((usable.into_inner().and(outcome)?, answers.into_inner()))
    }
}
