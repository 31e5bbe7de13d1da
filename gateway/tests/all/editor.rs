//! Drafts and publishing, over HTTP and on a real folder.

use std::{fs, path::PathBuf, sync::Arc};

use serde_json::{Value, json};
use turnwise_engine::load::Source;
use turnwise_gateway::editor::ProjectFolder;

use crate::rig::{KEY, Rig, Setup, answer};

const SHOP: &str = "# The shop.
start: greet
variables:
  who: {type: string}
flows:
  greet:
    start: ask
    nodes:
      ask:
        ask: {text: Who is this?, into: who}
        next: {to: bye, require_confirmation: {on_decline: 'bye'}} # gated
        on_give_up: forget
      forget: {set: {who: null}, next: bye}
      bye: {end: {say: Old words.}}
";
const TOOLS: &str = "tools:
  look: {description: Looks., run_flow: lookup}
flows:
  lookup:
    kind: tool
    start: bye
    nodes:
      bye: {result: found}
";

struct Desk {
    rig: Rig,
    folder: PathBuf,
}

impl Desk {
    async fn open() -> Desk {
        let mut setup = Setup::new().await;
        let folder = setup.folder.path().join("project");
        fs::create_dir(&folder).unwrap();
        let files = ["shop.yaml", "tools.yaml"].map(|name| folder.join(name));
        fs::write(&files[0], SHOP).unwrap();
        fs::write(&files[1], TOOLS).unwrap();
        let source =
            |file: &PathBuf| Ok(Source::new(file.to_str().unwrap(), fs::read_to_string(file)?));
        let editor = ProjectFolder::new(&folder, move || files.iter().map(source).collect());
        setup.options.editor = Some(Arc::new(editor.unwrap()));
        setup.yaml = SHOP.into();
        Desk { rig: setup.start().await, folder }
    }

    async fn post(&self, route: &str, body: Value) -> (u16, Value) {
        post(&self.rig, &format!("/console/api/editor/{route}"), body).await
    }

    /// The draft that these edits make of the files on disk.
    async fn draft(&self, edits: Value) -> Value {
        let (status, review) = self.post("draft", json!({"changes": [], "edits": edits})).await;
        assert_eq!(status, 200, "{review}");
        json!({"changes": review["changes"]})
    }

    async fn reworded(&self) -> Value {
        let path = json!(["flows", "greet", "nodes", "bye", "end", "say"]);
        self.draft(json!([
            {"kind": "set", "path": path, "value": "New words."},
            {"kind": "set", "path": ["tools", "look", "description"], "value": "Finds."},
        ]))
        .await
    }

    async fn assert_refused(&self, draft: Value, status: u16, reason: &str) {
        let before = (self.read("shop.yaml"), self.read("tools.yaml"));
        let (answered, body) = self.post("publish", draft).await;
        assert!(answered == status && body.to_string().contains(reason), "{answered} {body}");
        assert_eq!((self.read("shop.yaml"), self.read("tools.yaml")), before);
        assert_eq!(fs::read_dir(&self.folder).unwrap().count(), 2);
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.join(file)).unwrap()
    }
}

async fn post(rig: &Rig, path: &str, body: Value) -> (u16, Value) {
    answer(rig.client.post(format!("{}{path}", rig.url)).bearer_auth(KEY).json(&body)).await
}

#[tokio::test]
async fn editing_is_off_without_a_folder() {
    let rig = Rig::start().await;
    let (status, _) = post(&rig, "/console/api/editor/publish", json!({"changes": []})).await;
    assert_eq!(status, 404);
}

#[tokio::test]
async fn publishing_writes_the_files_and_running_executions_keep_their_version() {
    let desk = Desk::open().await;
    let write = async |id: &str, text: &str| {
        let path = format!("/v1/conversations/{id}/messages");
        post(&desk.rig, &path, json!({"text": text})).await.1.to_string()
    };
    write("early", "Hi").await;
    let draft = desk.reworded().await;
    assert_eq!(desk.read("shop.yaml"), SHOP);

    assert_eq!(desk.post("publish", draft.clone()).await, (200, json!({"unserved": null})));
    assert_eq!(desk.read("shop.yaml"), SHOP.replace("Old", "New"));
    assert_eq!(desk.read("tools.yaml"), TOOLS.replace("Looks", "Finds"));
    assert_eq!(desk.post("publish", draft).await.0, 200, "a repeated request does no harm");

    write("late", "Hi").await;
    for (id, words) in [("early", "Old words."), ("late", "New words.")] {
        write(id, "Ana").await;
        assert!(write(id, "yes").await.contains(words));
    }
}

#[tokio::test]
async fn a_draft_with_an_error_is_neither_published_nor_tried() {
    let desk = Desk::open().await;
    let unwire = json!({"kind": "wire", "flow": "greet", "node": "forget", "way": "next"});
    let draft = desk.draft(json!([unwire])).await;
    assert_eq!(desk.post("trials", draft.clone()).await.0, 400);
    desk.assert_refused(draft, 400, "has no `next`").await;
}

#[tokio::test]
async fn a_file_that_changed_on_disk_keeps_every_file_from_being_written() {
    let desk = Desk::open().await;
    let draft = desk.reworded().await;
    fs::write(desk.folder.join("tools.yaml"), format!("{TOOLS}# Mine.\n")).unwrap();
    desk.assert_refused(draft, 409, "tools.yaml has changed on disk").await;
}

#[tokio::test]
async fn only_the_projects_own_files_are_written() {
    let desk = Desk::open().await;
    for name in ["../outside.yaml", "notes.txt", "new.yaml"] {
        let mut draft = desk.reworded().await;
        draft["changes"][1]["file"] = name.into();
        desk.assert_refused(draft, 409, name).await;
    }
    assert!(!desk.folder.join("../outside.yaml").exists());
}

#[cfg(unix)]
#[tokio::test]
async fn a_link_out_of_the_folder_is_not_followed_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let desk = Desk::open().await;
    let (inside, outside) = (desk.folder.join("tools.yaml"), desk.folder.join("../tools.yaml"));
    fs::rename(&inside, &outside).unwrap();
    symlink(&outside, &inside).unwrap();
    desk.assert_refused(desk.reworded().await, 409, "inside the project's folder").await;

    fs::rename(&outside, &inside).unwrap();
    fs::set_permissions(&inside, PermissionsExt::from_mode(0o440)).unwrap();
    desk.assert_refused(desk.reworded().await, 409, "read-only").await;

    fs::set_permissions(&inside, PermissionsExt::from_mode(0o640)).unwrap();
    assert_eq!(desk.post("publish", desk.reworded().await).await.0, 200);
    assert_eq!(inside.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[tokio::test]
async fn a_rename_is_followed_wherever_the_name_is_used_and_nowhere_else() {
    let desk = Desk::open().await;
    let draft = desk.draft(json!([
        {"kind": "rename", "path": ["flows", "greet", "nodes", "bye"], "to": "farewell"},
        {"kind": "rename", "path": ["variables", "who"], "to": "caller"},
        {"kind": "rename", "path": ["flows", "greet"], "to": "welcome"},
        {"kind": "rename", "path": ["flows", "lookup"], "to": "search"},
    ]));
    let changes = &draft.await["changes"];
    let shop = SHOP.replace("bye", "farewell").replace("who", "caller").replace("greet", "welcome");
    assert_eq!(changes[0]["text"], shop);
    assert_eq!(changes[1]["text"], TOOLS.replace("lookup", "search"));

    let clash = json!({"kind": "rename", "path": ["flows", "greet"], "to": "lookup"});
    assert_eq!(desk.post("draft", json!({"changes": [], "edits": [clash]})).await.0, 400);
}

#[tokio::test]
async fn rewiring_a_way_keeps_its_confirmation() {
    let desk = Desk::open().await;
    let wire =
        |way, to| json!({"kind": "wire", "flow": "greet", "node": "ask", "way": way, "to": to});
    let draft = desk.draft(json!([wire("next", "forget"), wire("next.on_decline", "ask")])).await;
    let rewired = SHOP.replace("to: bye", "to: forget").replace("'bye'", "'ask'");
    assert_eq!(draft["changes"][0]["text"], rewired);
}
