use crate::*;
use Kind::{NotChecked, OutOfBounds};
use gles_compute::Source;

#[test]
fn a_launch_with_a_finding_never_reaches_the_driver() -> Result<()> {
    let (gpu, checker) = checked(Options::new())?;
    let (kernel, values) = (gpu.kernel(INCREMENT)?, gpu.zeroed::<u32>(10)?);
    gpu.launch(&kernel).bind("Values", &values).run(8)?;
    assert_eq!((checker.findings(), checker.launches()), (vec![], 1));

    let result = gpu.launch(&kernel).bind("Values", &values).run(10);
    let finding = refused(result, &checker, OutOfBounds);
    assert_eq!((finding.line(), finding.variable()), (3, Some("values")));
    assert_eq!((finding.invocation().unwrap().global, finding.count()), ([10, 0, 0], 12));
    assert_eq!(gpu.read(&values)?, [1, 1, 1, 1, 1, 1, 1, 1, 0, 0]);
    Ok(())
}

#[test]
fn a_finding_has_the_file_and_line_of_an_include() -> Result<()> {
    let (gpu, checker) = checked(Options::new())?;
    let text = "\u{feff}layout(local_size_x = 1) in;\r
        layout(std430) buffer Values { float values[]; };\r
        #include \"root.glsl\"\r
        void main() { values[0] = root(values[0]); }";
    let root = "// A comment.\r\nfloat root(float x) {\r\n    return sqrt(x);\r\n}";
    let kernel = gpu.kernel(Source::new(text).name("main.comp").include("root.glsl", root))?;
    let result = gpu.launch(&kernel).bind("Values", gpu.buffer(&[-4.0f32])?).run(1);
    let finding = refused(result, &checker, Kind::UndefinedMath);
    assert_eq!((finding.kernel(), finding.file(), finding.line()), ("main.comp", "root.glsl", 3));
    assert_eq!(finding.text(), "    return sqrt(x);");
    assert!(finding.to_string().contains("main.comp:4"), "{finding}");
    Ok(())
}

#[test]
fn a_warning_lets_the_launch_run_and_its_repeats_are_counted() -> Result<()> {
    let (gpu, checker) = checked(Options::new().level(Kind::Race, Level::Warning))?;
    let kernel = gpu.kernel(INCREMENT.replace("values[gl_GlobalInvocationID.x]", "values[0]"))?;
    let values = gpu.zeroed::<u32>(1)?;
    gpu.launch(&kernel).bind("Values", &values).run(8)?;
    let once = checker.findings()[0].count();
    gpu.launch(&kernel).bind("Values", &values).run(8)?;
    let finding = only_finding(&checker, Kind::Race);
    assert_eq!((finding.level(), finding.count()), (Level::Warning, 2 * once));
    assert_ne!(gpu.read(&values)?, [0]);
    Ok(())
}

#[test]
fn a_recorded_launch_is_checked_with_the_contents_of_each_run() -> Result<()> {
    let (gpu, checker) = checked(Options::new())?;
    let step = gpu.kernel(
        "layout(local_size_x = 1) in;
         layout(std430) buffer Stack { uint top; uint items[2]; };
         void main() { items[top++] = 7u; }",
    )?;
    let stack = gpu.zeroed::<u32>(3)?;
    let mut sequence = gpu.record(|| gpu.launch(&step).bind("Stack", &stack).run(1))?;
    assert_eq!(checker.launches(), 0);
    sequence.run()?;
    sequence.run()?;
    refused(sequence.run(), &checker, OutOfBounds);
    assert_eq!(gpu.read(&stack)?, [2, 7, 7]);
    Ok(())
}

#[test]
fn a_split_launch_is_checked_whole() -> Result<()> {
    let (gpu, checker) = compared()?;
    let (kernel, values) = (gpu.kernel(INCREMENT)?, gpu.zeroed::<u32>(64)?);
    gpu.launch(&kernel).bind("Values", &values).flush_every(2).run(64)?;
    assert_eq!(checker.launches(), 1);
    let result = gpu.launch(&kernel).bind("Values", &values).flush_every(2).run(72);
    assert_eq!(refused(result, &checker, OutOfBounds).invocation().unwrap().group, [8, 0, 0]);
    assert_eq!(gpu.read(&values)?, [1; 64]);
    Ok(())
}

#[test]
fn an_indirect_launch_is_checked_at_its_real_size() -> Result<()> {
    let (gpu, checker) = compared()?;
    let (kernel, values) = (gpu.kernel(INCREMENT)?, gpu.zeroed::<u32>(16)?);
    let mut launch = gpu.launch(&kernel);
    launch.bind("Values", &values).run_indirect(gpu.buffer(&[2u32, 1, 1])?)?;
    launch.run_count(gpu.buffer(&[16u32])?)?;
    refused(launch.run_indirect(gpu.buffer(&[3u32, 1, 1])?), &checker, OutOfBounds);
    refused(launch.run_count(gpu.buffer(&[17u32])?), &checker, OutOfBounds);
    assert_eq!(gpu.read(&values)?, [2; 16]);
    Ok(())
}

#[test]
fn an_endless_loop_is_refused() -> Result<()> {
    let (gpu, checker) = checked(Options::new().step_budget(100_000))?;
    let kernel = gpu.kernel(
        INCREMENT
            .replace("{ values[gl", "{ while (values[0] % 2u == 0u) values[0] += 2u; values[gl"),
    )?;
    let result = gpu.launch(&kernel).bind("Values", gpu.zeroed::<u32>(8)?).run(8);
    refused(result, &checker, Kind::Hang);
    Ok(())
}

#[test]
fn what_cannot_be_run_is_not_reported_as_clean() -> Result<()> {
    let mut functions = "uint f0(uint x) { return x + 1u; }".to_owned();
    (1..70).for_each(|n| functions += &format!("uint f{n}(uint x) {{ return f{}(x); }}", n - 1));
    let text = INCREMENT.replace("void main", &(functions + "void main"));
    let text = text.replace("+= 1u", "= f69(0u)");

    let (gpu, checker) = checked(Options::new().level(NotChecked, Level::Warning))?;
    let values = gpu.zeroed::<u32>(8)?;
    gpu.launch(&gpu.kernel(&text)?).bind("Values", &values).run(8)?;
    assert_eq!(only_finding(&checker, NotChecked).level(), Level::Warning);
    assert_eq!(gpu.read(&values)?, [1; 8]);
    drop((values, gpu));

    let (gpu, checker) = checked(Options::new())?;
    let result = gpu.launch(&gpu.kernel(&text)?).bind("Values", gpu.zeroed::<u32>(8)?).run(8);
    assert!(refused(result, &checker, NotChecked).message().contains("calls nest"));
    Ok(())
}

#[test]
fn assert_clean_fails_with_no_launch_or_a_swallowed_refusal() -> Result<()> {
    let (gpu, checker) = checked(Options::new())?;
    let outcome = || std::panic::catch_unwind(|| checker.assert_clean());
    assert!(outcome().is_err());
    let mut launch = gpu.launch(&gpu.kernel(INCREMENT)?);
    launch.bind("Values", gpu.zeroed::<u32>(8)?).run(8)?;
    checker.assert_clean();
    _ = launch.run(9);
    let message = outcome().unwrap_err().downcast::<String>().unwrap();
    assert!(message.contains("index 8 is outside `values`"), "{message}");
    Ok(())
}

#[test]
fn a_kernel_that_only_the_driver_compiles_is_not_checked() -> Result<()> {
    let (gpu, checker) = checked(Options::new())?;
    let text = format!("#extension GL_MESA_shader_integer_functions : require\n{INCREMENT}");
    let result = gpu.launch(&gpu.kernel(text)?).bind("Values", gpu.zeroed::<u32>(8)?).run(8);
    assert_eq!(refused(result, &checker, NotChecked).line(), 1);
    Ok(())
}

#[test]
fn a_split_launch_has_races_between_its_pieces() -> Result<()> {
    let (gpu, checker) = checked(Options::new())?;
    let kernel = gpu.kernel(INCREMENT.replace("ID.x]", "ID.x % 32u]"))?;
    let mut launch = gpu.launch(&kernel);
    launch.bind("Values", gpu.zeroed::<u32>(32)?).flush_every(4).run(32)?;
    refused(launch.run(64), &checker, Kind::Race);
    Ok(())
}

#[test]
fn a_kernel_or_a_line_can_be_allowed() -> Result<()> {
    let racy = INCREMENT.replace("gl_GlobalInvocationID.x", "0");
    let options = Options::new().level_in("whole.comp", Kind::Race, Level::Allowed).level_at(
        "line.comp",
        3,
        Kind::Race,
        Level::Allowed,
    );
    let (gpu, checker) = checked(options)?;
    let run = |name: &str, text: &str| {
        let kernel = gpu.kernel(Source::new(text).name(format!("shaders/{name}")))?;
        gpu.launch(&kernel).bind("Values", gpu.zeroed::<u32>(1)?).run(8)
    };
    run("whole.comp", &racy)?;
    run("line.comp", &racy)?;
    run("comment.comp", &format!("{racy} // glc: allow(Race)\r\n"))?;
    checker.assert_clean();
    refused(run("line.comp", &format!("\n{racy}")), &checker, Kind::Race);
    refused(run("other.comp", &racy), &checker, Kind::Race);
    Ok(())
}

#[test]
fn the_branches_that_the_driver_compiled_are_the_ones_checked() -> Result<()> {
    let (gpu, checker) = compared()?;
    // Only Mesa defines the first, only glslang the second, and both the third.
    let text = INCREMENT.replace(
        "+= 1u",
        "= 0u
         #ifdef GL_MESA_shader_integer_functions
         + 1u
         #endif
         #if defined(GL_GOOGLE_include_directive)
         + 2u
         #endif
         #if GL_OES_shader_image_atomic
         + 4u
         #endif
         ",
    );
    let values = gpu.zeroed::<u32>(8)?;
    gpu.launch(&gpu.kernel(text)?).bind("Values", &values).run(8)?;
    assert_eq!(gpu.read(&values)?, [5; 8]);
    checker.assert_clean();
    Ok(())
}
