//! A game that is started by a click has no terminal, so why it could not go on is shown in a dialog box.

pub use system::{attach_terminal, has_terminal, show};

#[cfg(windows)]
mod system {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
    use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW};

    /// A windowed program that is started from a terminal has to ask for it. Redirected streams stay as they are.
    pub fn attach_terminal() {
        if std::io::stdout().as_raw_handle().is_null() && !has_terminal() {
            // SAFETY: it takes no pointer, and fails harmlessly where the parent has no console.
            unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
        }
    }

    pub fn has_terminal() -> bool {
        !std::io::stderr().as_raw_handle().is_null()
    }

    pub fn show(title: &str, message: &str) {
        let [title, message] = [title, message].map(|text| text.encode_utf16().chain([0]).collect::<Vec<_>>());
        // SAFETY: both texts end in a zero and outlive the call.
        unsafe { MessageBoxW(std::ptr::null_mut(), message.as_ptr(), title.as_ptr(), MB_ICONERROR | MB_SETFOREGROUND) };
    }
}

#[cfg(unix)]
mod system {
    use std::fs::File;
    use std::io::IsTerminal;
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;
    use std::process::Command;

    pub fn attach_terminal() {}

    /// A desktop points standard error at `/dev/null` or at its log's socket. A file or a pipe has a reader.
    pub fn has_terminal() -> bool {
        let stderr = std::io::stderr();
        let about = stderr.as_fd().try_clone_to_owned().and_then(|descriptor| File::from(descriptor).metadata());
        stderr.is_terminal() || about.is_ok_and(|about| about.is_file() || about.file_type().is_fifo())
    }

    /// The box outlives this process.
    pub fn show(title: &str, message: &str) {
        let script = "on run texts\ndisplay alert (item 2 of texts) message (item 1 of texts) as critical\nend run";
        let programs: &[(&str, &[&str])] = match cfg!(target_os = "macos") {
            true => &[("osascript", &["-e", script, "--", message, title])],
            false => &[
                ("zenity", &["--error", "--no-markup", "--title", title, "--text", message]),
                ("kdialog", &["--title", title, "--error", message]),
                ("xmessage", &["-title", title, message]),
            ],
        };
        _ = programs.iter().any(|(program, arguments)| Command::new(program).args(*arguments).spawn().is_ok());
    }
}
