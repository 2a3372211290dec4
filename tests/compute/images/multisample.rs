//! Multisample images, which raw GL renders to and kernels read.

use super::{directive_for, evaluate};
use crate::gpu;
use crate::support::assert_error;
use gles_compute::ErrorKind::*;
use gles_compute::image::*;
use gles_compute::sys::gl::*;
use gles_compute::{Gpu, Image, gl};

/// Makes an image with 4 samples, or with 1 on a driver that has no more, as softpipe does.
fn multisample<F: Format>(gpu: &Gpu, shape: Shape) -> Image<F> {
    let image = gpu.zeroed_image(shape.with_samples(4));
    image.or_else(|_| gpu.zeroed_image(shape.with_samples(1))).unwrap()
}

/// Draws red 51 * (sample + 1) to each of the first four samples of one layer.
fn render(gpu: &Gpu, image: &Image<Rgba8>, layer: Option<GLint>) {
    let shaders = [
        (GL_VERTEX_SHADER, c"#version 310 es
            void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"),
        (GL_FRAGMENT_SHADER, c"#version 310 es
            layout(location = 0) uniform highp float red;
            out highp vec4 colour;
            void main() { colour = vec4(red, 0, 0, 1); }"),
    ];
    let (target, attachment, texture) = (GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image.as_raw());
    // SAFETY: there is room for one name, and each text ends with a nul.
    let draw = || unsafe {
        let (program, mut framebuffer) = (glCreateProgram(), 0);
        for (stage, text) in shaders {
            let shader = glCreateShader(stage);
            glShaderSource(shader, 1, &text.as_ptr(), std::ptr::null());
            glCompileShader(shader);
            glAttachShader(program, shader);
        }
        glLinkProgram(program);
        glUseProgram(program);
        glGenFramebuffers(1, &mut framebuffer);
        glBindFramebuffer(target, framebuffer);
        match layer {
            Some(layer) => glFramebufferTextureLayer(target, attachment, texture, 0, layer),
            None => {
                glFramebufferTexture2D(target, attachment, GL_TEXTURE_2D_MULTISAMPLE, texture, 0)
            }
        }
        glViewport(0, 0, image.width() as _, image.height() as _);
        glEnable(GL_SAMPLE_MASK);
        for sample in (0..image.samples().min(4)).rev() {
            glSampleMaski(0, 1 << sample);
            glUniform1f(0, 0.2 * (sample + 1) as f32);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        assert_eq!(gl::get_error(), GL_NO_ERROR);
    };
    // SAFETY: `draw` only renders to the image.
    unsafe { gpu.with_raw_gl(draw) }.unwrap();
}

/// For each sample at `place`, the expression for its red byte and what `render` put there.
fn reds(image: &Image<Rgba8>, place: &str) -> (Vec<String>, Vec<f32>) {
    let red = |sample| format!("round(255.0 * texelFetch(image, {place}, {sample}).r)");
    (0..image.samples().min(4)).map(|sample| (red(sample), 51.0 * (sample + 1) as f32)).unzip()
}

#[test]
fn a_kernel_reads_each_sample_that_was_rendered() {
    let gpu = gpu();
    let image = multisample::<Rgba8>(&gpu, [3, 2].into());
    assert!(image.samples() >= 4 || gpu.info().renderer.contains("softpipe"));
    let (fetches, rendered) = reds(&image, "ivec2(2, 1)");
    let fetch =
        |image: &Image<Rgba8>| evaluate(&gpu, "", ("sampler2DMS", image), &fetches).unwrap();
    assert_eq!(fetch(&image), vec![0.0; fetches.len()]);
    render(&gpu, &image, None);
    assert_eq!(fetch(&image), rendered);

    // SAFETY: the texture outlives the wrapper, and does not change.
    let wrapped = unsafe { gpu.wrap_texture(image.as_raw(), Dimension::D2Multisample) }.unwrap();
    assert_eq!((wrapped.size(), wrapped.samples()), (image.size(), image.samples()));
    assert_eq!(fetch(&wrapped), rendered);
}

#[test]
fn a_snapshot_has_each_sample() {
    let (gpu, snapshots) = super::with_commands::inspected();
    let image = multisample::<Rgba8>(&gpu, [3, 2].into());
    render(&gpu, &image, None);
    let (fetches, rendered) = reds(&image, "ivec2(2, 1)");
    evaluate(&gpu, "", ("sampler2DMS", &image), &fetches).unwrap();
    let snapshot = snapshots.recv().unwrap();
    let samples = &snapshot.textures[0].levels;
    assert_eq!(samples.len(), image.samples() as usize);
    for (sample, red) in samples.iter().zip(rendered) {
        assert_eq!(snapshot.bytes(&sample.place), [red as u8, 0, 0, 255].repeat(6));
    }
}

#[test]
fn an_array_keeps_its_layers_apart() {
    let gpu = gpu();
    let Some(directive) = directive_for(&gpu, "texture_storage_multisample_2d_array") else {
        return;
    };
    let image = multisample::<Rgba8>(&gpu, Shape::array([2, 2], 3));
    render(&gpu, &image, Some(2));
    let (mut fetches, mut expected) = reds(&image, "ivec3(1, 1, 2)");
    fetches.push("texelFetch(image, ivec3(1), 0).a".to_owned());
    expected.push(0.0);
    let seen = evaluate(&gpu, &directive, ("sampler2DMSArray", &image), &fetches).unwrap();
    assert_eq!(seen, expected);
}

#[test]
fn integer_and_depth_images_start_as_zeros() {
    let gpu = gpu();
    let fetches = ["texelFetch(image, ivec2(1), 0).r", "textureSize(image).x"];
    let signed = multisample::<R32i>(&gpu, [5, 2].into());
    assert_eq!(evaluate(&gpu, "", ("isampler2DMS", signed), &fetches).unwrap(), [0.0, 5.0]);
    let depth = multisample::<Depth32f>(&gpu, [7, 2].into());
    assert_eq!(evaluate(&gpu, "", ("sampler2DMS", depth), &fetches).unwrap(), [0.0, 7.0]);
}

#[test]
fn mistakes_with_samples() {
    let gpu = gpu();
    let flat = Shape::from([2, 2]);
    let make = |shape: Shape| gpu.zeroed_image::<Rgba8>(shape);
    assert_error(make(flat.with_samples(0)), OutOfRange, &["at least 1 sample"]);
    assert_error(make(flat.with_samples(usize::MAX)), Limit, &["samples", "rgba8"]);
    assert_error(make(flat.with_samples(1).with_levels(2)), Mismatch, &["1 level"]);
    assert_error(make(Shape::cube(2).with_samples(1)), Mismatch, &["only a 2D"]);
    assert_error(gpu.zeroed_image::<Rgba8Snorm>(flat.with_samples(1)), Mismatch, &["rgba8_snorm"]);
    assert_error(gpu.image::<R8>(flat.with_samples(1), &[0; 4]), Unsupported, &["zeroed_image"]);

    let image = multisample::<R8>(&gpu, flat);
    assert_error(gpu.read_image(&image), Unsupported, &["texelFetch"]);
    assert_error(gpu.write_image(&image, &[0; 4]), Unsupported, &["render to it"]);
    let plain = evaluate(&gpu, "", ("sampler2D", &image), &["texture(image, vec2(0)).r"]);
    assert_error(plain, Mismatch, &["is sampler2D,", "needs sampler2DMS"]);
}
