//! The `gles-check` command, run as a user runs it.

mod arguments;
mod limits;
mod reports;

use serde_json::Value;
use std::process::Command;
use tempfile::TempDir;

/// Has no bounds test on line 7, so it is right only for a multiple of 64 invocations.
const SAXPY: &str = "layout(local_size_x = 64) in;
uniform float a;
layout(std430) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    y[i] += a * x[i]; // no test
}
";

/// A folder of files in which the command runs.
struct Folder(TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

/// A folder with one kernel, which is `k.comp`.
fn kernel(text: impl AsRef<[u8]>) -> Folder {
    Folder(TempDir::new().unwrap()).with("k.comp", text)
}

impl Folder {
    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    fn run(&self, flags: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gles-check"));
        let output = command.args(flags.split_whitespace()).current_dir(&self.0).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Run { status: output.status.code().expect(&stderr), stdout, stderr }
    }

    /// Checks `k.comp`, asserts the exit status, and gives the kernel's part of the JSON.
    #[track_caller]
    fn json(&self, flags: &str, status: i32) -> Value {
        let run = self.run(&format!("k.comp --format json {flags}"));
        assert_eq!((run.status, run.stderr.as_str()), (status, ""), "{}", run.stdout);
        serde_json::from_str::<Value>(&run.stdout).unwrap()["kernels"][0].take()
    }

    /// Asserts that `k.comp` has one error, and gives it.
    #[track_caller]
    fn error(&self, flags: &str, kind: &str) -> Value {
        let diagnostics = self.json(flags, 1)["diagnostics"].take();
        let [only] = &diagnostics.as_array().unwrap()[..] else { panic!("{diagnostics:#}") };
        assert_eq!((&only["level"], &only["kind"]), (&"error".into(), &kind.into()), "{only:#}");
        only.clone()
    }

    /// Asserts that the flags are refused with a message that has `words`.
    #[track_caller]
    fn refuses(&self, flags: &str, words: &str) {
        let run = self.run(flags);
        assert_eq!(run.status, 2, "{flags}: {}", run.stderr);
        assert!(run.stderr.contains(words), "{flags}: no `{words}` in {}", run.stderr);
    }
}
