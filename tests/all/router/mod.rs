//! The local router and `turnwise eval`.

mod eval;
mod hub;
mod quality;
mod tiny_model;

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/router").join(name)
}

/// A copy of the shop project with a cache of its own.
struct Shop {
    folder: TempDir,
    endpoint: String,
}

impl Shop {
    fn with(router: &str) -> Shop {
        let folder = tempfile::tempdir().unwrap();
        let project = fs::read_to_string(fixture("shop/project.yaml")).unwrap();
        fs::write(folder.path().join("project.yaml"), project.replace("router: {}", router))
            .unwrap();
        Shop { folder, endpoint: "no-hub".into() }
    }

    /// With a model that knows no language, in a folder beside the project.
    fn with_tiny_model() -> Shop {
        let shop = Shop::with("router: {embeddings: model}");
        shop.install(1);
        shop
    }

    fn install(&self, seed: u64) {
        fs::create_dir_all(self.path("model")).unwrap();
        for (name, bytes) in tiny_model::files(seed) {
            fs::write(self.path("model").join(name), bytes).unwrap();
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn eval(&self, csv: impl AsRef<[u8]>) -> Command {
        fs::write(self.path("messages.csv"), csv).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_turnwise"));
        command.arg("eval").arg(self.folder.path()).arg(self.path("messages.csv")).env_clear();
        command.env("TURNWISE_CACHE", self.path(".cache")).env("HF_ENDPOINT", &self.endpoint);
        command
    }

    fn report(&self, csv: impl AsRef<[u8]>) -> Value {
        json(self.eval(csv).args(["--format", "json"]).output().unwrap())
    }

    fn failure(&self, csv: impl AsRef<[u8]>) -> String {
        let output = self.eval(csv).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }
}

fn json(output: Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Serves on loopback for as long as the test process lives.
fn serve(app: axum::Router) -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    listener.set_nonblocking(true).unwrap();
    std::thread::spawn(|| {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, app).await
        })
    });
    address
}
