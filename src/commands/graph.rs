//! `turnwise graph`: flows as a Mermaid chart.

use std::{collections::HashMap, path::PathBuf, process::ExitCode};

use turnwise_engine::{
    check::nearest,
    format::Kind,
    outline::{FlowOutline, Sort, WayOutline},
};

use super::WrongUsage;

/// The arguments of `graph`.
#[derive(clap::Args)]
pub struct Args {
    /// A project's folder, or one YAML file
    #[arg(default_value = ".")]
    project: PathBuf,
    /// The flow to draw [default: all of them]
    flow: Option<String>,
}

/// Prints the chart.
pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut flows = turnwise::load(&args.project)?.definition().outline();
    if let Some(name) = &args.flow {
        let near = nearest(name, flows.iter().map(|flow| flow.name.as_str()));
        let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        flows.retain(|flow| flow.name == name);
        if flows.is_empty() {
            return Err(WrongUsage(format!("the project has no flow `{name}`{hint}")).into());
        }
    }
    let lines = flows.iter().enumerate().flat_map(|(index, flow)| draw(&format!("f{index}"), flow));
    anstream::println!("flowchart TD\n{}", lines.collect::<Vec<_>>().join("\n"));
    Ok(ExitCode::SUCCESS)
}

/// Ids are made up, because a node may be called `end`, which Mermaid reserves.
fn draw(id: &str, flow: &FlowOutline) -> Vec<String> {
    let ids: HashMap<_, _> = (flow.nodes.iter().enumerate())
        .map(|(index, node)| (&node.name, format!("{id}n{index}")))
        .collect();
    let arrow = |from: &str, way: &WayOutline| {
        let line = match way.sort {
            Sort::Ai => "==>",
            Sort::Error => "-.->",
            _ => "-->",
        };
        let label = match (way.label.as_str(), way.confirmed) {
            ("next", false) => String::new(),
            (label, false) => format!("|\"{}\"|", escape(label)),
            (label, true) => format!("|\"{}, confirmed\"|", escape(label)),
        };
        Some(format!("    {from} {line}{label} {}", ids.get(way.to.as_ref()?)?))
    };
    let mut lines = vec![format!("  subgraph {id}[\"{}\"]", escape(&flow.name))];
    for node in &flow.nodes {
        let (open, close) = match node.kind {
            Some(Kind::Branch) => ("{", "}"),
            Some(Kind::Agent) => ("{{", "}}"),
            Some(Kind::Ask) => ("[/", "/]"),
            Some(Kind::Call | Kind::Run) => ("[[", "]]"),
            Some(Kind::End | Kind::Result | Kind::Transfer) => ("([", "])"),
            _ => ("[", "]"),
        };
        let (name, kind) = (escape(&node.name), node.kind.map_or("", Kind::key));
        lines.push(format!("    {}{open}\"{name}<br>({kind})\"{close}", ids[&node.name]));
    }
    lines.push(format!("    {id}start((start)) --> {}", ids[&flow.start]));
    for node in &flow.nodes {
        lines.extend(node.ways.iter().filter_map(|way| arrow(&ids[&node.name], way)));
    }
    lines.extend(flow.ways.iter().filter_map(|way| arrow(&format!("{id}any((any node))"), way)));
    lines.push("  end".into());
    lines
}

/// A name stays text: all else than letters and a few signs becomes one of Mermaid's character codes.
fn escape(name: &str) -> String {
    let code = |c: char| {
        if c.is_alphanumeric() || " _-.".contains(c) {
            c.into()
        } else {
            format!("#{};", u32::from(c))
        }
    };
    name.chars().map(code).collect()
}
