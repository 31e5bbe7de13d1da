//! From YAML text to a checked project.

mod conform;
mod document;
mod indentation;
mod parser;
mod shape;
mod source;
mod tree;

use std::sync::{Arc, LazyLock};

use conform::Conformer;
pub use document::Document;
use foldhash::HashSet;
pub use parser::MAX_NESTING;
use shape::Shapes;
pub use source::{MAX_FILE_BYTES, Source};
use tree::Tree;

use crate::{
    Project,
    check::{Findings, Report, Segment, lint},
    compile::compile,
    format::Definition,
};

static SHAPES: LazyLock<Shapes> =
    LazyLock::new(|| Shapes::of(schemars::schema_for!(Definition).as_value()));

/// All that checking a project found out.
#[derive(Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The project, unless it has an error.
    pub project: Option<Project>,
    /// As much as could be read, errors or not. It is `None` when a file does not parse.
    pub draft: Option<Arc<Definition>>,
    /// Every error and warning.
    pub report: Report,
}

impl Checked {
    /// Checks a project's files.
    pub fn sources(sources: Vec<Source>) -> Checked {
        let document = Document::parse(sources);
        let (definition, mut findings) = document.read_leniently(&SHAPES);
        let Some(definition) = definition else {
            return Checked { project: None, draft: None, report: document.report(findings) };
        };
        let Checked { project, draft, report } = Checked::read(definition);
        let project = project.filter(|_| findings.all.is_empty());

        // A value that reading had to make up would only be reported again.
        let mended: HashSet<Vec<Segment>> = (findings.all.iter())
            .filter(|found| !found.on_key && !found.path.0.is_empty())
            .map(|found| found.path.0.clone())
            .collect();
        let is_new = |path: &[Segment]| !(1..=path.len()).any(|end| mended.contains(&path[..end]));
        findings.all.extend(report.diagnostics.into_iter().filter(|found| is_new(&found.path.0)));
        Checked { project, draft, report: document.report(findings) }
    }

    /// Checks a project that was built in Rust.
    pub fn definition(definition: Definition) -> Checked {
        // Rust's types do not hold ranges, such as that `attempts` is at least one.
        let mut findings = Findings::default();
        let tree = Tree::from_json(&serde_json::json!(definition));
        Conformer::new(&SHAPES, &mut findings).value(&tree, Shapes::ROOT);
        let mut checked = Checked::read(definition);
        checked.project.take_if(|_| findings.has_errors());
        checked.report.diagnostics.extend(findings.all);
        checked
    }

    fn read(definition: Definition) -> Checked {
        let definition = Arc::new(definition);
        let mut findings = Findings::default();
        let stored = serde_json::to_vec(&definition).expect("a definition has only texts as keys");
        let project = compile(&definition, &Default::default(), stored, &mut findings);
        lint(&definition, project.as_ref(), &mut findings);
        Checked {
            project: project.filter(|_| !findings.has_errors()),
            draft: Some(definition),
            report: Report { diagnostics: findings.all },
        }
    }

    /// The project, or else the report with its errors.
    pub fn into_project(self) -> Result<Project, Report> {
        self.project.ok_or(self.report)
    }
}

impl Project {
    /// Loads a project from its files. [`Checked::sources`] gives the warnings of a good project too.
    pub fn load(sources: Vec<Source>) -> Result<Project, Report> {
        Checked::sources(sources).into_project()
    }

    /// Loads a project from one YAML text.
    pub fn from_yaml(text: &str) -> Result<Project, Report> {
        Project::load(vec![Source::new("project.yaml", text)])
    }

    /// Compiles a project that was built in Rust, through the same checks as one in YAML.
    pub fn compile(definition: Definition) -> Result<Project, Report> {
        Checked::definition(definition).into_project()
    }
}
