//! Each shape of texture gives the checker what it gives the driver.

use crate::*;
use gles_compute::Resource;
use gles_compute::image::*;

/// Stores a `vec4` expression of the sampler `s` in each of 64 invocations. In it, `i` is the
/// invocation, and `p` is a point that differs for each and is within 1 of the origin on each axis.
fn evaluate(gpu: &Gpu, ty: &str, image: impl Resource, expression: &str) -> Result<Vec<[f32; 4]>> {
    let kernel = gpu.kernel(format!(
        "#version 320 es
         layout(local_size_x = 8) in;
         uniform highp {ty} s;
         layout(std430) buffer Seen {{ vec4 seen[]; }};
         void main() {{
             int i = int(gl_GlobalInvocationID.x);
             vec3 p = vec3(i & 3, i >> 2 & 3, i >> 4) * vec3(0.53, 0.59, 0.61) - vec3(0.83, 0.91, 0.97);
             seen[i] = vec4({expression});
         }}"
    ))?;
    let seen = gpu.zeroed(64)?;
    gpu.launch(&kernel).bind("s", image).bind("Seen", &seen).run(64)?;
    gpu.read(&seen)
}

/// A device that compares to 1%, since a driver may filter with 8 bits of fraction.
fn filtering() -> Result<(Gpu, Checker)> {
    checked(Options::new().compare_with_driver(0.01))
}

fn noise(len: usize) -> Vec<u8> {
    (0..len).map(|at| (at * 89 % 251) as u8).collect()
}

#[test]
fn cubes() -> Result<()> {
    let (gpu, checker) = filtering()?;
    let cube = gpu.image::<Rgba8>(Shape::cube(2), &noise(96))?;
    let cubes = gpu.image::<Rgba8>(Shape::cube_array(2, 2), &noise(192))?;
    for filter in [Filter::Nearest, Filter::Linear] {
        let sampler = Sampler::new().filter(filter);
        evaluate(&gpu, "samplerCube", cube.sampled(sampler), "texture(s, p)")?;
        evaluate(&gpu, "samplerCubeArray", cubes.sampled(sampler), "texture(s, vec4(p, i % 3))")?;
    }
    evaluate(&gpu, "samplerCubeArray", &cubes, "textureSize(s, 0), 0")?;
    checker.assert_clean();
    Ok(())
}

#[test]
fn a_cube_s_faces_are_written_as_layers() -> Result<()> {
    let (gpu, checker) = compared()?;
    let kernel = gpu.kernel(
        "layout(local_size_x = 2, local_size_y = 2) in;
         layout(r32ui) writeonly uniform uimageCube faces;
         void main() { imageStore(faces, ivec3(gl_GlobalInvocationID), gl_GlobalInvocationID.zzzz); }",
    )?;
    let mut launch = gpu.launch(&kernel);
    launch.bind("faces", gpu.zeroed_image::<R32ui>(Shape::cube(2))?).run([2, 2, 6])?;
    let finding = refused(launch.run([2, 2, 7]), &checker, Kind::OutOfBounds);
    assert!(finding.message().contains("(0, 0, 6)"), "{finding}");
    Ok(())
}

#[test]
fn shadow_samplers_make_each_test() -> Result<()> {
    use Compare::*;
    let (gpu, checker) = filtering()?;
    let depths: Vec<f32> = (0..24).map(|at| (at * 7 % 5) as f32 / 4.0).collect();
    let flat = gpu.image::<Depth32f>([6, 4], &depths)?;
    let layers = gpu.image::<Depth32f>(Shape::array([3, 4], 2), &depths)?;
    let cube = gpu.image::<Depth32f>(Shape::cube(2), &depths)?;
    for compare in [LessOrEqual, Less, GreaterOrEqual, Greater, Equal, NotEqual] {
        let sampler = Sampler::new().compare(compare);
        let linear = flat.sampled(sampler.filter(Filter::Linear));
        evaluate(&gpu, "sampler2DShadow", linear, "texture(s, vec3(abs(p.xy), 0.5))")?;
        let gather = "textureGather(s, vec3(abs(p.xy), i & 1), 0.25)";
        evaluate(&gpu, "sampler2DArrayShadow", layers.sampled(sampler), gather)?;
        evaluate(&gpu, "samplerCubeShadow", cube.sampled(sampler), "texture(s, vec4(p, 0.75))")?;
    }
    // A depth of 1 passes this only if the reference is clamped.
    evaluate(&gpu, "sampler2DShadow", &flat, "texture(s, vec3(abs(p.xy), 1.5))")?;
    checker.assert_clean();
    Ok(())
}

#[test]
fn a_buffer_image_ends_with_its_buffer() -> Result<()> {
    let (gpu, checker) = compared()?;
    let image = gpu.buffer_image::<R8>(&gpu.buffer(&noise(63))?)?;
    let seen = evaluate(&gpu, "samplerBuffer", &image, "texelFetch(s, i % textureSize(s))")?;
    assert_eq!((seen[1][0] * 255.0).round(), 89.0);
    let result = evaluate(&gpu, "samplerBuffer", &image, "texelFetch(s, i)").map(drop);
    assert!(refused(result, &checker, Kind::OutOfBounds).message().contains("63"));
    Ok(())
}

#[test]
fn a_buffer_image_races_with_a_block_of_its_buffer() -> Result<()> {
    let (gpu, checker) = compared()?;
    let kernel = gpu.kernel(
        "#version 320 es
         layout(local_size_x = 4) in;
         layout(r32ui) writeonly uniform highp uimageBuffer pixels;
         layout(std430) buffer Words { uint words[]; };
         uniform uint flip;
         void main() {
             uint i = gl_GlobalInvocationID.x;
             imageStore(pixels, int(i), uvec4(words[i ^ flip] + 1u));
         }",
    )?;
    let words = gpu.buffer(&[1u32, 2, 3, 4])?;
    let mut launch = gpu.launch(&kernel);
    launch.bind("pixels", gpu.buffer_image::<R32ui>(&words)?).bind("Words", &words);
    launch.set("flip", 0u32).run(4)?;
    assert_eq!(gpu.read(&words)?, [2, 3, 4, 5]);
    refused(launch.set("flip", 1u32).run(4), &checker, Kind::Race);
    Ok(())
}

#[test]
fn a_multisample_image_ends_at_its_last_sample() -> Result<()> {
    let (gpu, checker) = compared()?;
    let flat = gpu.zeroed_image::<R32f>(Shape::from([3, 2]).with_samples(4))?;
    let fetch = |sample: u32| format!("texelFetch(s, ivec2(i % 3, 1), {sample})");
    evaluate(&gpu, "sampler2DMS", &flat, &fetch(flat.samples() - 1))?;
    let layers = gpu.zeroed_image::<Rgba8>(Shape::array([2, 2], 3).with_samples(4))?;
    evaluate(&gpu, "sampler2DMSArray", &layers, "texelFetch(s, textureSize(s) - 1, i & 3)")?;
    checker.assert_clean();

    let result = evaluate(&gpu, "sampler2DMS", &flat, &fetch(flat.samples())).map(drop);
    assert!(refused(result, &checker, Kind::OutOfBounds).message().contains("has no sample"));
    Ok(())
}

#[test]
fn an_external_image_is_checked_and_not_compared() -> Result<()> {
    use gles_compute::sys::egl::*;
    let (gpu, checker) = compared()?;
    let source = gpu.image::<Rgba8>([2, 1], &[0, 0, 0, 0, 255, 0, 0, 0])?;
    let name = std::ptr::without_provenance_mut(source.as_raw() as usize);
    let (display, context) = (gpu.device().raw_display(), gpu.device().raw_context());
    // SAFETY: the handles are live, the list ends, and the import keeps the pixels alive.
    let camera = unsafe {
        let keep = [EGL_IMAGE_PRESERVED_KHR, 1, EGL_NONE];
        let image = eglCreateImageKHR(display, context, EGL_GL_TEXTURE_2D_KHR, name, keep.as_ptr());
        let camera = gpu.import_external_image(image, [2, 1]);
        eglDestroyImageKHR(display, image);
        camera?
    };
    let kernel = gpu.kernel(
        "#extension GL_OES_EGL_image_external_essl3 : require
         layout(local_size_x = 1) in;
         uniform samplerExternalOES camera;
         uniform float x;
         layout(std430) buffer Counts { uint counts[]; };
         void main() { counts[int(texture(camera, vec2(x, 0.5)).r * 4.0)]++; }",
    )?;
    let mut launch = gpu.launch(&kernel);
    launch.bind("camera", &camera).bind("Counts", gpu.zeroed::<u32>(4)?);
    refused(launch.set("x", 0.25).run(1), &checker, Kind::NotCompared);
    let finding = refused(launch.set("x", 0.75).run(1), &checker, Kind::OutOfBounds);
    assert!(finding.message().contains("index 4"), "{finding}");
    Ok(())
}
