mod atomics;
mod binding;
mod buffer_images;
mod cubes;
mod levels;
mod mistakes;
mod multisample;
mod sampling;
mod shadows;
mod transfers;
mod with_commands;

use gles_compute::{Gpu, Kernel, Resource, Result};

/// A kernel with one invocation in each group, whose place is `AT`.
fn kernel(gpu: &Gpu, text: &str) -> Kernel {
    kernel_after(gpu, "", text)
}

/// Like `kernel`, with a `#version` or `#extension` line first.
fn kernel_after(gpu: &Gpu, directive: &str, text: &str) -> Kernel {
    let header = "layout(local_size_x = 1) in;\n#define AT ivec3(gl_GlobalInvocationID)\n";
    gpu.kernel(format!("{directive}\n{header}{text}")).unwrap()
}

/// The line that gives a kernel the types of `GL_OES_{feature}`, if this driver has them. What a
/// driver without them does is tested in tests/lesser_drivers.rs.
fn directive_for(gpu: &Gpu, feature: &str) -> Option<String> {
    let names = ["OES", "EXT"].map(|maker| format!("GL_{maker}_{feature}"));
    match names.iter().find(|name| gpu.info().has_extension(name)) {
        Some(name) => Some(format!("#extension {name} : require")),
        None if gpu.info().version.is_es_at_least(3, 2) => Some("#version 320 es".to_owned()),
        None => {
            crate::support::not_run(&format!("the driver lacks {feature}"));
            None
        }
    }
}

/// Binds `image` to a sampler of type `ty` named `image`, and gives the value of each expression.
fn evaluate(
    gpu: &Gpu,
    directive: &str,
    (ty, image): (&str, impl Resource),
    expressions: &[impl AsRef<str>],
) -> Result<Vec<f32>> {
    let stores = expressions.iter().enumerate();
    let body: String =
        stores.map(|(at, value)| format!("seen[{at}] = float({});\n", value.as_ref())).collect();
    let text = format!(
        "uniform highp {ty} image;
        layout(std430) buffer Out {{ float seen[]; }};
        void main() {{ {body} }}"
    );
    let seen = gpu.zeroed(expressions.len())?;
    let mut launch = gpu.launch(&kernel_after(gpu, directive, &text));
    launch.bind("image", image).bind("Out", &seen).run(1)?;
    gpu.read(seen)
}
