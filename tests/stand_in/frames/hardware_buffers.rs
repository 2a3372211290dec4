//! `AHardwareBuffer`s as images and buffers, with their references counted.

use super::*;
use gles_compute::Gpu;
use gles_compute::android::{HardwareBuffer, Usage};
use gles_compute::image::{R8, R32f, Rgba8, Rgba16f};
use gles_compute::loader::{Route, report};
use gles_compute::sys::gl::GL_INVALID_OPERATION;

/// What Qualcomm's cameras give, and the NDK does not list.
const MAKERS_YUV: u32 = 0x7FA3_0C06;

/// A producer's buffer, of which the result has the only reference.
fn taken(size: [u32; 2], format: u32, usage: u64, bytes: &[u8]) -> HardwareBuffer {
    let raw = produce(size, format, usage, bytes);
    // SAFETY: the producer still has its reference.
    let buffer = unsafe { HardwareBuffer::from_raw(raw) }.unwrap();
    driver().release_hardware_buffer(raw);
    buffer
}

fn paint(gpu: &Gpu, image: &gles_compute::Image<Rgba8>) -> gles_compute::Result<()> {
    let text = "layout(local_size_x = 1) in;
        layout(rgba8) writeonly uniform image2D target;
        void main() { imageStore(target, ivec2(0), vec4(1, 0, 1, 0)); }";
    gpu.launch(&gpu.kernel(text)?).bind("target", image).run(1)
}

#[test]
fn without_the_library_there_is_an_error_that_names_it() {
    on_stand_in(|| {
        let made = HardwareBuffer::new_blob(16, Usage::NONE);
        assert_error(made, Unavailable, &["libnativewindow.so", "API level 26"]);
    });
}

#[test]
fn each_clone_holds_one_reference() {
    on_android(|| {
        let raw = produce([100, 2], RGBA, SAMPLED, &[0; 800]);
        // SAFETY: the producer has its reference, and null is allowed.
        let (buffer, null) = unsafe {
            (HardwareBuffer::from_raw(raw).unwrap(), HardwareBuffer::from_raw(std::ptr::null_mut()))
        };
        assert_error(null, Missing, &["null"]);
        assert_eq!((buffer.as_raw(), buffer.size(), buffer.stride()), (raw, [100, 2], 128));
        assert_eq!((buffer.format(), buffer.usage()), (RGBA, Usage::GPU_SAMPLED_IMAGE));
        let clone = buffer.clone();
        assert_eq!(driver().references(raw), 3);
        std::thread::spawn(move || drop((buffer, clone))).join().unwrap();
        assert_eq!(driver().references(raw), 1);
        driver().release_hardware_buffer(raw);

        let symbols = report().symbols;
        let acquire = symbols.iter().find(|symbol| symbol.name == "AHardwareBuffer_acquire");
        assert_eq!(acquire.unwrap().route, Some(Route::NativeWindowLibrary));
    });
}

#[test]
fn an_allocation_has_the_usage_that_its_import_needs() {
    on_android(|| {
        let gpu = gpu_like(PHONE);
        let picture = HardwareBuffer::new_image::<Rgba8>([1, 1], Usage::GPU_FRAMEBUFFER).unwrap();
        assert_eq!((picture.format(), picture.usage().0), (RGBA, SAMPLED | FRAMEBUFFER));
        assert_eq!(driver().references(picture.as_raw()), 1);
        let image = gpu.import_hardware_image::<Rgba8>(&picture).unwrap();
        paint(&gpu, &image).unwrap();
        assert_eq!(gpu.read_image(&image).unwrap(), [255, 0, 255, 0]);

        let grey = HardwareBuffer::new_image::<R8>([3, 2], Usage::NONE).unwrap();
        assert_eq!(gpu.import_hardware_image::<R8>(&grey).unwrap().size(), [3, 2, 1]);
        let halves = HardwareBuffer::new_image::<Rgba16f>([3, 2], Usage::NONE).unwrap();
        assert_eq!((grey.format(), halves.format()), (0x38, 0x16));
        let cpu = Usage::CPU_READ_OFTEN | Usage::CPU_WRITE_OFTEN;
        let blob = HardwareBuffer::new_blob(10, cpu).unwrap();
        assert_eq!((blob.format(), blob.usage().0), (BLOB, DATA_BUFFER | 0x33));
        assert_eq!(gpu.import_hardware_buffer::<u32>(&blob).unwrap().len(), 2);

        let image = |size, usage| HardwareBuffer::new_image::<Rgba8>([size, size], usage);
        assert_error(image(-1, Usage::NONE), OutOfRange, &["-1 x -1"]);
        assert_error(image(1 << 20, Usage::NONE), OutOfMemory, &["1048576"]);
        assert_error(image(1, Usage::GPU_DATA_BUFFER), Unsupported, &["usage 0x1000100"]);
        assert_error(
            HardwareBuffer::new_image::<R32f>([1, 1], Usage::NONE),
            Unsupported,
            &["r32f"],
        );
    });
}

#[test]
fn an_image_has_the_buffers_pixels_and_is_written_only_if_its_usage_allows() {
    on_android(|| {
        let gpu = gpu_like(PHONE);
        let frame = taken([1, 1], RGBA, SAMPLED, &[1, 2, 3, 4]);
        let image = gpu.import_hardware_image::<Rgba8>(&frame).unwrap();
        drop(frame);
        assert_error(paint(&gpu, &image), Mismatch, &["GPU_FRAMEBUFFER"]);
        assert_error(gpu.write_image(&image, &[0; 4]), Unsupported, &["GPU_FRAMEBUFFER"]);
        let own = gpu.zeroed_image([1, 1]).unwrap();
        let mut painting = gpu.record(|| paint(&gpu, &own)).unwrap();
        assert_error(painting.swap(&own, &image), Mismatch, &["GPU_FRAMEBUFFER"]);
        assert_eq!(gpu.read_image(&image).unwrap(), [1, 2, 3, 4]);

        let gpu = gpu_like(&phone_without("GL_EXT_EGL_image_storage"));
        let target = taken([1, 1], RGBA, SAMPLED | FRAMEBUFFER, &[0; 4]);
        let image = gpu.import_hardware_image::<Rgba8>(&target).unwrap();
        assert_error(paint(&gpu, &image), Mismatch, &["GL_EXT_EGL_image_storage"]);
        gpu.write_image(&image, &[5, 6, 7, 8]).unwrap();
        assert_eq!(gpu.read_image(&image).unwrap(), [5, 6, 7, 8]);
    });
}

#[test]
fn an_unknown_format_is_external_yuv() {
    on_android(|| {
        let frame = taken([1, 1], MAKERS_YUV, SAMPLED, &[1, 2, 3, 255]);
        let gpu = gpu_like(PHONE);
        let advice = ["0x7fa30c06", "import_hardware_external"];
        assert_error(gpu.import_hardware_image::<Rgba8>(&frame), Mismatch, &advice);
        let image = gpu.import_hardware_external(&frame).unwrap();
        assert_eq!(gpu.read_image(&image).unwrap(), [1, 2, 3, 255]);

        let on_mesa = gpu_like(&[PHONE, ON_MESA].concat());
        assert_error(on_mesa.import_hardware_external(&frame), Unsupported, &["raw values"]);
        on_mesa.import_hardware_external(&taken([1, 1], RGBA, SAMPLED, &[0; 4])).unwrap();
    });
}

#[test]
fn a_use_that_the_description_does_not_allow_never_reaches_the_driver() {
    on_android(|| {
        let gpu = gpu_like(PHONE);
        let image = |format, usage| {
            gpu.import_hardware_image::<Rgba8>(&taken([1, 1], format, usage, &[0; 4]))
        };
        assert_error(image(RGBA, FRAMEBUFFER), Mismatch, &["GPU_SAMPLED_IMAGE"]);
        assert_error(image(BLOB, SAMPLED), Mismatch, &["import_hardware_buffer"]);
        assert_error(image(RGBA, SAMPLED | 1 << 14), Unsupported, &["protected"]);
        for (format, usage) in [(RGBA, SAMPLED | DATA_BUFFER), (BLOB, 0)] {
            let buffer = gpu.import_hardware_buffer::<u32>(&taken([4, 1], format, usage, &[0; 16]));
            assert_error(buffer, Mismatch, &["BLOB", "GPU_DATA_BUFFER"]);
        }
        let wide = taken([4096, 1], RGBA, SAMPLED, &[0; 4 * 4096]);
        assert_error(gpu.import_hardware_image::<Rgba8>(&wide), Limit, &["2048"]);
        assert_eq!(count("eglCreateImageKHR") + count("glBufferStorageExternalEXT"), 0);
    });
}

#[test]
fn a_blob_is_a_storage_buffer_that_is_released_after_the_gpu_is_done() {
    const DOUBLE: &str = "layout(local_size_x = 1) in;
        layout(std430) buffer Values { uint values[]; };
        void main() { values[gl_GlobalInvocationID.x] *= 2u; }";
    on_android(|| {
        let gpu = gpu_like(PHONE);
        let bytes = [1u32, 2, 3].map(u32::to_le_bytes);
        let blob = taken([12, 1], BLOB, DATA_BUFFER, bytes.as_flattened());
        let (raw, values) = (blob.as_raw(), gpu.import_hardware_buffer::<u32>(&blob).unwrap());
        drop(blob);
        gpu.write(values.slice(2..), &[30]).unwrap();
        let mut launch = gpu.launch(&gpu.kernel(DOUBLE).unwrap());
        launch.bind("Values", &values).run(3).unwrap();
        assert_eq!(gpu.read(&values).unwrap(), [2, 4, 60]);
        assert_error(gpu.map(&values, |_| ()), Unsupported, &["cannot be mapped"]);

        launch.run(3).unwrap();
        drop(launch);
        std::thread::spawn(move || drop(values)).join().unwrap();
        assert_eq!(driver().references(raw), 1);
        gpu.flush().unwrap();
        assert_eq!(driver().references(raw), 0);
    });
}

#[test]
fn an_image_keeps_its_buffer_and_lets_it_go_without_a_wait() {
    on_android(|| {
        let gpu = gpu_like(PHONE);
        let frame = taken([1, 1], RGBA, SAMPLED, &[0; 4]);
        let plain = gpu.import_hardware_image::<Rgba8>(&frame).unwrap();
        let (raw, external) = (frame.as_raw(), gpu.import_hardware_external(&frame).unwrap());
        drop(frame);
        assert_eq!(driver().references(raw), 2);
        drop((plain, external));
        let calls = calls_during(|| gpu.flush().unwrap());
        assert_eq!((driver().references(raw), calls.contains(&"glFinish")), (0, false));
    });
}

#[test]
fn a_blob_is_kept_if_its_buffer_cannot_be_deleted_from_a_hosts_context() {
    on_android(|| {
        pretend(PHONE);
        let blob = taken([4, 1], BLOB, DATA_BUFFER, &[0; 4]);
        let raw = blob.as_raw();
        crate::host::as_host(|| {
            // SAFETY: the context stays current until the device has gone.
            let device = unsafe { gles_compute::Device::builder().adopt_current() }.unwrap();
            let values = device.lock().unwrap().import_hardware_buffer::<u32>(&blob).unwrap();
            drop((blob, device));
            // An adopted context cannot be used on another thread.
            std::thread::spawn(move || drop(values)).join().unwrap();
            assert_eq!(driver().references(raw), 1);
        });
        driver().release_hardware_buffer(raw);
    });
}

#[test]
fn a_missing_extension_is_named_and_a_failure_leaks_nothing() {
    on_android(|| {
        let frame = taken([1, 1], RGBA, SAMPLED, &[0; 4]);
        let blob = taken([4, 1], BLOB, DATA_BUFFER, &[0; 4]);
        let import_both = |gpu: &Gpu| {
            gpu.import_hardware_image::<Rgba8>(&frame)?;
            gpu.import_hardware_buffer::<u32>(&blob)
        };
        for extension in [
            "EGL_ANDROID_get_native_client_buffer",
            "EGL_ANDROID_image_native_buffer",
            "GL_EXT_external_buffer",
        ] {
            let gpu = gpu_like(&phone_without(extension));
            assert_error(import_both(&gpu), Unsupported, &[extension]);
        }
        let gpu = gpu_like(PHONE);
        for command in [
            "eglGetNativeClientBufferANDROID",
            "eglCreateImageKHR",
            "glEGLImageTargetTexStorageEXT",
            "glBufferStorageExternalEXT",
        ] {
            fail_once(command, GL_INVALID_OPERATION);
            import_both(&gpu).unwrap_err();
        }
        // A buffer may outlive its device.
        let kept = import_both(&gpu).unwrap();
        drop((gpu, kept));
        assert_eq!([&frame, &blob].map(|one| driver().references(one.as_raw())), [1, 1]);
    });
}
