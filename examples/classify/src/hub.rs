//! Downloads the model from the Hugging Face hub, once, into the user's cache folder.

use crate::model::{NAMES_FILE, WEIGHTS_FILE};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};
use tempfile::NamedTempFile;
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

/// Each file and its repository. timm's does not name the classes, and the second repository has
/// the same 1,000 of ImageNet.
const FILES: [(&str, &str); 2] =
    [(WEIGHTS_FILE, "timm/resnet18.a1_in1k"), (NAMES_FILE, "microsoft/resnet-50")];

/// A folder that has the model's files.
pub fn model_folder() -> Result<PathBuf> {
    let cache = dirs::cache_dir().context("this user has no cache folder; use --model")?;
    let folder = cache.join("gles-compute-classify");
    // The hub's own clients take a mirror from this variable too.
    let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
    for (file, repository) in FILES.into_iter().filter(|(file, _)| !folder.join(file).exists()) {
        let url = format!("{}/{repository}/resolve/main/{file}", hub.trim_end_matches('/'));
        download(&url, &folder, file).with_context(|| {
            let folder = folder.display();
            format!("cannot download {url} to {folder} (to work offline, use --model)")
        })?;
    }
    Ok(folder)
}

/// The file gets its name only when it is whole, so a download that is cut short is done again.
fn download(url: &str, folder: &Path, file: &str) -> Result<()> {
    // The system's certificates include those of a company's proxy.
    let agent: Agent = Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_connect(Some(Duration::from_secs(30)))
        .build()
        .into();
    let body = agent.get(url).call()?.into_body();
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    let bar = body.content_length().map_or_else(ProgressBar::no_length, ProgressBar::new);
    let bar = bar.with_style(style).with_message(file.to_owned());

    fs::create_dir_all(folder)?;
    let mut partial = NamedTempFile::new_in(folder)?;
    io::copy(&mut bar.wrap_read(body.into_reader()), &mut partial)?;
    partial.as_file().sync_all()?;
    partial.persist(folder.join(file))?;
    bar.finish_and_clear();
    Ok(())
}
