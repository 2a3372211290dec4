//! Each kind of resource reaches the checker as it reaches the driver.

use crate::*;
use gles_compute::image::{Filter, R32f, Rgba8, Sampler, Shape, Wrap};

#[test]
fn uniforms_blocks_and_counters_give_the_driver_s_result() -> Result<()> {
    let (gpu, checker) = compared()?;
    let kernel = gpu.kernel(
        "layout(local_size_x = 4) in;
         struct Light { vec2 position; bool is_on; };
         uniform Light lights[2];
         uniform float weights[3];
         uniform mat2 turn;
         uniform float unused;
         layout(std140) uniform Settings { float gain; vec2 shift; };
         layout(binding = 1, offset = 0) uniform atomic_uint calls;
         layout(std430) buffer Out { vec2 results[]; };
         void main() {
             uint i = gl_GlobalInvocationID.x;
             atomicCounterIncrement(calls);
             vec2 position = lights[i & 1u].is_on ? lights[i & 1u].position : shift;
             results[i] = turn * position * weights[i % 3u] * gain;
         }",
    )?;
    let (results, calls) = (gpu.zeroed::<[f32; 2]>(4)?, gpu.buffer(&[10u32])?);
    let mut launch = gpu.launch(&kernel);
    launch.set("lights[0].position", [1.0f32, 2.0]).set("lights[0].is_on", true);
    launch.set("lights[1].position", [3.0f32, 4.0]).set("lights[1].is_on", false);
    launch.set("weights", [1.0f32, 2.0, 3.0]).set("turn", [[0.0f32, 1.0], [-1.0, 0.0]]);
    launch.set("gain", 2.0f32).set("shift", [5.0f32, 6.0]);
    launch.bind("calls", &calls).bind("Out", &results).run(4)?;
    assert_eq!(gpu.read(&results)?, [[-4.0, 2.0], [-24.0, 20.0], [-12.0, 6.0], [-12.0, 10.0]]);
    assert_eq!((gpu.read(&calls)?, checker.launches()), (vec![14], 1));
    Ok(())
}

#[test]
fn a_slice_has_its_own_length() -> Result<()> {
    let (gpu, checker) = compared()?;
    let (kernel, values) = (gpu.kernel(INCREMENT)?, gpu.zeroed::<u32>(256)?);
    gpu.launch(&kernel).bind("Values", values.slice(64..72)).run(8)?;
    let result = gpu.launch(&kernel).bind("Values", values.slice(64..71)).run(8);
    assert!(refused(result, &checker, Kind::OutOfBounds).message().contains("length is 7"));
    Ok(())
}

#[test]
fn two_blocks_on_one_buffer_race_where_they_overlap() -> Result<()> {
    let (gpu, checker) = compared()?;
    let kernel = gpu.kernel(
        "layout(local_size_x = 64) in;
         layout(std430) buffer From { uint from[]; };
         layout(std430, binding = 1) buffer To { uint to[]; };
         void main() { to[gl_GlobalInvocationID.x] = from[gl_GlobalInvocationID.x] + 1u; }",
    )?;
    let values = gpu.zeroed::<u32>(256)?;
    let mut launch = gpu.launch(&kernel);
    launch.bind("From", values.slice(..128)).bind("To", values.slice(128..)).run(128)?;
    let result = launch.bind("To", values.slice(64..192)).run(128);
    assert!(refused(result, &checker, Kind::Race).to_string().contains("the same memory"));
    Ok(())
}

#[test]
fn samplers_levels_and_layers_give_the_driver_s_result() -> Result<()> {
    // A driver may filter with 8 bits of fraction.
    let options = Options::new().compare_with_driver(0.01).level(Kind::NotCompared, Level::Error);
    let (gpu, checker) = checked(options)?;
    let kernel = gpu.kernel(
        "layout(local_size_x = 4, local_size_y = 4) in;
         uniform sampler2D photo;
         layout(r32f) writeonly uniform image2D target;
         void main() {
             vec2 at = vec2(gl_GlobalInvocationID.xy) * 0.4 - 0.3;
             float value = textureLod(photo, at, 0.0).g + texelFetch(photo, ivec2(1), 1).r;
             imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(value));
         }",
    )?;
    let photo = gpu.zeroed_image::<Rgba8>(Shape::from([4, 4]).with_levels(2))?;
    gpu.write_image(photo.level(0), &std::array::from_fn::<u8, 64, _>(|at| at as u8 * 4))?;
    gpu.write_image(photo.level(1), &[255u8; 16])?;
    let layers = gpu.zeroed_image::<R32f>(Shape::array([4, 4], 3))?;
    for wrap in [Wrap::ClampToEdge, Wrap::Repeat, Wrap::MirroredRepeat] {
        let photo = photo.sampled(Sampler::new().filter(Filter::Linear).wrap(wrap));
        gpu.launch(&kernel).bind("photo", &photo).bind("target", layers.layer(1)).run([4, 4])?;
    }
    assert!(gpu.read_image(layers.layer(1))?.iter().all(|value| *value > 1.0));

    let result =
        gpu.launch(&kernel).bind("photo", &photo).bind("target", layers.layer(2)).run([5, 4]);
    assert!(refused(result, &checker, Kind::OutOfBounds).message().contains("(4, 0)"));
    Ok(())
}

#[test]
fn a_layout_that_the_driver_chooses_is_matched_or_not_checked() -> Result<()> {
    for layout in ["", "layout(shared)", "layout(packed)"] {
        let (gpu, checker) = compared()?;
        let kernel = gpu.kernel(format!(
            "layout(local_size_x = 1) in;
             {layout} buffer Values {{ uint values[4]; }} block;
             void main() {{ block.values[1] = 7u; }}"
        ))?;
        let stride = kernel.interface().blocks[0].members[0].array.unwrap().stride;
        let values = gpu.zeroed::<gles_compute::types::Word>(16)?;
        let result = gpu.launch(&kernel).bind("Values", &values).run(1);
        if stride == if layout.is_empty() { 4 } else { 16 } {
            result?;
        } else {
            assert!(refused(result, &checker, Kind::NotChecked).message().contains("`std430`"));
        }
    }
    Ok(())
}
