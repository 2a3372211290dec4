//! Records which file and which route supplied each symbol.

use super::libraries;
use crate::util::lock;
use std::{fmt, path::PathBuf, sync::Mutex};

/// How a symbol was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// Exported by [`Report::egl`].
    EglLibrary,
    /// Exported by [`Report::gles`].
    GlesLibrary,
    /// Returned by the `eglGetProcAddress` of [`Report::egl`].
    GetProcAddress,
    /// Exported by Android's `libnativewindow.so`.
    NativeWindowLibrary,
}

/// One name that has been looked up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// The name asked for.
    pub name: String,
    /// How it was found, or `None` if it is missing.
    pub route: Option<Route>,
    /// The alias that supplied it, when the name itself is missing.
    pub alias: Option<String>,
}

/// What the loader has opened and resolved so far.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The EGL library in use.
    pub egl: Option<PathBuf>,
    /// The GLES library in use. Without one, GL comes through `eglGetProcAddress`.
    pub gles: Option<PathBuf>,
    /// Each file that was tried and passed over, with the reason.
    pub failures: Vec<String>,
    /// Each name looked up, in the order of first use.
    pub symbols: Vec<Symbol>,
}

static SYMBOLS: Mutex<Vec<Symbol>> = Mutex::new(Vec::new());

pub(super) fn record(name: &str, found: Option<(Route, &str)>) {
    let mut symbols = lock(&SYMBOLS);
    if symbols.iter().all(|symbol| symbol.name != name) {
        let alias = found.map(|(_, supplier)| supplier).filter(|supplier| *supplier != name);
        let (route, alias) = (found.map(|(route, _)| route), alias.map(str::to_owned));
        symbols.push(Symbol { name: name.to_owned(), route, alias });
    }
}

/// Opens the libraries if need be, and reports on them and on every name looked up so far.
pub fn report() -> Report {
    let libraries = libraries();
    Report {
        egl: libraries.egl.as_ref().map(|opened| opened.path.clone()),
        gles: libraries.gles.as_ref().map(|opened| opened.path.clone()),
        failures: libraries.failures.clone(),
        symbols: lock(&SYMBOLS).clone(),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [egl, gles] = [&self.egl, &self.gles]
            .map(|path| path.as_ref().map_or("none".into(), |path| path.to_string_lossy()));
        write!(f, "EGL library: {egl}\nGLES library: {gles}")?;
        for failure in &self.failures {
            write!(f, "\npassed over {failure}")?;
        }
        for symbol in &self.symbols {
            write!(f, "\n  {:32} ", symbol.name)?;
            match symbol.route {
                Some(Route::EglLibrary) => write!(f, "dlsym in {egl}")?,
                Some(Route::GlesLibrary) => write!(f, "dlsym in {gles}")?,
                Some(Route::GetProcAddress) => write!(f, "eglGetProcAddress in {egl}")?,
                Some(Route::NativeWindowLibrary) => f.write_str("dlsym in libnativewindow.so")?,
                None => f.write_str("missing")?,
            }
            if let Some(alias) = &symbol.alias {
                write!(f, ", as {alias}")?;
            }
        }
        Ok(())
    }
}
