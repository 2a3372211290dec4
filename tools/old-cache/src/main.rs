//! Builds and tunes the kernels of an old checkout, through a program cache.
//!
//! `scripts/check-old-cache` builds this file twice: against that checkout to write the cache, and
//! against the working tree to read it. So it may use only the API of the old release.

use gles_compute::{Device, ProgramCache, Result, Source, Tuner};
use std::path::Path;

const EXAMPLES: [&str; 8] = [
    "blur",
    "histogram",
    "interop",
    "matmul_blocked",
    "matmul_naive",
    "particles",
    "reduce",
    "saxpy",
];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [mode, checkout, folder] = &arguments[..] else {
        panic!("usage: old-cache write|read CHECKOUT CACHE");
    };
    let file = |path: &str| Source::from_file(Path::new(checkout).join(path));
    let example = |name: &str| file(&format!("examples/shaders/{name}.comp"));
    // This kernel has an include, macros with arguments, and branches.
    let scale_add = file("tools/outside/shaders/scale_add.cs")?.define("DATA_TYPE_FP16", "");

    let cache = ProgramCache::new(folder);
    let gpu = Device::builder().cache(&cache).build()?.lock()?;
    for name in EXAMPLES {
        gpu.kernel(example(name)?)?;
    }
    gpu.kernel(example("blur")?.define("VERTICAL", 1))?;
    let tuners = [
        Tuner::new(example("matmul_naive")?).candidates([[4, 4], [16, 4]]).label("256 x 256"),
        Tuner::new(scale_add).candidates([16, 32]),
    ];
    let mut searches = 0;
    for tuner in &tuners {
        let mut searched = false;
        let tuning = tuner.tune(&gpu, |_| {
            searched = true;
            Ok(())
        })?;
        searches += usize::from(searched);
        // The script compares these lines between the two runs.
        println!("{:?}", tuning.kernel.local_size());
    }

    let stats = cache.stats();
    eprintln!("{mode}: {stats:?}, and {searches} searches");
    if mode == "write" {
        assert_eq!((stats.failed_writes, searches), (0, tuners.len()));
    } else {
        let kernels = EXAMPLES.len() + 1 + tuners.len();
        assert_eq!((stats.hits, stats.misses, searches), (kernels as u64, 0, 0));
    }
    Ok(())
}
