//! One valid call of each safe wrapper, whose arguments the test then varies.

use super::scene::*;
use super::vary::{Dice, Keep, Lend, Slice};
use gles_compute::gl::*;
use gles_compute::sys::gl::*;

pub type Call = (&'static str, fn(&Scene, &mut Dice));

/// Holds each argument in a variable of its own, logs the call, and makes it.
macro_rules! call {
    ($dice:ident, $function:expr, [$($held:ident)*]) => {{
        $dice.write_log();
        _ = $function($(Lend::lend(&mut $held)),*);
    }};
    ($dice:ident, $function:expr, [$($held:ident)*] $first:expr $(, $rest:expr)*) => {{
        let valid = $first;
        let mut held = $dice.argument(valid);
        call!($dice, $function, [$($held)* held] $($rest),*)
    }};
}

/// A row is `wrapper(valid arguments)`, then perhaps `after { set-up }`, then a semicolon.
macro_rules! calls {
    (|$scene:ident, $dice:ident| $(
        $name:ident $(<$len:literal>)? ($($argument:expr),*) $(after $set_up:block)?;
    )*) => {
        &[$((stringify!($name), |$scene, $dice| {
            _ = $scene;
            $($set_up)?
            $dice.begin(stringify!($name), <[&str]>::len(&[$(stringify!($argument)),*]));
            call!($dice, $name $(::<$len>)?, [] $($argument),*)
        })),*]
    };
}

pub fn all() -> Vec<Call> {
    [
        buffers::CALLS,
        textures::CALLS,
        framebuffers::CALLS,
        programs::CALLS,
        uniforms::CALLS,
        state::CALLS,
    ]
    .concat()
}

fn words(len: usize) -> Slice<u32> {
    Slice(vec![1; len])
}

fn ints(len: usize) -> Slice<i32> {
    Slice(vec![1; len])
}

fn floats(len: usize) -> Slice<f32> {
    Slice(vec![1.0; len])
}

fn one(value: u32) -> Slice<u32> {
    Slice(vec![value])
}

mod buffers;
mod framebuffers;
mod programs;
mod state;
mod textures;
mod uniforms;
