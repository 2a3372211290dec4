//! `GLC_ASSERT` and `GLC_PRINT`, which the driver never sees.

use crate::*;

const DOUBLE: &str = "layout(local_size_x = 4) in;
    layout(std430) buffer Values { float values[]; };
    uniform vec2 range;
    void main() {
        uint i = gl_GlobalInvocationID.x;
        GLC_ASSERT(values[i] >= range.x && values[i] <= range.y);
        if (i == 2u) GLC_PRINT(values[i], range);
        values[i] *= 2.0;
    }";

#[test]
fn an_assertion_reads_a_uniform_that_the_driver_has_dropped() -> Result<()> {
    let (gpu, checker) = compared()?;
    let (kernel, values) = (gpu.kernel(DOUBLE)?, gpu.buffer(&[1.0, 2.0, 3.0, 4.0])?);
    assert!(kernel.interface().uniforms.is_empty());
    let mut launch = gpu.launch(&kernel);
    launch.bind("Values", &values).set("range", [0.0, 1.0]).set("range", [0.0, 7.0]).run(4)?;
    checker.assert_clean();
    assert_eq!(checker.printed()[0].values, "3.0, vec2(0.0, 7.0)");

    let finding = refused(launch.run(4), &checker, Kind::Assertion);
    assert_eq!((finding.line(), finding.invocation().unwrap().global), (6, [3, 0, 0]));
    assert_eq!(gpu.read(&values)?, [2.0, 4.0, 6.0, 8.0]);
    Ok(())
}

#[test]
fn an_assertion_with_no_value_to_test_is_not_checked() -> Result<()> {
    let (gpu, checker) = checked(Options::new())?;
    let mut launch = gpu.launch(&gpu.kernel(DOUBLE)?);
    let unset = launch.bind("Values", gpu.zeroed::<f32>(4)?).run(4);
    assert!(refused(unset, &checker, Kind::NotChecked).message().contains("`range`"));
    refused(launch.set("range", [0, 7]).run(4), &checker, Kind::NotChecked);
    Ok(())
}

#[test]
fn both_vanish_with_no_checker() -> Result<()> {
    let gpu = Device::new()?.lock()?;
    let values = gpu.buffer(&[9.0; 4])?;
    gpu.launch(&gpu.kernel(DOUBLE)?).bind("Values", &values).set("range", [0.0, 1.0]).run(4)?;
    assert_eq!(gpu.read(&values)?, [18.0; 4]);
    Ok(())
}
