//! What a driver is and what it can do: version, extensions, limits, GPU identity and workarounds.
//!
//! Parsing is pure, so a report from another machine can be described with
//! [`DeviceInfo::from_strings`].

mod device_info;
mod identity;
mod json;
mod limits;
mod policy;
mod profile;
mod version;
mod workarounds;

pub use device_info::{DeviceInfo, Features};
pub use identity::{Family, Identity, Layer, MaliArchitecture, Vendor};
pub use limits::Limits;
pub use policy::{DevicePolicy, iphone_generation};
pub use version::{Api, Version};
pub use workarounds::{Workaround, Workarounds};
