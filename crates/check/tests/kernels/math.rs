use crate::*;
use Kind::UndefinedMath;

/// Stores an expression in which `f`, `k` and `u` are zeros that the compiler cannot see.
fn storing(expression: &str) -> Launch {
    kernel(&format!(
        "float f = x[0]; int k = int(f); uint u = uint(f);
         float result = float({expression}); // here
         y[i] = result; // there"
    ))
}

#[test]
fn undefined_results_are_found_with_their_operands() {
    for (expression, words) in [
        ("pow(f - 2.0, 2.0)", "`pow(-2.0, 2.0)`"),
        ("pow(f, f)", "`pow(0.0, 0.0)`"),
        ("sqrt(f - 1.0)", "`sqrt(-1.0)`"),
        ("inversesqrt(f)", "`inversesqrt(0.0)`"),
        ("log(f)", "`log(0.0)`"),
        ("log2(f - 1.0)", "`log2(-1.0)`"),
        ("asin(f + 1.5)", "`asin(1.5)`"),
        ("acos(f - 1.5)", "`acos(-1.5)`"),
        ("acosh(f)", "`acosh(0.0)`"),
        ("atanh(f + 1.0)", "`atanh(1.0)`"),
        ("atan(f, f)", "`atan(0.0, 0.0)`"),
        ("f / f", "`0.0 / 0.0`"),
        ("mod(1.0, f)", "`mod(1.0, 0.0)`"),
        ("7 / k", "`7 / 0`"),
        ("7u / u", "`7u / 0u`"),
        ("7u % u", "`7u % 0u`"),
        ("(k - 7) % 3", "`-7 % 3`"),
        ("1u << (u + 32u)", "a shift by 32"),
        ("8 >> (k - 1)", "a shift by -1"),
        ("int(f + 3e9)", "`int(3000000000.0)`"),
        ("uint(f - 2.0)", "`uint(-2.0)`"),
        ("normalize(vec3(f)).x", "`normalize`"),
        ("inverse(mat2(f + 1.0, 2.0, 2.0, 4.0))[0][0]", "determinant is 0.0"),
        ("clamp(f, 1.0, f)", "`clamp(0.0, 1.0, 0.0)`"),
        ("clamp(k, 0, k - 1)", "`clamp(0, 0, -1)`"),
        ("smoothstep(1.0, f, 0.5)", "`smoothstep(1.0, 0.0, 0.5)`"),
        ("bitfieldExtract(u, k + 30, 4)", "4 bits at offset 30"),
        ("bitfieldInsert(u, 1u, k + 30, 4)", "4 bits at offset 30"),
        ("ldexp(1.0, k + 200)", "`ldexp(1.0, 200)`"),
        ("tanh(f + 45.0)", "`tanh(45.0)`"),
        ("tanh(unpackHalf2x16(u).x + 12.0)", "`tanh(12.0)`"),
        ("tanh(f - 100.0)", "`tanh(-100.0)`"),
        ("exp(f + 100.0) / exp(f + 101.0)", "`inf / inf`"),
    ] {
        let finding = finds(UndefinedMath, storing(expression));
        assert_says(&finding, words);
        assert_notes_there(&finding);
        assert_eq!(finding.variable(), Some("result"), "{expression}");
    }
}

#[test]
fn the_edges_of_what_is_defined_are_clean() {
    for expression in [
        "pow(f, 2.0)",
        "sqrt(f)",
        "asin(f + 1.0)",
        "atan(f, f + 1.0)",
        "1.0 / f",
        "1.0 / (1.0 + exp(f + 200.0))",
        "(k - 7) / 2",
        "1u << (u + 31u)",
        "u - 1u",
        "k + 2147483647 + 1",
        "int(f - 2147483648.0)",
        "clamp(f, 1.0, 1.0)",
        "bitfieldExtract(u, k + 32, 0)",
        "tanh(f + 40.0)",
        "tanh(unpackHalf2x16(u).x + 10.0)",
        "refract(vec2(f + 0.8, -0.6), vec2(0.0, 1.0), 1.5).x",
    ] {
        clean(storing(expression));
    }
}

#[test]
fn a_result_that_is_not_used_is_no_finding() {
    clean(kernel("float root = sqrt(x[i] - 4.0); y[i] = i >= 4u ? root : 0.0;"));
    clean(kernel("uint share = 60u / i; if (i > 0u) n[i] = share;"));
    clean(kernel("y[i] = mix(0.0, log(x[i]), i > 0u);"));
    clean(kernel("y[i] = pow(vec2(x[i], -1.0), vec2(2.0)).x;"));
}

#[test]
fn a_not_a_number_in_the_input_may_pass_through() {
    let launch =
        kernel("y[i] = isnan(x[i] * 2.0) ? x[i] + 1.0 : 0.0;").buffer("X", &[f32::NAN; 16]);
    assert!(clean(launch).read::<f32>("Y").unwrap()[0].is_nan());
}
