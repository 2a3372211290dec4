//! The generator: `parse` reads the entries lists into the `model`, and the emitters print Rust.

pub mod emit_safe;
pub mod emit_sys;
pub mod model;
pub mod parse;
pub mod parse_hints;

use model::{Api, Entries};
use std::{error::Error, fs, path::Path};

/// Reads the three lists of one API from `folder`.
pub fn read(folder: &Path, api: Api) -> Result<Entries, Box<dyn Error>> {
    let mut entries = Entries::default();
    for list in parse::List::ALL {
        let path = folder.join(list.file_name(api));
        let file = path.display().to_string();
        let text = fs::read_to_string(&path).map_err(|error| format!("{file}: {error}"))?;
        parse::parse(&mut entries, list, &file, &text)?;
    }
    Ok(entries)
}

/// Every generated file, by name.
pub fn generate(folder: &Path) -> Result<Vec<(String, String)>, Box<dyn Error>> {
    let mut files = Vec::new();
    let mut aliases = String::new();
    for api in Api::ALL {
        let entries = read(folder, api)?;
        let prefix = api.prefix();
        files.push((format!("sys_{prefix}.rs"), emit_sys::module(api, &entries)));
        files.push((format!("safe_{prefix}.rs"), emit_safe::module(api, &entries)));
        files.push((format!("sweep_{prefix}.rs"), emit_sys::sweep(&entries)));
        aliases += &emit_sys::aliases(&entries);
        if api == Api::Gl {
            files.push(("gl_enums.rs".to_owned(), emit_safe::known_enums(&entries)));
        }
    }
    let android = Api::NativeWindow;
    files.push((
        "sys_nativewindow.rs".to_owned(),
        emit_sys::module(android, &read(folder, android)?),
    ));
    files.push(("aliases.txt".to_owned(), aliases));
    Ok(files)
}
