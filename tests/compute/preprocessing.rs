//! The crate reads a kernel as the driver's compiler does.

use crate::gpu;
use crate::support::{assert_error, probe};
use gles_compute::ErrorKind::*;
use gles_compute::Source;
use gles_compute::image::R32f;

#[test]
fn an_instance_name_is_that_of_the_compiled_code() {
    let gpu = gpu();
    let [one, two] = [1f32, 2.0].map(|value| gpu.buffer(&[value]).unwrap());
    let block =
        "#define BLOCK(N, B, name) layout(std430, binding = N) buffer B { float v[]; } name;";
    let (wrong, right) = ("BLOCK(0, X, b) BLOCK(1, Y, a)", "BLOCK(0, X, a) BLOCK(1, Y, b)");
    for branches in [
        format!("#ifdef OTHER\n{wrong}\n#else\n{right}\n#endif"),
        format!("#if __VERSION__ >= 310 && defined(GL_ES)\n{right}\n#else\n{wrong}\n#endif"),
        format!("#if 0\nvoid f(int) {{\n#else\nvoid f() {{\n#endif\n}}\n{right}"),
    ] {
        let mut read = probe(&gpu, &format!("{block}\n{branches}"), &["a.v[0]", "b.v[0]"]);
        assert_eq!(read.run(|it| it.bind("a", &one).bind("b", &two)).unwrap(), [1.0, 2.0]);
    }
}

#[test]
fn the_crate_and_the_driver_agree_on_the_macros_of_extensions() {
    let gpu = gpu();
    let names = Vec::from_iter(gpu.info().extensions());
    // The driver's branch sets the value, and the crate's branch sets the most elements it takes.
    let declare = |(at, name)| {
        format!("#ifdef {name}\nuniform float u{at}[2];\n#else\nuniform float u{at}[1];\n#endif\n")
    };
    let text = String::from_iter(names.iter().enumerate().map(declare));
    let lengths = Vec::from_iter((0..names.len()).map(|at| format!("u{at}.length()")));
    let mut measure = probe(&gpu, &text, &lengths);
    let mut misread = Vec::new();
    for (at, len) in measure.run(|it| it).unwrap().into_iter().enumerate() {
        let takes_two = measure.run(|it| it.set(format!("u{at}"), [0.0; 2])).is_ok();
        misread.extend((takes_two != (len == 2.0)).then_some((names[at], len == 2.0)));
    }
    assert!(misread.is_empty(), "each extension, and whether the driver defines it: {misread:?}");
}

#[test]
fn the_binding_of_an_inactive_resource_is_not_given_to_another() {
    let gpu = gpu();
    let [one, two] = [1.0, 2.0].map(|value| gpu.image::<R32f>([1, 1], &[value]).unwrap());
    let text = "layout(binding = 0) uniform sampler2D unused;
        #ifdef MORE\nlayout(binding = 1) uniform sampler2D more[2];\n#endif
        uniform sampler2D used;";
    let seen = probe(&gpu, text, &["texelFetch(used, ivec2(0), 0).r"])
        .run(|it| it.bind("used", &one).bind(0, &two).bind(1, &two).bind(2, &two));
    assert_eq!(seen.unwrap(), [1.0]);
}

#[test]
fn only_what_some_branch_declares_may_be_set() {
    let text = "uniform float gain;
        #ifdef LOUD\nuniform float boost;\n#endif
        float level() {\n#ifdef LOUD\nfloat loud = boost;\n#endif\nfloat quiet = gain; return quiet; }";
    let mut level = probe(&gpu(), text, &["level()"]);
    assert_eq!(level.run(|it| it.set("gain", 2.0).set("boost", 9.0)).unwrap(), [2.0]);
    for word in ["loud", "quiet", "level", "LOUD", "float", "main"] {
        assert_error(level.again(|it| it.set(word, 1.0)), UnknownName, &[word]);
    }
}

#[test]
fn too_many_values_are_refused_however_the_length_is_written() {
    let gpu = gpu();
    for length in ["TAPS", "2 * RADIUS + 1", "WIDTH(1)", "gl_WorkGroupSize.x + 2u"] {
        let text = format!(
            "const int RADIUS = 1, TAPS = 3;\n#define WIDTH(r) (2 * (r) + 1)
             uniform float used[{length}], unused[{length}];"
        );
        let mut first = probe(&gpu, &text, &["used[0]"]);
        assert_eq!(
            first.run(|it| it.set("used", [1.0; 3]).set("unused", [0.0; 3])).unwrap(),
            [1.0]
        );
        for name in ["used", "unused"] {
            assert_error(first.run(|it| it.set(name, [1.0; 4])), OutOfRange, &[name, "3 elements"]);
        }
    }
}

#[test]
fn a_compile_error_follows_line_directives_also_in_code_that_the_crate_changes() {
    for change in ["", "GLC_PRINT(1);"] {
        let text = format!(
            "layout(local_size_x = 1) in;\n#line 700\nvoid main() {{ {change}\n  int a = none;\n}}"
        );
        let built = gpu().kernel(Source::new(text).name("made.comp"));
        assert_error(built, Compile, &["made.comp:701: ", "int a = none;"]);
    }
}

#[test]
fn a_macro_or_an_extension_does_not_disturb_the_default_precisions() {
    let gpu = gpu();
    let body = "layout(local_size_x = 1) in; uniform sampler2DShadow depth;
        layout(std430) buffer Out { float o; }; void main() { o = texture(depth, vec3(0.5)); }";
    for head in [
        "",
        "#define precision 0.5\n",
        "#define sampler3D sampler2D\n",
        "#define BEGIN\nBEGIN\n#extension GL_EXT_gpu_shader5 : enable\n",
    ] {
        gpu.kernel(format!("{head}{body}")).expect(head);
    }
}

#[test]
fn debugging_calls_vanish_with_their_arguments() {
    let text = "int counter = 0;
        #define CHECK(condition) GLC_ASSERT(condition)
        int count() {
            GLC_ASSERT(++counter < 0);
            if (counter == 0) GLC_PRINT(counter++, vec2(1.0, 2.0)); else CHECK(false);
            return counter;
        }";
    assert_eq!(probe(&gpu(), text, &["count()"]).run(|it| it).unwrap(), [0.0]);
}
