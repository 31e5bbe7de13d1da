//! How long `turnwise check` takes, from YAML text to findings, as a project grows: `cargo bench --bench check`.

use std::{fmt::Write, time::Instant};

use turnwise::engine::load::{Checked, Source};

/// Five nodes of different kinds. `@` is the group's number, so that no two texts, patterns or schemas are alike.
const GROUP: &str = r#"
      ask_@:
        ask: {text: "How many of item @ would you like?", into: count, timeout: 10m}
        exits:
          - {selectors: [{text: '^stop @$'}], to: done}
        next: check_@
      check_@:
        branch:
          - {if: count > @ and name | length > 0, to: talk_@}
        else: call_@
      talk_@:
        agent:
          goal: Agree on a day to deliver {{ count }} of item @.
          instructions: Offer the next two working days. If neither suits, finish on declined.
        exits:
          - outcome: agreed
            description: the customer has picked a day for item @
            schema: {type: object, properties: {day_@: {type: string}}}
            to: call_@
          - {outcome: declined, description: the customer turns both days down, to: say_@}
      call_@:
        call: {tool: order, args: {item: @, count: "{{ count }}"}}
        next: say_@
      say_@:
        say: Thank you, {{ name | default('friend') }}. That was item @.
        next: "#;

fn project(nodes: usize, nodes_per_flow: usize) -> String {
    let mut yaml = String::from(
        "start: flow_0
variables: {count: {type: integer}, name: {type: string}}
tools:
  order: {native: true, parameters: {item: {type: integer}, count: {type: integer}}}
flows:",
    );
    let groups = nodes_per_flow / 5;
    for flow in 0..nodes / nodes_per_flow {
        let (first, last) = (flow * groups, (flow + 1) * groups - 1);
        _ = write!(
            yaml,
            "\n  flow_{flow}:\n    start: ask_{first}\n    on_error: done\n    nodes:\n      done: {{end: }}"
        );
        for group in first..=last {
            yaml += &GROUP.replace('@', &group.to_string());
            yaml += &if group == last { "done".into() } else { format!("ask_{}", group + 1) };
        }
    }
    yaml
}

fn median_milliseconds(yaml: &str) -> f64 {
    let mut times = [(); 5].map(|()| {
        let (sources, start) = (vec![Source::new("project.yaml", yaml)], Instant::now());
        let checked = Checked::sources(sources);
        let time = start.elapsed();
        assert!(checked.report.diagnostics.is_empty(), "{}", checked.report);
        time
    });
    times.sort();
    times[2].as_secs_f64() * 1e3
}

fn main() {
    println!("| Nodes | In flows of 50 | In one flow |\n|---|---|---|");
    for nodes in [500, 5_000, 50_000] {
        let [many, one] = [50, nodes].map(|size| median_milliseconds(&project(nodes, size)));
        println!("| {nodes} | {many:.0} ms | {one:.0} ms |");
    }
}
