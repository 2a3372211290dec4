//! Reads a device's limits from the report that `info --json` wrote on it.

use super::Limits;
use super::json::Json;
use crate::error::{Result, ensure, error};
use std::str::FromStr;

/// A report is about 10 KiB.
const MAX_PROFILE_BYTES: usize = 1 << 20;

impl Limits {
    /// Reads the limits of another device, from the text that the `info` example printed there with
    /// `--json`. Give them to [`DeviceBuilder::limits`](crate::DeviceBuilder::limits).
    ///
    /// ```no_run
    /// use gles_compute::{Device, info::Limits};
    ///
    /// let phone = Limits::from_profile(&std::fs::read_to_string("phone.json")?)?;
    /// let device = Device::builder().limits(phone).build()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// When the text is not such a report, is longer than 1 MiB, or describes a device that cannot
    /// compute.
    pub fn from_profile(text: &str) -> Result<Self> {
        read(text).map_err(|error| error.about(format_args!("cannot use the device profile")))
    }
}

fn read(text: &str) -> Result<Limits> {
    const ADVICE: &str = "a profile is what `info --json` prints";
    let len = text.len();
    ensure!(
        len <= MAX_PROFILE_BYTES,
        Source,
        "it has {len} bytes, and the most is 1 MiB; {ADVICE}"
    );
    let report = Json::parse(text).map_err(|cause| error!(Source, "{cause}; {ADVICE}"))?;
    let object = report.get("driver").and_then(|driver| driver.get("limits"));
    let limits = match object {
        Some(object) => Limits::read(&LimitsObject(object)),
        None => Err(error!(Source, "it has no \"limits\" under \"driver\"; {ADVICE}")),
    };
    let limits = limits.and_then(|limits| limits.check_usable().map(|()| limits));
    // A machine that cannot compute still writes a report, which says why not.
    limits.map_err(|error| match report.get("problem") {
        Some(Json::String(problem)) => {
            let first_line = problem.split("\\n").next().unwrap_or_default();
            error!(Unsupported, "its device cannot compute: {first_line}")
        }
        _ => error,
    })
}

/// The `limits` object of a report. Members that this version does not know are ignored.
pub(super) struct LimitsObject<'a>(&'a Json<'a>);

impl LimitsObject<'_> {
    fn member(&self, name: &str) -> Result<&Json<'_>> {
        self.0.get(name).ok_or_else(|| error!(Source, "its limits lack \"{name}\""))
    }

    pub(super) fn number<T: FromStr>(&self, name: &str) -> Result<T> {
        whole_number(name, self.member(name)?)
    }

    pub(super) fn per_axis(&self, name: &str) -> Result<[u32; 3]> {
        if let Json::Array(items) = self.member(name)?
            && let [x, y, z] = items.as_slice()
        {
            return Ok([whole_number(name, x)?, whole_number(name, y)?, whole_number(name, z)?]);
        }
        Err(error!(Source, "\"{name}\" must be a list of three numbers, one for each axis"))
    }
}

fn whole_number<T: FromStr>(name: &str, value: &Json<'_>) -> Result<T> {
    let found = match value {
        Json::Literal(text) => match text.parse() {
            Ok(number) => return Ok(number),
            Err(_) => text,
        },
        Json::String(_) => "a string",
        Json::Array(_) => "a list",
        Json::Object(_) => "an object",
    };
    let bits = 8 * size_of::<T>();
    Err(error!(Source, "\"{name}\" is {found}, and must be an unsigned {bits}-bit whole number"))
}
