//! Reads the weights and the names of the classes from a folder.

use crate::resnet::{CLASSES, Precision, ResNet18};
use anyhow::{Context, Result, anyhow, ensure};
use gles_compute::Gpu;
use safetensors::{Dtype, SafeTensors};
use std::fs;
use std::path::{Path, PathBuf};

pub const WEIGHTS_FILE: &str = "model.safetensors";
pub const NAMES_FILE: &str = "config.json";

pub struct Model {
    weights: PathBuf,
    names: Option<PathBuf>,
}

impl Model {
    pub fn in_folder(folder: &Path) -> Self {
        let names = Some(folder.join(NAMES_FILE)).filter(|path| path.exists());
        Self { weights: folder.join(WEIGHTS_FILE), names }
    }

    pub fn upload(&self, gpu: &Gpu, precision: Precision) -> Result<ResNet18> {
        let upload = || {
            let bytes = fs::read(&self.weights)?;
            let file = SafeTensors::deserialize(&bytes)
                .map_err(|error| anyhow!("it is not a whole safetensors file ({error})"))?;
            ResNet18::new(gpu, &|name, shape| floats(&file, name, shape), precision)
        };
        upload().with_context(|| format!("cannot load ResNet-18 from {}", self.weights.display()))
    }

    /// The name of each class, or its number where there is no `id2label` to name it.
    pub fn class_names(&self) -> Result<Vec<String>> {
        let config = match &self.names {
            Some(path) => json(path).with_context(|| format!("cannot read {}", path.display()))?,
            None => serde_json::Value::Null,
        };
        let name = |class: usize| match config["id2label"][class.to_string()].as_str() {
            Some(name) => name.to_owned(),
            None => format!("class {class}"),
        };
        Ok((0..CLASSES).map(name).collect())
    }
}

fn json(path: &Path) -> Result<serde_json::Value> {
    Ok(serde_json::from_str(fs::read_to_string(path)?.trim_start_matches('\u{feff}'))?)
}

/// The tensor called `name`, which must be of finite 32-bit floats and have `shape`.
fn floats(file: &SafeTensors, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
    let tensor = file.tensor(name).map_err(|_| anyhow!("it has no tensor called {name}"))?;
    ensure!(tensor.dtype() == Dtype::F32, "{name} holds {}, not F32", tensor.dtype());
    ensure!(tensor.shape() == shape, "{name} has the shape {:?}, not {shape:?}", tensor.shape());
    let values =
        Vec::from_iter(tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes));
    ensure!(values.iter().all(|value| value.is_finite()), "{name} holds a NaN or an infinity");
    Ok(values)
}
