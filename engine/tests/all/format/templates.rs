//! Templates and conditions.

use super::{Chat, codes};

const FAILED: &str = "failed";

fn project(node: &str) -> String {
    format!(
        r#"
constants: {{prices: {{tea: 2, cake: 3.5}}, sizes: [S, M], rooms: {{12: blue}}, blank: {{note: null}}, due: "2030-03-05T09:00:00+01:00"}}
variables: {{x: {{}}, y: {{}}, language: {{type: string}}}}
flows:
  main:
    start: first
    on_error: failed
    nodes:
      first: {node}
      yes: {{end: {{say: "true"}}}}
      no: {{end: {{say: "false"}}}}
      done: {{end: }}
      failed: {{end: {{say: failed}}}}"#
    )
}

fn says(message: &str, input: &str) -> String {
    Chat::from_yaml(&project(&format!("{{say: {message}, next: done}}"))).send(input).join("|")
}

fn render(template: &str) -> String {
    says(&serde_json::to_string(template).unwrap(), "hello")
}

fn holds(condition: &str) -> String {
    let node = format!(
        "{{branch: [{{if: {}, to: yes}}], else: no}}",
        serde_json::to_string(condition).unwrap()
    );
    Chat::from_yaml(&project(&node)).send("hello").join("|")
}

#[test]
fn an_unset_value_is_false_whatever_is_done_with_it() {
    for condition in [
        "x",
        "x > 3",
        "x < 3",
        "x.y.z",
        "x[0]",
        "x | length > 0",
        "x | length == 0",
        "x + 1 > 0",
        "x == y",
        "x in sizes",
        "'a' in x",
        "x | lower == 'a'",
        "x is odd",
        "x[1:]",
        "blank.note",
        "blank.note < 1",
        "prices.soup > 0",
        "x is defined",
    ] {
        assert_eq!(holds(condition), "false", "{condition}");
    }
}

#[test]
fn the_rest_of_a_condition_still_counts() {
    for condition in [
        "not x",
        "x > 3 or true",
        "x != 'a'",
        "x not in sizes",
        "x is none",
        "x == none",
        "x | default(5) > 3",
        "1 < 2 <= 2",
    ] {
        assert_eq!(holds(condition), "true", "{condition}");
    }
}

#[test]
fn ordering_a_text_against_a_number_is_an_error() {
    assert_eq!(holds("'5' > 100"), FAILED);
    assert_eq!(holds("'5' | int > 100"), "false");
}

#[test]
fn an_unset_value_is_an_error_in_a_message_unless_it_has_a_default() {
    for template in [
        "{{ x }}",
        "a {{ x.y }}",
        "{{ x | upper }}",
        "{{ 'a' ~ x }}",
        "{{ blank.note }}",
        "{{ [x] }}",
        "{{ [x, 1] | join }}",
        "{% for i in x %}a{% endfor %}",
    ] {
        assert_eq!(render(template), FAILED, "{template}");
    }
    assert_eq!(
        render(
            "{{ x.y | upper | default('a') }}{{ blank.note | default('b') }}{% if x %}c{% endif %}{{ 'd' if x }}"
        ),
        "ab"
    );
}

#[test]
fn templates_are_jinja() {
    for (template, text) in [
        (
            "{% for name, price in prices | items %}{{ loop.index }}. {{ name | title }} {{ '%.2f' | format(price) }}{{ ', ' if not loop.last }}{% endfor %}",
            "1. Tea 2.00, 2. Cake 3.50",
        ),
        ("{% for size in sizes if size == 'L' %}{{ size }}{% else %}none{% endfor %}", "none"),
        ("{% set total = prices.tea * 2 + prices['cake'] %}{{ total }}", "7.5"),
        ("{% if false %}a{% elif true %}{% set word %}b{% endset %}{% endif %}{{ word }}", "b"),
        ("{% with a = 1 %}{{ a }}{% endwith %}{% raw %}{{ a }}{% endraw %}{# note #}", "1{{ a }}"),
        (
            "{{ 7 // 2 }} {{ -7 // 2 }} {{ -7 % 3 }} {{ 7 / 2 }} {{ 2 ** 10 }} {{ '-' * 3 }}",
            "3 -4 2 3.5 1024 ---",
        ),
        (
            "{{ 'abcdef'[-4:] }} {{ sizes[-1] }} {{ rooms[12] }} {{ (sizes + ['L']) | join('/') }}",
            "cdef M blue S/M/L",
        ),
        (
            "{{ sizes }} {{ true }} {{ range(3) | sum }} {{ sizes | sort(reverse=true) | first }}",
            r#"["S","M"] true 3 S"#,
        ),
        ("{{ sizes | map('lower') | select('ne', 's') | list | tojson }}", r#"["m"]"#),
    ] {
        assert_eq!(render(template), text, "{template}");
    }
}

#[test]
fn times_can_be_moved_compared_and_formatted() {
    for (template, text) in [
        ("{{ now }}", "2030-03-01T12:00:00Z"),
        ("{{ now + '1d 2h' }}", "2030-03-02T14:00:00Z"),
        ("{{ due - '1d' }}", "2030-03-04T09:00:00+01:00"),
        ("{{ due + '30m' }}", "2030-03-05T09:30:00+01:00"),
        ("{{ '2030-03-01' | minus('1d') }}", "2030-02-28"),
        ("{{ (due - now) // 3600 }}", "92"),
        ("{{ now < due }} {{ now > '2030-03-01T12:30:00+01:00' }}", "true true"),
        ("{{ due | strftime('%A %H:%M') }}", "Tuesday 09:00"),
        (
            "{{ (now | timezone('Asia/Tokyo')).hour }} {{ now.weekday }} {{ now.date }}",
            "21 5 2030-03-01",
        ),
        ("{{ '2030-07-01T09:00' | timezone('Europe/Berlin') }}", "2030-07-01T09:00:00+02:00"),
    ] {
        assert_eq!(render(template), text, "{template}");
    }
}

#[test]
fn times_are_in_the_zone_of_the_project() {
    for (template, text) in [
        ("{{ now }} {{ now.date }} {{ now.weekday }}", "2030-03-02T01:00:00+13:00 2030-03-02 6"),
        ("{{ '2030-03-02' | time < now }} {{ now - '2030-03-02T00:30' }}", "true 1800"),
        ("{{ '2030-03-05T20:00:00Z' | strftime('%A %H:%M') }}", "Wednesday 09:00"),
        ("{{ ['2030-03-05T20:00:00Z'] | map('strftime', '%H') | first }}", "09"),
        ("{{ due | strftime('%A %H:%M') }}", "Tuesday 09:00"),
        ("{{ '2030-04-06T09:00:00+13:00' + '1d' }}", "2030-04-07T09:00:00+12:00"),
        ("{{ now | timezone('UTC') }}", "2030-03-01T12:00:00Z"),
        ("{{ '2030-07-01T09:00' | timezone('Europe/Berlin') }}", "2030-07-01T09:00:00+02:00"),
    ] {
        let yaml = project(&format!("{{say: \"{template}\", next: done}}"));
        let mut chat = Chat::from_yaml(&format!("timezone: Pacific/Auckland{yaml}"));
        assert_eq!(chat.send("hello"), [text], "{template}");
    }
}

#[test]
fn a_wait_ends_by_the_clocks_of_the_project() {
    for until in ["2030-03-02T09:00", "{{ now.date + '9h' }}"] {
        let yaml = project(&format!("{{wait: {{for: \"{until}\"}}, next: done}}"));
        let mut chat = Chat::from_yaml(&format!("timezone: pacific/auckland{yaml}"));
        chat.send("hello");
        let wake_at = jiff::Timestamp::from(chat.conversation.wake_at().unwrap());
        assert_eq!(wake_at.to_string(), "2030-03-01T20:00:00Z", "{until}");
    }
}

#[test]
fn a_wait_can_end_a_day_before_an_appointment() {
    let mut chat = Chat::from_yaml(&project(r#"{wait: {for: "{{ due - '3d' }}"}, next: done}"#));
    chat.send("hello");
    let wake_at = jiff::Timestamp::from(chat.conversation.wake_at().unwrap());
    assert_eq!(wake_at.to_string(), "2030-03-02T08:00:00Z");
}

#[test]
fn one_expression_keeps_its_type() {
    let mut chat = Chat::from_yaml(&project(
        r#"{set: {x: "{{ prices }}", y: "{{ prices.tea }} "}, next: done}"#,
    ));
    chat.send("hello");
    assert_eq!(chat.conversation.variable("x"), Some(&serde_json::json!({"tea": 2, "cake": 3.5})));
    assert_eq!(chat.conversation.variable("y"), Some(&"2 ".into()));
}

#[test]
fn what_a_customer_wrote_is_never_rendered() {
    assert_eq!(
        says(r#""You said {{ input.text }}""#, "{{ prices }} <b>"),
        "You said {{ prices }} <b>"
    );
}

#[test]
fn a_template_past_a_limit_fails_its_node() {
    for template in [
        "{% for a in range(1000) %}{% for b in range(1000) %}{% endfor %}{% endfor %}",
        "{% for a in range(2000) %}{{ 'x' * 1000 }}{% endfor %}",
        "{{ 'x' * 10000000000 }}",
        "{{ ('x' * 100000) | replace('x', 'y' * 100000) }}",
        "{{ '%9999999999d' | format(1) }}",
        "{{ [1] | batch(10000000000, 0) }}",
        "{{ ['x' * 100000] | map('replace', 'x', 'y' * 100000) | first }}",
        "{{ 'x' | indent(width=10000000000, first=true) }}",
        "{{ [1] | tojson(indent=10000000000) }}",
        "{{ 1 // 0 }}",
    ] {
        assert_eq!(render(template), FAILED, "{template}");
    }
}

#[test]
fn a_value_that_keeps_doubling_fails_its_node() {
    for (seed, doubled) in [
        ("'ab'", "a ~ a"),
        ("[1]", "a + a"),
        ("[1]", "[a, a]"),
        ("[1]", "{'l': a, 'r': a}"),
        ("[1]", "dict(l=a, r=a)"),
        ("[1]", "a | chain(a)"),
        ("[1]", "a | zip(a)"),
        ("[1]", "[a] | batch(2, a)"),
        ("[1]", "[a, a] | sum(start=[])"),
    ] {
        let template = |times| {
            let steps = format!("{{% set a = {doubled} %}}").repeat(times);
            format!("{{% set a = {seed} %}}{steps}{{{{ a | string | length > 0 and a == a }}}}")
        };
        assert_eq!(render(&template(3)), "true", "{doubled}");
        assert_eq!(render(&template(60)), FAILED, "{doubled}");
    }
}

#[test]
fn an_empty_list_that_keeps_doubling_stays_empty() {
    for doubled in
        ["a | chain(a)", "([a] | map('chain', a))[0]", "([[a, a]] | map('sum', none, []))[0]"]
    {
        let steps = format!("{{% set a = {doubled} %}}").repeat(60);
        assert_eq!(render(&format!("{{% set a = [] %}}{steps}{{{{ a }}}}")), "[]", "{doubled}");
    }
}

#[test]
fn a_value_that_nests_without_end_fails_its_node() {
    let steps = "{% set a = [a] %}".repeat(20_000);
    assert_eq!(render(&format!("{{% set a = 1 %}}{steps}done")), FAILED);
}

#[test]
fn a_variable_that_a_loop_keeps_doubling_fails_its_node() {
    let node = r#"{set: {x: ["{{ x | default('x' * 1000) }}", "{{ x | default(1) }}"]}, next: first, allow: [endless-loop]}"#;
    let mut chat = Chat::from_yaml(&project(node));
    assert_eq!(chat.send("hello"), [FAILED]);
    assert!(chat.conversation.variable("x").unwrap().to_string().len() <= 8 << 20);
}

#[test]
fn a_long_list_can_be_filtered_and_sorted() {
    let rows: Vec<_> = (0..5_000)
        .map(|id| serde_json::json!({"id": id, "name": format!("article {id}"), "left": id % 2}))
        .collect();
    let node = r#"{say: "{{ (rows | selectattr('left') | sort(attribute='id') | last).name }}", next: done}"#;
    let yaml = project(node)
        .replace("constants: {", &format!("constants: {{rows: {}, ", serde_json::json!(rows)));
    assert_eq!(Chat::from_yaml(&yaml).send("hello"), ["article 4999"]);
}

#[test]
fn a_template_that_cannot_work_is_found_by_the_check() {
    let chain = format!("{{{{ 1{} }}}}", " + 1".repeat(100_000));
    for template in [
        "{{ x",
        "{{ x | shout }}",
        "{{ x is tall }}",
        "{{ x.lower() }}",
        "{% include 'a' %}",
        &chain,
    ] {
        assert!(
            codes(&project(&format!("{{say: \"{template}\", next: done}}")))
                .contains(&"invalid-template"),
            "{template:.40}"
        );
    }
}

#[test]
fn the_language_chooses_texts_and_labels_but_not_ids() {
    let message = "{text: {en: Hi, pt: Olá, pt-BR: Oi}, buttons: [{en: Tea, pt: Chá}]}";
    for (language, said) in [
        ("null", "Hi [Tea=Tea]"),
        ("pt-PT", "Olá [Tea=Chá]"),
        ("PT_br", "Oi [Tea=Chá]"),
        ("fi", "Hi [Tea=Tea]"),
    ] {
        let yaml = project(&format!("{{say: {message}, next: done}}"))
            .replace("{type: string}", &format!("{{default: {language}}}"));
        assert_eq!(Chat::from_yaml(&yaml).send("hello"), [said]);
    }
}

#[test]
fn buttons_can_come_from_an_expression() {
    let message = r#"{text: Size?, buttons: "{{ sizes + [{'id': 3, 'label': 'Large'}] }}"}"#;
    assert_eq!(says(message, "hello"), "Size? [S=S] [M=M] [3=Large]");
}
