//! Checks launches against a signature that is written by hand, with no driver.

use super::bind_buffer::Span;
use super::*;
use crate::compute::command::Pieces;
use crate::compute::kernel::Signature;
use crate::compute::reflect::{Array, Block, BlockKind, Interface, Member, Uniform};
use crate::compute::track::Access;
use crate::error::ErrorKind::{self, *};
use crate::info::Limits;
use crate::source::{Dialect, Expanded, Source};
use crate::types::{F16, Scalar, ValueType, Vec4};

const PARAMETERS: &str = "
    const int TAPS = 4;
    uniform float gain, weights[TAPS], unused;
    layout(std140) uniform Step { uint amount; };
    #ifdef LOUD
    uniform float boost;
    #endif
    void main() { float level = gain; }";

const BLOCKS: &str = "
    layout(std430, binding = 0) readonly buffer In { uint given[]; };
    layout(std430, binding = 1) buffer Out { uint count; uint items[]; } list;";

fn member(name: &str, offset: usize, array: Option<Array>) -> Member {
    let (name, ty) = (name.to_owned(), ValueType::new(Scalar::Uint, 1, 1));
    Member { name, ty, offset, array, outer_array: None, matrix_stride: 0, row_major: false }
}

fn block(name: &str, kind: BlockKind, binding: u32, members: Vec<Member>) -> Block {
    let last = members.last().unwrap();
    let (size, full_size) = if last.is_unsized() { (last.offset, last.end()) } else { (16, 16) };
    Block { name: name.to_owned(), instance: None, kind, binding, size, members, full_size }
}

fn signature(text: &str, blocks: Vec<Block>, uniforms: Vec<Uniform>) -> Signature {
    let source = Expanded::prepare(&Source::new(text), Dialect::default(), &|_| false).unwrap().1;
    let interface = Interface { local_size: [64, 1, 1], blocks, uniforms, textures: Vec::new() };
    Signature::new("test", interface, source, &Limits::portable()).unwrap()
}

/// `PARAMETERS`, as a driver reports it that has dropped `unused` and half of `weights`.
fn with_parameters() -> Signature {
    let float = |name: &str, location, array_len| {
        let ty = ValueType::new(Scalar::Float, 1, 1);
        Uniform { name: name.to_owned(), ty, location, array_len }
    };
    let step = block("Step", BlockKind::Uniform, 0, vec![member("amount", 0, None)]);
    signature(PARAMETERS, vec![step], vec![float("gain", 0, None), float("weights", 1, Some(2))])
}

/// `BLOCKS` after `head`, as a driver reports it.
fn with_blocks(head: &str) -> Signature {
    let words = Some(Array { len: None, stride: 4 });
    let list = vec![member("count", 0, None), member("items", 4, words)];
    let blocks = vec![
        block("In", BlockKind::Storage, 0, vec![member("given", 0, words)]),
        block("Out", BlockKind::Storage, 1, list),
    ];
    signature(&format!("{head}{BLOCKS}"), blocks, Vec::new())
}

/// Gives `test` the arguments of a new launch, and returns the values that it leaves.
fn launch(signature: &Signature, test: impl FnOnce(&mut Arguments<'_>)) -> ArgumentValues {
    let (mut values, mut progress) = (ArgumentValues::blank(signature), Progress::default());
    test(&mut Arguments { signature, values: &mut values, progress: &mut progress });
    values
}

fn set<T: Element>(arguments: &mut Arguments<'_>, name: &str, items: &[T]) -> Result<()> {
    arguments.set(KeyRef::Name(name), Value::of(items))
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T>, kind: ErrorKind, part: &str) {
    let error = outcome.err().expect("it was accepted");
    assert!(error.kind() == kind && error.to_string().contains(part), "{error:?}");
}

#[test]
fn a_launch_passes_once_every_active_parameter_is_set() {
    let signature = with_parameters();
    let values = launch(&signature, |arguments| {
        assert_refused(arguments.check(), Missing, "float gain is not set");
        set(arguments, "gain", &[0.5f32]).unwrap();
        set(arguments, "weights", &[1f32]).unwrap();
        assert_refused(arguments.check(), Missing, "weights[1] is not set");
        set(arguments, "weights[1]", &[2f32, 3.0, 4.0]).unwrap();
        assert_refused(arguments.check(), Missing, "amount of uniform block Step is not set");
        set(arguments, "amount", &[7i32]).unwrap();
        arguments.check().unwrap();
    });
    assert_eq!(values.words[signature.parameters.bit_words..], [0.5, 1.0, 2.0].map(f32::to_bits));
    assert_eq!(values.block_words, [7, 0, 0, 0]);
}

#[test]
fn a_value_that_does_not_fit_is_refused_and_unsets_the_old_one() {
    launch(&with_parameters(), |arguments| {
        assert_refused(set(arguments, "weights", &[0f32; 5]), OutOfRange, "it has 4 elements");
        assert_refused(set(arguments, "amount", &[-1i32]), OutOfRange, "cannot hold -1");
        set(arguments, "gain", &[1f32]).unwrap();
        assert_refused(set(arguments, "gain", &[1u32]), Mismatch, "it is float");
        assert_refused(arguments.check(), Missing, "float gain is not set");
    });
}

#[test]
fn a_key_must_be_declared_in_some_branch() {
    launch(&with_parameters(), |arguments| {
        set(arguments, "unused", &[1f32]).unwrap();
        set(arguments, "boost", &[1f32]).unwrap();
        assert_refused(set(arguments, "gian", &[1f32]), UnknownName, "did you mean \"gain\"?");
        for word in ["level", "main", "TAPS", "LOUD"] {
            assert_refused(set(arguments, word, &[1f32]), UnknownName, word);
        }
    });
    let blocks = with_blocks("");
    assert_eq!(["In", "Out", "list"].map(|name| blocks.slot_named(name)), [0, 1, 1].map(Some));
    assert_refused(blocks.bind_to_nothing(KeyRef::Name("given")), UnknownName, "bind \"In\"");
    assert_refused(blocks.bind_to_nothing(KeyRef::Index(2)), UnknownName, "binding 2");
    launch(&blocks, |arguments| assert_refused(arguments.check(), Missing, "In is not bound"));
}

#[test]
fn a_block_counts_as_read_only_where_that_is_certain() {
    let is_read =
        |head| Vec::from_iter(with_blocks(head).slots.iter().map(|it| it.access == Access::Read));
    assert_eq!(is_read(""), [true, false]);
    assert_eq!(is_read("#define readonly\n"), [false, false]);
    assert_eq!(is_read("#ifdef FAST\n#define readonly\n#endif\n"), [true, false]);
    // Only the driver knows whether it defines this macro.
    assert_eq!(is_read("#ifdef GL_ARM_new_thing\n#define readonly\n#endif\n"), [false, false]);
}

#[test]
fn an_element_type_must_fit_its_block() {
    let blocks = with_blocks("");
    blocks.check_element(0, ElementType::of::<u32>()).unwrap();
    blocks.check_element(0, ElementType::of::<F16>()).unwrap();
    assert_refused(blocks.check_element(0, ElementType::of::<f32>()), Mismatch, "cast to u32");
    assert_refused(blocks.check_element(0, ElementType::of::<Vec4>()), Mismatch, "stride of 4");
}

#[test]
fn a_slice_is_checked_for_its_place_and_length() {
    let blocks = with_blocks("");
    let span = |offset, len| Span { offset, len, data_end: 1001, capacity: 1008 };
    assert_eq!(blocks.bound_size(1, span(256, 8)).unwrap(), 8);
    assert_eq!(
        blocks.bound_size(1, span(256, 4)).unwrap(),
        0,
        "a header alone needs a placeholder"
    );
    assert_refused(blocks.bound_size(1, span(256, 0)), Mismatch, "at least 4 bytes");
    assert_refused(blocks.bound_size(1, span(128, 8)), Misaligned, "multiple of 256");
    let huge = Span { offset: 0, len: 1 << 28, data_end: 1 << 28, capacity: 1 << 28 };
    assert_refused(blocks.bound_size(1, huge), Limit, "134217728");

    assert_eq!(blocks.len_in_whole_words(0, span(0, 9)).unwrap(), 12);
    assert_eq!(blocks.len_in_whole_words(1, span(0, 1001)).unwrap(), 1004);
    assert_refused(blocks.len_in_whole_words(1, span(0, 9)), Mismatch, "elements after the slice");
}

#[test]
fn a_size_becomes_whole_groups_and_is_split_past_the_limit() {
    let blocks = with_blocks("");
    let size = |x| grid::Size { axes: [x, 1, 1], unit: Unit::Invocations, flush_every: None };
    let grid = |x| grid::direct(&blocks, size(x));
    assert!(matches!(grid(0), Ok(Grid::Empty)));
    assert!(matches!(grid(65), Ok(Grid::Whole([2, 1, 1]))));
    let split = Pieces { groups: [65_536, 1, 1], piece: [65_535, 1, 1], flushes_each: false };
    assert!(matches!(grid(64 << 16), Ok(Grid::Pieces(pieces)) if pieces == split));
    assert_refused(grid(-1), OutOfRange, "-1 x 1 x 1");
    assert_refused(grid((1 << 32) + 1), OutOfRange, "2^32");
}
