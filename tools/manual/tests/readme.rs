//! The README quotes the checker, so the quotation must be what the checker prints.

use gles_compute::{Device, Result};
use gles_compute_check::Checker;

const README: &str = include_str!("../../../README.md");

fn between(start: &str, end: &str) -> &'static str {
    README.split_once(start).unwrap().1.split_once(end).unwrap().0
}

#[test]
fn the_quoted_finding_is_the_checkers() -> Result<()> {
    let unguarded = between("const SAXPY: &str = \"", "\";").replace("if (i < y.length()) ", "");
    let gpu = Device::builder().inspector(Checker::new()).build()?.lock()?;
    let (x, y) = (gpu.buffer(&[1.0f32, 2.0])?, gpu.buffer(&[10.0f32, 20.0])?);
    let mut launch = gpu.launch(&gpu.kernel(&*unguarded)?);
    let error = launch.bind("X", &x).bind("Y", &y).set("a", 2.0f32).run(y.len()).unwrap_err();
    assert!(error.to_string().contains(between("```text\n", "\n```")), "{error}");
    Ok(())
}
