//! How many invocations share one row or window, for the kernels that include team.glsl.
//!
//! In these tunables' sizes, the group is the largest team, and the tile is the quads that one
//! member takes before the team grows.

use super::tensor::MOST_LOOP_ROUNDS;
use crate::Sizes;
use crate::operation::Operation;
use crate::tuning::{Tunable, Workload};
use crate::variant::Variant;
use gles_compute::info::{DeviceInfo, Family};
use gles_compute::{ErrorKind, Gpu, Launch, Result};

/// The shared memory of one member, which is a quad.
const MEMBER_BYTES: u32 = 16;

const GROUP_OF_64: Sizes = Sizes::new([64, 1], [8, 1]);
const GROUP_OF_128: Sizes = Sizes::new([128, 1], [4, 1]);
/// A barrier is dear on a CPU, and a few threads are all that must be kept busy.
const FEW_BARRIERS: Sizes = Sizes::new([8, 1], [1024, 1]);

const CANDIDATES: &[Sizes] =
    &[GROUP_OF_64, Sizes::new([64, 1], [64, 1]), GROUP_OF_128, FEW_BARRIERS];

pub(crate) static MATVEC_SIZES: Tunable = Tunable {
    name: "matvec",
    candidates: CANDIDATES,
    default,
    shared_bytes,
    workload: matvec_workload,
};

/// Also for layer norm and pooling, and the group size of transposes and gathers.
pub(crate) static SOFTMAX_SIZES: Tunable = Tunable {
    name: "softmax",
    candidates: CANDIDATES,
    default,
    shared_bytes,
    workload: softmax_workload,
};

fn default(info: &DeviceInfo) -> Sizes {
    match info.identity.family {
        Family::Adreno => GROUP_OF_128,
        Family::Llvmpipe => FEW_BARRIERS,
        _ => GROUP_OF_64,
    }
}

fn shared_bytes(sizes: Sizes) -> u32 {
    sizes.group[0] * MEMBER_BYTES
}

fn matvec_workload(gpu: &Gpu) -> Result<Workload> {
    let matrix = gpu.buffer(&vec![0.25f32; 2048 * 768])?;
    let (vector, output) = (gpu.buffer(&[0.5; 768])?, gpu.zeroed(2048)?);
    Ok(Box::new(move |ops| ops.matvec(&matrix, &vector, &output, [2048, 768])))
}

fn softmax_workload(gpu: &Gpu) -> Result<Workload> {
    let (input, output) = (gpu.buffer(&vec![0.5; 1024 * 512])?, gpu.zeroed(1024 * 512)?);
    Ok(Box::new(move |ops| ops.softmax(&input, &output, [1024, 512])))
}

/// The work of one launch.
pub(super) struct Jobs {
    pub count: usize,
    /// The steps of one pass through a job, which its team shares.
    pub steps: usize,
    pub passes: usize,
    /// Whether one step's memory is next to the last's.
    pub steps_are_adjacent: bool,
}

/// The teams that do some [`Jobs`].
pub(super) struct Teams {
    jobs: Jobs,
    group_size: usize,
    team_size: usize,
}

impl Teams {
    /// Chooses the teams. `job` describes one job, for the error when no team is large enough.
    pub fn new(op: &Operation, tunable: &Tunable, jobs: Jobs, job: &str) -> Result<Self> {
        let Sizes { group: [group_size, _], tile: [steps_each, _] } = op.sizes(tunable);
        let wanted = jobs.steps.div_ceil(steps_each as usize).min(group_size as usize);
        let needed = jobs.steps.div_ceil(MOST_LOOP_ROUNDS / jobs.passes);
        let team_size = wanted.max(needed).next_power_of_two();

        let limits = &op.gpu().info().limits;
        let most = limits.max_invocations.min(limits.max_local_size[0]);
        let most = most.min(limits.max_shared_memory_size / MEMBER_BYTES);
        if team_size > most as usize {
            let message = format!(
                "{job} needs a group of {team_size} invocations, and this device allows {most}; \
                 work on it in parts"
            );
            return Err(op.error(ErrorKind::Limit, message));
        }
        Ok(Self { jobs, group_size: team_size.max(group_size as usize), team_size })
    }

    /// Adds the defines of team.glsl.
    pub fn define(&self, variant: Variant) -> Variant {
        variant
            .define("GROUP_SIZE", self.group_size)
            .define("TEAM_SIZE", self.team_size)
            .flag("STEPS_ARE_ADJACENT", self.jobs.steps_are_adjacent)
    }

    pub fn run(&self, launch: &mut Launch) -> Result<()> {
        let teams_in_group = self.group_size / self.team_size;
        launch.set("jobs", self.jobs.count).run_groups(self.jobs.count.div_ceil(teams_in_group))
    }
}
