//! Each function of samplers with random shapes and settings, and each format of image.

use crate::fuzz::each_seed;
use crate::{compared, pick};
use fastrand::Rng;
use gles_compute::image::{self, Filter, Format, Rgba8, Sampler, Shape, Wrap};
use gles_compute::types::Word;
use gles_compute::{Gpu, Result};

/// `at` is a point, `texel` one inside level 1, and `lod` a level of detail. A driver may estimate
/// the length of a gradient, so each lies along an axis and is a power of two.
const CALLS: [(&str, &[&str]); 4] = [
    (
        "sampler2D",
        &[
            "texture(s, at.xy)",
            "textureLod(s, at.xy, lod)",
            "textureOffset(s, at.xy, ivec2(-1, 2))",
            "textureLodOffset(s, at.xy, lod, ivec2(3, -8))",
            "textureProj(s, vec3(at.xy, 1.0) * 4.0)",
            "textureProjOffset(s, vec4(at, 1.0) * 2.0, ivec2(1, 0))",
            "textureProjLod(s, vec4(at, 1.0) * 0.5, lod)",
            "textureProjLodOffset(s, vec3(at.xy, 1.0) * 2.0, lod, ivec2(7))",
            "textureGrad(s, at.xy, vec2(2.0 / size.x, 0.0), vec2(0.0))",
            "textureGradOffset(s, at.xy, vec2(0.0), vec2(0.0, 2.0 / size.y), ivec2(1))",
            "textureProjGrad(s, vec3(at.xy, 1.0) * 2.0, vec2(4.0 / size.x, 0.0), vec2(0.0))",
            "textureProjGradOffset(s, vec4(at, 1.0), vec2(0.0), vec2(0.0), ivec2(-2))",
            "textureGather(s, at.xy, 2)",
            "textureGatherOffset(s, at.xy, ivec2(1, -3))",
            "texelFetch(s, texel.xy, 1)",
            "texelFetchOffset(s, texel.xy + 1, 1, ivec2(-1))",
        ],
    ),
    (
        "sampler3D",
        &[
            "textureLod(s, at, lod)",
            "textureOffset(s, at, ivec3(-1, 2, 1))",
            "textureProjLod(s, vec4(at, 1.0) * 2.0, lod)",
            "textureGrad(s, at, vec3(0.0, 0.0, 2.0 / size.z), vec3(0.0))",
            "texelFetch(s, texel, 1)",
        ],
    ),
    (
        "sampler2DArray",
        &[
            "textureLod(s, at * vec3(1.0, 1.0, 4.0), lod)",
            "textureOffset(s, at, ivec2(2, 1))",
            "textureGather(s, at, 1)",
            "texelFetch(s, texel, 1)",
        ],
    ),
    ("samplerCube", &["texture(s, at)", "textureLod(s, at, lod)", "textureGather(s, at, 3)"]),
];

fn sample(gpu: &Gpu, random: &mut Rng, (sampler, calls): (&str, &[&str])) -> Result<()> {
    let [width, height, depth] = [(); 3].map(|()| random.u32(4..9));
    let (shape, axes) = match sampler {
        "sampler2D" => (Shape::from([width, height]), "xyy"),
        "sampler3D" => (Shape::from([width, height, depth]), "xyz"),
        "sampler2DArray" => (Shape::array([width, height], depth), "xyz"),
        _ => (Shape::cube(width), "xyy"),
    };
    let texture = gpu.zeroed_image::<Rgba8>(shape.with_levels(3))?;
    for level in (0..3).map(|level| texture.level(level)) {
        let mut bytes = gpu.read_image(&level)?;
        random.fill(&mut bytes);
        gpu.write_image(&level, &bytes)?;
    }
    // A driver rounds a point, so none lies near the edge or the centre of a texel in any level.
    let is_clear =
        |at: &f32| (1..=16).all(|side| (0.03..0.97).contains(&(at * side as f32).rem_euclid(1.0)));
    let mut axis = || std::iter::repeat_with(|| random.f32() * 4.0 - 1.5).find(is_clear).unwrap();
    let points: Vec<[f32; 4]> =
        (0..16).map(|i| [axis(), axis(), axis(), i as f32 * 0.2 - 0.4]).collect();
    let filter = pick(random, &[Filter::Nearest, Filter::Linear]);
    let wrap = pick(random, &[Wrap::ClampToEdge, Wrap::Repeat, Wrap::MirroredRepeat]);
    let wrap = if sampler == "samplerCube" { Wrap::ClampToEdge } else { wrap };
    let (count, results) = (calls.len(), calls.join(",\n"));
    let kernel = gpu.kernel(format!(
        "layout(local_size_x = 16) in;
         uniform {sampler} s;
         layout(std430) readonly buffer Points {{ vec4 points[]; }};
         layout(std430, binding = 1) buffer Results {{ vec4 results[][16]; }};
         void main() {{
             int i = int(gl_GlobalInvocationID.x);
             vec3 at = points[i].xyz, size = vec3(textureSize(s, 0).{axes});
             float lod = points[i].w;
             ivec3 texel = ivec3(i, i / 2, i / 3) % textureSize(s, 1).{axes};
             vec4 all[] = vec4[]({results});
             for (int call = 0; call < {count}; call++) results[call][i] = all[call];
         }}"
    ))?;
    let mut launch = gpu.launch(&kernel);
    launch.bind("s", texture.sampled(Sampler::new().filter(filter).wrap(wrap)));
    launch
        .bind("Points", gpu.buffer(&points)?)
        .bind("Results", gpu.zeroed::<[[f32; 4]; 16]>(count)?);
    launch.run(16).inspect_err(|_| println!("{sampler} {shape:?} {filter:?} {wrap:?} {points:?}"))
}

#[test]
fn sampling_agrees_with_the_driver() {
    // A driver may filter with 8 bits of fraction, on each axis and between levels.
    let gpu = compared(0.02);
    each_seed(3, |random| CALLS.into_iter().for_each(|calls| sample(&gpu, random, calls).unwrap()));
}

/// Stores values to an image, and then loads them in a second launch.
fn store_and_load<F: Format>(gpu: &Gpu, random: &mut Rng, format: &str) -> Result<()> {
    let (prefix, values) = match format {
        _ if format.ends_with("ui") => ("u", "words[i] >> (32 - format_bits)"),
        _ if format.ends_with('i') => ("i", "ivec4(words[i]) >> (32 - format_bits)"),
        "rgba16f" => ("", "vec4(ivec4(words[i]) >> 22) * 256.0"),
        _ => ("", "vec4(ivec4(words[i]) >> 22) / 256.0"),
    };
    let bits = 8 * size_of::<F::Channel>();
    let image = gpu.zeroed_image::<F>(Shape::array([2, 4], 2))?;
    let words = gpu.buffer(&Vec::from_iter((0..64).map(|_| Word::from(random.u32(..)))))?;
    let loaded = gpu.zeroed::<[f32; 4]>(16)?;
    // Mesa 22 gives `vec4(imageLoad(..))` of a 16-bit format only 16 bits, hence the variable.
    let load = format!("{prefix}vec4 texel = imageLoad(image, at); loaded[i] = vec4(texel)");
    let store = format!("imageStore(image, at, {values})");
    for (access, statement) in [("writeonly", &*store), ("readonly", &*load)] {
        let kernel = gpu.kernel(format!(
            "layout(local_size_x = 2, local_size_y = 4, local_size_z = 2) in;
             const int format_bits = {bits};
             layout({format}) {access} uniform {prefix}image2DArray image;
             layout(std430) readonly buffer Words {{ uvec4 words[]; }};
             layout(std430, binding = 1) buffer Loaded {{ vec4 loaded[]; }};
             void main() {{
                 uint i = gl_LocalInvocationIndex;
                 ivec3 at = imageSize(image) - 1 - ivec3(gl_LocalInvocationID);
                 loaded[i] = vec4(words[i] & 1u);
                 {statement};
             }}"
        ))?;
        gpu.launch(&kernel)
            .bind("image", &image)
            .bind("Words", &words)
            .bind("Loaded", &loaded)
            .run_groups(1)?;
    }
    Ok(())
}

#[test]
fn every_format_of_image_agrees_with_the_driver() {
    use image::*;
    let gpu = compared(1e-6);
    each_seed(1, |random| {
        macro_rules! check {
            ($($format:ident)*) => {$(
                let name = stringify!($format).to_lowercase().replace("snorm", "_snorm");
                store_and_load::<$format>(&gpu, random, &name).expect(&name);
            )*};
        }
        check!(Rgba32f Rgba16f R32f Rgba8 Rgba8Snorm);
        check!(Rgba32ui Rgba16ui Rgba8ui R32ui Rgba32i Rgba16i Rgba8i R32i);
    });
}
