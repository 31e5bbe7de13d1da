//! The example projects.

use crate::{
    rules::{failures, projects_in},
    support::{finish, turnwise},
};

#[tokio::test]
async fn every_example_has_no_finding_and_passes_with_full_coverage() {
    let examples = projects_in("examples");
    assert!(examples.len() >= 6);
    for folder in examples {
        let checked =
            finish(&mut turnwise(&["check", folder.to_str().unwrap(), "--format=json"]), "");
        assert_eq!(checked.stdout.trim(), "[]", "{folder:?}");

        let project = turnwise::load(&folder).unwrap();
        // The router's own tests run these, where its model is at hand.
        if project.definition().router.is_some() {
            continue;
        }
        let (failures, coverage) = failures(&folder, project).await;
        assert!(failures.is_empty(), "{}", failures.join("\n"));
        let gaps: Vec<_> = coverage.gaps().map(ToString::to_string).collect();
        assert!(gaps.is_empty(), "{folder:?} leaves out {gaps:#?}");
    }
}
