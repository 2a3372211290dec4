//! Makes a context on one display, asking for less until the driver agrees.

use super::egl_state::{EglState, bind_api};
use super::handle::{EglContext, Origin};
use super::{Context, ContextBuilder, Granted};
use crate::egl::{self, Config, Display, attribute_list};
use crate::error::{Result, ensure, error};
use crate::info::{DeviceInfo, Workaround};
use crate::sys::egl::*;
use crate::util::lists;
use std::sync::Arc;

type Attributes = Vec<(EGLint, EGLint)>;

/// The host app's context, to share objects with.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub context: EGLContext,
    pub group: usize,
}

/// Makes contexts on one display.
struct ContextFactory {
    display: Display,
    extensions: String,
    is_egl15: bool,
    config: Config,
    share: Option<Share>,
}

/// Chooses a config, preferably for ES 3 and with pbuffers. GBM has no pbuffers, and an old driver
/// has no ES 3 bit.
fn config(display: Display) -> Result<Config> {
    let (es3, es2) = (EGL_OPENGL_ES3_BIT, EGL_OPENGL_ES2_BIT);
    let choices = [(es3, EGL_PBUFFER_BIT), (es3, 0), (es2, EGL_PBUFFER_BIT), (es2, 0)];
    let found = choices.into_iter().find_map(|(api, surface)| {
        let requested = [(EGL_RENDERABLE_TYPE, api), (EGL_SURFACE_TYPE, surface)];
        egl::choose_config(display, &requested).first().copied()
    });
    found.ok_or_else(|| error!(Unavailable, "no config supports OpenGL ES 2.0 or later"))
}

impl ContextFactory {
    fn has(&self, extension: &str) -> bool {
        lists(&self.extensions, extension)
    }

    /// The attributes that ask for `requested`, or `None` if the display has no way to.
    fn attributes(&self, requested: Granted) -> Option<Attributes> {
        let mut list = vec![(EGL_CONTEXT_MAJOR_VERSION, 3)];
        // Plain EGL 1.4 has no minor version, and gives the latest ES 3 that it has.
        if self.is_egl15 || self.has("EGL_KHR_create_context") {
            list.push((EGL_CONTEXT_MINOR_VERSION, 1));
        }
        if requested.robust_access || requested.reset_reports {
            let (access, strategy) = if self.has("EGL_EXT_create_context_robustness") {
                (
                    EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT,
                    EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT,
                )
            } else {
                self.is_egl15.then_some((
                    EGL_CONTEXT_OPENGL_ROBUST_ACCESS,
                    EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                ))?
            };
            list.extend(requested.robust_access.then_some((access, 1)));
            list.extend(requested.reset_reports.then_some((strategy, EGL_LOSE_CONTEXT_ON_RESET)));
        }
        if requested.debug {
            list.push(match self.has("EGL_KHR_create_context") {
                true => (EGL_CONTEXT_FLAGS_KHR, EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR),
                false => self.is_egl15.then_some((EGL_CONTEXT_OPENGL_DEBUG, 1))?,
            });
        }
        if requested.low_priority {
            let low = (EGL_CONTEXT_PRIORITY_LEVEL_IMG, EGL_CONTEXT_PRIORITY_LOW_IMG);
            list.push(self.has("EGL_IMG_context_priority").then_some(low)?);
        }
        Some(list)
    }

    /// What to ask for, in order: every subset of `requested`, largest first, and then older versions of
    /// OpenGL ES, so that an error can say which version the driver has.
    fn attempts(&self, requested: Granted) -> impl Iterator<Item = (Granted, Attributes)> {
        let subsets = (0..16u8).rev().filter_map(move |bits| {
            let [robust_access, reset_reports, debug, low_priority] =
                [8, 4, 2, 1].map(|bit| bits & bit != 0);
            // Contexts that share must agree on resets, so both choices are tried.
            let wanted = robust_access <= requested.robust_access
                && reset_reports <= (requested.reset_reports || self.share.is_some())
                && debug <= requested.debug
                && low_priority <= requested.low_priority;
            let asked = Granted { robust_access, reset_reports, debug, low_priority };
            Some((asked, self.attributes(wanted.then_some(asked)?)?))
        });
        let older = [3, 2].map(|major| vec![(EGL_CONTEXT_CLIENT_VERSION, major)]);
        subsets.chain(older.map(|list| (Granted::default(), list)))
    }

    fn context(&self, requested: Granted) -> Result<(EglContext, Granted)> {
        let (display, config) = (self.display.as_raw(), self.config.as_raw());
        let share = self.share.map_or(EGL_NO_CONTEXT, |share| share.context);
        let previous_api = egl::query_api();
        ensure!(
            bind_api(EGL_OPENGL_ES_API),
            Unavailable,
            "eglBindAPI failed with {}",
            egl::last_error()
        );
        let made = self.attempts(requested).find_map(|(asked, attributes)| {
            let list = attribute_list(&attributes);
            // SAFETY: the list is closed, and a shared context is current on this thread.
            let context = unsafe { eglCreateContext(display, config, share, list.as_ptr()) };
            (!context.is_null()).then_some((context, asked))
        });
        let made = made.ok_or_else(|| {
            error!(Unavailable, "eglCreateContext failed with {}", egl::last_error())
        });
        bind_api(previous_api);
        let (context, mut granted) = made?;
        if granted.low_priority {
            // The priority is a hint, which the driver may accept and ignore.
            let mut level = 0;
            // SAFETY: the output is one integer.
            unsafe {
                eglQueryContext(display, context, EGL_CONTEXT_PRIORITY_LEVEL_IMG, &mut level)
            };
            granted.low_priority = level == EGL_CONTEXT_PRIORITY_LOW_IMG;
        }
        let (draw, read) = (EGL_NO_SURFACE, EGL_NO_SURFACE);
        let state = EglState { api: EGL_OPENGL_ES_API, display, draw, read, context };
        let egl_context = match self.share {
            Some(share) => EglContext::new(state, Origin::Shared, share.group),
            None => EglContext::new(state, Origin::Own, context.addr()),
        };
        Ok((egl_context, granted))
    }

    fn add_pbuffer(&self, egl_context: &mut Arc<EglContext>) -> Result<()> {
        let Some(EglContext { state, .. }) = Arc::get_mut(egl_context) else { return Ok(()) };
        let size = [(EGL_WIDTH, 1), (EGL_HEIGHT, 1)];
        let surface =
            egl::create_pbuffer_surface(self.display, self.config, &size).ok_or_else(|| {
                error!(Unavailable, "eglCreatePbufferSurface failed with {}", egl::last_error())
            })?;
        (state.draw, state.read) = (surface.as_raw(), surface.as_raw());
        Ok(())
    }
}

fn describe(egl_context: &Arc<EglContext>) -> Result<DeviceInfo> {
    let _current = egl_context.lock(false)?;
    let info = DeviceInfo::of_current_context();
    // An old driver may not know a limit, and the error is not the user's.
    crate::gl::take_errors();
    info
}

/// The best context that `display` gives, which may be older than ES 3.1.
pub(super) fn create(
    display: Display,
    builder: &ContextBuilder,
    share: Option<Share>,
) -> Result<Context> {
    let text = |name| egl::query_string(Some(display), name).unwrap_or_default();
    let version = crate::info::Version::parse(&text(EGL_VERSION));
    let factory = ContextFactory {
        display,
        extensions: text(EGL_EXTENSIONS),
        is_egl15: version.is_some_and(|version| (version.major, version.minor) >= (1, 5)),
        config: config(display)?,
        share,
    };
    let (egl_context, granted) = factory.context(builder.requested)?;
    let mut egl_context = Arc::new(egl_context);
    let surfaceless = factory.has("EGL_KHR_surfaceless_context").then(|| describe(&egl_context));
    let info = match surfaceless {
        Some(Ok(info)) => info,
        Some(Err(refusal)) => {
            factory.add_pbuffer(&mut egl_context).map_err(|_| refusal)?;
            describe(&egl_context)?
        }
        None => factory.add_pbuffer(&mut egl_context).and_then(|()| describe(&egl_context))?,
    };
    let workarounds = builder.workarounds_for(&info);
    if workarounds.contains(Workaround::PbufferSurface) && egl_context.state.draw.is_null() {
        factory.add_pbuffer(&mut egl_context)?;
    }
    Ok(Context { egl_context, info: Arc::new(info), granted, workarounds })
}
