use crate::*;
use gles_compute::inspect::{Inspector, Snapshot, Verdict};

/// Makes the driver seem faulty, by changing one word of what the checker is shown afterwards.
struct Corrupting {
    checker: Checker,
    word: usize,
    value: u32,
}

impl Inspector for Corrupting {
    fn inspect(&self, launch: &Snapshot) -> Result<Verdict> {
        let Verdict::RunAndReview(review) = self.checker.inspect(launch)? else {
            return Ok(Verdict::Run);
        };
        let (at, value) = (self.word * 4, self.value);
        Ok(Verdict::RunAndReview(Box::new(move |after| {
            let mut after = after.clone();
            after.memories[0].bytes[at..at + 4].copy_from_slice(&value.to_ne_bytes());
            review(&after)
        })))
    }
}

/// Runs `body` on 8 invocations and 8 zeros of `ty`, and pretends that element 5 ends as `value`.
fn run_corrupted(ty: &str, body: &str, value: u32) -> (Result<()>, Checker) {
    let checker = Checker::with_options(Options::new().compare_with_driver(1e-3));
    let inspector = Corrupting { checker: checker.clone(), word: 5, value };
    let gpu = Device::builder().inspector(inspector).build().unwrap().lock().unwrap();
    let kernel = gpu.kernel(format!(
        "layout(local_size_x = 8) in;
         layout(std430) buffer Values {{ {ty} values[]; }};
         void main() {{ uint i = gl_GlobalInvocationID.x; {body} }}"
    ));
    let mut launch = gpu.launch(&kernel.unwrap());
    match ty {
        "float" => launch.bind("Values", gpu.zeroed::<f32>(8).unwrap()),
        _ => launch.bind("Values", gpu.zeroed::<u32>(8).unwrap()),
    };
    (launch.run(8), checker)
}

#[test]
fn the_first_element_past_the_tolerance_is_named() {
    let run = |value: f32| run_corrupted("float", "values[i] = float(i) * 200.0;", value.to_bits());
    let (result, checker) = run(1000.9);
    assert_eq!((result.is_ok(), checker.findings()), (true, vec![]));
    for wrong in [1001.1, f32::NAN, f32::INFINITY] {
        let (result, checker) = run(wrong);
        let finding = refused(result, &checker, Kind::DriverMismatch);
        let expected = format!("the driver wrote {wrong:?} to `values[5]`, and the checker 1000.0");
        assert_eq!(finding.message(), expected);
    }
}

#[test]
fn integers_must_be_equal() {
    let (result, checker) = run_corrupted("uint", "values[i] = i * 1000000u;", 5_000_001);
    assert_eq!(refused(result, &checker, Kind::DriverMismatch).variable(), Some("values[5]"));
}

#[test]
fn a_driver_may_run_mediump_at_16_bits() {
    let body = "mediump float a = float(i) / 3.0; values[i] = (a - 1.0) * 100.0 - 66.0;";
    let (result, checker) = run_corrupted("float", body, 0.6875f32.to_bits());
    assert_eq!((result.is_ok(), checker.findings()), (true, vec![]));
    assert!(checker.differences()[0].largest > 0.02, "{:?}", checker.differences());
    let (result, checker) = run_corrupted("float", body, 2f32.to_bits());
    refused(result, &checker, Kind::DriverMismatch);
}

#[test]
fn a_result_that_depends_on_order_is_not_blamed_on_the_driver() {
    let body = "if (i < 7u) values[atomicAdd(values[7], 1u)] = i;";
    let (result, checker) = run_corrupted("uint", body, 0);
    result.unwrap();
    assert!(only_finding(&checker, Kind::NotCompared).message().contains("order of its atomics"));
}
