//! Reading versions and GPUs from a driver's strings.

use crate::support::fuzz;
use gles_compute::info::MaliArchitecture::{self, *};
use gles_compute::info::{Api, DeviceInfo, Family, Identity, Layer, Vendor, Version, Workarounds};
use gles_compute::info::{DevicePolicy, iphone_generation};

/// Reads `vendor|renderer|version`.
pub fn gpu(strings: &str) -> Identity {
    let mut parts = strings.splitn(3, '|');
    let [vendor, renderer, version] = [(); 3].map(|()| parts.next().unwrap_or_default());
    Identity::parse(vendor, renderer, version)
}

#[test]
fn only_the_first_version_counts() {
    for (text, expected) in [
        ("OpenGL ES 3.2 Mesa 22.3.6", "OpenGL ES 3.2"),
        ("OpenGL ES 3.1.0 (ANGLE 2.1.0 git hash: unknown hash)", "OpenGL ES 3.1"),
        ("OpenGL ES-CM 1.1", "OpenGL ES 1.1"),
        ("OpenGL ES-CL 1.0", "OpenGL ES 1.0"),
        ("OpenGL ES 2.0 (OpenGL ES 3.2 V@145.0 (GIT@I83a540a04a))", "OpenGL ES 2.0"),
        ("OpenGL ES 3.0 (4.5.0 NVIDIA 546.01)", "OpenGL ES 3.0"),
        (" OpenGL ES 3.10", "OpenGL ES 3.10"),
        ("4.5 (Core Profile) Mesa 22.3.6", "OpenGL 4.5"),
    ] {
        assert_eq!(Version::parse(text).unwrap().to_string(), expected);
    }
    for text in ["", "OpenGL ES", "OpenGL ES 3", "OpenGL ES 3.x", "Mesa 22.3", "99999999999.1"] {
        assert_eq!(Version::parse(text), None, "{text}");
    }
}

#[test]
fn versions_compare_as_numbers_within_one_api() {
    let [es, desktop] = ["OpenGL ES 4.0", "4.6"].map(|text| Version::parse(text).unwrap());
    assert_eq!((es.api, desktop.api), (Api::Es, Api::Desktop));
    assert!(
        es.is_es_at_least(3, 2)
            && es.is_es_at_least(4, 0)
            && !es.is_es_at_least(4, 1)
            && !es.is_desktop_at_least(1, 0)
    );
    assert!(
        desktop.is_desktop_at_least(4, 6)
            && !desktop.is_desktop_at_least(5, 0)
            && !desktop.is_es_at_least(2, 0)
    );
}

#[rustfmt::skip]
const GPUS: &[(&str, Vendor, Family, Option<u32>)] = &[
    ("Qualcomm|Adreno (TM) 640|OpenGL ES 3.2 V@0502.0 (GIT@1)", Vendor::Qualcomm, Family::Adreno, Some(640)),
    ("Qualcomm|Adreno (TM) 642L", Vendor::Qualcomm, Family::Adreno, Some(642)),
    ("Qualcomm|Adreno 205", Vendor::Qualcomm, Family::Adreno, Some(205)),
    ("freedreno|FD630|OpenGL ES 3.2 Mesa 22.3.6", Vendor::Qualcomm, Family::Adreno, Some(630)),
    ("Mesa|zink Vulkan 1.3(Turnip Adreno (TM) 730 (MESA_TURNIP))", Vendor::Qualcomm, Family::Adreno, Some(730)),
    ("Google Inc. (Qualcomm)|ANGLE (Qualcomm, Vulkan 1.1.128 (Adreno (TM) 650 (0x06050002)))", Vendor::Qualcomm, Family::Adreno, Some(650)),
    ("ARM|Mali-G57 MC2|OpenGL ES 3.2 v1.r32p1-01eac0", Vendor::Arm, Family::Mali, Some(57)),
    ("ARM|Immortalis-G925 MC12", Vendor::Arm, Family::Mali, Some(925)),
    ("Panfrost|Mali T860 (Panfrost)", Vendor::Arm, Family::Mali, Some(860)),
    ("Mesa|Mali-G52 r1 MC4 (Panfrost)", Vendor::Arm, Family::Mali, Some(52)),
    ("Google Inc. (ARM)|ANGLE (ARM, Vulkan 1.1.177 (Mali-G77 (0x90800011)))", Vendor::Arm, Family::Mali, Some(77)),
    ("Red Hat|virgl (Mali-G610)", Vendor::Arm, Family::Mali, Some(610)),
    ("Imagination Technologies|PowerVR Rogue GE8320", Vendor::Imagination, Family::PowerVr, Some(8320)),
    ("Imagination Technologies|PowerVR SGX 544MP2", Vendor::Imagination, Family::PowerVr, Some(544)),
    ("Imagination Technologies|PowerVR B-Series BXM-8-256", Vendor::Imagination, Family::PowerVr, Some(256)),
    ("Imagination Technologies|PowerVR B-Series BXS-4-64 MC1", Vendor::Imagination, Family::PowerVr, Some(64)),
    ("Imagination Technologies|PowerVR Rogue Han", Vendor::Imagination, Family::PowerVr, None),
    ("Samsung|ANGLE (Samsung Xclipse 920) on Vulkan 1.3.231", Vendor::Samsung, Family::Xclipse, Some(920)),
    ("HUAWEI|Maleoon 910", Vendor::Huawei, Family::Maleoon, Some(910)),
    ("Broadcom|V3D 4.2", Vendor::Broadcom, Family::VideoCore, None),
    ("Vivante Corporation|Vivante GC7000L", Vendor::Vivante, Family::Vivante, Some(7000)),
    ("NVIDIA Corporation|NVIDIA Tegra", Vendor::Nvidia, Family::Tegra, None),
    ("NVIDIA Corporation|NVIDIA GeForce RTX 3080/PCIe/SSE2", Vendor::Nvidia, Family::GeForce, None),
    ("nouveau|NV124", Vendor::Nvidia, Family::Unknown, None),
    ("X.Org|AMD TURKS (DRM 2.50.0)", Vendor::Amd, Family::Radeon, None),
    ("Intel|Mesa Intel(R) HD Graphics 520", Vendor::Intel, Family::IntelGraphics, None),
    ("Google Inc.|ANGLE (Apple, ANGLE Metal Renderer: Apple M1)", Vendor::Apple, Family::Apple, None),
    ("Mesa|zink (llvmpipe (LLVM 15.0.6, 256 bits))", Vendor::Unknown, Family::Llvmpipe, None),
    ("Acme Corporation|Anomaly Formalism 9000", Vendor::Unknown, Family::Unknown, None),
    ("||", Vendor::Unknown, Family::Unknown, None),
];

#[test]
fn gpus_are_named_through_any_wrapping() {
    for &(strings, vendor, family, model) in GPUS {
        let found = gpu(strings);
        assert_eq!((found.vendor, found.family, found.model), (vendor, family, model), "{strings}");
    }
}

#[test]
fn each_mali_has_its_architecture() {
    let generations: [(MaliArchitecture, &str); 5] = [
        (Utgard, "400 450 470"),
        (Midgard, "T604 T628 T720 T760 T830 T880"),
        (Bifrost, "G31 G51 G52 G71 G72 G76"),
        (Valhall, "G57 G68 G77 G78 G78AE G310 G510 G610 G615 G710 G715-Immortalis"),
        (FifthGeneration, "G620 G625 G720-Immortalis G725 G925 G1-Ultra"),
    ];
    for (architecture, models) in generations {
        for model in models.split(' ') {
            let found = gpu(&format!("ARM|Mali-{model} MC2")).mali_architecture;
            assert_eq!(found, Some(architecture), "{model}");
        }
    }
    assert_eq!(gpu("lima|Mali400").mali_architecture, Some(Utgard));
    assert_eq!(gpu("Qualcomm|Adreno (TM) 610").mali_architecture, None);
}

#[test]
fn driver_versions_read_as_their_makers_write_them() {
    for (rest, expected) in [
        ("v1.r38p1-01eac0.0a0b917d", Some("r38p1")),
        ("v1.g12p0-01eac0", Some("g12p0")),
        ("V@0502.0 (GIT@324ce1b) (Date:07/23/21)", Some("0502.0")),
        ("build 1.13@5776728", Some("1.13@5776728")),
        ("Mesa 22.3.6", Some("22.3.6")),
        ("NVIDIA 361.00", Some("361.00")),
        ("(ANGLE 2.1.2.c3bd1a73c20d)", Some("2.1.2.c3bd1a73c20d")),
        ("ANGLE git hash: ea27396cef93", None),
        ("", None),
    ] {
        assert_eq!(gpu(&format!("||OpenGL ES 3.2 {rest}")).driver_version.as_deref(), expected);
    }
}

#[test]
fn layers_software_and_emulators_are_not_the_makers_driver() {
    for (strings, traits) in [
        ("Qualcomm|Adreno (TM) 640|OpenGL ES 3.2 V@0502.0", ""),
        ("Qualcomm|Adreno (TM) 200|OpenGL ES 2.0 2184622", ""),
        ("ARM|Mali-G76|OpenGL ES 3.2 v1.r19p0", ""),
        ("Qualcomm|Adreno (TM) 640|OpenGL ES 3.0 (4.1 INTEL-18.8.5)", "emulator"),
        ("AMD|Mali_G76|OpenGL ES 3.2 Mesa 21.1.6", "mesa emulator"),
        ("Google (Intel)|Android Emulator OpenGL ES Translator (Intel)|OpenGL ES 2.0", "emulator"),
        ("freedreno|FD630|OpenGL ES 3.2 Mesa 22.3.6", "mesa"),
        ("Google Inc. (Qualcomm)|ANGLE (Adreno (TM) 640)|OpenGL ES 3.1.0", "angle"),
        ("Collabora Ltd|zink (Mali-G52)|OpenGL ES 3.1 Mesa 22.3.6", "zink mesa"),
        ("Red Hat|virgl|OpenGL ES 3.1 Mesa 18.3.0", "virgl mesa"),
        ("Mesa/X.org|softpipe|OpenGL ES 3.1 Mesa 22.3.6", "mesa software"),
        ("Google Inc.|ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device))", "angle software"),
        ("Google Inc.|ANGLE (Microsoft Basic Render Driver Direct3D11)", "angle software"),
    ] {
        let found = gpu(strings);
        let flags = [
            ("angle", found.layer == Some(Layer::Angle)),
            ("zink", found.layer == Some(Layer::Zink)),
            ("virgl", found.layer == Some(Layer::Virgl)),
            ("mesa", found.is_mesa),
            ("software", found.is_software),
            ("emulator", found.is_emulator),
        ];
        let names: Vec<_> = flags.iter().filter(|flag| flag.1).map(|flag| flag.0).collect();
        assert_eq!(names.join(" "), traits, "{strings}");
        assert_eq!(found.is_vendor_driver(), traits.is_empty());
    }
}

#[test]
fn fuzz_driver_strings() {
    let mut corpus: Vec<_> = GPUS.iter().map(|row| row.0).collect();
    corpus.extend(["a|b|OpenGL ES-CM 1.1", "a|b|4.5.0 NVIDIA 1", "a|b|OpenGL ES 3.1 build 1.4@3"]);
    let words =
        "|OpenGL ES 3.1,|,(,),.,-,Mali,-G,T,Adreno,(TM),FD,Series, MC,v1.,V@,Mesa ,iPhone,7,İ";
    fuzz(&corpus, &Vec::from_iter(words.split(',')), |strings| {
        let found = gpu(strings);
        assert!(
            found.mali_architecture.is_some()
                == (found.family == Family::Mali && found.model.is_some())
        );
        assert!(found.model.is_none_or(|model| strings.contains(&model.to_string())));
        assert!(
            found
                .driver_version
                .as_ref()
                .is_none_or(|text| !text.is_empty() && strings.contains(text))
        );
        let upper = gpu(&strings.to_ascii_uppercase());
        // The marks of a driver's version are the one thing that is read with their case.
        if upper.driver_version == found.driver_version {
            assert_eq!(Workarounds::needed_by(&upper), Workarounds::needed_by(&found));
        }

        let text = strings.rsplit('|').next().unwrap();
        let allowed = DevicePolicy::new().min_iphone_generation(0).check_machine(text).is_ok();
        assert_eq!(allowed, iphone_generation(text).is_some());
        let info = DeviceInfo::from_strings(strings, strings, text, strings).ok();
        assert_eq!(info.as_ref().map(|info| info.version), Version::parse(text));
        info.is_some_and(|info| {
            let printed = info.version.to_string();
            let printed =
                if info.version.api == Api::Es { &printed } else { &printed["OpenGL".len()..] };
            assert_eq!(Version::parse(printed), Some(info.version));
            assert!(info.extensions().all(|name| info.has_extension(name)));
            true
        })
    });
}
