//! State queries, fences, queries, and the state that only drawing uses.

use super::*;
use gles_compute::gl;

const SAMPLES: GLenum = GL_ANY_SAMPLES_PASSED;
const ADD: GLenum = GL_FUNC_ADD;
const COMPLETE: GLenum = GL_SYNC_GPU_COMMANDS_COMPLETE;
const STATE: [GLenum; 3] = [GL_VIEWPORT, GL_COMPRESSED_TEXTURE_FORMATS, GL_PROGRAM_BINARY_FORMATS];
const INDEXED: [GLenum; 6] = [
    GL_SHADER_STORAGE_BUFFER_SIZE,
    GL_MAX_COMPUTE_WORK_GROUP_SIZE,
    GL_IMAGE_BINDING_LAYER,
    GL_COLOR_WRITEMASK,
    GL_SAMPLE_MASK_VALUE,
    GL_VERTEX_BINDING_OFFSET,
];

/// Defines wrappers that pass a new fence as their first argument.
macro_rules! with_fence {
    ($($name:ident($($argument:ident: $ty:ty),*))*) => {$(
        fn $name($($argument: $ty),*) {
            let fence = fence_sync(COMPLETE, 0).unwrap();
            _ = gl::$name(&fence, $($argument),*);
            gl::delete_sync(fence);
        }
    )*};
}

with_fence! {
    is_sync()
    client_wait_sync(flags: GLbitfield, timeout: u64)
    wait_sync(flags: GLbitfield, timeout: u64)
    get_synciv(pname: GLenum, values: &mut [GLint])
}

pub const CALLS: &[Call] = calls! { |scene, dice|
    get_error();
    get_graphics_reset_status();
    get_string(GL_VERSION);
    get_stringi(GL_EXTENSIONS, 0u32);
    get_booleanv<4>(dice.any(&STATE));
    get_integerv<4>(dice.any(&STATE));
    get_integer64v<4>(dice.any(&STATE));
    get_floatv<4>(dice.any(&STATE));
    get_integer_list(GL_COMPRESSED_TEXTURE_FORMATS);
    get_booleani_v<4>(dice.any(&INDEXED), 0u32);
    get_integeri_v<4>(dice.any(&INDEXED), 0u32);
    get_integer64i_v<4>(dice.any(&INDEXED), 0u32);
    enable(dice.any(&[GL_SCISSOR_TEST, GL_BLEND, GL_RASTERIZER_DISCARD, GL_DEBUG_OUTPUT]));
    disable(GL_SCISSOR_TEST);
    is_enabled(GL_BLEND);
    enablei(GL_BLEND, 0u32);
    disablei(GL_BLEND, 0u32);
    is_enabledi(GL_BLEND, 0u32);
    hint(GL_GENERATE_MIPMAP_HINT, GL_NICEST);
    debug_message_control(GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, words(2), true);
    pop_debug_group();

    flush();
    finish();
    fence_sync(COMPLETE, 0u32);
    is_sync();
    client_wait_sync(GL_SYNC_FLUSH_COMMANDS_BIT, Keep(dice.any(&[0, 1 << 63, u64::MAX])));
    wait_sync(0u32, Keep(dice.any(&[GL_TIMEOUT_IGNORED, 0])));
    get_synciv(GL_SYNC_STATUS, ints(1));

    gen_queries(words(2));
    is_query(scene.query);
    delete_queries(one(scene.query));
    begin_query(dice.any(&[SAMPLES, GL_TIME_ELAPSED_EXT, GL_PRIMITIVES_GENERATED]), name(gen_queries));
    end_query(SAMPLES) after { begin_query(SAMPLES, scene.query) };
    query_counter_ext(name(gen_queries), GL_TIMESTAMP_EXT);
    get_queryiv<1>(SAMPLES, GL_CURRENT_QUERY);
    get_query_objectuiv<1>(scene.query, GL_QUERY_RESULT);
    get_query_objectui64v_ext<1>(scene.query, GL_QUERY_RESULT);

    gen_vertex_arrays(words(2));
    is_vertex_array(1u32);
    delete_vertex_arrays(one(name(gen_vertex_arrays)));
    bind_vertex_array(name(gen_vertex_arrays));
    gen_transform_feedbacks(words(2));
    is_transform_feedback(1u32);
    delete_transform_feedbacks(one(name(gen_transform_feedbacks)));
    bind_transform_feedback(GL_TRANSFORM_FEEDBACK, name(gen_transform_feedbacks));
    begin_transform_feedback(GL_POINTS);
    pause_transform_feedback();
    resume_transform_feedback();
    end_transform_feedback();

    blend_barrier();
    blend_color(0f32, 0f32, 0f32, 0f32);
    blend_equation(ADD);
    blend_equationi(0u32, ADD);
    blend_equation_separate(ADD, ADD);
    blend_equation_separatei(0u32, ADD, ADD);
    blend_func(GL_ONE, GL_ONE);
    blend_funci(0u32, GL_ONE, GL_ONE);
    blend_func_separate(GL_ONE, GL_ONE, GL_ONE, GL_ONE);
    blend_func_separatei(0u32, GL_ONE, GL_ONE, GL_ONE, GL_ONE);
    color_mask(true, true, true, true);
    color_maski(0u32, true, true, true, true);
    cull_face(GL_BACK);
    front_face(GL_CW);
    depth_func(GL_LESS);
    depth_mask(true);
    depth_rangef(0f32, 1f32);
    line_width(1f32);
    min_sample_shading(1f32);
    patch_parameteri(GL_PATCH_VERTICES, 3);
    polygon_offset(0f32, 0f32);
    primitive_bounding_box(0f32, 0f32, 0f32, 0f32, 1f32, 1f32, 1f32, 1f32);
    sample_coverage(1f32, false);
    sample_maski(0u32, 1u32);
    stencil_func(GL_LESS, 0, 1u32);
    stencil_func_separate(GL_BACK, GL_LESS, 0, 1u32);
    stencil_mask(1u32);
    stencil_mask_separate(GL_BACK, 1u32);
    stencil_op(GL_KEEP, GL_KEEP, GL_KEEP);
    stencil_op_separate(GL_BACK, GL_KEEP, GL_KEEP, GL_KEEP);
};
