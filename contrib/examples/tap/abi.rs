//! The parts of `<sequant/plugin.h>` and `<sequant/renderer.h>` that a renderer needs.
use std::os::raw::{c_char, c_int, c_void};

pub const ABI_VERSION: u32 = 1;
pub const KIND_RENDERER: u32 = 3;

#[repr(C)]
pub struct Subscription {
    pub event: *const c_char,
    pub fields: *const c_char,
    pub handler: *const c_void,
}

#[repr(C)]
pub struct Plugin {
    pub size: u32,
    pub abi: u32,
    pub kind: u32,
    pub name: *const c_char,
    pub summary: *const c_char,
    pub aliases: *const *const c_char,
    pub options: *const c_void,
    pub subscriptions: *const Subscription,
    pub open: Option<extern "C" fn(*mut *mut c_void, *const c_void, *mut c_void) -> c_int>,
    pub close: Option<extern "C" fn(*mut c_void)>,
}

#[repr(C)]
pub struct Renderer {
    pub head: Plugin,
    pub traits: u32,
    pub suits: Option<extern "C" fn(*const c_void) -> c_int>,
    pub tick: Option<extern "C" fn(*mut c_void) -> c_int>,
}

// SAFETY: a descriptor, and all that it points to, is constant.
unsafe impl Sync for Subscription {}
unsafe impl Sync for Renderer {}
