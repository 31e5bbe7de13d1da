//! `turnwise serve` as a process, for tests to drive.

use std::{
    fs,
    process::{Child, Command},
    sync::Arc,
    time::Duration,
};

use serde_json::{Value, json};

use crate::support::turnwise;

pub struct Server {
    process: Child,
    folder: Arc<tempfile::TempDir>,
    pub url: String,
}

pub fn folder_with(project: &str) -> Arc<tempfile::TempDir> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("project.yaml"), project).unwrap();
    Arc::new(folder)
}

pub async fn eventually<T>(mut check: impl AsyncFnMut() -> Option<T>) -> T {
    for _ in 0..1500 {
        if let Some(found) = check().await {
            return found;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    panic!("it did not happen within 30 seconds");
}

impl Server {
    pub async fn start(
        folder: Arc<tempfile::TempDir>,
        adjust: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Server {
        let file = |name| fs::File::create(folder.path().join(name)).unwrap();
        let mut command = turnwise(&["serve", ".", "--listen", "127.0.0.1:0"]);
        command.current_dir(folder.path()).env("TURNWISE_API_KEY", "the-api-key");
        let process =
            adjust(command.stdout(file("stdout")).stderr(file("stderr"))).spawn().unwrap();
        let mut server = Server { process, folder, url: String::new() };
        server.url = eventually(async || {
            assert_eq!(server.process.try_wait().unwrap(), None, "{}", server.file("stderr"));
            Some(
                server.file("stdout").split_once("Listening on ")?.1.split_once('\n')?.0.to_owned(),
            )
        })
        .await;
        server
    }

    pub fn file(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    pub fn rewrite(&self, project: &str) {
        fs::write(self.folder.path().join("project.yaml"), project).unwrap();
    }

    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -{name} {}", self.process.id()))
                .status()
                .unwrap()
                .success()
        );
    }

    pub async fn logs(&self, text: &str) {
        eventually(async || self.file("stderr").contains(text).then_some(())).await;
    }

    pub async fn stop(&mut self) {
        self.signal("TERM");
        assert!(
            eventually(async || self.process.try_wait().unwrap()).await.success(),
            "{}",
            self.file("stderr")
        );
    }

    pub async fn post(&self, key: &str, id: &str, body: Value) -> reqwest::Response {
        let request =
            reqwest::Client::new().post(format!("{}/v1/conversations/{id}/messages", self.url));
        request.bearer_auth(key).json(&body).send().await.unwrap()
    }

    pub async fn reply_to(&self, id: &str, text: &str) -> Value {
        let turn: Value =
            self.post("the-api-key", id, json!({"text": text})).await.json().await.unwrap();
        turn["messages"][0]["text"].clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
