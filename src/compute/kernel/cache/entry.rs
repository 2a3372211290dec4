//! The stored format of one entry, version 1. Numbers are little-endian.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 8 | `GLESCOMP` |
//! | 4 | The format's version |
//! | 8 | The checksum of all that follows |
//! | 8 | The key's length |
//! | | The key: the driver's vendor, renderer and version, each with a NUL after it, then the text |
//! | | The payload |
//!
//! Users' folders outlive releases: change nothing here without a new version and a reader for this.

use crate::info::DeviceInfo;

const HEADER: &[u8; 12] = b"GLESCOMP\x01\0\0\0";

#[derive(Clone, Copy)]
pub(super) enum Topic {
    Program,
    Tuning,
}

impl Topic {
    pub(super) const ALL: [Self; 2] = [Self::Program, Self::Tuning];

    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::Program => "glc-program",
            Self::Tuning => "glc-tuning",
        }
    }
}

/// Mixes a word at a time. Each step can be undone, so a change within one word always shows.
pub(super) fn checksum(bytes: &[u8]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |sum: u64, word: u64| {
        let product = (sum ^ word).wrapping_mul(ODD);
        product ^ product >> 32
    };
    let (words, tail) = bytes.as_chunks();
    let sum = words
        .iter()
        .fold(mix(ODD, bytes.len() as u64), |sum, word| mix(sum, u64::from_le_bytes(*word)));
    tail.iter().fold(sum, |sum, byte| mix(sum, (*byte).into()))
}

pub(super) fn key(driver: &DeviceInfo, text: &str) -> Vec<u8> {
    format!("{}\0{}\0{}\0{text}", driver.vendor, driver.renderer, driver.version_string)
        .into_bytes()
}

pub(super) fn file_name(topic: Topic, key: &[u8]) -> String {
    format!("{:016x}.{}", checksum(key), topic.extension())
}

pub(super) fn encode(key: &[u8], payload: &[u8]) -> Vec<u8> {
    let body = [&(key.len() as u64).to_le_bytes(), key, payload].concat();
    [&HEADER[..], &checksum(&body).to_le_bytes(), &body].concat()
}

/// The payload, if the entry is whole, of this version, and for this key.
pub(super) fn decode<'a>(entry: &'a [u8], key: &[u8]) -> Option<&'a [u8]> {
    let (sum, body) = entry.strip_prefix(HEADER)?.split_first_chunk()?;
    let payload = body.strip_prefix(&(key.len() as u64).to_le_bytes())?.strip_prefix(key)?;
    (u64::from_le_bytes(*sum) == checksum(body)).then_some(payload)
}
