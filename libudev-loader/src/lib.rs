//! The part of libudev that gilrs calls, found when the program runs instead of when it links.
//! Without the library every call fails as libudev's own would, and gilrs reports no gamepads.
#![allow(non_camel_case_types)]

use std::ffi::{c_char, c_int};
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use libloading::Library;

// SAFETY: libudev has no initialisers with preconditions.
static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| unsafe { Library::new("libudev.so.1") }.ok());

macro_rules! opaque {
    ($($name:ident),*) => {$(
        #[repr(C)]
        pub struct $name([u8; 0]);
    )*};
}

macro_rules! forward {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty = $missing:expr;)*) => {$(
        /// # Safety
        /// As for the libudev function of the same name.
        pub unsafe fn $name($($argument: $kind),*) -> $result {
            type Function = unsafe extern "C" fn($($kind),*) -> $result;
            // SAFETY: the signature is libudev's, and the library is never closed.
            static FUNCTION: LazyLock<Option<Function>> = LazyLock::new(|| unsafe {
                Some(*LIBRARY.as_ref()?.get(stringify!($name).as_bytes()).ok()?)
            });
            match *FUNCTION {
                // SAFETY: the caller keeps libudev's rules.
                Some(function) => unsafe { function($($argument),*) },
                None => $missing,
            }
        }
    )*};
}

opaque!(udev, udev_device, udev_enumerate, udev_list_entry, udev_monitor);

type Text = *const c_char;

forward! {
    udev_new() -> *mut udev = null_mut();
    udev_ref(context: *mut udev) -> *mut udev = null_mut();
    udev_unref(context: *mut udev) -> *mut udev = null_mut();

    udev_device_new_from_syspath(context: *mut udev, path: Text) -> *mut udev_device = null_mut();
    udev_device_ref(device: *mut udev_device) -> *mut udev_device = null_mut();
    udev_device_unref(device: *mut udev_device) -> *mut udev_device = null_mut();
    udev_device_get_action(device: *mut udev_device) -> Text = null();
    udev_device_get_devnode(device: *mut udev_device) -> Text = null();
    udev_device_get_syspath(device: *mut udev_device) -> Text = null();
    udev_device_get_property_value(device: *mut udev_device, key: Text) -> Text = null();
    udev_device_get_properties_list_entry(device: *mut udev_device) -> *mut udev_list_entry = null_mut();

    udev_enumerate_new(context: *mut udev) -> *mut udev_enumerate = null_mut();
    udev_enumerate_unref(search: *mut udev_enumerate) -> *mut udev_enumerate = null_mut();
    udev_enumerate_add_match_property(search: *mut udev_enumerate, key: Text, value: Text) -> c_int = -1;
    udev_enumerate_add_match_subsystem(search: *mut udev_enumerate, subsystem: Text) -> c_int = -1;
    udev_enumerate_scan_devices(search: *mut udev_enumerate) -> c_int = -1;
    udev_enumerate_get_list_entry(search: *mut udev_enumerate) -> *mut udev_list_entry = null_mut();

    udev_list_entry_get_name(entry: *mut udev_list_entry) -> Text = null();
    udev_list_entry_get_value(entry: *mut udev_list_entry) -> Text = null();
    udev_list_entry_get_next(entry: *mut udev_list_entry) -> *mut udev_list_entry = null_mut();

    udev_monitor_new_from_netlink(context: *mut udev, name: Text) -> *mut udev_monitor = null_mut();
    udev_monitor_unref(monitor: *mut udev_monitor) -> *mut udev_monitor = null_mut();
    udev_monitor_enable_receiving(monitor: *mut udev_monitor) -> c_int = -1;
    udev_monitor_filter_add_match_subsystem_devtype(monitor: *mut udev_monitor, subsystem: Text, kind: Text) -> c_int = -1;
    udev_monitor_get_fd(monitor: *mut udev_monitor) -> c_int = -1;
    udev_monitor_receive_device(monitor: *mut udev_monitor) -> *mut udev_device = null_mut();
}
