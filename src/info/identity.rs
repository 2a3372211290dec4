//! Works out which GPU the driver's strings describe.

use crate::util::leading_number;

/// Who designed the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Vendor {
    Amd,
    Apple,
    Arm,
    Broadcom,
    Huawei,
    Imagination,
    Intel,
    Nvidia,
    Qualcomm,
    Samsung,
    Vivante,
    /// Software, or a name that this crate does not know.
    Unknown,
}

/// The product line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Family {
    Adreno,
    Apple,
    GeForce,
    IntelGraphics,
    Llvmpipe,
    Maleoon,
    Mali,
    PowerVr,
    Radeon,
    Softpipe,
    SwiftShader,
    Tegra,
    VideoCore,
    Vivante,
    Xclipse,
    /// A name that this crate does not know. Such a GPU is as usable as any other.
    Unknown,
}

/// The generations of Mali.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MaliArchitecture {
    /// Mali-400, 450 and 470, which stop at ES 2.0.
    Utgard,
    /// Mali-T604 to T880.
    Midgard,
    /// Mali-G31, G51, G52, G71, G72 and G76.
    Bifrost,
    /// Mali-G57, G68, G77, G78, and G310 to G715.
    Valhall,
    /// Mali-G620, G720 and later.
    FifthGeneration,
}

/// A layer that turns OpenGL ES into another API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layer {
    /// ANGLE, on Vulkan, Direct3D or Metal.
    Angle,
    /// Mesa's zink, on Vulkan.
    Zink,
    /// Mesa's virgl, which forwards to a virtual machine's host.
    Virgl,
}

/// Which GPU and driver the strings describe. Names mislead, so take limits only from queries.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// Who designed the GPU, seen through any translation layer.
    pub vendor: Vendor,
    /// The product line, seen through any translation layer.
    pub family: Family,
    /// 640 for an Adreno 640, 52 for a Mali-G52, 8320 for a PowerVR GE8320.
    pub model: Option<u32>,
    /// For a Mali, its generation.
    pub mali_architecture: Option<MaliArchitecture>,
    /// As its maker writes it: `r38p1`, `0502.0`, `1.13@5776728`, `22.3.6`.
    pub driver_version: Option<String>,
    /// The translation layer in between, if any.
    pub layer: Option<Layer>,
    /// Whether the driver is Mesa.
    pub is_mesa: bool,
    /// Whether kernels run on the CPU.
    pub is_software: bool,
    /// Whether the strings betray an emulator. One that copies a phone's strings exactly passes.
    pub is_emulator: bool,
    /// Whether the renderer calls itself a PowerVR Rogue.
    pub(super) is_rogue: bool,
}

/// Lower-case marks of each family. The first match wins, so a software driver comes
/// before any GPU that its name mentions.
const MARKS: &[(&str, Family, Vendor)] = &[
    ("llvmpipe", Family::Llvmpipe, Vendor::Unknown),
    ("softpipe", Family::Softpipe, Vendor::Unknown),
    ("swiftshader", Family::SwiftShader, Vendor::Unknown),
    ("adreno", Family::Adreno, Vendor::Qualcomm),
    ("mali", Family::Mali, Vendor::Arm),
    ("immortalis", Family::Mali, Vendor::Arm),
    ("powervr", Family::PowerVr, Vendor::Imagination),
    ("xclipse", Family::Xclipse, Vendor::Samsung),
    ("maleoon", Family::Maleoon, Vendor::Huawei),
    ("v3d", Family::VideoCore, Vendor::Broadcom),
    ("videocore", Family::VideoCore, Vendor::Broadcom),
    ("vivante", Family::Vivante, Vendor::Vivante),
    ("tegra", Family::Tegra, Vendor::Nvidia),
    ("geforce", Family::GeForce, Vendor::Nvidia),
    ("nvidia", Family::Unknown, Vendor::Nvidia),
    ("nouveau", Family::Unknown, Vendor::Nvidia),
    ("radeon", Family::Radeon, Vendor::Amd),
    ("amd", Family::Radeon, Vendor::Amd),
    ("ati ", Family::Radeon, Vendor::Amd),
    ("intel", Family::IntelGraphics, Vendor::Intel),
    ("apple", Family::Apple, Vendor::Apple),
];
const LAYERS: [(&str, Layer); 3] =
    [("angle", Layer::Angle), ("zink", Layer::Zink), ("virgl", Layer::Virgl)];
const OTHER_SOFTWARE: [&str; 3] = ["pixelflinger", "software rasterizer", "basic render driver"];
const EMULATORS: [&str; 5] = ["emulator", "translator", "bluestacks", "mumu", "leapdroid"];

/// What follows the first `mark` that starts a word.
fn after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    let bytes = text.as_bytes();
    let start = (0..bytes.len()).find(|&at| {
        bytes[at..].starts_with(mark.as_bytes())
            && (at == 0 || !bytes[at - 1].is_ascii_alphabetic())
    })?;
    text.get(start + mark.len()..)
}

/// The family that `text` names, and what follows its mark.
fn family(text: &str) -> Option<(Family, Vendor, &str)> {
    let freedreno = after(text, "fd").filter(|rest| leading_number(rest).is_some());
    let marked =
        MARKS.iter().find_map(|&(mark, family, vendor)| Some((family, vendor, after(text, mark)?)));
    marked.or(freedreno.map(|rest| (Family::Adreno, Vendor::Qualcomm, rest)))
}

fn model(family: Family, after_mark: &str) -> Option<u32> {
    use Family::*;
    if !matches!(family, Adreno | Mali | PowerVr | Xclipse | Maleoon | Vivante) {
        return None;
    }
    // A later bracket holds IDs and driver versions, and "MC1" counts cores.
    let name = after(after_mark, "tm)").unwrap_or(after_mark);
    let name = name.split(['(', ')', ',']).next()?.split(" mc").next()?;
    let mut numbers = name.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    // "BXM-8-256" is known by its last number.
    let digits = if after(name, "series").is_some() { numbers.next_back() } else { numbers.next() };
    digits?.parse().ok()
}

fn mali_architecture(after_mark: &str, model: u32) -> MaliArchitecture {
    use MaliArchitecture::*;
    match (after_mark.bytes().find(u8::is_ascii_alphanumeric), model) {
        (Some(b'0'..=b'9'), _) => Utgard,
        (Some(b't'), _) => Midgard,
        (_, 31 | 51 | 52 | 71 | 72 | 76) => Bifrost,
        (_, 57 | 68 | 77 | 78) => Valhall,
        (_, 100..) if model % 100 < 20 => Valhall,
        _ => FifthGeneration,
    }
}

fn driver_version(version: &str) -> Option<String> {
    let mali = after(version, "v1.").and_then(|rest| rest.split(['-', '.', ' ']).next());
    let marks = ["Mesa ", "ANGLE ", "V@", "build ", "NVIDIA ", "Build ", "V"];
    let others =
        marks.into_iter().filter_map(|mark| after(version, mark)?.split([' ', ')']).next());
    let mut numeric = others.filter(|word| leading_number(word).is_some());
    let mali = mali.filter(|release| release.starts_with(['r', 'g']));
    mali.or_else(|| numeric.next()).map(str::to_owned)
}

impl Identity {
    /// Reads `GL_VENDOR`, `GL_RENDERER` and `GL_VERSION`. Any strings give an answer.
    pub fn parse(vendor: &str, renderer: &str, version: &str) -> Self {
        let (maker, name) = (vendor.to_ascii_lowercase(), renderer.to_ascii_lowercase());
        let all = format!("{maker} {name} {}", version.to_ascii_lowercase());
        let mentions = |marks: &[&str]| marks.iter().any(|mark| after(&all, mark).is_some());
        let by_maker = || family(&maker).map(|(family, vendor, _)| (family, vendor, ""));
        let (family, vendor, rest) =
            family(&name).or_else(by_maker).unwrap_or((Family::Unknown, Vendor::Unknown, ""));
        let model = model(family, rest);
        let layer = LAYERS.into_iter().find(|(mark, _)| mentions(&[mark])).map(|(_, layer)| layer);
        let is_mesa = mentions(&["mesa"]);

        // Emulators borrow a phone's renderer name but keep their own vendor or version string.
        let is_direct = layer.is_none() && !is_mesa;
        let is_false_adreno =
            family == Family::Adreno && is_direct && model >= Some(300) && !mentions(&["v@"]);
        let is_false_mali =
            family == Family::Mali && layer.is_none() && mentions(&["amd", "intel", "nvidia"]);
        let borrows_a_name = is_false_adreno || is_false_mali;
        Self {
            vendor,
            family,
            model,
            mali_architecture: model
                .filter(|_| family == Family::Mali)
                .map(|model| mali_architecture(rest, model)),
            driver_version: driver_version(version),
            layer,
            is_mesa,
            is_rogue: family == Family::PowerVr && mentions(&["rogue"]),
            is_software: matches!(
                family,
                Family::Llvmpipe | Family::Softpipe | Family::SwiftShader
            ) || mentions(&OTHER_SOFTWARE),
            is_emulator: borrows_a_name || mentions(&EMULATORS) || maker.starts_with("google ("),
        }
    }

    /// Whether the GPU's maker wrote the driver that takes the GL calls.
    pub fn is_vendor_driver(&self) -> bool {
        self.layer.is_none() && !self.is_mesa && !self.is_software && !self.is_emulator
    }
}
