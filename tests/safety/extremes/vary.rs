//! Turns the arguments of a valid call into extreme ones.

use super::guarded::Guarded;
use fastrand::Rng;
use gles_compute::gl::Plain;
use std::fmt::Debug;
use std::fs::File;
use std::io::Write;
use std::sync::LazyLock;

/// Every constant of the API that can be an enum.
static ENUMS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let lines = include_str!("../../../entries/gl-constants.in").lines();
    let digits = lines.filter_map(|line| line.split_once("= 0x")?.1.split(' ').next());
    digits.filter_map(|digits| u16::from_str_radix(digits, 16).ok().map(u32::from)).collect()
});

/// The source of one test's arguments.
pub struct Dice {
    pub random: Rng,
    /// Whether to change arguments at all.
    pub is_wild: bool,
    /// How many arguments the call in hand has. One or two of them are changed.
    arity: usize,
    /// The calls so far. It is written before each call, so it survives a crash.
    log: File,
    line: String,
}

impl Dice {
    pub fn new(random: Rng, log: File) -> Self {
        Self { random, is_wild: false, arity: 1, log, line: String::new() }
    }

    /// One of several valid values. A call that is not wild takes the first.
    pub fn any<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[if self.is_wild { self.random.usize(..choices.len()) } else { 0 }]
    }

    pub fn begin(&mut self, name: &str, arity: usize) {
        (self.arity, self.line) = (arity, name.to_owned());
    }

    pub fn argument<T: Vary>(&mut self, valid: T) -> T::Held {
        let is_changed = self.is_wild && self.random.usize(..2 * self.arity + 2) < 3;
        let held = valid.vary(&mut self.random, is_changed);
        self.line += &format!(" {held:?}");
        held
    }

    pub fn write_log(&mut self) {
        self.line.push('\n');
        self.log.write_all(self.line.as_bytes()).unwrap();
    }
}

/// An argument as the table of calls gives it.
pub trait Vary {
    /// What lives for the length of the call.
    type Held: Debug;
    fn vary(self, random: &mut Rng, is_changed: bool) -> Self::Held;
}

/// Gives an argument in the form that its wrapper takes.
pub trait Lend<'a> {
    type Lent;
    fn lend(&'a mut self) -> Self::Lent;
}

/// An argument that is passed by value.
#[derive(Debug)]
pub struct Is<T>(T);

impl<T: Copy> Lend<'_> for Is<T> {
    type Lent = T;
    fn lend(&mut self) -> T {
        self.0
    }
}

/// A small number, or one within a few of a power of two at which arithmetic tends to wrap.
/// None is a size that a driver would take long to allocate.
pub fn extreme(random: &mut Rng, bits: u32) -> i64 {
    let near = |random: &mut Rng, power: u32| {
        let steps = [-64, -16, -8, -4, -3, -2, -1, -1, -1, 0, 0, 1, 4, 16];
        (1i64 << power).wrapping_add(steps[random.usize(..steps.len())])
    };
    match random.u8(..8) {
        0 | 1 => random.i64(-2..20),
        2 => random.i64(-2..300),
        3..=5 => near(random, bits - 1),
        _ => {
            let power = [15, 16, 24, 27, 28, 29, 30, 31, 32][random.usize(..9)];
            near(random, power) * if random.u8(..4) == 0 { -1 } else { 1 }
        }
    }
}

macro_rules! numbers {
    ($($ty:ty: |$random:ident| $wild:expr;)*) => {$(
        impl Vary for $ty {
            type Held = Is<$ty>;
            fn vary(self, $random: &mut Rng, is_changed: bool) -> Is<$ty> {
                Is(if is_changed { $wild } else { self })
            }
        }
    )*};
}

numbers! {
    bool: |random| random.bool();
    i32: |random| extreme(random, 32) as i32;
    isize: |random| extreme(random, isize::BITS) as isize;
    usize: |random| extreme(random, usize::BITS) as usize;
    u32: |random| match random.u8(..3) {
        0 => ENUMS[random.usize(..ENUMS.len())],
        _ => extreme(random, 32) as u32,
    };
    f32: |random| [f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, -1.0, 3e9][random.usize(..6)];
    &'static str: |random| ["", "\0", "a[", "a[4294967296]", "a[-1]", "a[2147483647]", "é."][random.usize(..7)];
}

/// An argument that is never changed.
pub struct Keep<T>(pub T);

impl<T: Debug> Vary for Keep<T> {
    type Held = Is<T>;
    fn vary(self, _: &mut Rng, _: bool) -> Is<T> {
        Is(self.0)
    }
}

/// An array that is passed by reference.
impl<T: Copy + Debug + Vary<Held = Is<T>>> Vary for [T; 4] {
    type Held = HeldArray<T>;
    fn vary(self, random: &mut Rng, is_changed: bool) -> HeldArray<T> {
        HeldArray(self.map(|item| item.vary(random, is_changed).0))
    }
}

#[derive(Debug)]
pub struct HeldArray<T>([T; 4]);

impl<'a, T: 'a> Lend<'a> for HeldArray<T> {
    type Lent = &'a [T; 4];
    fn lend(&'a mut self) -> &'a [T; 4] {
        &self.0
    }
}

/// A slice with these contents, between guard pages. Its length and its first items may change.
pub struct Slice<T>(pub Vec<T>);

pub struct HeldSlice<T> {
    memory: Guarded,
    items: Vec<T>,
    at_end: bool,
}

impl<'a, T: Plain + 'a> Lend<'a> for HeldSlice<T> {
    type Lent = &'a mut [T];
    fn lend(&'a mut self) -> &'a mut [T] {
        let slice = self.memory.slice(self.items.len(), self.at_end);
        slice.copy_from_slice(&self.items);
        slice
    }
}

impl<T: Debug> Debug for HeldSlice<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {:?}", self.items.len(), &self.items[..self.items.len().min(4)])
    }
}

impl<T: Plain + Debug + Vary<Held = Is<T>>> Vary for Slice<T> {
    type Held = HeldSlice<T>;
    fn vary(self, random: &mut Rng, is_changed: bool) -> HeldSlice<T> {
        let mut items = self.0;
        let is_changed = is_changed && !items.is_empty();
        if is_changed && random.bool() {
            let len = [0, 1, 2, items.len() - 1, items.len() + 1, 576][random.usize(..6)];
            items.resize(len, items[0]);
        } else if is_changed {
            let at = random.usize(..items.len().min(4));
            items[at] = items[at].vary(random, true).0;
        }
        let memory = Guarded::new(size_of_val(&items[..]) + 1);
        HeldSlice { memory, items, at_end: random.u8(..4) != 0 }
    }
}
