//! What follows from a driver's strings: features, workarounds and policies.

use crate::identity::gpu;
use crate::support::assert_error;
use gles_compute::ErrorKind;
use gles_compute::info::{
    DeviceInfo, DevicePolicy, Features, Workaround, Workarounds, iphone_generation,
};
use std::collections::HashSet;

fn features(version: &str, extensions: &str) -> Features {
    DeviceInfo::from_strings("", "", version, extensions).unwrap().features
}

#[test]
fn the_two_kinds_of_image_atomic_have_their_own_rules() {
    let (oes, arb) = ("GL_OES_shader_image_atomic", "GL_ARB_shader_image_load_store");
    for (version, extensions, integer, float) in [
        ("OpenGL ES 3.0", oes, false, false),
        ("OpenGL ES 3.1", "", false, false),
        ("OpenGL ES 3.1", arb, false, false),
        ("OpenGL ES 3.1", "GL_OES_shader_image_atomic_2", false, false),
        ("OpenGL ES 3.1", oes, true, true),
        ("OpenGL ES 3.2", "", true, true),
        ("3.2", "", false, false),
        ("4.1", "", false, false),
        ("4.1", arb, true, false),
        ("4.2", "", true, false),
        ("4.4", arb, true, false),
        ("4.5", "", true, true),
    ] {
        let found = features(version, extensions);
        let found = (found.image_atomics, found.float_image_exchange);
        assert_eq!(found, (integer, float), "{version} {extensions}");
    }
}

#[test]
fn each_extension_supplies_its_features_and_no_other() {
    let named = |version, extensions| {
        let found = features(version, extensions);
        let flags = [
            ("es3", found.es3),
            ("compute", found.compute),
            ("half", found.half_float_render_targets),
            ("float", found.float_render_targets),
            ("linear", found.float_linear_filtering),
            ("border", found.border_clamp),
            ("debug", found.debug_output),
            ("timer", found.gpu_timer),
        ];
        Vec::from_iter(flags.iter().filter(|flag| flag.1).map(|flag| flag.0)).join(" ")
    };
    for (version, extensions, expected) in [
        ("OpenGL ES 2.0", "", ""),
        ("OpenGL ES 2.0", "GL_EXT_color_buffer_half_float", "half"),
        ("OpenGL ES 3.0", "GL_EXT_color_buffer_float", "es3 half float"),
        ("OpenGL ES 3.0", "GL_OES_texture_float_linear", "es3 linear"),
        ("OpenGL ES 3.0", "GL_EXT_texture_border_clamp", "es3 border"),
        ("OpenGL ES 3.0", "GL_OES_texture_border_clamp", "es3 border"),
        ("OpenGL ES 3.0", "GL_KHR_debug GL_EXT_disjoint_timer_query", "es3 debug timer"),
        ("OpenGL ES 3.1", "", "es3 compute"),
        ("OpenGL ES 3.2", "", "es3 compute half float border debug"),
        ("OpenGL ES 4.0", "", "es3 compute half float border debug"),
        ("4.1", "", "half float linear border"),
    ] {
        assert_eq!(named(version, extensions), expected, "{version} {extensions}");
    }
}

#[test]
fn extensions_match_by_whole_name() {
    let info = DeviceInfo::from_strings("", "", "OpenGL ES 3.1", " GL_A_bc  GL_D\n").unwrap();
    assert_eq!(Vec::from_iter(info.extensions()), ["GL_A_bc", "GL_D"]);
    let asked = ["GL_A_bc", "GL_D", "GL_A_b", "A_bc", "", "GL_A_bc  GL_D"];
    assert_eq!(
        asked.map(|name| info.has_extension(name)),
        [true, true, false, false, false, false]
    );
    assert_error(DeviceInfo::from_strings("", "", "junk", ""), ErrorKind::Driver, &["\"junk\""]);
}

#[test]
fn workarounds_go_only_to_the_drivers_that_need_them() {
    use Workaround::*;
    let old_mali =
        [ClearFramebufferOnce, RetryWithoutReadonly, NoGpuTimer, FetchBarrierWithStorage];
    let new_mali = [ClearFramebufferOnce, RetryWithoutReadonly, FetchBarrierWithStorage];
    let rogue = [PbufferSurface, NoProgramBinaries, ArrayLengthsAsUniforms];
    let old_mesa = [SharedMemoryBarrier, NoExternalYuv];
    let rows: &[(&str, &[Workaround])] = &[
        ("Qualcomm|Adreno (TM) 418|V@103.0", &[FlushEveryDispatch, NoProgramBinaries, NoGpuTimer]),
        ("Qualcomm|Adreno (TM) 505|V@145.0", &[FlushPeriodically, NoProgramBinaries, NoGpuTimer]),
        ("Qualcomm|Adreno (TM) 540|V@331.0", &[FlushEveryDispatch, NoProgramBinaries, NoGpuTimer]),
        ("Qualcomm|Adreno (TM) 619|V@0530.0", &[FlushEveryDispatch, NoGpuTimer]),
        ("Qualcomm|Adreno (TM) 630|V@0502.0", &[FlushPeriodically, NoGpuTimer]),
        ("Qualcomm|Adreno (TM) 740|V@0676.0", &[FlushEveryDispatch, NoGpuTimer]),
        ("Qualcomm|Adreno (TM) 540|OpenGL ES 3.1 (4.1 INTEL-18.8.5)", &[]),
        ("freedreno|FD530|Mesa 22.3.6", &old_mesa),
        ("ARM|Mali-G71|v1.r19p0", &old_mali),
        ("ARM|Mali-G715|v1.r44p1", &old_mali),
        ("ARM|Mali-G715|OpenGL ES 3.2", &old_mali),
        ("ARM|Mali-T880|v1.r46p0", &old_mali),
        ("ARM|Mali-G715|v1.r46p0", &new_mali),
        ("Panfrost|Mali-G52 (Panfrost)|Mesa 22.3.6", &old_mesa),
        ("Google Inc. (ARM)|ANGLE (Mali-G77)", &[SampleImportedImages]),
        (
            "Google Inc.|ANGLE (SwiftShader Device)",
            &[SampleImportedImages, NoGpuTimer, ClampSampledLevel],
        ),
        ("Imagination Technologies|PowerVR Rogue GE8320", &rogue),
        ("Imagination Technologies|PowerVR Rogue GE8300", &rogue),
        (
            "Imagination Technologies|PowerVR B-Series BXM-8-256",
            &[PbufferSurface, ArrayLengthsAsUniforms],
        ),
        ("NVIDIA Corporation|NVIDIA Tegra|OpenGL ES 3.2 NVIDIA 495.00", &[ArrayLengthsAsUniforms]),
        ("Mesa|llvmpipe (LLVM 19.1.7, 256 bits)|Mesa 25.0.7", &[NoGpuTimer, NoExternalYuv]),
        ("Acme|Novel 1", &[]),
    ];
    for &(strings, expected) in rows {
        assert_eq!(
            Vec::from_iter(Workarounds::needed_by(&gpu(strings)).iter()),
            expected,
            "{strings}"
        );
    }
    let names: HashSet<_> = Workaround::ALL.iter().map(|one| one.name()).collect();
    assert_eq!(names.len(), Workaround::ALL.len());
    for one in Workaround::ALL {
        assert!(rows.iter().any(|row| row.1.contains(one)), "{one:?} has no row here");
    }
}

#[test]
fn a_policy_compares_whole_trimmed_names() {
    let check = |policy: &DevicePolicy, renderer| {
        policy.check(&DeviceInfo::from_strings("", renderer, "OpenGL ES 3.1", "").unwrap())
    };
    check(&DevicePolicy::new(), "anything").unwrap();
    let policy = DevicePolicy::new().allow_renderers([" Mali-G71"]).allow_renderers(["Mali-T880"]);
    check(&policy, "Mali-G71 \n").unwrap();
    check(&policy, "Mali-T880").unwrap();
    for renderer in ["Mali-G710", "Mali-G7", "mali-g71", ""] {
        assert_error(
            check(&policy, renderer),
            ErrorKind::Unsupported,
            &[&format!("\"{renderer}\"")],
        );
    }
    let nothing = DevicePolicy::new().allow_renderers([""; 0]);
    assert_error(check(&nothing, "Mali-G71"), ErrorKind::Unsupported, &[]);
}

#[test]
fn iphone_generations_are_whole_numbers() {
    let machines = ["iPhone7,2", "iPhone10,6", " iPhone6,1\n", "iPad7,1", "iPhone", "x86_64"];
    assert_eq!(machines.map(iphone_generation), [Some(7), Some(10), Some(6), None, None, None]);
    let policy = DevicePolicy::new().min_iphone_generation(7);
    let allowed = machines.map(|machine| policy.check_machine(machine).is_ok());
    assert_eq!(allowed, [true, true, false, false, false, false]);
    assert_error(policy.check_machine("iPhone6,1"), ErrorKind::Unsupported, &["7", "iPhone6,1"]);
    DevicePolicy::new().check_machine("iPad1,1").unwrap();
}
