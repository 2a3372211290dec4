//! The one table of driver faults: who has each, why it matters, and what the crate does.

use super::{Family, Identity, Layer, MaliArchitecture, Vendor};
use crate::util::leading_number;
use std::fmt;

macro_rules! table {
    ($($variant:ident {
        name: $name:literal,
        affected: $affected:literal,
        reason: $reason:literal,
        needed: $needed:expr,
    })*) => {
        /// Something the crate does differently for a faulty driver.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Workaround {
            $(#[doc = concat!("For ", $affected, ": ", $reason, ".")] $variant,)*
        }

        impl Workaround {
            /// Every workaround.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// A short name, for logs and flags.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// Which drivers get it.
            pub fn affected(self) -> &'static str {
                match self { $(Self::$variant => $affected,)* }
            }

            /// What goes wrong without it.
            pub fn reason(self) -> &'static str {
                match self { $(Self::$variant => $reason,)* }
            }

            fn is_needed(self, gpu: &Identity) -> bool {
                match self { $(Self::$variant => ($needed as fn(&Identity) -> bool)(gpu),)* }
            }
        }
    };
}

fn is(gpu: &Identity, family: Family) -> bool {
    gpu.family == family && gpu.is_vendor_driver()
}

/// The two Adrenos that are faster with a flush after every tenth dispatch.
fn prefers_few_flushes(gpu: &Identity) -> bool {
    matches!(gpu.model, Some(505 | 630))
}

/// The 38 of Arm's `r38p1`, or the 22 of Mesa's `22.3.6`.
fn major_release(gpu: &Identity) -> Option<u32> {
    let version = gpu.driver_version.as_deref()?;
    leading_number(version.strip_prefix('r').unwrap_or(version)).map(|(major, _)| major)
}

/// Arm's timer queries are safe on a Mali-G from release 46.
fn has_safe_mali_timer(gpu: &Identity) -> bool {
    use MaliArchitecture::{Bifrost, FifthGeneration, Valhall};
    matches!(gpu.mali_architecture, Some(Bifrost | Valhall | FifthGeneration))
        && major_release(gpu) >= Some(46)
}

table! {
    FlushEveryDispatch {
        name: "flush-every-dispatch",
        affected: "Qualcomm's driver on every Adreno but the 505 and 630",
        reason: "work stalls unless each dispatch and barrier is flushed (reported by \
                 TensorFlow Lite)",
        needed: |gpu| is(gpu, Family::Adreno) && !prefers_few_flushes(gpu),
    }
    FlushPeriodically {
        name: "flush-periodically",
        affected: "Qualcomm's driver on Adreno 505 and 630",
        reason: "work needs flushing, but a flush after every dispatch is up to 2x slower (reported by TensorFlow Lite)",
        needed: |gpu| is(gpu, Family::Adreno) && prefers_few_flushes(gpu),
    }
    ClearFramebufferOnce {
        name: "clear-framebuffer-once",
        affected: "Arm's Mali driver",
        reason: "fences and glFinish return early until a framebuffer has been cleared (reported \
                 by TensorFlow Lite)",
        needed: |gpu| is(gpu, Family::Mali),
    }
    RetryWithoutReadonly {
        name: "retry-without-readonly",
        affected: "Arm's Mali driver",
        reason: "some versions on Android 8 do not compile readonly storage blocks (reported by \
                 TensorFlow Lite)",
        needed: |gpu| is(gpu, Family::Mali),
    }
    PbufferSurface {
        name: "pbuffer-surface",
        affected: "Imagination's PowerVR driver",
        reason: "glFenceSync crashes in a context with no surface",
        needed: |gpu| is(gpu, Family::PowerVr),
    }
    SampleImportedImages {
        name: "sample-imported-images",
        affected: "ANGLE",
        reason: "binding an imported EGLImage to an image unit turns it into a private copy",
        needed: |gpu| gpu.layer == Some(Layer::Angle),
    }
    NoProgramBinaries {
        name: "no-program-binaries",
        affected: "the makers' drivers on every PowerVR Rogue and on Adreno 3xx to 5xx",
        reason: "they reload their own binaries wrongly, even with a good link status",
        needed: |gpu| {
            is(gpu, Family::PowerVr) && (gpu.is_rogue || gpu.model == Some(8320))
                || is(gpu, Family::Adreno) && matches!(gpu.model, Some(300..600))
        },
    }
    NoGpuTimer {
        name: "no-gpu-timer",
        affected: "software drivers, Qualcomm's driver, and Arm's except on a Mali-G from r46",
        reason: "timer queries crash or corrupt memory on Mali and give CPU time on Adreno \
                 (reported by Filament), and llvmpipe 22.3 reports 1 ns",
        needed: |gpu| {
            gpu.is_software
                || is(gpu, Family::Adreno)
                || is(gpu, Family::Mali) && !has_safe_mali_timer(gpu)
        },
    }
    FetchBarrierWithStorage {
        name: "fetch-barrier-with-storage",
        affected: "Arm's Mali driver",
        reason: "the storage barrier orders two dispatches only together with the texture-fetch \
                 bit (reported by ML Drift)",
        needed: |gpu| is(gpu, Family::Mali),
    }
    ArrayLengthsAsUniforms {
        name: "array-lengths-as-uniforms",
        affected: "Imagination's and NVIDIA's drivers",
        reason: "length() of a run-time-sized array does not compile, or is wrong (reported by \
                 Dawn)",
        needed: |gpu| {
            matches!(gpu.vendor, Vendor::Imagination | Vendor::Nvidia) && gpu.is_vendor_driver()
        },
    }
    SharedMemoryBarrier {
        name: "shared-memory-barrier",
        affected: "Mesa before 25",
        reason: "barrier() alone does not order accesses to shared memory (measured on 22.3)",
        needed: |gpu| gpu.is_mesa && gpu.layer != Some(Layer::Angle) && major_release(gpu) < Some(25),
    }
    NoExternalYuv {
        name: "no-external-yuv",
        affected: "Mesa",
        reason: "it converts an external YUV image only in fragment shaders, so a kernel would \
                 get raw values",
        needed: |gpu| gpu.is_mesa,
    }
    ClampSampledLevel {
        name: "clamp-sampled-level",
        affected: "ANGLE on SwiftShader",
        reason: "texelFetch counts a texture's base level twice, unless that is also its last \
                 level (measured)",
        needed: |gpu| gpu.family == Family::SwiftShader && gpu.layer == Some(Layer::Angle),
    }
}

/// A set of [`Workaround`]s.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Workarounds(u32);

impl Workarounds {
    /// Those that a GPU needs.
    pub fn needed_by(gpu: &Identity) -> Self {
        Workaround::ALL.iter().fold(Self(0), |set, &one| set.with(one, one.is_needed(gpu)))
    }

    pub(crate) fn with(self, workaround: Workaround, enabled: bool) -> Self {
        let bit = 1 << workaround as u32;
        Self(if enabled { self.0 | bit } else { self.0 & !bit })
    }

    /// Whether the set holds `workaround`.
    pub fn contains(self, workaround: Workaround) -> bool {
        self.0 & 1 << workaround as u32 != 0
    }

    /// The members of the set.
    pub fn iter(self) -> impl Iterator<Item = Workaround> {
        Workaround::ALL.iter().copied().filter(move |one| self.contains(*one))
    }
}

impl fmt::Debug for Workarounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
