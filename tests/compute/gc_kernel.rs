//! Shaders and their callers in the style of Arm Compute Library's `GCKernel`.

use crate::gpu;
use crate::support::{ADD, assert_computes, assert_error, probe};
use gles_compute::ErrorKind::*;
use gles_compute::sys::gl::*;
use gles_compute::types::{F16, UVec2, Word};
use gles_compute::{Gpu, Kernel, Launch, Source, gl};

const HELPERS: &str = r"
#ifndef HELPERS_H
#define HELPERS_H
#define PARAMS_DECLARATION layout(std140, binding = 0) uniform shader_params
#define TENSOR_DECLARATION(location, block, type, pointer, shift, element_shift, access) \
    layout(std430, binding = location) access buffer block                              \
    {                                                                                   \
        type pointer[];                                                                 \
    };                                                                                  \
    const uint shift = uint(element_shift)

struct ImageAttributes
{
    uint stride_x;
    uint step_x;
    uint stride_y;
    uint step_y;
    uint first_byte;
    uint padding1;
    uint padding2;
    uint padding3;
};

#define ELEMENT(attributes, shift) ((attributes.first_byte \
    + gl_GlobalInvocationID.x * attributes.step_x + gl_GlobalInvocationID.y * attributes.step_y) >> shift)
#endif /* HELPERS_H */
";

const SCALE: &str = r#"
/* A licence comes first, and there is no version. */
layout(local_size_x = LOCAL_SIZE_X, local_size_y = LOCAL_SIZE_Y, local_size_z = LOCAL_SIZE_Z) in;
#include "helpers.h"

#if defined(DATA_TYPE_FP16)
precision mediump float;
#endif

PARAMS_DECLARATION
{
    ImageAttributes src_attrs;
    ImageAttributes dst_attrs;
    float           scale;
    int             bias;
};

#if defined(DATA_TYPE_FP32)
TENSOR_DECLARATION(1, srcBuffer, float, src_ptr, src_shift, 2, readonly);
TENSOR_DECLARATION(2, dstBuffer, float, dst_ptr, dst_shift, 2, writeonly);
void main(void)
{
    dst_ptr[ELEMENT(dst_attrs, dst_shift)] = src_ptr[ELEMENT(src_attrs, src_shift)] * scale + float(bias);
}
#elif defined(DATA_TYPE_FP16)
TENSOR_DECLARATION(1, srcBuffer, uvec2, src_ptr, src_shift, 3, readonly);
TENSOR_DECLARATION(2, dstBuffer, uvec2, dst_ptr, dst_shift, 3, writeonly);
void main(void)
{
    highp uvec2 halves = src_ptr[ELEMENT(src_attrs, src_shift)];
    vec4 four = vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y)) * scale + float(bias);
    dst_ptr[ELEMENT(dst_attrs, dst_shift)] = uvec2(packHalf2x16(four.xy), packHalf2x16(four.zw));
}
#else
#error Data type not supported
#endif
"#;

fn source() -> Source {
    let source = Source::new(SCALE).name("scale").include("helpers.h", HELPERS);
    source.define("LOCAL_SIZE_X", 2).define("LOCAL_SIZE_Y", 1).define("LOCAL_SIZE_Z", 1)
}

fn build(gpu: &Gpu, data_type: &str) -> Kernel {
    gpu.kernel(source().define(data_type, "")).unwrap()
}

/// Sets five of a tensor's eight words.
fn add_tensor(launch: &mut Launch, index: u32, [step_x, step_y, first_byte]: [u32; 3]) {
    for (index, word) in (index..).zip([step_x, step_x, step_y, step_y, first_byte]) {
        launch.set_argument(index, word);
    }
}

/// Maps the inside of a padded 2 x 2 tensor to `2 * x - 1`.
fn assert_scales(gpu: &Gpu, launch: &mut Launch) {
    let src = gpu.buffer(&[0.0, 1.0, 2.0, 0.0, 3.0, 4.0]).unwrap();
    let dst = gpu.zeroed::<f32>(4).unwrap();
    add_tensor(launch, 0, [4, 12, 4]);
    add_tensor(launch, 8, [4, 8, 0]);
    launch.set_argument(17, -1).set_argument(16, 2.0);
    launch.bind(1, &src).bind(2, &dst).run([2, 2]).unwrap();
    assert_eq!(gpu.read(&dst).unwrap(), [1.0, 3.0, 5.0, 7.0]);
}

#[test]
fn a_shader_in_that_style_runs_unchanged_whole_and_sliced() {
    let gpu = gpu();
    let kernel = build(&gpu, "DATA_TYPE_FP32");
    assert_eq!((kernel.name(), kernel.local_size()), ("scale", [2, 1, 1]));
    assert!(gl::is_program(kernel.as_raw()));
    assert_scales(&gpu, &mut gpu.launch(&kernel));
    assert_scales(&gpu, gpu.launch(&kernel).flush_every(1));
    assert_error(gpu.kernel(source()), Compile, &["#error Data type not supported"]);
}

#[test]
fn its_other_branch_takes_packed_halves_and_members_by_name() {
    let gpu = gpu();
    let src = gpu.buffer(&Vec::from_iter((0..8).map(|at| F16::from_f32(at as f32)))).unwrap();
    let dst = gpu.zeroed::<F16>(8).unwrap();
    let mut launch = gpu.launch(&build(&gpu, "DATA_TYPE_FP16"));
    launch
        .bind("srcBuffer", src.cast::<UVec2>().unwrap())
        .bind("dstBuffer", dst.cast::<UVec2>().unwrap());
    launch.set("shader_params", [0u32; 20]).set("src_attrs.step_x", 8).set("dst_attrs.step_x", 8);
    launch.set("scale", 0.5).set("shader_params.bias", 1).run(2).unwrap();
    let halves = Vec::from_iter(gpu.read(&dst).unwrap().into_iter().map(F16::to_f32));
    assert_eq!(halves, [1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5]);
}

const PARAMS: &str = "layout(std140) uniform shader_params { uint a; int b; float c; uint d; };";
const READS: [&str; 4] = ["a", "b", "c", "d"];

#[test]
fn words_of_any_type_are_stored_as_bits_and_gaps_are_zero() {
    let gpu = gpu();
    let mut params = probe(&gpu, PARAMS, &READS);
    let all =
        params.run(|it| it.set_argument(3, 4u32).set_argument(2u32, 0.5).set_argument(1usize, -2));
    assert_eq!(all.unwrap(), [0.0, -2.0, 0.5, 4.0]);
    let changed = params.again(|it| it.set_argument(2, 1f32.to_bits()));
    assert_eq!(changed.unwrap(), [0.0, -2.0, 1.0, 4.0]);
    assert_error(params.again(Launch::clear_arguments), Missing, &["shader_params"]);
    assert_eq!(params.again(|it| it.set_argument(3, 5)).unwrap(), [0.0, 0.0, 0.0, 5.0]);
}

#[test]
fn words_and_names_and_a_buffer_mix() {
    let gpu = gpu();
    let mut params = probe(&gpu, PARAMS, &READS);
    assert_eq!(params.run(|it| it.set("b", 2).set_argument(3, 4)).unwrap(), [0.0, 2.0, 0.0, 4.0]);
    let patched = params.run(|it| it.set("shader_params", [1u32, 2, 0, 4]).set_argument(0, 9));
    assert_eq!(patched.unwrap(), [9.0, 2.0, 0.0, 4.0]);
    let buffer = gpu.buffer(&[5, 6, 0, 8].map(Word)).unwrap();
    assert_eq!(params.again(|it| it.bind("shader_params", &buffer)).unwrap(), [5.0, 6.0, 0.0, 8.0]);
    assert_eq!(params.again(|it| it.set_argument(3, 1)).unwrap(), [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn words_that_do_not_add_up_are_an_error_with_both_sizes() {
    let gpu = gpu();
    let mut params = probe(&gpu, PARAMS, &READS);
    let short = params.run(|it| it.set_argument(2, 0));
    assert_error(short, Mismatch, &["shader_params", "16 bytes", "3 words make 12"]);
    params.again(|it| it.set_argument(3, 0)).unwrap();
    assert_error(params.again(|it| it.set_argument(4, 0)), Mismatch, &["16 bytes", "make 20"]);
    assert_error(params.again(|it| it), Mismatch, &["16 bytes", "make 20"]);
    assert_error(params.run(|it| it.set_argument(usize::MAX, 0)), Mismatch, &["16 bytes"]);
    assert_error(params.run(|it| it.set_argument(-1, 0)), OutOfRange, &["-1"]);
    let mut without = gpu.launch(&gpu.kernel(ADD).unwrap());
    assert_error(without.set_argument(0, 0).run(1), UnknownName, &["shader_params"]);
}

#[test]
fn the_padding_after_the_last_member_is_optional_on_every_driver() {
    let mut params = probe(&gpu(), "layout(std140) uniform shader_params { uint a, b; };", &["b"]);
    assert_eq!(params.run(|it| it.set_argument(1, 7)).unwrap(), [7.0]);
    assert_error(params.again(|it| it.set_argument(2, 0)), Mismatch, &["3 words"]);
    assert_eq!(params.again(|it| it.set_argument(3, 0)).unwrap(), [7.0]);
}

#[test]
fn the_block_moves_to_any_free_binding_point_for_one_launch() {
    let gpu = gpu();
    let text = format!("{PARAMS} layout(std140, binding = 1) uniform Other {{ uint e; }};");
    let mut params = probe(&gpu, &text, &["d", "e"]);
    let program = params.kernel.as_raw();
    let binding = || {
        let (index, mut found) = (gl::get_uniform_block_index(program, "shader_params"), [-1]);
        gl::get_program_resourceiv(
            program,
            GL_UNIFORM_BLOCK,
            index,
            &[GL_BUFFER_BINDING],
            &mut found,
        );
        found[0]
    };
    let moved =
        params.run(|it| it.set_argument(3, 1).set("e", 2).set_shader_params_binding_point(5));
    assert_eq!((moved.unwrap(), binding()), (vec![1.0, 2.0], 5));
    let buffer = gpu.buffer(&[Word(6); 4]).unwrap();
    assert_eq!(params.again(|it| it.bind(5, &buffer)).unwrap(), [6.0, 2.0]);
    assert_error(
        params.again(|it| it.set_shader_params_binding_point(1)),
        BindingClash,
        &["Other"],
    );
    let limit = gpu.info().limits.max_uniform_bindings;
    let beyond = params.again(|it| it.set_shader_params_binding_point(limit));
    assert_error(beyond, Limit, &[&format!("has {limit}")]);
    let unmoved = params.run(|it| it.set_argument(3, 3).set("e", 4));
    assert_eq!((unmoved.unwrap(), binding()), (vec![3.0, 4.0], 0));
}

fn link(gpu: &Gpu, stage: GLenum, text: &str) -> GLuint {
    // SAFETY: this makes objects of its own, and touches no others.
    let made = unsafe {
        gpu.with_raw_gl(|| {
            let (program, shader) = (gl::create_program(), gl::create_shader(stage));
            gl::shader_source(shader, &[text]);
            gl::compile_shader(shader);
            gl::attach_shader(program, shader);
            gl::program_parameteri(program, GL_PROGRAM_SEPARABLE, 1);
            gl::link_program(program);
            gl::delete_shader(shader);
            program
        })
    };
    made.unwrap()
}

fn adopt(gpu: &Gpu, program: GLuint) -> gles_compute::Result<Kernel> {
    // SAFETY: nothing else uses the program.
    unsafe { gpu.kernel_from_program("adopted", program) }
}

#[test]
fn a_kernel_made_from_a_program_runs_and_owns_it() {
    let gpu = gpu();
    let text = source().define("DATA_TYPE_FP32", "").to_glsl().unwrap();
    let program = link(&gpu, GL_COMPUTE_SHADER, &text);
    let kernel = adopt(&gpu, program).unwrap();
    assert_eq!((kernel.name(), kernel.as_raw()), ("adopted", program));
    assert_eq!(kernel.interface(), build(&gpu, "DATA_TYPE_FP32").interface());
    let mut launch = gpu.launch(&kernel);
    assert_scales(&gpu, &mut launch);
    assert_error(launch.flush_every(1).run([2, 2]), Limit, &["kernel adopted", "no source"]);
    drop((kernel, launch));
    // GL keeps a program until another is in use.
    assert_computes(&gpu);
    assert!(!gl::is_program(program));
}

#[test]
fn only_a_linked_compute_program_makes_a_kernel() {
    let gpu = gpu();
    assert_error(adopt(&gpu, 12345), UnknownName, &["kernel adopted", "12345"]);
    assert_error(adopt(&gpu, link(&gpu, GL_COMPUTE_SHADER, "wrong")), Compile, &["not linked"]);
    let vertex =
        link(&gpu, GL_VERTEX_SHADER, "#version 310 es\nvoid main() { gl_Position = vec4(0); }");
    assert_error(adopt(&gpu, vertex), Mismatch, &["no compute shader"]);
    assert_computes(&gpu);
}
