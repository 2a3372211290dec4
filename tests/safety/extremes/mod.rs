//! Every safe wrapper, called with extreme arguments and with its slices between guard pages.
//!
//! The property is that the process survives. Each test runs in a child process, and logs its calls
//! to a file that the failure names, so the last line there is the call that crashed.

mod calls;
mod egl;
mod guarded;
mod known;
mod scene;
mod vary;

use crate::support::{child, each_seed};
use gles_compute::gl;
use scene::{Scene, use_the_state};
use std::fs::File;
use vary::Dice;

/// Rows that need a vertex shader, a debug group, or ES 3.2, which softpipe lacks.
const NEED_MORE_THAN_THE_SCENE: [&str; 5] =
    ["transform_feedback", "debug_group", "blend_barrier", "sample_shading", "patch_parameter"];

fn dice(random: &mut fastrand::Rng, log: &str) -> Dice {
    Dice::new(random.fork(), File::create(log).unwrap())
}

/// Runs `test` on both of Mesa's software drivers, with the path of a file for its log.
fn on_each_driver(name: &str, test: impl Fn(&str)) {
    for driver in ["llvmpipe", "softpipe"] {
        child(driver).env("GALLIUM_DRIVER", driver).run(|| {
            let log = format!("{}/{name}-{driver}.log", env!("CARGO_TARGET_TMPDIR"));
            println!("the calls are in {log}");
            test(&log);
        });
    }
}

#[test]
fn the_table_has_a_call_for_every_safe_wrapper() {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let called: Vec<String> = calls::all().iter().map(|(name, _)| plain(name)).collect();
    let entries = include_str!("../../../entries/gl.in").lines();
    let commands = entries.filter(|line| line.contains("| safe "));
    let commands = commands.map(|line| plain(&line[2..line.find('(').unwrap()]));
    let uncalled: Vec<String> = commands.filter(|name| !called.contains(name)).collect();
    // Each row that makes a fence deletes it, and loading a binary is `unsafe`.
    assert_eq!(uncalled, ["deletesync", "programbinary"]);
}

#[test]
fn each_wrapper_survives_extreme_arguments() {
    on_each_driver("each-wrapper", |log| {
        let mut invalid = Vec::new();
        each_seed(1, |random| {
            invalid.clear();
            for (name, call) in calls::all() {
                let (scene, mut dice) = (Scene::new(), dice(random, log));
                if gl::checked(name, || call(&scene, &mut dice)).is_err() {
                    invalid.push(name);
                }
                dice.is_wild = true;
                for round in 0..40 {
                    call(&scene, &mut dice);
                    if round % 4 == 0 {
                        use_the_state();
                    }
                }
            }
        });
        // A row that is valid before it is varied reaches far into the driver.
        invalid.retain(|name| !NEED_MORE_THAN_THE_SCENE.iter().any(|part| name.contains(part)));
        assert_eq!(invalid, [""; 0]);
    });
}

#[test]
fn sequences_of_wrappers_survive_extreme_arguments() {
    on_each_driver("sequences", |log| {
        let calls = calls::all();
        each_seed(60, |random| {
            let (scene, mut dice) = (Scene::new(), dice(random, log));
            dice.is_wild = true;
            // A few wrappers called often meet each other's state more than all called once.
            let chosen: Vec<_> = (0..40).map(|_| calls[random.usize(..calls.len())].1).collect();
            for _ in 0..300 {
                chosen[random.usize(..chosen.len())](&scene, &mut dice);
            }
            use_the_state();
        });
    });
}
