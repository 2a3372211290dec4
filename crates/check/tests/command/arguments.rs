//! Buffers, textures and uniforms from flags.

use crate::{SAXPY, kernel};
use serde_json::{Value, json};

fn saxpy(flags: &str) -> Vec<Value> {
    let folder = kernel(SAXPY).with("x.bin", 1.5f32.to_ne_bytes().repeat(64));
    let mut json = folder.json(&format!("--run 64 --show Y {flags}"), 0);
    serde_json::from_value(json["buffers"]["Y"].take()).unwrap()
}

#[test]
fn each_fill_gives_its_numbers() {
    assert_eq!(
        saxpy("--buffer X:64=ramp --buffer Y:64=10,20 --uniform a=2")[..3],
        [10.0, 22.0, 14.0]
    );
    assert_eq!(saxpy("--buffer X=@x.bin --buffer Y:64 --uniform a=-2.0f"), [-3.0; 64]);
    assert_eq!(saxpy("--buffer X:64=3 --alias Y=X --uniform a=1"), [6.0; 64]);
    let drawn = || saxpy("--buffer X:64=-3..-1 --buffer Y:64 --uniform a=1");
    let values = drawn();
    assert!(values.iter().all(|value| (-3.0..-1.0).contains(&value.as_f64().unwrap())));
    assert_ne!(values[0], values[1]);
    assert_eq!(values, drawn());
}

#[test]
fn a_fill_follows_the_types_and_skips_the_padding() {
    let folder = kernel(
        "layout(local_size_x = 1) in;
         struct Point { vec3 at; int id; vec2 speed; };
         layout(std430) buffer Points { uint count; Point points[]; };
         layout(std140, binding = 1) buffer Rows { layout(row_major) mat2 turn; float read; };
         layout(binding = 0) uniform atomic_uint calls;
         void main() {
             count = uint(points.length() * 100 + points[1].id) + atomicCounterIncrement(calls);
             read = turn[0][1] + points[1].speed.y;
         }",
    );
    let flags = "--run 1 --buffer Points:2=ramp --buffer Rows=ramp --buffer calls=0x10";
    let buffers =
        &folder.json(&format!("{flags} --show Points --show Rows --show calls"), 0)["buffers"];
    assert_eq!(
        buffers["Points"],
        json!([226, 1.0, 2.0, 3.0, 4, 5.0, 6.0, 7.0, 8.0, 9.0, 10, 11.0, 12.0])
    );
    assert_eq!(buffers["Rows"], json!([0.0, 1.0, 2.0, 3.0, 13.0]));
    assert_eq!(buffers["calls"], json!([17]));
    folder.refuses("k.comp --run 1 --buffer Points:2=1,0.5,0.5", "`points[0].id`: it is an int");
    folder.refuses("k.comp --run 1 --buffer Points:2=-1", "`count`: it is a uint");
}

#[test]
fn uniforms_are_set_whole_or_in_part_inside_blocks_and_outside() {
    let folder = kernel(
        "layout(local_size_x = 1) in;
         struct Light { vec2 at; bool is_on; };
         uniform Light lights[2];
         uniform float unused;
         layout(std140) uniform Shape { int sides[2]; uvec2 size; };
         buffer Y { vec4 y; };
         void main() { y = vec4(lights[1].at.y, lights[1].is_on, sides[1], size.y); }",
    );
    let flags = "--run 1 --buffer Y --show Y --uniform lights=0 --uniform lights[1]=1,2.5,true";
    let json = folder.json(&format!("{flags} --uniform sides=3,-4 --uniform size=7u"), 0);
    assert_eq!(json["buffers"]["Y"], json!([2.5, 1.0, -4.0, 7.0]));
    let json = folder.json(&format!("{flags} --buffer Shape=ramp"), 0);
    assert_eq!(json["buffers"]["Y"], json!([2.5, 1.0, 1.0, 3.0]));
    folder.refuses(&format!("k.comp {flags} --uniform sides=3"), "add --uniform size=NUMBERS");
    folder.refuses(&format!("k.comp {flags} --buffer Shape --uniform size=1"), "as a whole");
}

#[test]
fn textures_have_a_format_a_filter_and_a_wrap_mode() {
    let folder = kernel(
        "layout(local_size_x = 1) in;
         uniform sampler2D photo;
         layout(r32i) readonly uniform iimage2D labels;
         buffer Y { vec2 y; };
         void main() { y = vec2(texture(photo, vec2(1.5, 0.5)).r, imageLoad(labels, ivec2(1, 1)).r); }",
    );
    let folder = folder.with("photo.bin", [0, 255]);
    let read = |photo: &str| {
        let flags =
            format!("--run 1 --buffer Y --show Y --texture labels:3x2=ramp --texture {photo}");
        folder.json(&flags, 0)["buffers"]["Y"].take()
    };
    assert_eq!(read("photo:2x1=ramp"), json!([4.0, 4.0]));
    assert_eq!(read("photo:2x1:r8:linear:repeat=0,1"), json!([0.5, 4.0]));
    assert_eq!(read("photo:2x1:r8=@photo.bin"), json!([1.0, 4.0]));
    folder.error("--run 1 --buffer Y --texture photo:1 --texture labels:1x1", "OutOfBounds");
    for (photo, words) in [
        ("photo", "it needs a size"),
        ("photo:1:rgb9", "there is no format `rgb9`"),
        ("photo:1:smooth", "`smooth` is not linear"),
        ("photo:3x1:r8=@photo.bin", "has 2 bytes"),
        ("photo:99999x99999", "the most is"),
        ("photo:1 --texture labels:1=0.5", "cannot hold 0.5"),
    ] {
        folder.refuses(
            &format!("k.comp --run 1 --buffer Y --texture labels:2x2 --texture {photo}"),
            words,
        );
    }
}

#[test]
fn a_mistake_in_the_flags_is_named_with_its_fix() {
    let folder = kernel(SAXPY).with("x.bin", [0; 8]);
    for (flags, words) in [
        ("--uniform a=1", "add --buffer X:COUNT"),
        ("--buffer X:64", "add --uniform a=NUMBERS"),
        ("--buffer x:64", "there is no block `x`; there is `X`, `Y`"),
        ("--buffer X:64 --uniform b=1", "there is no uniform `b`; there is `a`"),
        ("--buffer X=64", "needs a length, as in X:256=ramp"),
        ("--buffer X:64=ones", "a fill is zero, ramp"),
        ("--buffer X:64=2..1", "must rise"),
        ("--buffer X:64=@x.bin", "the file has 8 bytes, and the count needs 256"),
        ("--buffer X:4000000000", "the most is 1 GiB"),
        ("--buffer X:64 --uniform a=2,5", "it holds 1 and was given 2 numbers"),
        ("--buffer X:64 --uniform a=1e60", "cannot hold 1e60"),
        ("--groups 1", "cannot be used with"),
    ] {
        folder.refuses(&format!("k.comp --run 64 --buffer Y:64 {flags}"), words);
    }
    folder.refuses("k.comp --run 0", "whole numbers above zero");
    folder.refuses("k.comp --buffer X:64", "--run");
}
