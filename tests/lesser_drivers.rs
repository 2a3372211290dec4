//! Mesa with a version, an extension or its errors taken away.

mod support;

use gles_compute::ErrorKind::Unsupported;
use gles_compute::image::{Dimension, Filter, R8, R32f, R32ui, Rgba32i, Sampler, Shape};
use gles_compute::{Context, Device, Gpu, Outcome, Resource, Result};
use support::{assert_error, child, with_driver};

/// Runs `test` on Mesa at `version`, without the `extensions`.
fn on_mesa(version: &str, extensions: &[&str], test: impl FnOnce(&Gpu)) {
    let removals: String = extensions.iter().map(|name| format!("-{name} ")).collect();
    // Mesa's own cache does not know that an extension has gone.
    let cache = tempfile::tempdir().unwrap();
    child(format!("{version} {removals}"))
        .env("MESA_GLES_VERSION_OVERRIDE", version)
        .env("MESA_EXTENSION_OVERRIDE", &removals)
        .env("MESA_SHADER_CACHE_DIR", cache.path())
        .run(|| {
            let gpu = with_driver(Device::new()).lock().unwrap();
            assert!(gpu.info().version_string.starts_with(&format!("OpenGL ES {version}")));
            assert!(!extensions.iter().any(|name| gpu.info().has_extension(name)));
            test(&gpu);
        });
}

const ATOMICS: &str = "GL_OES_shader_image_atomic";

fn count_to_64(gpu: &Gpu) -> Result<Vec<u32>> {
    let count = gpu.kernel(
        "layout(local_size_x = 8) in;
        layout(r32ui) coherent uniform uimage2D cell;
        void main() { imageAtomicAdd(cell, ivec2(0), 1u); }",
    )?;
    let cell = gpu.zeroed_image::<R32ui>([1, 1])?;
    gpu.launch(&count).bind("cell", &cell).run(64)?;
    gpu.read_image(cell)
}

#[test]
fn image_atomics_come_from_the_version_or_the_extension() {
    on_mesa("3.1", &[], |gpu| assert_eq!(count_to_64(gpu).unwrap(), [64]));
    on_mesa("3.2", &[ATOMICS], |gpu| assert_eq!(count_to_64(gpu).unwrap(), [64]));
}

#[test]
fn without_image_atomics_the_error_and_the_self_test_name_the_extension() {
    on_mesa("3.1", &[ATOMICS], |gpu| {
        let features = gpu.info().features;
        assert!(!features.image_atomics && !features.float_image_exchange);
        assert_error(count_to_64(gpu), Unsupported, &[ATOMICS]);

        let report = gpu.self_test();
        assert!(report.passed(), "{report}");
        let missing = report.checks.iter().filter_map(|check| match &check.outcome {
            Outcome::Unsupported(why) if why.contains(ATOMICS) => Some(check.name),
            _ => None,
        });
        assert_eq!(missing.collect::<Vec<_>>(), ["integer image atomics", "float image exchange"]);
    });
}

#[test]
fn a_kernel_for_es_3_2_is_refused_by_version() {
    let text = "#version 320 es\nlayout(local_size_x = 1) in;\nvoid main() {}";
    on_mesa("3.1", &[], |gpu| _ = assert_error(gpu.kernel(text), Unsupported, &["320", "ES 3.1"]));
}

/// What a kernel finds to the left of an image.
fn sample_outside(gpu: &Gpu, prefix: &str, image: impl Resource) -> Result<Vec<f32>> {
    let sample = gpu.kernel(format!(
        "layout(local_size_x = 1) in;
        uniform {prefix}sampler2D image;
        layout(std430) buffer Out {{ float seen; }};
        void main() {{ seen = float(texture(image, vec2(-1.0)).r); }}"
    ))?;
    let seen = gpu.zeroed(1)?;
    gpu.launch(&sample).bind("image", image).bind("Out", &seen).run(1)?;
    gpu.read(seen)
}

#[test]
fn a_border_comes_from_an_extension_on_es_3_1() {
    let bordered = |gpu: &Gpu| {
        let image = gpu.zeroed_image::<Rgba32i>([1, 1])?.sampled(Sampler::new().border([-5; 4]));
        sample_outside(gpu, "i", image)
    };
    on_mesa("3.1", &[], |gpu| assert_eq!(bordered(gpu).unwrap(), [-5.0]));
    let both = ["GL_EXT_texture_border_clamp", "GL_OES_texture_border_clamp"];
    on_mesa("3.1", &both, |gpu| _ = assert_error(bordered(gpu), Unsupported, &both));
}

#[test]
fn floats_that_cannot_be_filtered_are_sampled_nearest() {
    const LINEAR: &str = "GL_OES_texture_float_linear";
    on_mesa("3.1", &[LINEAR], |gpu| {
        let image = gpu.image::<R32f>([1, 1], &[2.5]).unwrap();
        assert_eq!(sample_outside(gpu, "", &image).unwrap(), [2.5]);
        let linear = image.sampled(Sampler::new().filter(Filter::Linear));
        assert_error(sample_outside(gpu, "", linear), Unsupported, &[LINEAR]);
    });
}

const CUBE_ARRAYS: [&str; 2] = ["GL_OES_texture_cube_map_array", "GL_EXT_texture_cube_map_array"];
const BUFFER_IMAGES: [&str; 2] = ["GL_OES_texture_buffer", "GL_EXT_texture_buffer"];

#[test]
fn cube_arrays_and_buffer_images_come_from_an_extension_on_es_3_1() {
    on_mesa("3.1", &[], |gpu| {
        let faces = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
        let cubes = gpu.image::<R32f>(Shape::cube_array(1, 1), &faces).unwrap();
        assert_eq!(gpu.read_image(cubes).unwrap(), faces);
        let fetch = "#extension GL_OES_texture_buffer : require
            layout(local_size_x = 1) in;
            uniform highp samplerBuffer row;
            layout(std430) buffer Out { float seen; };
            void main() { seen = texelFetch(row, 4).r; }";
        let row = gpu.buffer_image::<R32f>(gpu.buffer(&faces).unwrap()).unwrap();
        let seen = gpu.zeroed::<f32>(1).unwrap();
        gpu.launch(&gpu.kernel(fetch).unwrap()).bind("row", row).bind("Out", &seen).run(1).unwrap();
        assert_eq!(gpu.read(seen).unwrap(), [5.0]);
    });
}

#[test]
fn without_cube_arrays_or_buffer_images_the_errors_name_the_extensions() {
    on_mesa("3.1", &[CUBE_ARRAYS, BUFFER_IMAGES].concat(), |gpu| {
        assert_error(gpu.zeroed_image::<R8>(Shape::cube_array(1, 1)), Unsupported, &CUBE_ARRAYS);
        let cube = gpu.zeroed_image::<R8>(Shape::cube(1)).unwrap();
        // SAFETY: the texture outlives the call.
        let wrapped = unsafe { gpu.wrap_texture::<R8>(cube.as_raw(), Dimension::CubeArray) };
        assert_error(wrapped, Unsupported, &CUBE_ARRAYS);
        assert_error(gpu.buffer_image::<R8>(gpu.zeroed(4).unwrap()), Unsupported, &BUFFER_IMAGES);
    });
}

#[test]
fn a_context_that_reports_no_errors_is_not_adopted() {
    child("no errors").env("MESA_NO_ERROR", "1").run(|| {
        let host = with_driver(Context::builder().robust_access(false).build());
        let _current = host.make_current().unwrap();
        // SAFETY: nothing is adopted.
        assert_error(unsafe { Device::builder().adopt_current() }, Unsupported, &["NO_ERROR"]);
    });
}
