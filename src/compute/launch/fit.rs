//! Compares a buffer's element type with a block's reflected layout.
//!
//! The elements lie end to end from the block's start, and three rules hold. An array of the
//! kernel's steps as the host's array around it does. A field that both sides name is in one place.
//! Every number that the kernel reads is one of the same type.

use crate::compute::kernel::split_index;
use crate::compute::reflect::{Array, Block, Member};
use crate::error::{Result, ensure, error};
use crate::types::layout::Layout;
use crate::types::{Scalar, ValueType};

pub(super) fn check(block: &Block, element: &Layout) -> Result<()> {
    let record = element.innermost().0;
    match record {
        Layout::Word => return Ok(()),
        Layout::Narrow { name, .. } => {
            return Err(error!(
                Mismatch,
                "GLSL has no {name}; cast the buffer to the block's type, such as u32"
            ));
        }
        _ => ensure!(element.size() > 0, Mismatch, "{element} is empty"),
    }
    for members in block.members.chunk_by(|one, next| head(&one.name) == head(&next.name)) {
        let record_start = members[0].offset - members[0].offset % record.size();
        for member in members {
            arrays(block, member).try_for_each(|array| check_stride(member, &array, element))?;
            check_name(member, record, record_start)?;
            check_numbers(member, element)?;
        }
    }
    Ok(())
}

/// The `items[0]` of `items[0].position`.
fn head(path: &str) -> &str {
    path.split_once('.').map_or(path, |(head, _)| head)
}

/// An array of the kernel's.
struct Steps<'a> {
    path: &'a str,
    stride: usize,
    /// A byte of its first element, and one of its last.
    ends: [usize; 2],
}

/// The arrays that a member is, or is in.
fn arrays<'a>(block: &'a Block, member: &'a Member) -> impl Iterator<Item = Steps<'a>> {
    let (name, first) = (&*member.name, member.offset);
    let reflected = [(split_index(name).0, member.outer_array), (name, member.array)];
    let reflected = reflected.into_iter().filter_map(move |(path, array)| {
        let Array { len, stride } = array.filter(|array| array.len != Some(1))?;
        let span = len.map_or(usize::MAX, |len| (len - 1).saturating_mul(stride));
        Some(Steps { path, stride, ends: [first, first.saturating_add(span)] })
    });
    // Other arrays of structs are listed element by element, so the second shows the stride.
    let listed = name.match_indices("[1]").filter_map(move |(at, _)| {
        let twin = format!("{}[0]{}", &name[..at], &name[at + 3..]);
        let twin = block.members.iter().find(|other| other.name == twin)?;
        let last = block.members.iter().rfind(|other| other.name.starts_with(&name[..=at]))?;
        let stride = first.checked_sub(twin.offset)?;
        Some(Steps { path: &name[..at], stride, ends: [twin.offset, last.offset] })
    });
    reflected.chain(listed)
}

/// The fields that have this path, if `record` is the whole block and if it is one of its structs.
fn named<'a>(path: &str, record: &'a Layout) -> [Option<(usize, &'a Layout)>; 2] {
    let within = Some(&path[head(path).len()..]).filter(|rest| !rest.is_empty());
    [record.find(&format!(".{path}")), within.and_then(|rest| record.find(rest))]
}

fn check_stride(member: &Member, array: &Steps<'_>, element: &Layout) -> Result<()> {
    let Steps { path, stride, ends: [first, last] } = *array;
    let size = element.size();
    let mut step = element;
    if first / size == last / size {
        let record = element.innermost().0;
        let [as_block, as_struct] = named(path, record);
        match as_struct.or(as_block).unwrap_or(element.part_around(first % size, last % size)).1 {
            Layout::Array { element, .. } => step = element,
            // Its structs have the host's fields, so they are meant to be the host's.
            _ if path == head(path) && named(&member.name, record)[1].is_some() => step = record,
            _ => return Ok(()),
        }
    }
    let advice = match step {
        _ if stride == step.size() => return Ok(()),
        Layout::Value(ValueType { columns: 1, rows: 3, .. }) if stride == 16 => {
            "an array of vec3 is padded, so use a four-component vector"
        }
        _ if stride == step.size().next_multiple_of(16) => {
            "use the same type on both sides, and std430: std140 pads every array to 16 bytes"
        }
        _ => "use the same type on both sides, or cast the buffer",
    };
    let what = if path == member.name { member.to_string() } else { format!("{path}[]") };
    Err(error!(
        Mismatch,
        "{what} has a stride of {stride} bytes, and the host's {step} has {}; {advice}",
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
    // A vector may run on into the next field, but this is how std140's padding shows.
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
    // An array that steps by whole elements repeats its first.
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
        "{member} is {}-major with a stride of {} bytes, and the host's {ty} is column-major with \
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
        "{member} at byte {start} lies across two of the host's {element}, which has {size} bytes"
    );
    for offset in (start..).step_by(4).take(components) {
        let (wanted, found) = (member.ty.scalar, element.scalar_at(offset % size));
        let is_flag = wanted == Scalar::Bool && matches!(found, Some(Scalar::Int | Scalar::Uint));
        ensure!(
            is_flag || found == Some(wanted),
            Mismatch,
            "the kernel has {member} at byte {offset}, where the host has {}{}; use the same type on \
             both sides, or cast, to Word for a mixed block",
            found.map_or("padding".to_owned(), |scalar| ValueType::new(scalar, 1, 1).to_string()),
            if size == 4 { String::new() } else { format!(" in {element}") }
        );
    }
    Ok(())
}
