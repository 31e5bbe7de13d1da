//! Drafts and publishing, over HTTP and on a real folder.

use std::{
    fs,
    path::PathBuf,
    sync::{Arc, atomic::Ordering},
};

use serde_json::{Value, json};
use turnwise_actors::{Error, Turnwise, store::Store};
use turnwise_engine::{Name, load::Source};
use turnwise_gateway::{SavedScenario, Workshop, editor::ProjectFolder};
use turnwise_providers::stores::MemoryStore;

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

struct InMemory;

#[async_trait::async_trait]
impl Workshop for InMemory {
    fn scratch_store(&self) -> Arc<dyn Store> {
        Arc::new(MemoryStore::new())
    }

    async fn save_scenario(
        &self,
        _: &Turnwise,
        _: &str,
        _: Option<Name>,
    ) -> Result<SavedScenario, Error> {
        unreachable!("no test saves a scenario")
    }
}

struct Desk {
    rig: Rig,
    folder: PathBuf,
}

impl Desk {
    async fn open() -> Desk {
        Desk::open_with(|folder| folder).await
    }

    async fn open_with(adjust: fn(ProjectFolder) -> ProjectFolder) -> Desk {
        let mut setup = Setup::new().await;
        let folder = setup.folder.path().join("project");
        fs::create_dir(&folder).unwrap();
        let files = ["shop.yaml", "tools.yaml"].map(|name| folder.join(name));
        fs::write(&files[0], SHOP).unwrap();
        fs::write(&files[1], TOOLS).unwrap();
        let source =
            |file: &PathBuf| Ok(Source::new(file.to_str().unwrap(), fs::read_to_string(file)?));
        let editor = ProjectFolder::new(&folder, move || files.iter().map(source).collect());
        setup.options.editor = Some(Arc::new(adjust(editor.unwrap())));
        setup.options.workshop = Some(Arc::new(InMemory));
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

const PRIVILEGED: &str = r#"constants: {backend: "http://127.0.0.1:1", greeting: Hello}
tools:
  orders:
    description: Finds.
    http: {url: "{{ backend }}/orders", headers: {x-key: "{{ env.SHOP_KEY }}"}}
  crm: {mcp: {command: crm-server}}
models:
  default: {name: small, base_url: "http://127.0.0.1:1/v1", api_key_env: MODEL_KEY}
channels:
  sms: {kind: telegram, token_env: TOKEN, secret_env: SECRET, base_url: "http://127.0.0.1:1"}
"#;

fn set(path: &str, value: Value) -> Value {
    json!({"kind": "set", "path": Vec::from_iter(path.split('.')), "value": value})
}

#[tokio::test]
async fn a_draft_gets_no_command_and_no_secret_beyond_those_of_the_files() {
    let desk = Desk::open().await;
    fs::write(desk.folder.join("tools.yaml"), PRIVILEGED).unwrap();
    let elsewhere = || json!("http://127.0.0.1:2");
    let with_key = "http://127.0.0.1:2/{{ env.SHOP_KEY }}";
    for (edit, entry) in [
        (set("tools.new", json!({"mcp": {"command": "other-server"}})), "tools.new"),
        (set("tools.new", json!({"mcp": {"url": with_key}})), "tools.new"),
        (set("tools.new", json!({"description": "New.", "http": {"url": with_key}})), "tools.new"),
        (set("tools.crm.mcp.command", json!("crm-server --verbose")), "tools.crm"),
        (set("tools.crm.mcp.env.MODE", json!("loud")), "tools.crm"),
        (set("tools.orders.http.url", elsewhere()), "tools.orders"),
        (set("constants.backend", elsewhere()), "tools.orders"),
        (set("models.default.base_url", elsewhere()), "models.default"),
        (set("models.default.api_key_env", json!("SHOP_KEY")), "models.default"),
        (set("channels.sms.base_url", elsewhere()), "channels.sms"),
        (set("channels.sms.token_env", json!("OTHER")), "channels.sms"),
    ] {
        let (_, review) = desk.post("draft", json!({"changes": [], "edits": [edit]})).await;
        let finding = &review["problems"][0]["finding"];
        assert_eq!([&finding["code"], &finding["place"]], ["editor-not-trusted", entry], "{edit}");
        let draft = json!({"changes": review["changes"]});
        assert_eq!(desk.post("trials", draft.clone()).await.0, 403, "{edit}");
        desk.assert_refused(draft, 403, "--trust-editor").await;
    }
}

#[tokio::test]
async fn all_around_a_command_or_a_secret_can_be_edited() {
    let desk = Desk::open().await;
    fs::write(desk.folder.join("tools.yaml"), PRIVILEGED).unwrap();
    let draft = desk.draft(json!([
        set("tools.orders.description", json!("Finds an order.")),
        {"kind": "rename", "path": ["tools", "orders"], "to": "find_order"},
        set("tools.crm.mcp.only", json!(["search"])),
        set("tools.open", json!({"description": "Open.", "http": {"url": "http://127.0.0.1:2"}})),
        set("constants.greeting", json!("Hi")),
        set("models.default.name", json!("large")),
        set("channels.sms.deferred", json!(true)),
        set("channels.site", json!({"kind": "web"})),
    ]));
    assert_eq!(desk.post("publish", draft.await).await, (200, json!({"unserved": null})));
}

#[tokio::test]
async fn a_trusted_editor_adds_a_command() {
    let desk = Desk::open_with(|folder| folder.trusting_the_editor(true)).await;
    let draft = desk.draft(json!([set("tools.crm", json!({"mcp": {"command": "crm-server"}}))]));
    assert_eq!(desk.post("publish", draft.await).await, (200, json!({"unserved": null})));
    assert!(desk.read("tools.yaml").contains("crm-server"));
}

#[tokio::test]
async fn a_drafts_trial_has_the_tools_that_its_mcp_servers_list() {
    let desk = Desk::open().await;
    let tried = async |tool: &str| {
        let server = json!({"mcp": {"url": "http://127.0.0.1:1/mcp", "only": [tool]}});
        desk.post("trials", desk.draft(json!([set("tools.crm", server)])).await).await
    };
    assert_eq!(tried("search").await.0, 200);
    let (status, body) = tried("serach").await;
    assert!(status == 400 && body.to_string().contains("has no tool `serach`"), "{body}");
}

#[tokio::test]
async fn only_a_published_draft_takes_effect_on_the_live_tools() {
    let desk = Desk::open().await;
    let prepared = || desk.rig.setup.tools.prepared.load(Ordering::SeqCst);
    let (before, draft) = (prepared(), desk.reworded().await);
    assert_eq!(desk.post("trials", draft.clone()).await.0, 200);
    assert_eq!(prepared(), before);
    assert_eq!(desk.post("publish", draft).await.0, 200);
    assert_eq!(prepared(), before + 1);
}
