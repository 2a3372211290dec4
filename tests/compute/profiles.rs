//! Profiles, and spans whose time is read later.

use crate::gpu;
use crate::support::{adder, assert_computes, assert_error, successor};
use gles_compute::{Clock, ErrorKind, Source};
use std::time::{Duration, Instant};

const SLOW: &str = "layout(local_size_x = 64) in;
    layout(std430) buffer Values { uint values[]; };
    void main() {
        uint x = gl_GlobalInvocationID.x;
        for (int i = 0; i < 50000; i++) x = x * 1664525u + (x >> 7);
        values[gl_GlobalInvocationID.x] = x;
    }";

#[test]
fn a_profile_counts_launches_and_barriers_and_finds_the_slow_kernel() {
    let gpu = gpu();
    let [a, b, c] = [(); 3].map(|()| gpu.zeroed::<u32>(8192).unwrap());
    let mut slow = gpu.launch(&gpu.kernel(Source::new(SLOW).name("slow")).unwrap());
    let mut quick = successor(&gpu, "quick", &a, &b);
    let mut frame = gpu
        .record(|| {
            slow.bind("Values", &a).run(8192)?;
            quick.bind("To", &b).run(1)?;
            quick.bind("To", &c).run(1)?;
            gpu.copy(b.slice(..1), c.slice(1..))
        })
        .unwrap();
    // The first run lets the driver finish compiling.
    frame.run().and_then(|()| gpu.finish()).unwrap();
    let profile = gpu.profile(|| frame.run()).unwrap();
    let rows = profile.rows();
    let launches = |name| rows.iter().find(|row| row.name == name).unwrap().launches;
    assert_eq!((rows.len(), ["slow", "quick", "(copy)"].map(launches)), (3, [1, 2, 1]));
    assert!(rows[0].name == "slow" && rows[0].share > 0.5, "{profile}");
    assert_eq!(rows.iter().map(|row| row.time).sum::<Duration>(), profile.total());
    // One comes before the first reader of `a`, and one before the copy.
    assert_eq!(profile.barriers(), 2);
    let table = profile.to_string();
    assert!(table.lines().nth(1).unwrap().starts_with("slow "), "{table}");
    assert!(table.ends_with(&format!("barriers: 2; timed by {}", profile.clock())), "{table}");
}

#[test]
fn a_trace_is_json_with_one_event_after_another_whatever_the_names() {
    const NAME: &str = "a \"quoted\" \\ name\té";
    let gpu = gpu();
    let [a, b] = [(); 2].map(|()| gpu.zeroed::<u32>(1).unwrap());
    let mut launch = successor(&gpu, NAME, &a, &b);
    let profile =
        gpu.profile(|| gpu.write(&a, &[1]).and(gpu.fill(&b, 0)).and(launch.run(1))).unwrap();
    let trace: serde_json::Value = serde_json::from_str(&profile.to_trace()).unwrap();
    let events = trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X");
    let (mut names, mut end) = (Vec::new(), 0.0);
    for event in events {
        assert!((event["ts"].as_f64().unwrap() - end).abs() < 1e-3);
        end += event["dur"].as_f64().unwrap();
        names.push(event["name"].as_str().unwrap());
    }
    assert_eq!(names, ["(upload)", "(fill)", NAME]);
    assert!((end - profile.total().as_secs_f64() * 1e6).abs() < 1e-2);
}

#[test]
fn profiles_nest_and_end_with_their_work() {
    let gpu = gpu();
    let values = gpu.zeroed::<u32>(1).unwrap();
    let mut add = adder(&gpu, &values, 1);
    let outer = gpu.profile(|| {
        add.run(1)?;
        assert_eq!(gpu.profile(|| add.run(1))?.rows()[0].launches, 1);
        Ok(())
    });
    assert_eq!(outer.unwrap().rows()[0].launches, 2);
    assert_error(gpu.profile(|| gpu.write(&values, &[0; 2])), ErrorKind::OutOfRange, &[]);
    assert_eq!(gpu.profile(|| Ok(())).unwrap().rows(), []);
    assert_computes(&gpu);
}

#[test]
fn a_span_that_is_read_later_lies_within_the_time_around_it() {
    let gpu = gpu();
    let values = gpu.zeroed::<u32>(1).unwrap();
    let (mut add, start) = (adder(&gpu, &values, 1), Instant::now());
    let timing = gpu.start_timing(|| add.run(1)).unwrap().wait().unwrap();
    assert!(!timing.elapsed.is_zero() && timing.wall <= start.elapsed());
    assert_ne!(timing.clock, Clock::Wall);
    assert_eq!(gpu.read(&values).unwrap(), [1]);
}
