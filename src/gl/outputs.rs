//! Gives output memory to the queries that take no length, whose arguments imply how much they write.

use crate::sys::gl::*;
use crate::wrap::convert;

/// Four times the largest answer that is not a list, which is a 4x4 matrix.
const ROOM: usize = 64;

fn first<T: Copy + Default, const N: usize>(values: &[T]) -> [T; N] {
    std::array::from_fn(|index| values.get(index).copied().unwrap_or_default())
}

/// Whether the registry has this name, so that the size of its answer is known.
fn is_known(command: &'static str, pname: GLenum) -> bool {
    const KNOWN: &[u16] = &include!(concat!(env!("OUT_DIR"), "/gl_enums.rs"));
    let known = u16::try_from(pname).is_ok_and(|pname| KNOWN.binary_search(&pname).is_ok());
    // Mesa 22.3 crashes on these in a driver that lacks their extensions.
    let crashes = matches!(
        pname,
        GL_DEVICE_UUID_EXT | GL_DRIVER_UUID_EXT | GL_DEVICE_LUID_EXT | GL_DEVICE_NODE_MASK_EXT
    );
    let has_no_bound = pname == GL_SUPPORTED_MULTISAMPLE_MODES_AMD;
    convert::permits(command, known && !crashes && !has_no_bound)
}

/// Runs a query that writes a few values, and gives the first `N`.
pub(super) fn few<T: Copy + Default, const N: usize>(query: impl FnOnce(*mut T)) -> [T; N] {
    let mut room = [T::default(); ROOM];
    query(room.as_mut_ptr());
    first(&room)
}

/// Like [`few`], but skips a `pname` whose answer has an unknown size.
pub(super) fn named<T: Copy + Default, const N: usize>(
    command: &'static str,
    pname: GLenum,
    query: impl FnOnce(*mut T),
) -> [T; N] {
    if is_known(command, pname) { few(query) } else { first(&[]) }
}

/// Runs a query that writes `count` values. If the count is not positive, the query is not run.
pub(super) fn list<T: Copy + Default>(count: GLint, query: impl FnOnce(*mut T)) -> Vec<T> {
    let Ok(count @ 1..) = usize::try_from(count) else { return Vec::new() };
    let mut room = vec![T::default(); count + ROOM];
    query(room.as_mut_ptr());
    room.truncate(count);
    room
}

fn list_length(pname: GLenum) -> Option<GLint> {
    let [count] = super::get_integerv(match pname {
        GL_COMPRESSED_TEXTURE_FORMATS => GL_NUM_COMPRESSED_TEXTURE_FORMATS,
        GL_PROGRAM_BINARY_FORMATS => GL_NUM_PROGRAM_BINARY_FORMATS,
        GL_SHADER_BINARY_FORMATS => GL_NUM_SHADER_BINARY_FORMATS,
        _ => return None,
    });
    Some(count)
}

/// Like [`named`], for a `glGet*` query, whose answer may be a list.
pub(super) fn state<T: Copy + Default, const N: usize>(
    command: &'static str,
    pname: GLenum,
    query: impl FnOnce(*mut T),
) -> [T; N] {
    match list_length(pname) {
        Some(count) => first(&list(count, query)),
        None => named(command, pname, query),
    }
}

/// Calls [`glGetIntegerv`] for one of the lists: `GL_COMPRESSED_TEXTURE_FORMATS`,
/// `GL_PROGRAM_BINARY_FORMATS` or `GL_SHADER_BINARY_FORMATS`. Any other name is skipped, and gives
/// an empty list.
pub fn get_integer_list(pname: GLenum) -> Vec<GLint> {
    let count = convert::or_refuse("glGetIntegerv", list_length(pname)).unwrap_or(0);
    // SAFETY: there is room for as many values as the driver says the list has.
    list(count, |values| unsafe { glGetIntegerv(pname, values) })
}

/// Reads a string into a buffer that grows until it fits. Some drivers report wrong lengths, so the
/// string ends at its NUL.
pub(super) fn text(mut query: impl FnMut(GLsizei, *mut GLchar)) -> String {
    const MOST: usize = 1 << 26;
    let mut capacity = 256;
    loop {
        let mut room = vec![0u8; capacity];
        query(capacity as GLsizei, room.as_mut_ptr().cast());
        let len = room.iter().position(|byte| *byte == 0).unwrap_or(capacity);
        if len + 1 < capacity || capacity >= MOST {
            return String::from_utf8_lossy(&room[..len]).into_owned();
        }
        capacity *= 8;
    }
}
