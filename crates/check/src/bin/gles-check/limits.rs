//! Holds a kernel and its launch to a device's limits.

use crate::arguments::{BLOCKS, TEXTURES, buffer_size, find, of_kind};
use crate::diagnostic::Diagnostic;
use crate::flags::Flags;
use gles_compute::info::Limits;
use gles_compute::{SourceLine, SourceMap};
use gles_compute_check::ResourceKind::{self, *};
use gles_compute_check::{Program, Resource};

/// How far to look for the line that a limit is about.
const SEARCHED_LINES: u32 = 5000;

/// How much of one thing a kernel needs.
struct Need {
    amount: u64,
    limit: u64,
    what: String,
    /// A word on the line that asks for it.
    word: String,
}

fn need(amount: impl Into<u64>, limit: impl Into<u64>, what: &str, word: &str) -> Need {
    Need { amount: amount.into(), limit: limit.into(), what: what.into(), word: word.into() }
}

fn exceeded(needs: Vec<Need>, program: &Program, map: Option<&SourceMap>) -> Vec<Diagnostic> {
    let describe = |Need { amount, limit, what, word }| {
        let line = map.and_then(|map| line_with(map, &word));
        let message = format!("{} needs {amount} {what}, and the limit is {limit}", program.name());
        Diagnostic::limit(line, message)
    };
    needs.into_iter().filter(|need| need.amount > need.limit).map(describe).collect()
}

/// The first line whose code has the name that `path` starts with. SPIR-V keeps no line for a
/// declaration.
fn line_with(map: &SourceMap, path: &str) -> Option<SourceLine> {
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
    let name = path.split(is_separator).next().filter(|name| !name.is_empty())?;
    (1..SEARCHED_LINES).filter_map(|number| map.locate(number)).find(|line| {
        let code = line.text.split("//").next().unwrap_or_default();
        !code.trim_start().starts_with(['*', '/']) && code.split(is_separator).any(|it| it == name)
    })
}

fn block_size(block: &Resource, size: u64, limits: &Limits) -> Need {
    let limit = match block.kind() {
        UniformBlock => limits.max_uniform_block_size,
        _ => limits.max_storage_block_size,
    };
    need(size, limit, &format!("bytes in `{}`", block.name()), block.name())
}

/// What is past a limit in the kernel itself. As on a driver, only what `main` uses counts.
pub fn of_kernel(program: &Program, map: &SourceMap, limits: &Limits) -> Vec<Diagnostic> {
    let used = |kinds: &[ResourceKind]| -> Vec<&Resource> {
        of_kind(program, kinds).filter(|it| it.is_used()).collect()
    };
    // A sum is blamed on the last resource in it.
    let sum = |kinds: &[ResourceKind], each: fn(&Resource) -> u64, limit: u32, what: &str| {
        let all = used(kinds);
        let amount: u64 = all.iter().map(|it| each(it)).sum();
        need(amount, limit, what, all.last().map_or("", |it| it.name()))
    };
    let scalars = |resource: &Resource| resource.size() as u64 / 4;

    let size = program.local_size();
    let words = ["local_size_x", "local_size_y", "local_size_z"];
    let invocations = size.into_iter().map(u64::from).product::<u64>();
    let widest = words[size.iter().position(|side| *side > 1).unwrap_or(0)];
    let mut needs =
        vec![need(invocations, limits.max_invocations, "invocations in a group", widest)];
    for axis in (0..3).filter(|_| invocations <= limits.max_invocations.into()) {
        let what = format!("invocations in `{}`", words[axis]);
        needs.push(need(size[axis], limits.max_local_size[axis], &what, words[axis]));
    }
    let shared = program.shared_bytes() as u64;
    needs.push(need(shared, limits.max_shared_memory_size, "bytes of shared memory", "shared"));
    for (kind, what, most, bindings) in [
        (StorageBlock, "storage blocks", limits.max_storage_blocks, limits.max_storage_bindings),
        (UniformBlock, "uniform blocks", limits.max_uniform_blocks, limits.max_uniform_bindings),
        (
            AtomicCounters,
            "atomic counter buffers",
            limits.max_atomic_counter_buffers,
            limits.max_atomic_counter_bindings,
        ),
        (Image, "images", limits.max_images, limits.max_image_units),
        (Sampler, "samplers", limits.max_samplers, limits.max_texture_units),
    ] {
        needs.push(sum(&[kind], |_| 1, most, what));
        // A compiler checks the binding of every declaration, used or not.
        let highest = of_kind(program, &[kind]).map(|it| (it.binding(), it.name())).max();
        if let Some((Some(highest), name)) = highest {
            let what = format!("bindings for {what}, since `{name}` has binding {highest}");
            needs.push(need(u64::from(highest) + 1, bindings, &what, name));
        }
    }
    if !used(&[Image]).is_empty() && !used(&[StorageBlock]).is_empty() {
        let what = "images and storage blocks together";
        needs.push(sum(&[Image, StorageBlock], |_| 1, limits.max_output_resources, what));
    }
    let what = "uniform components outside blocks";
    needs.push(sum(&[Uniform], scalars, limits.max_uniform_components, what));
    // Counting stops far past any device's limit, since an array may have billions.
    let counters = |resource: &Resource| resource.scalars().take(1 << 20).count() as u64;
    needs.push(sum(&[AtomicCounters], counters, limits.max_atomic_counters, "atomic counters"));
    needs.extend(used(BLOCKS).into_iter().map(|it| block_size(it, it.size() as u64, limits)));
    let mut diagnostics = exceeded(needs, program, Some(map));
    diagnostics.extend([StorageBlock, Image].iter().flat_map(|it| clash(&used(&[*it]), map)));
    diagnostics
}

/// GL cannot move a storage block or an image, and one that states no binding has binding 0. Two
/// that both state it share it on purpose.
fn clash(resources: &[&Resource], map: &SourceMap) -> Option<Diagnostic> {
    let mut at_zero: Vec<_> =
        resources.iter().filter(|it| it.binding().unwrap_or(0) == 0).collect();
    at_zero.sort_by_key(|it| it.name());
    (at_zero.len() > 1).then_some(())?;
    // SPIR-V does not tell a stated zero from none.
    let unbound = at_zero
        .iter()
        .find_map(|it| line_with(map, it.name()).filter(|line| !line.text.contains("binding")))?;
    let (first, second) = (at_zero[0].name(), at_zero[1].name());
    Some(Diagnostic::binding(unbound, format!("`{first}` and `{second}` are both at binding 0")))
}

/// What is past a limit in the buffers and textures that the flags describe. The count of groups
/// has no limit, since `gles-compute` splits a large launch.
pub fn of_launch(program: &Program, flags: &Flags, limits: &Limits) -> Vec<Diagnostic> {
    let mut needs = Vec::new();
    for flag in &flags.buffer {
        if let Some(block) = find(program, BLOCKS, &flag.name).filter(|it| it.stride().is_some()) {
            needs.extend(buffer_size(block, flag).map(|size| block_size(block, size, limits)));
        }
    }
    for flag in &flags.texture {
        let Some(texture) = find(program, TEXTURES, &flag.name) else { continue };
        let most = match texture.type_name() {
            ty if ty.ends_with("Buffer") => continue,
            ty if ty.ends_with("3D") => [limits.max_3d_texture_size; 3],
            _ => [limits.max_texture_size, limits.max_texture_size, limits.max_array_layers],
        };
        for (axis, name) in ["width", "height", "depth"].into_iter().enumerate() {
            let what = format!("texels in the {name} of `{}`", flag.name);
            needs.push(need(flag.size[axis], most[axis], &what, ""));
        }
    }
    exceeded(needs, program, None)
}
