use crate::*;
use Kind::{Hang, NotChecked, OutOfBounds, Race, UndefinedMath};
use gles_compute_check::Level::{self, Allowed, Error, Warning};

fn levels(launch: Launch) -> Vec<(Kind, u32, Level)> {
    run(launch).findings().iter().map(|it| (it.kind(), it.line(), it.level())).collect()
}

#[test]
fn the_narrowest_rule_wins() {
    let launch = kernel("y[i] = x[i + 1u];\n n[i + 1u] = 1u;");
    let with = |options: &Options| levels(launch.clone().options(options.clone()));
    let options = Options::new().level_at("kernel", 10, OutOfBounds, Error);
    assert_eq!(with(&options), [(OutOfBounds, 9, Error), (OutOfBounds, 10, Error)]);
    let options = options.level(OutOfBounds, Allowed).level_in("other", OutOfBounds, Error);
    assert_eq!(with(&options), [(OutOfBounds, 10, Error)]);
    let options = options.level_in("kernel", OutOfBounds, Warning).level(Race, Allowed);
    assert_eq!(with(&options), [(OutOfBounds, 9, Warning), (OutOfBounds, 10, Error)]);
}

#[test]
fn a_comment_sets_the_level_of_its_line_or_the_next() {
    let launch = kernel(
        "y[0] = x[i]; // glc: allow(Precision, Race)
         y[1] = x[i];
         // Any one will do. glc: warn(race)
         y[2] = x[i];
         y[3] = x[i]; // glc: allow(Hang)",
    );
    assert_eq!(levels(launch), [(Race, 10, Error), (Race, 12, Warning), (Race, 13, Error)]);
}

#[test]
fn an_allowed_mistake_does_not_hide_the_next() {
    let body = "uint at = uint(tanh(x[i] * 100.0) * 20.0); // glc: allow(UndefinedMath)\n n[i] = uint(x[at]);";
    assert_eq!(levels(kernel(body)), [(OutOfBounds, 10, Error)]);
    assert_eq!(levels(kernel(&body.replace("glc:", ""))), [(UndefinedMath, 9, Error)]);
}

#[test]
fn a_launch_that_was_cut_short_is_not_clean() {
    let options = Options::new().step_budget(1000).level(Hang, Allowed);
    assert_eq!(levels(kernel("while (true) {}").options(options)), [(NotChecked, 0, Error)]);
}

#[test]
fn a_kernel_that_cannot_be_run_is_not_clean() {
    let launch = kernel("float vast[100000000]; vast[i] = 1.0; y[i] = vast[i];");
    let report = run(launch.clone());
    assert!(matches!(report.findings(), [it] if it.kind() == NotChecked) && report.has_errors());
    assert!(!run(launch.options(Options::new().level(NotChecked, Warning))).has_errors());
    let report = kernel("y[0] = 1.0;").run_groups([65535; 3]).unwrap();
    assert_eq!(report.findings()[0].kind(), NotChecked);
}
