//! Compares a buffer's element type with a block's reflected layout.
//!
//! The buffer's elements lie end to end from the block's start, and three rules must hold:
//!
//! 1. Each array in the block has the same stride as the Rust array or buffer that lies under it.
//! 2. A field that has the same name on both sides is at the same offset.
//! 3. Every number in the block lies on a Rust number of the same type.

use super::advice::{fitting_value_type, std430_stride, type_that_fits};
use crate::compute::kernel::split_index;
use crate::compute::reflect::{Array, Block, BlockKind, Member};
use crate::error::{Error, Result, ensure, error};
use crate::types::layout::Layout;
use crate::types::{Scalar, ValueType};

/// Checks that a buffer of `element`s fits `block`. An error also names a type that does.
pub(super) fn check(block: &Block, element: &Layout) -> Result<()> {
    compare(block, element).map_err(|error| {
        Error::new(error.kind(), format_args!("{error}; {}", type_that_fits(block)))
    })
}

/// The same check, with an error that says only what differs.
pub(super) fn compare(block: &Block, element: &Layout) -> Result<()> {
    let record = element.innermost().0;
    match record {
        Layout::Word => return Ok(()),
        Layout::Narrow { name, .. } => {
            ensure!(
                is_packed_words(block),
                Mismatch,
                "GLSL has no {name}, and packs it only in uint words with no padding"
            );
            return Ok(());
        }
        _ => ensure!(element.size() > 0, Mismatch, "{element} is empty"),
    }
    for members in block.members.chunk_by(|one, next| head(&one.name) == head(&next.name)) {
        let record_start = members[0].offset - members[0].offset % record.size();
        for member in members {
            arrays(block, member)
                .try_for_each(|array| check_stride(block, member, &array, element))?;
            check_name(member, record, record_start)?;
            check_numbers(member, element)?;
        }
    }
    Ok(())
}

/// Whether the block is `uint`s or vectors of them, with nothing between them.
fn is_packed_words(block: &Block) -> bool {
    let is_tight = |member: &Member| {
        arrays(block, member)
            .all(|array| array.path != member.name || array.stride == 4 * member.ty.components())
    };
    fitting_value_type(block).is_some_and(|ty| ty.scalar == Scalar::Uint)
        && block.members.iter().all(is_tight)
}

/// The `items[0]` of `items[0].position`.
fn head(path: &str) -> &str {
    path.split_once('.').map_or(path, |(head, _)| head)
}

/// An array in the block.
struct BlockArray<'a> {
    path: &'a str,
    stride: usize,
    /// A byte of its first element, and one of its last.
    ends: [usize; 2],
}

/// The arrays that a member is, or is in.
fn arrays<'a>(block: &'a Block, member: &'a Member) -> impl Iterator<Item = BlockArray<'a>> {
    let (name, first) = (&*member.name, member.offset);
    let reflected = [(split_index(name).0, member.outer_array), (name, member.array)];
    let reflected = reflected.into_iter().filter_map(move |(path, array)| {
        let Array { len, stride } = array.filter(|array| array.len != Some(1))?;
        let span = len.map_or(usize::MAX, |len| (len - 1).saturating_mul(stride));
        Some(BlockArray { path, stride, ends: [first, first.saturating_add(span)] })
    });
    // Other arrays of structs are listed element by element, so the second shows the stride.
    let listed = name.match_indices("[1]").filter_map(move |(at, _)| {
        let twin = format!("{}[0]{}", &name[..at], &name[at + 3..]);
        let twin = block.members.iter().find(|other| other.name == twin)?;
        let last = block.members.iter().rfind(|other| other.name.starts_with(&name[..=at]))?;
        let stride = first.checked_sub(twin.offset)?;
        Some(BlockArray { path: &name[..at], stride, ends: [twin.offset, last.offset] })
    });
    reflected.chain(listed)
}

/// The Rust field at a member's path, found in two ways: with `record` as the whole block, and with
/// `record` as one of the block's structs.
fn named<'a>(path: &str, record: &'a Layout) -> [Option<(usize, &'a Layout)>; 2] {
    let within = Some(&path[head(path).len()..]).filter(|rest| !rest.is_empty());
    [record.find(&format!(".{path}")), within.and_then(|rest| record.find(rest))]
}

fn check_stride(
    block: &Block,
    member: &Member,
    array: &BlockArray<'_>,
    element: &Layout,
) -> Result<()> {
    let BlockArray { path, stride, ends: [first, last] } = *array;
    let size = element.size();
    let mut step = element;
    if first / size == last / size {
        let record = element.innermost().0;
        let [as_block, as_struct] = named(path, record);
        match as_struct.or(as_block).unwrap_or(element.part_around(first % size, last % size)).1 {
            Layout::Array { element, .. } => step = element,
            // The GLSL struct has the same field names as the Rust one, so compare their strides.
            _ if path == head(path) && named(&member.name, record)[1].is_some() => step = record,
            _ => return Ok(()),
        }
    }
    let advice = match step {
        _ if stride == step.size() => return Ok(()),
        Layout::Value(ValueType { columns: 1, rows: 3, .. }) if stride == 16 => {
            "; an array of vec3 is padded, so use a four-component vector"
        }
        _ if std430_stride(block, member, path) != step.size() => "",
        _ if block.kind == BlockKind::Uniform => {
            "; std140 pads each element to 16 bytes, so use set, or a std430 buffer block"
        }
        _ => "; std140 pads each element to 16 bytes, so declare the block std430",
    };
    let what = if path == member.name { member.to_string() } else { format!("{path}[]") };
    Err(error!(
        Mismatch,
        "{what} has a stride of {stride} bytes, and Rust's {step} has {}{advice}",
        step.size()
    ))
}

fn check_name(member: &Member, record: &Layout, record_start: usize) -> Result<()> {
    let places = [member.offset, member.offset - record_start];
    let fields = named(&member.name, record).into_iter().zip(places);
    let fields = fields.filter_map(|(field, place)| Some((field?, place)));
    let Some(((offset, field), place)) = fields.max_by_key(|((offset, _), place)| offset == place)
    else {
        return Ok(());
    };
    ensure!(
        offset == place,
        Mismatch,
        "{member} is at byte {place} in the kernel, and at byte {offset} in {record}"
    );
    // A vector may cover several Rust fields. An array or matrix that outgrows its field is padded.
    let has_steps = member.ty.columns > 1 || member.array.is_some_and(|array| array.len.is_some());
    ensure!(
        !has_steps || member.size() <= field.size(),
        Mismatch,
        "{member} takes {} bytes in the kernel, and the {field} in {record} has {}",
        member.size(),
        field.size()
    );
    Ok(())
}

fn check_numbers(member: &Member, element: &Layout) -> Result<()> {
    let size = element.size();
    // If an array's stride is the element's size, checking its first element checks them all.
    let starts = |array: Option<Array>| {
        let distinct = array.filter(|array| array.stride != size);
        let (len, stride) = distinct.map_or((1, 0), |array| (array.len.unwrap_or(1), array.stride));
        (0..len).map(move |index| index * stride)
    };
    let (vectors, components) = member.vectors();
    for outer in starts(member.outer_array) {
        for start in starts(member.array).map(|inner| member.offset + outer + inner) {
            check_matrix(member, start % size, element)?;
            for vector in 0..vectors {
                check_vector(member, start + vector * member.matrix_stride, components, element)?;
            }
        }
    }
    Ok(())
}

/// Where both sides have a matrix, its numbers must mean the same.
fn check_matrix(member: &Member, at: usize, element: &Layout) -> Result<()> {
    let (start, &Layout::Value(ty)) = element.part_around(at, at) else { return Ok(()) };
    if ty.columns == 1 || member.ty.columns == 1 {
        return Ok(());
    }
    ensure!(
        ty == member.ty && !member.row_major && member.matrix_stride == ty.alignment(),
        Mismatch,
        "{member} is {}-major with a stride of {} bytes, and Rust's {ty} is column-major with \
         a stride of {}",
        if member.row_major { "row" } else { "column" },
        member.matrix_stride,
        ty.alignment()
    );
    ensure!(
        start == at,
        Mismatch,
        "{member} is at byte {at} in the kernel, and the {ty} in {element} at byte {start}"
    );
    Ok(())
}

fn check_vector(member: &Member, start: usize, components: usize, element: &Layout) -> Result<()> {
    let size = element.size();
    ensure!(
        size == 4 || start % size + 4 * components <= size,
        Mismatch,
        "{member} at byte {start} lies across two elements of {element}, which has {size} bytes"
    );
    for offset in (start..).step_by(4).take(components) {
        let (wanted, found) = (member.ty.scalar, element.scalar_at(offset % size));
        let is_flag = wanted == Scalar::Bool && matches!(found, Some(Scalar::Int | Scalar::Uint));
        ensure!(
            is_flag || found == Some(wanted),
            Mismatch,
            "the kernel has {member} at byte {offset}, where Rust has {}{}",
            found.map_or("padding".to_owned(), |scalar| ValueType::new(scalar, 1, 1).to_string()),
            if size == 4 { String::new() } else { format!(" in {element}") }
        );
    }
    Ok(())
}
