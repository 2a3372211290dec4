//! What the command says, and its exit status.

use crate::{SAXPY, kernel};
use serde_json::json;

const TOO_SHORT: &str = "--run 60 --buffer X:60=ramp --buffer Y:64 --uniform a=2";

#[test]
fn a_finding_looks_like_an_error_of_rustc() {
    let run = kernel(SAXPY).run(&format!("k.comp {TOO_SHORT}"));
    assert_eq!((run.status, run.stdout.as_str()), (1, ""));
    assert!(run.stderr.starts_with("error[OutOfBounds]: "), "{}", run.stderr);
    let place = " --> k.comp:7:5
  |
7 |     y[i] += a * x[i]; // no test
  |     ^^^^^^^^^^^^^^^^^
  |
  = note: in invocation (60, 0, 0) of group (0, 0, 0), the first of 4 times
help: ";
    assert!(run.stderr.contains(place), "{}", run.stderr);
    assert!(run.stderr.ends_with("k.comp: 1 error, 0 warnings (ran)\n"), "{}", run.stderr);
}

#[test]
fn json_has_the_place_the_invocation_and_the_count() {
    let error = kernel(SAXPY).error(TOO_SHORT, "OutOfBounds");
    assert_eq!(
        [&error["file"], &error["line"], &error["count"]],
        [&json!("k.comp"), &json!(7), &json!(4)]
    );
    assert_eq!(error["text"], "    y[i] += a * x[i]; // no test");
    assert_eq!(error["invocation"]["global"], json!([60, 0, 0]));
}

#[test]
fn a_kernel_that_was_not_run_says_so() {
    let run = kernel(SAXPY).run("k.comp");
    assert_eq!((run.status, run.stderr.as_str()), (0, "k.comp: 0 errors, 0 warnings (not run)\n"));
}

#[test]
fn a_kind_can_be_a_warning_or_be_allowed() {
    let folder = kernel(SAXPY);
    let warned = folder.json(&format!("{TOO_SHORT} -W race,out-of-bounds"), 0);
    assert_eq!(warned["diagnostics"][0]["level"], "warning");
    assert_eq!(folder.json(&format!("{TOO_SHORT} -A OutOfBounds"), 0)["diagnostics"], json!([]));
    folder.refuses("k.comp -A bounds", "the kinds are OutOfBounds, Race");
}

#[test]
fn a_race_names_both_lines() {
    let folder = kernel(
        "layout(local_size_x = 2) in;
         buffer Y { uint y[]; };
         void main() {
             y[gl_LocalInvocationID.x] = 1u;
             y[2u + gl_LocalInvocationID.x] = y[0];
         }",
    );
    let error = folder.error("--groups 1 --buffer Y:4", "Race");
    assert_eq!([&error["line"], &error["notes"][0]["line"]], [5, 4]);
    let shown = folder.run("k.comp --groups 1 --buffer Y:4").stderr;
    assert!(shown.contains("k.comp:5:") && shown.contains("k.comp:4:"), "{shown}");
}

#[test]
fn a_hang_names_the_flag_that_raises_the_budget() {
    let folder = kernel(
        "layout(local_size_x = 1) in; buffer Y { uint y; };
         void main() { for (uint i = 0u; i < 5000u; i++) y += i; }",
    );
    let error = folder.error("--run 1 --buffer Y --step-budget 1000", "Hang");
    assert!(error["fix"].as_str().unwrap().contains("`--step-budget`"), "{error}");
    folder.json("--run 1 --buffer Y", 0);
}

#[test]
fn a_compile_error_is_placed_in_its_include() {
    let main = "layout(local_size_x = 1) in;\n#include \"gain.glsl\"\nvoid main() {}";
    // Desktop drivers convert the int. GLSL ES does not.
    let folder = kernel(main).with("gain.glsl", "\nconst float gain = GAIN;");
    let error = folder.error("-D GAIN", "Compile");
    assert_eq!((&error["file"], &error["line"]), (&json!("gain.glsl"), &json!(2)));
    folder.json("-D GAIN=1.0", 0);
    folder.with("other", "").json("--include gain.glsl=other", 0);
}

#[test]
fn the_librarys_includes_are_there_unless_the_user_has_others() {
    let main = "layout(local_size_x = 4) in;\n#include \"kernels/reduce.glsl\"\n\
                void main() { GLC_ASSERT(group_sum(1) == 4); }";
    let own = "int group_sum(int value) { return value; }";
    let folder = kernel(main).with("own", own);
    folder.json("--run 4", 0);
    folder.error("--run 4 --include kernels/reduce.glsl=own", "Assertion");
    folder.with("kernels/reduce.glsl", own).error("--run 4", "Assertion");
}

#[test]
fn what_cannot_be_run_never_passes_unasked() {
    let folder =
        kernel("layout(local_size_x = 1) in; void main() { float huge[99999999]; huge[0] = 1.0; }");
    for flags in ["", "--run 1"] {
        folder.error(flags, "NotChecked");
        assert_eq!(folder.json(&format!("{flags} -A not-checked"), 0)["ran"], false);
    }
}

#[test]
fn every_file_is_checked_and_one_error_fails_them_all() {
    let folder = kernel(SAXPY).with("bad.comp", "void main() { oops; }");
    let run = folder.run("bad.comp k.comp --run 64 --buffer X:64 --buffer Y:64 --uniform a=1");
    assert_eq!(run.status, 1);
    assert!(run.stderr.contains("bad.comp: 1 error"), "{}", run.stderr);
    assert!(run.stderr.ends_with("k.comp: 0 errors, 0 warnings (ran)\n"), "{}", run.stderr);
}

#[test]
fn prints_and_shown_buffers_go_to_stdout() {
    let folder = kernel(
        "layout(local_size_x = 1) in; buffer Y { mediump float y[]; };
         void main() { GLC_PRINT(y[1]); y[0] = y[1] / 3.0; y[1] /= y[2]; }",
    );
    let flags = "--run 1 --buffer Y:3=0,1,0 --show Y";
    let printed =
        "k.comp:2: invocation (0, 0, 0): 1.0\ny[0] = 0.33333334\ny[1] = inf\ny[2] = 0.0\n";
    assert_eq!(folder.run(&format!("k.comp {flags}")).stdout, printed);
    let json = folder.json(flags, 0);
    assert_eq!(json["buffers"]["Y"], json!([0.33333334, "inf", 0.0]));
    assert_eq!(json["printed"][0]["values"], "1.0");
    assert_eq!(json["mediump"][0]["element"], "y[0]");
}

#[test]
fn a_file_gives_the_same_report_however_it_was_saved() {
    let report = |bytes: Vec<u8>| kernel(bytes).run(&format!("k.comp {TOO_SHORT}")).stderr;
    let text = format!("// Größe\n{SAXPY}");
    let latin_1 = text.chars().map(|character| character as u8).collect();
    let clean = report(text.clone().into());
    assert!(clean.contains("k.comp:8:5"), "{clean}");
    let saved =
        [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{}", text.trim())];
    for bytes in saved.map(String::into_bytes).into_iter().chain([latin_1]) {
        assert_eq!(report(bytes), clean);
    }
}

#[test]
fn a_file_that_cannot_be_read_is_no_error_of_a_kernel() {
    let wide = "\u{feff}void main() {}".encode_utf16().flat_map(u16::to_le_bytes);
    let folder = kernel(wide.collect::<Vec<_>>());
    folder.refuses("k.comp", "UTF-16");
    folder.refuses("none.comp", "cannot read none.comp");
    let run = folder.run("none.comp --format json");
    let json: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert!(json["error"].as_str().unwrap().starts_with("cannot read none.comp"));
}
