//! What `--store` takes.

use turnwise_providers::stores::{backup, open};

use super::message;

#[tokio::test]
async fn an_unknown_kind_of_url_is_refused_without_repeating_its_password() {
    let refusal = message(open("mysql://app:hunter2@localhost/shop").await);
    assert!(refusal.contains("no `mysql://` store") && !refusal.contains("hunter2"), "{refusal}");
    assert!(message(open(" ").await).contains("is empty"));
}

#[tokio::test]
async fn a_backup_of_nothing_is_an_error_and_makes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let (missing, copy) = (folder.path().join("missing.db"), folder.path().join("copy.db"));
    assert!(message(backup(missing.to_str().unwrap(), &copy).await).contains("missing.db"));
    assert!(message(backup("memory", &copy).await).contains("cannot be backed up"));
    assert!(message(backup("postgres://localhost/shop", &copy).await).contains("pg_dump"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
