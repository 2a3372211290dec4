//! The checker with no driver: kernels with one mistake each, and correct ones that look like them.

mod api;
mod barriers;
mod bounds;
mod debugging;
mod hangs;
mod language;
mod levels;
mod math;
mod precision;
mod races;
mod textures;
mod threads;
mod uninitialized;

use gles_compute_check::{Finding, Kind, Launch, Options, Program, Report};

/// The invocations in a launch of [`kernel`], in two groups.
const COUNT: u32 = 16;

/// Wraps a `main` with groups of 8, its global ID `i`, and its local ID `t`. It has 16 floats `x`
/// that count from 0, 16 floats `y` and 16 words `n` that are zero, and 8 shared floats `tile`.
fn kernel_with(declarations: &str, body: &str) -> Launch {
    let text = format!(
        "layout(local_size_x = 8) in;
         layout(std430) readonly buffer X {{ float x[]; }};
         layout(std430) buffer Y {{ float y[]; }};
         layout(std430) buffer N {{ uint n[]; }};
         shared float tile[8];
         {declarations}
         void main() {{
             uint i = gl_GlobalInvocationID.x, t = gl_LocalInvocationID.x;
             {body}
         }}"
    );
    let ramp: Vec<f32> = (0..COUNT).map(|index| index as f32).collect();
    let launch = Program::compile(text).unwrap().launch();
    let launch = launch.buffer("X", &ramp).buffer("Y", &[0.0; 16]).buffer("N", &[0u32; 16]);
    launch.options(Options::new().step_budget(1_000_000))
}

fn kernel(body: &str) -> Launch {
    kernel_with("", body)
}

#[track_caller]
fn run(launch: Launch) -> Report {
    launch.run(COUNT).unwrap()
}

/// Asserts that there is one finding, that it is of this kind, and that it is on a line that ends
/// with `// here`.
#[track_caller]
fn finds(kind: Kind, launch: Launch) -> Finding {
    let report = run(launch);
    let [finding] = report.findings() else {
        panic!("expected one {kind}, and found {:?}", report.findings());
    };
    assert_eq!(finding.kind(), kind, "{finding}");
    assert!(finding.text().ends_with("// here"), "{finding}");
    finding.clone()
}

/// Asserts that a note of the finding is on a line that ends with `// there`.
#[track_caller]
fn assert_notes_there(finding: &Finding) {
    let mut lines = finding.notes().iter().flat_map(|note| &note.line);
    assert!(lines.any(|line| line.text.ends_with("// there")), "{finding}");
}

#[track_caller]
fn assert_says(finding: &Finding, words: &str) {
    assert!(finding.to_string().contains(words), "no `{words}` in {finding}");
}

#[track_caller]
fn clean(launch: Launch) -> Report {
    let report = run(launch);
    report.assert_clean();
    report
}
