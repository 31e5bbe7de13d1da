//! The requests of `http` tools.

use serde_json::{Value, json};
use turnwise_engine::{
    Project,
    project::{HttpRequest, ToolKind},
    template::{Scope, from_json},
};

use super::codes;

struct Names(Value);

impl Scope for Names {
    fn lookup(&self, name: &str) -> Option<minijinja::Value> {
        self.0.get(name).map(from_json)
    }
}

fn project(http: &str) -> String {
    format!(
        "agents: {{desk: }}\nconstants: {{prefix: v1/eu}}\ntools: {{it: {{parameters: {{v: {{}}}}, http: {http}}}}}"
    )
}

fn render(http: &str, value: impl Into<Value>) -> Result<HttpRequest, String> {
    let project = Project::from_yaml(&project(http)).unwrap();
    let ToolKind::Http(http) = &project.tools().next().unwrap().kind else {
        panic!("not an HTTP tool")
    };
    let env =
        json!({"BASE": "https://shop.test", "SLASHED": "https://shop.test/api/", "KEY": "a&b"});
    http.render(&Names(json!({"args": {"v": value.into()}, "env": env}))).map_err(|error| error.0)
}

fn url(template: &str, value: &str) -> Result<String, String> {
    render(&format!("{{url: \"{template}\"}}"), value).map(|request| request.url.into())
}

#[test]
fn values_are_escaped_in_the_path_and_the_query() {
    assert_eq!(
        url(
            "{{ env.BASE }}/{{ prefix }}/{{ args.v }}?q={{ args.v }}&key={{ env.KEY }}",
            "../a b?c=d&e#f"
        )
        .unwrap(),
        "https://shop.test/v1/eu/..%2Fa%20b%3Fc%3Dd%26e%23f?q=..%2Fa%20b%3Fc%3Dd%26e%23f&key=a%26b"
    );
    assert_eq!(
        url("{{ env.BASE ~ '/orders/' ~ args.v }}", "a/b").unwrap(),
        "https://shop.test/orders/a%2Fb"
    );
    assert_eq!(url("{{ env.SLASHED }}/orders", "").unwrap(), "https://shop.test/api/orders");
    assert_eq!(
        url("{{ env.BASE }}/?q={{ args.v | urlencode }}", "a b").unwrap(),
        "https://shop.test/?q=a%20b"
    );
}

#[test]
fn a_value_cannot_climb_the_path() {
    for value in ["..", ".", ""] {
        assert!(
            url("https://shop.test/orders/{{ args.v }}/items", value).unwrap_err().contains("path"),
            "{value:?}"
        );
    }
    assert!(url("https://shop.test/a/{{ args.v }}{{ args.v }}", ".").is_err());
    assert_eq!(
        url("https://shop.test/a/{{ args.v }}", "%2e%2e").unwrap(),
        "https://shop.test/a/%252e%252e"
    );
}

#[test]
fn a_value_cannot_change_the_host() {
    assert!(url("{{ env.BASE }}{{ args.v }}", ".other.test").unwrap_err().contains("host"));
    for http in [
        r#"{url: "{{ args.v }}"}"#,
        r#"{url: "https://{{ args.v }}.shop.test/"}"#,
        r#"{url: "https://shop.test/", headers: {Host: "{{ args.v }}"}}"#,
        "{url: shop.test/orders}",
        "{url: 'https://shop.test', method: FETCH}",
    ] {
        assert_eq!(codes(&project(http)), ["invalid-request"], "{http}");
    }
}

#[test]
fn a_value_cannot_add_a_header() {
    let error = render(
        r#"{url: "https://shop.test", headers: {X-Name: "{{ args.v }}"}}"#,
        "a\r\nX-Admin: 1",
    )
    .err()
    .unwrap();
    assert!(error.contains("X-Name") && !error.contains("Admin"), "{error}");
}

#[test]
fn a_body_is_escaped_as_its_content_type_needs() {
    let body = |rest: &str| {
        render(&format!("{{url: 'https://shop.test', {rest}}}"), r#"a", "b": "<&"#)
            .unwrap()
            .body
            .unwrap()
    };
    let expected = json!({"v": r#"a", "b": "<&"#});
    for rest in [
        r#"body: {v: "{{ args.v }}"}"#,
        r#"body: "{{ args }}""#,
        r#"body: '{"v": "{{ args.v }}"}'"#,
        r#"body: '{"v": {{ args.v }} }'"#,
    ] {
        assert_eq!(body(rest).parse::<Value>().unwrap(), expected, "{rest}");
    }
    let form = body(
        r#"headers: {Content-Type: application/x-www-form-urlencoded}, body: {v: "{{ args.v }}"}"#,
    );
    assert_eq!(form, "v=a%22%2C+%22b%22%3A+%22%3C%26");
    let xml = body(r#"headers: {content-type: text/xml}, body: "<v>{{ args.v }}</v>""#);
    assert_eq!(xml, "<v>a&quot;, &quot;b&quot;: &quot;&lt;&amp;</v>");
}

#[test]
fn an_unset_value_is_an_error_that_names_it() {
    assert!(url("{{ env.MISSING }}/a", "").unwrap_err().starts_with("`env.MISSING` is not set"));
    let error = render(r#"{url: "https://shop.test", body: {v: "{{ args.v }}"}}"#, Value::Null)
        .err()
        .unwrap();
    assert!(error.starts_with("`args.v` is not set"), "{error}");
}

#[test]
fn a_tool_lists_the_environment_that_it_reads() {
    let project = Project::from_yaml(&project(
        r#"{url: "{{ env.BASE }}/a", headers: {Key: "{{ env['KEY'] }}{{ env.BASE }}"}}"#,
    ))
    .unwrap();
    let tool = project.tools().next().unwrap();
    assert!(
        tool.idempotent
            && matches!(&tool.kind, ToolKind::Http(http) if http.env_names() == ["BASE", "KEY"])
    );
}
