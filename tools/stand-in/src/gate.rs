//! What happens to every call: it is recorded, held against the profile, and perhaps made to fail.
#![allow(clippy::too_many_arguments, clippy::unit_arg)]

use crate::api::*;
use crate::faults::{Effect, Quirk};
use crate::state::{self, COMMAND, CURRENT, Call, EGL_ERROR, refuse, violation};
use crate::{layers, mesa};

pub struct Command {
    pub name: &'static str,
    providers: &'static str,
    pub entry: *const c_void,
}

// SAFETY: the pointer is to a function.
unsafe impl Sync for Command {}

/// An argument or a result, as it is recorded.
trait Word {
    fn word(self) -> u64;
    fn from_word(word: u64) -> Self;
}

macro_rules! words {
    ($($(@$any:ident)? $ty:ty),*) => {$(
        impl$(<$any>)? Word for $ty {
            fn word(self) -> u64 {
                self as _
            }
            fn from_word(word: u64) -> Self {
                word as _
            }
        }
    )*};
}

words!(u8, u32, i32, u64, i64, isize, @T *const T, @T *mut T);

macro_rules! float_words {
    ($($ty:ty),*) => {$(
        impl Word for $ty {
            fn word(self) -> u64 {
                self.to_bits() as _
            }
            fn from_word(word: u64) -> Self {
                Self::from_bits(word as _)
            }
        }
    )*};
}

float_words!(f32, f64);

impl Word for () {
    fn word(self) -> u64 {
        0
    }
    fn from_word(_: u64) {}
}

fn is_provided(command: &Command) -> bool {
    let driver = state::lock();
    let client = layers::client_extensions(&driver);
    command.providers.split(' ').any(|one| driver.profile.has(one) || client.contains(&one))
}

fn strike(name: &str) -> Option<Effect> {
    // The commands that report failures do not have any.
    if name.ends_with("GetError") || name.starts_with("glGetGraphicsResetStatus") {
        return None;
    }
    state::lock().faults.iter_mut().find_map(|fault| fault.strike(name))
}

unsafe fn pass_egl(name: &str, forward: &dyn Fn() -> u64) -> u64 {
    let earlier = EGL_ERROR.replace(EGL_SUCCESS);
    match strike(name) {
        Some(Effect::Error(code)) if name == "eglDupNativeFenceFDANDROID" => {
            state::egl_fails(code as EGLint, EGL_NO_NATIVE_FENCE_FD_ANDROID as u64)
        }
        Some(Effect::Error(code)) => state::egl_fails(code as EGLint, 0),
        Some(Effect::LoseContext) => state::egl_fails(EGL_CONTEXT_LOST, 0),
        None if name == "eglGetError" => earlier as u64,
        None => {
            let result = forward();
            match mesa::eglGetError() {
                EGL_SUCCESS => result,
                code => state::egl_fails(code, result),
            }
        }
    }
}

/// A lost context does nothing, and keeps nobody waiting.
unsafe fn pass_lost(name: &str, args: &[u64]) -> u64 {
    match name {
        "glGetError" => GL_CONTEXT_LOST.into(),
        "glClientWaitSync" => GL_CONDITION_SATISFIED.into(),
        _ if name.starts_with("glGetGraphicsResetStatus") => GL_UNKNOWN_CONTEXT_RESET.into(),
        _ if name.starts_with("glGetQueryObjectuiv")
            && args[1] == GL_QUERY_RESULT_AVAILABLE.into() =>
        {
            *(args[2] as *mut GLuint) = 1;
            0
        }
        _ => 0,
    }
}

unsafe fn pass_gl(name: &str, args: &[u64], forward: &dyn Fn() -> u64) -> u64 {
    if !state::lock().contexts.contains_key(&CURRENT.get().context) {
        violation("no context is current");
        return 0;
    }
    if name.starts_with("glGetGraphicsResetStatus") && state::quirk(Quirk::WasResetQuietly) {
        return GL_GUILTY_CONTEXT_RESET.into();
    }
    let effect = strike(name);
    let mut driver = state::lock();
    let context = driver.context();
    context.is_lost |= effect == Some(Effect::LoseContext);
    match effect {
        _ if context.is_lost => return pass_lost(name, args),
        Some(Effect::Error(code)) => {
            context.errors.insert(code);
            return if name == "glClientWaitSync" { GL_WAIT_FAILED.into() } else { 0 };
        }
        _ if name == "glGetError" => return context.errors.pop_first().unwrap_or(0).into(),
        _ => drop(driver),
    }
    let result = forward();
    match mesa::glGetError() {
        GL_NO_ERROR => {}
        code => refuse(code, &format!("Mesa refused the arguments {args:x?}")),
    }
    result
}

unsafe fn pass(command: &Command, args: &[u64], forward: &dyn Fn() -> u64) -> u64 {
    let name = command.name;
    COMMAND.set(name);
    let result = if !is_provided(command) {
        violation(&format!("the device has none of {}", command.providers));
        0
    } else if name.starts_with("egl") {
        pass_egl(name, forward)
    } else {
        pass_gl(name, args, forward)
    };
    state::lock().calls.push(Call { name, args: args.to_vec(), result });
    result
}

include!(concat!(env!("OUT_DIR"), "/gate.rs"));
