//! Buffers, their mappings, and dispatches.

use super::*;

const TARGET: GLenum = GL_COPY_WRITE_BUFFER;

fn map(access: GLbitfield) {
    new_buffer(TARGET);
    map_buffer_range(TARGET, 16, 128, access);
}

/// What a kernel does with its bindings and counts is trusted, so this one does nothing, once.
fn prepare_dispatch() {
    use_program(0);
    bind_program_pipeline(0);
    use_program(create_shader_programv(GL_COMPUTE_SHADER, &[EMPTY_KERNEL]));
    bind_buffer(GL_DISPATCH_INDIRECT_BUFFER, 0);
    new_buffer(GL_DISPATCH_INDIRECT_BUFFER);
}

pub const CALLS: &[Call] = calls! { |scene, dice|
    gen_buffers(words(2));
    is_buffer(scene.buffer);
    delete_buffers(one(scene.buffer));
    bind_buffer(dice.any(&BUFFER_TARGETS), scene.buffer);
    bind_buffer_base(GL_SHADER_STORAGE_BUFFER, 0u32, scene.buffer);
    bind_buffer_range(dice.any(&[GL_SHADER_STORAGE_BUFFER, GL_UNIFORM_BUFFER, GL_ATOMIC_COUNTER_BUFFER]), 0u32, scene.buffer, 0isize, 64isize);
    buffer_data(TARGET, words(64), GL_DYNAMIC_COPY);
    // A size between these would be allocated and cleared.
    buffer_data_size(TARGET, Keep(dice.any(&[256, 0, -1, isize::MIN, isize::MAX, isize::MAX - 63])), GL_DYNAMIC_COPY);
    buffer_sub_data(TARGET, 16isize, words(4));
    copy_buffer_sub_data(dice.any(&[GL_COPY_READ_BUFFER, TARGET]), TARGET, 0isize, 64isize, 16isize);
    get_buffer_parameteriv<1>(TARGET, GL_BUFFER_SIZE);
    get_buffer_parameteri64v<1>(TARGET, GL_BUFFER_MAP_LENGTH);
    map_buffer_range(TARGET, 16isize, 16isize, dice.any(&[GL_MAP_READ_BIT, GL_MAP_WRITE_BIT])) after { new_buffer(TARGET); };
    flush_mapped_buffer_range(TARGET, 16isize, 16isize) after { map(GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT) };
    read_mapped(TARGET, 16usize, words(4)) after { map(GL_MAP_READ_BIT) };
    write_mapped(TARGET, 16usize, words(4)) after { map(GL_MAP_WRITE_BIT) };
    unmap_buffer(TARGET) after { map(GL_MAP_READ_BIT) };
    dispatch_compute(Keep(dice.any(&[1, 0, 65_536, 1 << 31, u32::MAX])), Keep(dice.any(&[1, 65_536, u32::MAX])), Keep(2)) after { prepare_dispatch() };
    dispatch_compute_indirect(16isize) after { prepare_dispatch() };
    memory_barrier(GL_ALL_BARRIER_BITS);
    memory_barrier_by_region(GL_ALL_BARRIER_BITS);
};
