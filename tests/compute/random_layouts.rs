//! Whatever the crate accepts reads back right in the kernel, for random layouts on both sides.
//!
//! Every word of a Rust value is different, and the kernel copies out each number by its name.

use crate::gpu;
use crate::support::each_seed;
use fastrand::Rng;
use gles_compute::__private::{AsValue, Field, Layout, Value};
use gles_compute::types::*;
use gles_compute::{Buffer, ErrorKind, Gpu, Launch, Result, gpu_struct};

type Ty = &'static Layout;

/// The bits of the Rust value's word at `index`, which are an ordinary number of each type.
fn word(index: usize) -> u32 {
    0x4000_0000 + index as u32
}

fn size(ty: Ty) -> usize {
    ty.size() / 4
}

/// `type name[2]`, after adding the structs that it needs to `structs`.
fn declare(mut ty: Ty, name: &str, structs: &mut String) -> String {
    let mut lengths = String::new();
    while let Layout::Array { element, len } = *ty {
        (ty, lengths) = (element, format!("{lengths}[{len}]"));
    }
    if let Layout::Struct { name, fields, .. } = ty {
        let members = members(fields, structs);
        if !structs.contains(&format!("struct {name} ")) {
            *structs += &format!("struct {name} {{ {members}}};\n");
        }
    }
    format!("{ty} {name}{lengths}")
}

fn members(fields: &[Field], structs: &mut String) -> String {
    fields.iter().map(|field| declare(field.layout, field.name, structs) + "; ").collect()
}

/// Visits each scalar, vector and matrix, with its path and its first word.
fn each_value(ty: Ty, path: &str, at: usize, visit: &mut dyn FnMut(Ty, &str, usize)) {
    match *ty {
        Layout::Array { element, len } => (0..len).for_each(|index| {
            each_value(element, &format!("{path}[{index}]"), at + index * size(element), visit);
        }),
        Layout::Struct { fields, .. } => {
            fields.iter().for_each(|Field { name, offset, layout }| {
                let dot = if path.is_empty() { "" } else { "." };
                each_value(layout, &format!("{path}{dot}{name}"), at + offset / 4, visit);
            })
        }
        _ => visit(ty, path, at),
    }
}

/// Runs a kernel that reads all of `ty` at `path`, and checks what it saw unless it was refused.
fn check(gpu: &Gpu, text: &str, ty: Ty, path: &str, give: impl FnOnce(&mut Launch)) -> Result<()> {
    let (mut stores, mut expected) = (String::new(), Vec::new());
    each_value(ty, path, 0, &mut |ty, path, at| {
        let &Layout::Value(ValueType { scalar, columns, rows, .. }) = ty else { unreachable!() };
        let cast = if scalar == Scalar::Float { "floatBitsToUint" } else { "uint" };
        for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row)))
        {
            let index = |at, len| if len > 1 { format!("[{at}]") } else { String::new() };
            let number = format!("{path}{}{}", index(column, columns), index(row, rows));
            stores += &format!("seen[{}] = {cast}({number});\n", expected.len());
            expected.push(word(at + usize::from(column * rows.next_power_of_two() + row)));
        }
    });
    let kernel = gpu.kernel(format!(
        "layout(local_size_x = 1) in;\n{text}\nlayout(std430, binding = 1) buffer Seen {{ uint seen[]; }};
         void main() {{\n{stores}}}"
    ));
    let (mut launch, seen) = (gpu.launch(&kernel.expect(text)), gpu.zeroed::<u32>(expected.len())?);
    give(&mut launch);
    launch.bind("Seen", &seen).run(1)?;
    assert_eq!(gpu.read(&seen)?, expected, "{text}");
    Ok(())
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn new_struct(random: &mut Rng, size: usize, fields: Vec<Field>) -> Ty {
    leak(Layout::Struct {
        name: format!("S{}", random.u32(..)).leak(),
        size,
        fields: fields.leak(),
    })
}

fn random_struct(random: &mut Rng, depth: u32) -> Ty {
    let mut size = 0;
    let fields =
        Vec::from_iter(["a", "b", "c"].into_iter().take(random.usize(1..=3)).map(|name| {
            let (layout, offset) = (random_type(random, depth), size);
            size += layout.size();
            Field { name, offset, layout }
        }));
    new_struct(random, size, fields)
}

fn random_type(random: &mut Rng, depth: u32) -> Ty {
    macro_rules! one_of {
        ($($ty:ty)*) => { random.choice([$(<$ty>::LAYOUT),*]).unwrap() };
    }
    match random.u8(..if depth == 0 { 3 } else { 7 }) {
        0 | 1 => one_of!(f32 i32 u32 Vec2 Vec3 Vec4 IVec2 IVec3 IVec4 UVec2 UVec3 UVec4),
        2 => one_of!(Mat2 Mat3 Mat4 Mat2x3 Mat2x4 Mat3x2 Mat3x4 Mat4x2 Mat4x3),
        3 => random_struct(random, depth - 1),
        _ => leak(Layout::Array {
            element: random_type(random, depth - 1),
            len: random.usize(1..=3),
        }),
    }
}

/// A Rust value of a type that was made at run time.
struct Numbered(Ty, Vec<u8>);

impl Numbered {
    fn new(ty: Ty, first: usize) -> Self {
        Self(ty, (first..first + size(ty)).flat_map(|at| word(at).to_ne_bytes()).collect())
    }
}

impl AsValue for Numbered {
    fn as_value(&self) -> Value<'_> {
        Value::Data(
            if let Layout::Array { element, .. } = self.0 { element } else { self.0 },
            &self.1,
        )
    }
}

#[test]
fn a_parameter_of_any_type_arrives_whole_by_field_or_by_value() {
    let gpu = gpu();
    each_seed(40, |random| {
        let (ty, mut text) = (random_struct(random, 2), String::new());
        let Layout::Struct { fields, .. } = *ty else { unreachable!() };
        let layout = random.choice(["std140", "std140, row_major", "shared", ""]).unwrap();
        let declared = match layout {
            "" => format!("uniform {};", declare(ty, "it", &mut text)),
            _ => format!("layout({layout}) uniform B {{ {}}} it;", members(fields, &mut text)),
        };
        text += &declared;
        let give = |launch: &mut Launch| match random.u8(..3) {
            0 => _ = launch.set("it", Numbered::new(ty, 0)),
            1 => fields.iter().for_each(|Field { name, offset, layout }| {
                _ = launch.set(format!("it.{name}"), Numbered::new(layout, offset / 4));
            }),
            _ => each_value(ty, "it", 0, &mut |ty, path, at| {
                _ = launch.set(path, Numbered::new(ty, at))
            }),
        };
        check(&gpu, &text, ty, "it", give).expect(&text);
    });
}

gpu_struct! {
    struct Pair { a: f32, b: f32 }
    struct Point { a: Vec3, b: u32 }
    struct Floats { a: [f32; 3], b: f32, pad: [f32; 12] }
    struct Nested { a: f32, b: [Pair; 2], c: Pair, pad: [f32; 9] }
    struct Turns { a: Mat2, b: Mat3, c: Mat3x2, pad: [f32; 6] }
    struct Deep { a: [[Vec2; 2]; 2], b: [Point; 2], c: IVec4 }
    struct Square { a: Mat4 }
}

/// What a shader's author might write for `ty`. Offsets stay Rust's, to say what is meant.
fn variation(ty: Ty, random: &mut Rng, is_faithful: &mut bool) -> Ty {
    match *ty {
        Layout::Array { element, len } => {
            leak(Layout::Array { element: variation(element, random, is_faithful), len })
        }
        Layout::Struct { fields, size, .. } => {
            let mut fields = Vec::from_iter(fields.iter().map(|field| Field {
                layout: variation(field.layout, random, is_faithful),
                ..*field
            }));
            let change = random.u8(..8);
            match change {
                0 => random.shuffle(&mut fields),
                1 | 2 => fields.retain(|field| field.name != "pad"),
                3 if fields.len() > 1 => _ = fields.remove(random.usize(..fields.len())),
                _ => {}
            }
            *is_faithful &= change > 3;
            new_struct(random, size, fields)
        }
        _ => ty,
    }
}

/// Binds a buffer of `T` to a block that was written for it, more or less well.
fn try_binding<T: Element>(gpu: &Gpu, random: &mut Rng) -> bool {
    let (mut is_faithful, mut text) = (true, String::new());
    let element = variation(T::LAYOUT, random, &mut is_faithful);
    let (kind, layout) = match random.u8(..8) {
        0 => ("uniform", "std140"),
        1 => ("buffer", "std140"),
        2 => ("buffer", "std430, row_major"),
        _ => ("buffer", "std430"),
    };
    let array = leak(Layout::Array { element, len: 3 });
    let (ty, path, len, members) = match (random.u8(..4), element) {
        (0, Layout::Struct { fields, .. }) => (element, "", 1, members(fields, &mut text)),
        (1, _) => (element, "it", 1, declare(element, "it", &mut text) + ";"),
        (2, _) if kind == "buffer" => (array, "it", 3, declare(element, "it[]", &mut text) + ";"),
        _ => (array, "it", 3, declare(array, "it", &mut text) + ";"),
    };
    text += &format!("layout({layout}, binding = 0) {kind} B {{ {members} }};");
    let words = gpu.buffer(&Vec::from_iter((0..len * size(T::LAYOUT)).map(word))).unwrap();
    let buffer: Buffer<T> = words.cast().unwrap();
    let Err(error) = check(gpu, &text, ty, path, |launch| _ = launch.bind("B", &buffer)) else {
        return true;
    };
    assert_eq!(error.kind(), ErrorKind::Mismatch, "{error}\n{text}");
    assert!(!is_faithful || layout != "std430" || !T::LAYOUT.fills_its_stride(), "{error}\n{text}");
    false
}

#[test]
fn a_buffer_that_is_accepted_reads_right_and_a_faithful_block_accepts_it() {
    macro_rules! bindings {
        ($($ty:ty),*) => { [$(try_binding::<$ty> as fn(&Gpu, &mut Rng) -> bool),*] };
    }
    let bindings = bindings!(
        f32, IVec2, Vec3, UVec4, Mat2, Mat3, Mat4x2, [u32; 3], [Vec2; 2], [Pair; 2], Pair, Point,
        Floats, Nested, Turns, Deep, Square
    );
    let (gpu, mut outcomes) = (gpu(), [0; 2]);
    each_seed(80, |random| {
        outcomes[usize::from(random.choice(bindings).unwrap()(&gpu, random))] += 1
    });
    let [refused, accepted] = outcomes;
    assert!(
        refused * 10 > accepted && accepted * 10 > refused,
        "{accepted} accepted, {refused} refused"
    );
}
