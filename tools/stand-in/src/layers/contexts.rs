//! Makes only the configs, contexts and surfaces that the device has.

use super::displays as next;
use crate::api::*;
use crate::faults::Quirk;
use crate::state::{self, CURRENT, Context, Current, Kind, egl_fails, has, quirk, violation};
pub use next::*;
use std::cell::Cell;
use std::ptr::null_mut;

pub unsafe fn pairs(list: *const EGLint) -> Vec<(EGLint, EGLint)> {
    let names = (0..).step_by(2).take_while(|&at| !list.is_null() && *list.add(at) != EGL_NONE);
    names.map(|at| (*list.add(at), *list.add(at + 1))).collect()
}

fn value_of(pairs: &[(EGLint, EGLint)], name: EGLint) -> Option<EGLint> {
    pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1)
}

/// The handle of `Driver::give_reused_handle_to`. No real context has this address.
const REUSED_HANDLE: EGLContext = 0xC0 as EGLContext;

fn context_named(handle: EGLContext) -> EGLContext {
    let reuser = state::lock().context_with_reused_handle as EGLContext;
    if handle == REUSED_HANDLE { reuser } else { handle }
}

fn handle_of(context: EGLContext) -> EGLContext {
    let reuses = !context.is_null() && context.addr() == state::lock().context_with_reused_handle;
    if reuses { REUSED_HANDLE } else { context }
}

fn is_gbm(display: EGLDisplay) -> bool {
    adapter(display).is_some_and(|adapter| adapter.platform == Platform::Gbm)
}

pub unsafe fn eglChooseConfig(
    display: EGLDisplay,
    list: *const EGLint,
    out: *mut EGLConfig,
    room: EGLint,
    count: *mut EGLint,
) -> EGLBoolean {
    let wants = |name, bit| value_of(&pairs(list), name).is_some_and(|bits| bits & bit != 0);
    let (major, _) = state::lock().profile.version();
    if wants(EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT) && major < 3 {
        return egl_fails(EGL_BAD_ATTRIBUTE, EGL_FALSE);
    }
    if major < 2 || wants(EGL_SURFACE_TYPE, EGL_PBUFFER_BIT) && is_gbm(display) {
        *count = 0;
        return EGL_TRUE;
    }
    next::eglChooseConfig(display, list, out, room, count)
}

fn attribute_error(name: EGLint) -> Option<EGLint> {
    let is_known = match name {
        EGL_CONTEXT_MAJOR_VERSION => true,
        EGL_CONTEXT_MINOR_VERSION => has("EGL_KHR_create_context") || has("EGL_VERSION_1_5"),
        EGL_CONTEXT_FLAGS_KHR => has("EGL_KHR_create_context"),
        EGL_CONTEXT_PRIORITY_LEVEL_IMG => has("EGL_IMG_context_priority"),
        EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT
        | EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT => {
            has("EGL_EXT_create_context_robustness")
        }
        EGL_CONTEXT_OPENGL_DEBUG
        | EGL_CONTEXT_OPENGL_ROBUST_ACCESS
        | EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY => has("EGL_VERSION_1_5"),
        _ => false,
    };
    let rejection = state::lock().quirks.iter().find_map(|quirk| match *quirk {
        Quirk::RejectsAttribute { attribute, error } if attribute == name => Some(error),
        _ => None,
    });
    rejection.or((!is_known).then_some(EGL_BAD_ATTRIBUTE))
}

fn reports_resets(attributes: &[(EGLint, EGLint)]) -> bool {
    attributes.iter().any(|pair| pair.1 == EGL_LOSE_CONTEXT_ON_RESET)
}

pub unsafe fn eglCreateContext(
    display: EGLDisplay,
    config: EGLConfig,
    share: EGLContext,
    list: *const EGLint,
) -> EGLContext {
    let (attributes, share) = (pairs(list), context_named(share));
    if let Some(error) = attributes.iter().find_map(|pair| attribute_error(pair.0)) {
        return egl_fails(error, null_mut());
    }
    let value = |name, default| value_of(&attributes, name).unwrap_or(default);
    let version =
        (value(EGL_CONTEXT_MAJOR_VERSION, 1) as u32, value(EGL_CONTEXT_MINOR_VERSION, 0) as u32);
    let group = {
        let mut driver = state::lock();
        driver.groups_made += 1;
        let host = driver.contexts.get(&share.addr());
        let disagrees = host
            .is_some_and(|host| reports_resets(&host.attributes) != reports_resets(&attributes));
        if disagrees || version > driver.profile_on(display.addr()).version() {
            return egl_fails(EGL_BAD_MATCH, null_mut());
        }
        host.map_or(driver.groups_made, |host| host.group)
    };
    let debug = value(EGL_CONTEXT_FLAGS_KHR, 0) & EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR
        | value(EGL_CONTEXT_OPENGL_DEBUG, 0);
    let plain = [EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_FLAGS_KHR, debug, EGL_NONE];
    let context = next::eglCreateContext(display, config, share, plain.as_ptr());
    if !context.is_null() {
        made(Kind::Context, context as u64);
        let record = Context { group, attributes, ..Context::default() };
        state::lock().contexts.insert(context.addr(), record);
    }
    context
}

pub unsafe fn eglQueryContext(
    display: EGLDisplay,
    context: EGLContext,
    name: EGLint,
    out: *mut EGLint,
) -> EGLBoolean {
    if name != EGL_CONTEXT_PRIORITY_LEVEL_IMG {
        return next::eglQueryContext(display, context, name, out);
    }
    let asked = value_of(&state::lock().attributes_of(context), name);
    let given = asked.filter(|_| !quirk(Quirk::IgnoresPriority));
    *out = given.unwrap_or(EGL_CONTEXT_PRIORITY_MEDIUM_IMG);
    EGL_TRUE
}

/// Forgets an EGL object, and says whether it was alive.
pub fn destroyed(kind: Kind, handle: *mut c_void) -> bool {
    let was_alive = state::lock().objects.remove(&(0, kind, handle as u64));
    if !was_alive {
        violation(&format!("{kind:?} {handle:?} is not alive"));
    }
    was_alive
}

pub unsafe fn eglDestroyContext(display: EGLDisplay, context: EGLContext) -> EGLBoolean {
    if !destroyed(Kind::Context, context) {
        return egl_fails(EGL_BAD_CONTEXT, EGL_FALSE);
    }
    let mut driver = state::lock();
    let group = driver.contexts.remove(&context.addr()).map(|record| record.group);
    let ended = group.filter(|group| driver.contexts.values().all(|other| other.group != *group));
    driver.objects.retain(|&(owner, ..)| owner != context.addr() && Some(owner) != ended);
    drop(driver);
    next::eglDestroyContext(display, context)
}

pub unsafe fn eglCreatePbufferSurface(
    display: EGLDisplay,
    config: EGLConfig,
    list: *const EGLint,
) -> EGLSurface {
    if is_gbm(display) {
        return egl_fails(EGL_BAD_MATCH, null_mut());
    }
    let surface = next::eglCreatePbufferSurface(display, config, list);
    made(Kind::Surface, surface as u64);
    surface
}

pub unsafe fn eglDestroySurface(display: EGLDisplay, surface: EGLSurface) -> EGLBoolean {
    match destroyed(Kind::Surface, surface) {
        true => next::eglDestroySurface(display, surface),
        false => egl_fails(EGL_BAD_SURFACE, EGL_FALSE),
    }
}

pub unsafe fn eglMakeCurrent(
    display: EGLDisplay,
    draw: EGLSurface,
    read: EGLSurface,
    context: EGLContext,
) -> EGLBoolean {
    if adapter(display).is_none() {
        return egl_fails(EGL_BAD_DISPLAY, EGL_FALSE);
    }
    if quirk(Quirk::GlxIsCurrent) {
        return egl_fails(EGL_BAD_ACCESS, EGL_FALSE);
    }
    if !context.is_null() && draw.is_null() && !has("EGL_KHR_surfaceless_context") {
        return egl_fails(EGL_BAD_MATCH, EGL_FALSE);
    }
    let context = context_named(context);
    if next::eglMakeCurrent(display, draw, read, context) == EGL_FALSE {
        return EGL_FALSE;
    }
    let display = if context.is_null() { 0 } else { display.addr() };
    let before = CURRENT.replace(Current { display, context: context.addr() });
    let mut driver = state::lock();
    // Releasing a context flushes it.
    if let Some(released) = driver.contexts.get_mut(&before.context) {
        released.unflushed_fences.clear();
    }
    if let Some(current) = driver.contexts.get_mut(&context.addr()) {
        current.has_surface = !draw.is_null();
    }
    EGL_TRUE
}

thread_local! {
    /// Mesa has no OpenVG. Here it can be bound, and never has a current context.
    static IS_OPENVG_BOUND: Cell<bool> = const { Cell::new(false) };
}

pub unsafe fn eglBindAPI(api: EGLenum) -> EGLBoolean {
    let is_bound = api == EGL_OPENVG_API || next::eglBindAPI(api) != EGL_FALSE;
    if is_bound {
        IS_OPENVG_BOUND.set(api == EGL_OPENVG_API);
    }
    is_bound.into()
}

pub unsafe fn eglQueryAPI() -> EGLenum {
    if IS_OPENVG_BOUND.get() { EGL_OPENVG_API } else { next::eglQueryAPI() }
}

pub unsafe fn eglGetCurrentContext() -> EGLContext {
    if IS_OPENVG_BOUND.get() { null_mut() } else { handle_of(next::eglGetCurrentContext()) }
}

pub unsafe fn eglGetCurrentDisplay() -> EGLDisplay {
    if IS_OPENVG_BOUND.get() { null_mut() } else { CURRENT.get().display as EGLDisplay }
}

pub unsafe fn eglReleaseThread() -> EGLBoolean {
    CURRENT.set(Current { display: 0, context: 0 });
    next::eglReleaseThread()
}
