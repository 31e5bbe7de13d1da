//! Runs the commands and snippets of README.md and docs/. `DOCS_PAGE=flows` checks only the pages with that in their
//! name.
//!
//! Marks stand after a block's language, as in ` ```sh server `. On a page with doctests, write `needs:account` for
//! `needs=account`, since rustdoc warns of the `=`.
//!
//! A page's `sh` blocks run in order in one bash, with no input, in a scratch folder that holds a copy of examples/.
//! `turnwise` is on the path, and port 8080 stands for a free one. `cargo run` runs what is built already, and other
//! `cargo` commands do nothing.
//!
//! | Mark | The block |
//! |---|---|
//! | `sh` | Must succeed. |
//! | `sh fails` | Must fail. |
//! | `sh server` | Ends with a command that serves on port 8080, until the next such block or the page's end. |
//! | `sh needs=account`, `needs=docker`, … | Is not run. |
//! | `sh needs=SOME_VARIABLE` | In capitals: is run by the ignored test, with that environment variable set. |
//! | `text output` | Has lines that the `sh` block before it must print, in order. A line may end in `…`. |
//! | `yaml` | With `start`, is a project with no error. With `scenarios`, must pass on the page's latest project. Otherwise has only valid keys and values. |
//! | `yaml file=PATH` | Is saved there for the commands that follow, which check it. |
//! | `yaml nodes`, `node`, `steps` | Is a valid part of a flow or a scenario. |
//! | `yaml fails` | Is a project with a finding. |
//! | `yaml other` | Is YAML for another tool. |
//! | `rust` | Is a doctest, so its page must be included in src/manual.rs. |
#![cfg(unix)]

mod page;
mod shell;
mod yaml;

use page::Page;

fn assert_none(check: impl Fn(&Page) -> Vec<String>) {
    let problems: Vec<_> = Page::all().iter().flat_map(check).collect();
    assert!(problems.is_empty(), "\n{}", problems.join("\n\n"));
}

#[test]
fn commands_run() {
    assert_none(|page| shell::run(page, false));
}

#[test]
#[ignore = "needs what the pages' `needs=VARIABLE` marks name: set those variables"]
fn commands_that_need_more_run() {
    let needs_more =
        |page: &Page| page.blocks.iter().any(|block| block.needed_variable().is_some());
    assert_none(|page| if needs_more(page) { shell::run(page, true) } else { Vec::new() });
}

#[test]
fn yaml_loads() {
    assert_none(yaml::check);
}

#[test]
fn rust_snippets_are_doctests() {
    let manual = std::fs::read_to_string(page::root().join("src/manual.rs")).unwrap_or_default();
    assert_none(|page| {
        let is_included = manual.contains(&format!("\"../{}\"", page.name));
        let untested = page.blocks.iter().filter(|block| block.language == "rust" && !is_included);
        untested
            .map(|block| format!("{}: include this page in src/manual.rs", block.place))
            .collect()
    });
}

#[test]
fn links_lead_to_files_and_headings() {
    assert_none(|page| {
        let leads_somewhere = |link: &str| {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let own = std::path::Path::new(&page.name);
            let target = if file.is_empty() { own.into() } else { own.with_file_name(file) };
            let headings = || Page::read(target.display().to_string()).anchors;
            page::root().join(&target).exists()
                && (anchor.is_empty() || headings().contains(&anchor.into()))
        };
        (page.links.iter())
            .filter(|link| !link.contains(':'))
            .filter(|link| !leads_somewhere(link))
            .map(|link| format!("{}: nothing is at {link}", page.name))
            .collect()
    });
}
