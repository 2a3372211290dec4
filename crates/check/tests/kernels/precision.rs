use crate::*;
use Kind::Precision;

#[test]
fn values_that_16_bits_cannot_hold_are_found() {
    for (body, words) in [
        (
            "mediump float a = x[i] * 5000.0 + 0.5; // here\n y[i] = a;",
            "for `a`, a mediump float reaches 70000.5",
        ),
        ("mediump float a = x[i] * 20.0;\n y[i] = sqrt(a * a); // here", "reaches 67600.0"),
        ("mediump vec2 v = vec2(x[i] * 16.0);\n y[i] = length(v); // here", "reaches"),
        ("mediump float a = x[i];\n y[i] = exp(a); // here", "65504"),
        (
            "mediump float a = float(i + 2040u); // here\n y[i] = a;",
            "2049, which 16 bits round to 2048",
        ),
        (
            "mediump float a = 0.0;\n for (int k = 0; k < 3000; k++) a += 1.0; // here\n y[i] = a;",
            "2049",
        ),
        ("mediump float centre = float(i + 2040u) + 0.5; // here\n y[i] = centre;", "2048.5"),
        ("mediump int a = int(i) * 3000; // here\n n[i] = uint(a);", "int reaches 33000"),
        ("mediump uint a = i;\n n[i] = a * 5000u; // here", "uint reaches 70000"),
        ("lowp int a = 40000; // here\n n[i] = uint(a);", "40000"),
    ] {
        let report = run(kernel(body));
        let found = report.findings().iter().find(|finding| finding.to_string().contains(words));
        assert!(found.is_some_and(|it| it.text().ends_with("// here")), "{body}: {report:?}");
        assert!(report.findings().iter().all(|finding| finding.kind() == Precision), "{report:?}");
    }
}

#[test]
fn a_sum_that_overflows_is_one_finding() {
    let body = "mediump float sum = 0.0;
                for (int k = 0; k < 900; k++) sum += x[9] * 11.0; // here
                y[i] = sum / 900.0;";
    assert_says(&finds(Precision, kernel(body)), "16 bits end at 65504");
}

#[test]
fn parameters_results_and_shared_variables_are_narrowed() {
    for (declarations, body) in [
        (
            "float halve(mediump float v) { return v * 0.5; }",
            "y[i] = halve(x[i] + 2040.0); // here",
        ),
        ("mediump float scale(float v) {\n return v * 8192.0; // here\n }", "y[i] = scale(x[i]);"),
        ("shared mediump int slots[8];", "slots[t] = int(i) << 12; // here"),
    ] {
        finds(Precision, kernel_with(declarations, body));
    }
}

#[test]
fn a_default_precision_and_a_uniform_s_count() {
    finds(
        Precision,
        kernel_with(
            "precision mediump float;",
            "float a = float(i + 1u) * 1e5; // here\n y[i] = a;",
        ),
    );
    let launch = kernel_with("uniform mediump float gain;", "y[i] = x[i] * gain; // here");
    assert_eq!(finds(Precision, launch.set("gain", [1e5])).variable(), Some("gain"));
}

#[test]
fn unpacked_halves_are_mediump_until_they_are_copied() {
    let packed = "uint w = packHalf2x16(vec2(x[i] * 0.0 + 300.0));";
    finds(
        Precision,
        kernel(&format!("{packed}\n y[i] = unpackHalf2x16(w).x * unpackHalf2x16(w).y; // here")),
    );
    clean(kernel(&format!("{packed} vec2 v = unpackHalf2x16(w); y[i] = v.x * v.y;")));
}

#[test]
fn ordinary_rounding_is_no_finding() {
    for body in [
        "mediump float a = x[i] / 7.0; y[i] = a * a * 1000.0;",
        "mediump float a = x[i] * 333.25; y[i] = a;",
        "mediump float a = x[i] * 4096.0; y[i] = a;",
        "mediump float a = x[i] * 1e-9; y[i] = a;",
        "mediump int a = int(i) - 32768; n[i] = uint(a);",
        "mediump uint a = i; n[i] = ~a & 255u;",
        "n[i] = uint(bitCount(i) + findMSB(i) + 100000 * int(i));",
        "vec4 v = unpackUnorm4x8(i * 0x01020304u) * 255.0; y[i] = dot(v, v);",
    ] {
        clean(kernel(body));
    }
}

#[test]
fn a_mistake_that_only_16_bits_bring_out_says_so() {
    let body = "mediump float a = x[i] * 1e-9 + 1e-9;\n y[i] = log(a); // here";
    assert_says(&finds(Kind::UndefinedMath, kernel(body)), "only where mediump has 16 bits");
}

#[test]
fn the_largest_difference_is_given_for_each_output() {
    let report = clean(kernel("mediump float a = x[i] / 3.0; y[i] = a; n[i] = i;"));
    let [y, n] = report.differences() else { panic!("{:?}", report.differences()) };
    // Between 4 and 8, 16-bit floats are 1/256 apart.
    let (full, half) = (f64::from(13.0f32 / 3.0), 1109.0 / 256.0);
    assert_eq!((y.output.as_str(), y.largest), ("Y", full - half));
    assert_eq!(y.at, Some(("y[13]".to_owned(), [full, half])));
    assert_eq!((n.output.as_str(), n.largest, &n.at), ("N", 0.0, &None));
    assert_eq!(report.read::<f32>("Y").unwrap()[13], 13.0 / 3.0);
    assert_eq!(clean(kernel("y[i] = x[i] / 3.0;")).differences(), []);
}
