//! Each wrong use of an image is an error that names its cause.

use super::kernel;
use crate::gpu;
use crate::support::assert_error;
use gles_compute::image::*;
use gles_compute::{ErrorKind::*, Gpu, Kernel, Resource, Result};

fn storing(gpu: &Gpu) -> Kernel {
    kernel(
        gpu,
        "layout(rgba8) writeonly uniform image2D target;\nvoid main() { imageStore(target, AT.xy, vec4(1)); }",
    )
}

fn sampling(gpu: &Gpu, ty: &str, place: &str) -> Kernel {
    let declarations =
        format!("uniform highp {ty} target;\nlayout(std430) buffer Out {{ float seen; }};");
    kernel(
        gpu,
        &format!("{declarations}\nvoid main() {{ seen = float(texture(target, {place}).r); }}"),
    )
}

fn bind(gpu: &Gpu, kernel: &Kernel, resource: impl Resource) -> Result<()> {
    gpu.launch(kernel).bind("target", resource).run(1)
}

#[test]
fn a_shape_that_cannot_be() {
    let gpu = gpu();
    let make = |shape: Shape| gpu.zeroed_image::<Rgba8>(shape);
    assert_error(make([0, 4].into()), OutOfRange, &["0 x 4 x 1"]);
    assert_error(make([4, -1].into()), OutOfRange, &["4 x -1 x 1"]);
    assert_error(make(Shape::from([8, 2]).with_levels(5)), OutOfRange, &["1 to 4 levels, not 5"]);
    assert_error(make(Shape::array([2, 2], 64).with_levels(3)), OutOfRange, &["1 to 2 levels"]);
    let limits = &gpu.info().limits;
    for (limit, shape) in [
        (limits.max_texture_size, Shape::from([limits.max_texture_size + 1, 1])),
        (limits.max_3d_texture_size, Shape::from([1, 1, limits.max_3d_texture_size + 1])),
        (limits.max_array_layers, Shape::array([1, 1], usize::MAX)),
    ] {
        assert_error(make(shape), Limit, &[&limit.to_string()]);
    }
}

#[test]
fn data_of_the_wrong_size() {
    let gpu = gpu();
    assert_error(
        gpu.image::<Rgba8>([2, 2], &[0; 12]),
        Mismatch,
        &["rgba8 are 16 values", "has 12"],
    );
    let image = gpu.image::<Rg8>([2, 2], &[1; 8]).unwrap();
    assert_error(gpu.write_image(&image, &[0; 9]), Mismatch, &["8 values", "has 9"]);
    assert_error(gpu.read_image_into(&image, &mut [0; 7]), Mismatch, &["8 values", "has 7"]);
    assert_error(gpu.write_image_rows(&image, &[0; 99], 3), Mismatch, &["4 values", "only 3"]);
    assert_error(gpu.write_image_rows(&image, &[0; 9], 6), Mismatch, &["need 10", "has 9"]);
    assert_error(gpu.read_image_rows(&image, &mut [0; 9], usize::MAX), Mismatch, &["has 9"]);
    assert_error(gpu.read_image_rows(&image, &mut [0; 9], -4), Mismatch, &["only -4"]);
    assert_eq!(gpu.read_image(&image).unwrap(), [1; 8]);
}

#[test]
fn a_view_outside_its_image() {
    let gpu = gpu();
    let flat = gpu.zeroed_image::<Rgba8>(Shape::from([4, 4]).with_levels(2)).unwrap();
    let array = gpu.zeroed_image::<Rgba8>(Shape::array([4, 4], 2)).unwrap();
    for (view, kind, part) in [
        (flat.level(2), OutOfRange, "no level 2; it has 2"),
        (flat.level(-1).region(0, 0), OutOfRange, "no level -1"),
        (flat.level(2).level(0), OutOfRange, "no level 2"),
        (flat.layer(0), Mismatch, "no layers"),
        (flat.region([3, 0], [2, 1]), OutOfRange, "[2, 1, 1] at [3, 0, 0]"),
        (flat.region(usize::MAX, usize::MAX), OutOfRange, "not within"),
        (flat.level(1).region([0, 0], [3, 1]), OutOfRange, "[2, 2, 1]"),
        (flat.region(1, 1).level(1), Mismatch, "choose the level before"),
        (array.layer(2), OutOfRange, "no layer 2; it has 2"),
    ] {
        assert_error(gpu.read_image(&view), kind, &[part]);
        assert_error(gpu.write_image(&view, &[]), kind, &[part]);
        assert_error(bind(&gpu, &storing(&gpu), &view), kind, &[part]);
    }
}

#[test]
fn an_image_that_does_not_fit_its_image_uniform() {
    let gpu = gpu();
    let store = storing(&gpu);
    let image = gpu.zeroed_image::<Rgba8>([2, 2]).unwrap();
    let check = |result, parts: &[&str]| {
        assert_error(result, Mismatch, &[parts, &["image target"]].concat())
    };
    check(
        bind(&gpu, &store, gpu.zeroed_image::<Rgba8>([2, 2, 2]).unwrap()),
        &["is image2D", "needs image3D"],
    );
    check(
        bind(&gpu, &store, gpu.zeroed_image::<Rgba8ui>([2, 2]).unwrap()),
        &["is image2D", "needs uimage2D"],
    );
    check(
        bind(&gpu, &store, gpu.zeroed_image::<R32f>([2, 2]).unwrap()),
        &["declared rgba8", "is r32f"],
    );
    check(bind(&gpu, &store, gpu.zeroed_image::<R8>([2, 2]).unwrap()), &["only be sampled"]);
    check(bind(&gpu, &store, image.region([0, 0], [1, 1])), &["region"]);
    check(bind(&gpu, &store, image.sampled(Sampler::new())), &["sampled()"]);
    check(bind(&gpu, &store, gpu.zeroed::<u32>(4).unwrap()), &["not a buffer"]);
    assert_error(gpu.launch(&store).run(1), Missing, &["image target is not bound"]);
    assert_error(gpu.launch(&store).set("target", 0).run(1), Mismatch, &["call bind"]);
    assert_error(
        gpu.launch(&store).bind("taget", &image).run(1),
        UnknownName,
        &["taget", "target"],
    );
}

#[test]
fn a_format_behind_a_define_is_checked() {
    let gpu = gpu();
    let text = "layout(local_size_x = 1) in;
        layout(FORMAT) writeonly uniform image2D target;
        void main() { imageStore(target, ivec2(0), vec4(1)); }";
    let store = gpu.kernel(gles_compute::Source::new(text).define("FORMAT", "rgba16f")).unwrap();
    bind(&gpu, &store, gpu.zeroed_image::<Rgba16f>([1, 1]).unwrap()).unwrap();
    let wrong = gpu.zeroed_image::<Rgba32f>([1, 1]).unwrap();
    assert_error(bind(&gpu, &store, wrong), Mismatch, &["rgba16f", "rgba32f"]);
}

#[test]
fn an_image_that_does_not_fit_its_sampler() {
    let gpu = gpu();
    let sample = sampling(&gpu, "usampler2D", "vec2(0)");
    let image = gpu.zeroed_image::<R32ui>(Shape::from([2, 2]).with_levels(2)).unwrap();
    let linear = Sampler::new().filter(Filter::Linear);
    assert_error(
        bind(&gpu, &sample, image.sampled(linear)),
        Mismatch,
        &["r32ui", "Filter::Nearest"],
    );
    let array = gpu.zeroed_image::<R32ui>(Shape::array([2, 2], 2)).unwrap();
    assert_error(bind(&gpu, &sample, array.layer(1)), Mismatch, &["whole image"]);
    assert_error(
        bind(&gpu, &sample, image.sampled(Sampler::new().border([-1; 4]))),
        OutOfRange,
        &["border"],
    );
    let signed = gpu.zeroed_image::<R32i>([2, 2]).unwrap();
    assert_error(bind(&gpu, &sample, signed), Mismatch, &["is usampler2D", "needs isampler2D"]);
    assert_error(
        bind(&gpu, &sampling(&gpu, "usamplerCube", "vec3(1)"), &image),
        Mismatch,
        &["is usamplerCube", "needs usampler2D"],
    );
    assert_error(gpu.launch(&sample).bind("Out", &image).run(1), Mismatch, &["not an image"]);
}

#[test]
fn two_images_on_one_unit() {
    let text = "layout(local_size_x = 1) in;
        layout(r32f) uniform image2D one;
        layout(r32f) uniform image2D other;
        void main() { imageStore(one, ivec2(0), imageLoad(other, ivec2(0))); }";
    assert_error(gpu().kernel(text), BindingClash, &["one", "other", "binding 0"]);
}

#[test]
fn an_image_of_another_device() {
    let (gpu, other) = (gpu(), gpu());
    let foreign = other.zeroed_image::<Rgba8>([1, 1]).unwrap();
    assert_error(gpu.read_image(&foreign), WrongDevice, &["image"]);
    assert_error(gpu.write_image(&foreign, &[0; 4]), WrongDevice, &["image"]);
    assert_error(bind(&gpu, &storing(&gpu), &foreign), WrongDevice, &["image target"]);
}
