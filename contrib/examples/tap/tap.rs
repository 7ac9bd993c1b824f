//! A renderer for Sequant, with no C: each issue is one test of the Test Anything Protocol.
use std::ffi::CStr;
use std::io::Write;
use std::mem::size_of;
use std::os::raw::{c_char, c_int, c_void};
use std::ptr::null;
use std::sync::atomic::{AtomicU32, Ordering};

mod abi;

macro_rules! c {
    ($text:literal) => {
        concat!($text, "\0").as_ptr().cast()
    };
}

static ENDED: AtomicU32 = AtomicU32::new(0);

/// Text in an event may come from an issue. It must not end the line or start a TAP directive.
unsafe fn plain(text: *const c_char) -> String {
    let text = CStr::from_ptr(text).to_string_lossy();
    let one_line = text.replace(char::is_control, " ");
    one_line.replace('\\', "\\\\").replace('#', "\\#")
}

/// Unlike `println!`, this does not panic when the reader has gone.
fn print(line: &str) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

unsafe extern "C" fn on_issue_end(
    _instance: *mut c_void,
    issue: c_int,
    title: *const c_char,
    outcome: *const c_char,
    verdict: *const c_char,
) {
    let number = ENDED.fetch_add(1, Ordering::Relaxed) + 1;
    let test = format!("{number} - issue {issue}: {}", plain(title));
    print(&match plain(outcome).as_str() {
        "passed" => format!("ok {test} ({})", plain(verdict)),
        "skipped" => format!("ok {test} # SKIP"),
        other => format!("not ok {test} ({other})"),
    });
}

unsafe extern "C" fn on_message(_instance: *mut c_void, level: *const c_char, text: *const c_char) {
    if plain(level) != "debug" {
        print(&format!("# {}: {}", plain(level), plain(text)));
    }
}

extern "C" fn on_run_end(_instance: *mut c_void) {
    print(&format!("1..{}", ENDED.load(Ordering::Relaxed)));
}

static SUBSCRIPTIONS: [abi::Subscription; 4] = [
    abi::Subscription {
        event: c!("message"),
        fields: c!("level:s text:s"),
        handler: on_message as _,
    },
    abi::Subscription {
        event: c!("issue_end"),
        fields: c!("issue:i title:s outcome:s verdict:s"),
        handler: on_issue_end as _,
    },
    abi::Subscription {
        event: c!("run_end"),
        fields: c!(""),
        handler: on_run_end as _,
    },
    abi::Subscription {
        event: null(),
        fields: null(),
        handler: null(),
    },
];

static RENDERER: abi::Renderer = abi::Renderer {
    head: abi::Plugin {
        size: size_of::<abi::Renderer>() as u32,
        abi: abi::ABI_VERSION,
        kind: abi::KIND_RENDERER,
        name: c!("tap"),
        summary: c!("Each issue as one test of the Test Anything Protocol"),
        aliases: null(),
        options: null(),
        subscriptions: SUBSCRIPTIONS.as_ptr(),
        open: None,
        close: None,
    },
    traits: 0,
    suits: None,
    tick: None,
};

#[no_mangle]
pub extern "C" fn sq_plugin_entry() -> *const abi::Plugin {
    &RENDERER.head
}
