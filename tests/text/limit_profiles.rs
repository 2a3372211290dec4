//! `Limits::from_profile` and `Limits::portable`.

use crate::support::{assert_error, fuzz};
use gles_compute::ErrorKind;
use gles_compute::info::Limits;
use serde_json::{Value, json};

/// What `info --json` of release 0.1.0 wrote on llvmpipe.
const PROFILE: &str = include_str!("data/info-0.1.0.json");

fn report() -> Value {
    serde_json::from_str(PROFILE).unwrap()
}

fn with_limit(name: &str, value: Value) -> gles_compute::Result<Limits> {
    let mut report = report();
    report["driver"]["limits"][name] = value;
    Limits::from_profile(&report.to_string())
}

#[test]
fn every_limit_of_a_released_report_is_read() {
    let limits = format!("{:?}", Limits::from_profile(PROFILE).unwrap());
    let report = report();
    let written = report["driver"]["limits"].as_object().unwrap();
    assert_eq!(written.len(), limits.matches(": ").count());
    for (name, value) in written {
        let field = format!(" {name}: {}", value.to_string().replace(',', ", "));
        assert!(limits.replace(" }", ",").contains(&format!("{field},")), "{field} in {limits}");
    }
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let clean = Limits::from_profile(PROFILE).unwrap();
    let mut extended = report();
    extended["driver"]["limits"]["newer"] = json!([1.5e-3, -2, {"quoted \"}\\": "é\n"}]);
    let from_windows = format!("\u{feff}{}\r\n", PROFILE.replace('\n', "\r\n"));
    for text in [from_windows, report().to_string(), extended.to_string()] {
        assert_eq!(Limits::from_profile(&text).unwrap(), clean);
    }
}

#[test]
fn a_wrong_limit_is_named() {
    for (name, value, part) in [
        ("max_invocations", json!(-1), "is -1"),
        ("max_invocations", json!(1u64 << 32), "32-bit"),
        ("max_invocations", json!(1.5), "is 1.5"),
        ("max_images", json!("8"), "a string"),
        ("max_local_size", json!([1, 2]), "three numbers"),
    ] {
        assert_error(with_limit(name, value), ErrorKind::Source, &[name, part]);
    }
    let odd = with_limit("storage_offset_alignment", json!(48));
    assert_error(odd, ErrorKind::OutOfRange, &["storage_offset_alignment is 48"]);
    let missing = Limits::from_profile(&PROFILE.replace("max_samplers", "samplers"));
    assert_error(missing, ErrorKind::Source, &["lack \"max_samplers\""]);
}

#[test]
fn other_text_is_refused_with_advice() {
    for (text, part) in [
        ("", "line 1: expected a JSON value, but the text ends"),
        ("renderer: llvmpipe", "found 'r'"),
        ("{\n\"a\": 1\n\"b\": 2}", "line 3: expected ',' or '}'"),
        (&PROFILE[..PROFILE.len() / 2], "the text ends"),
        (&PROFILE.repeat(2), "the end of the text"),
        ("{}", "no \"limits\""),
        (&"[".repeat(100_000), "nesting"),
        (&" ".repeat(2 << 20), "1 MiB"),
    ] {
        assert_error(Limits::from_profile(text), ErrorKind::Source, &[part, "info --json"]);
    }
}

#[test]
fn the_report_of_a_device_that_cannot_compute_gives_its_reason() {
    let mut report = report();
    report["problem"] = json!("this driver is OpenGL ES 3.0\n  default display");
    report["driver"]["limits"]["max_invocations"] = json!(0);
    for driver in [report["driver"].clone(), Value::Null] {
        report["driver"] = driver;
        let limits = Limits::from_profile(&report.to_string());
        assert_error(limits, ErrorKind::Unsupported, &["cannot compute", "OpenGL ES 3.0"]);
    }
}

#[test]
fn fuzzed_profiles_are_accepted_only_with_the_right_values() {
    let small = json!({"driver": {"limits": report()["driver"]["limits"]}}).to_string();
    fuzz(&[&small], &["{", "}", "[", "]", ",", ":", "\"", "\\", "null", "1", "e"], |text| {
        let Ok(limits) = Limits::from_profile(text) else { return false };
        if let Ok(report) = serde_json::from_str::<Value>(text)
            && text.matches("max_invocations").count() == 1
        {
            assert_eq!(report["driver"]["limits"]["max_invocations"], limits.max_invocations);
        }
        true
    });
}
