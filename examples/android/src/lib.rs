//! The native methods of `com.example.compute.Compute`.

use gles_compute::{Device, Kernel, ProgramCache, availability, is_gles31_available};
use jni::errors::ThrowRuntimeExAndDefault;
use jni::objects::{JClass, JFloatArray, JString};
use jni::{Env, EnvUnowned};
use std::path::Path;
use std::sync::OnceLock;

const SQUARE: &str = "
    layout(local_size_x = 64) in;
    layout(std430) buffer Values { float values[]; };
    void main() {
        int i = int(gl_GlobalInvocationID.x);
        if (i < values.length()) values[i] *= values[i];
    }";

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("Compute.start has not returned true")]
    NotStarted,
    #[error(transparent)]
    Gpu(#[from] gles_compute::Error),
    #[error(transparent)]
    Java(#[from] jni::errors::Error),
}

/// What lives from one call to the next. Java may make each call on another thread.
struct Engine {
    device: Device,
    square: Kernel,
}

/// Holds `None` once `start` has found that the app must take its CPU path.
static ENGINE: OnceLock<Option<Engine>> = OnceLock::new();

impl Engine {
    fn new(cache_folder: &Path) -> gles_compute::Result<Self> {
        log::info!("is_gles31_available: {}", is_gles31_available());
        log::info!("renderer: {}", availability()?.renderer);
        let cache = ProgramCache::new(cache_folder.join("kernels"));
        // A low priority lets the app's drawing go first.
        let device = Device::builder().cache(&cache).low_priority(true).build()?;
        let square = device.lock()?.kernel(SQUARE)?;
        Ok(Self { device, square })
    }

    fn square(&self, values: &[f32]) -> gles_compute::Result<Vec<f32>> {
        let gpu = self.device.lock()?;
        let buffer = gpu.buffer(values)?;
        gpu.launch(&self.square).bind("Values", &buffer).run(values.len())?;
        gpu.read(&buffer)
    }
}

fn start(env: &mut Env, cache_folder: &JString) -> Result<bool, Error> {
    let logcat = android_logger::Config::default().with_tag("compute");
    android_logger::init_once(logcat.with_max_level(log::LevelFilter::Info));
    let cache_folder = cache_folder.try_to_string(env)?;
    let engine = ENGINE.get_or_init(|| {
        let engine = Engine::new(Path::new(&cache_folder));
        engine.inspect_err(|reason| log::warn!("taking the CPU path: {reason}")).ok()
    });
    Ok(engine.is_some())
}

fn square(env: &mut Env, array: &JFloatArray) -> Result<(), Error> {
    let engine = ENGINE.get().and_then(Option::as_ref).ok_or(Error::NotStarted)?;
    let mut values = vec![0.0; array.len(env)?];
    array.get_region(env, 0, &mut values)?;
    Ok(array.set_region(env, 0, &engine.square(&values)?)?)
}

// In both entries, an error or a panic becomes a RuntimeException.

#[unsafe(no_mangle)]
extern "system" fn Java_com_example_compute_Compute_start<'call>(
    mut env: EnvUnowned<'call>,
    _class: JClass<'call>,
    cache_folder: JString<'call>,
) -> bool {
    env.with_env(|env| start(env, &cache_folder)).resolve::<ThrowRuntimeExAndDefault>()
}

#[unsafe(no_mangle)]
extern "system" fn Java_com_example_compute_Compute_square<'call>(
    mut env: EnvUnowned<'call>,
    _class: JClass<'call>,
    values: JFloatArray<'call>,
) {
    env.with_env(|env| square(env, &values)).resolve::<ThrowRuntimeExAndDefault>()
}
