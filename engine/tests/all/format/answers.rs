//! Answers as people type them.

use serde_json::{Value, json};

use super::Chat;

fn project(question: &str, schema: &str, language: &str) -> String {
    format!(
        "variables: {{answer: {schema}, language: {{type: string, default: {language}}}}}
flows:
  main:
    start: ask
    nodes:
      ask: {{ask: {{text: \"{question}\", into: answer}}, next: ask}}"
    )
}

#[track_caller]
fn assert_reads(schema: &str, language: &str, cases: Value) {
    assert_stores(&project("Well", schema, language), cases);
}

/// Each case is an answer and the value that it stores. Null means that the question is asked again.
#[track_caller]
fn assert_stores(yaml: &str, cases: Value) {
    for (typed, expected) in cases.as_object().unwrap() {
        let mut chat = Chat::from_yaml(yaml);
        chat.send("hello");
        chat.send(typed);
        assert_eq!(
            chat.conversation.variable("answer").unwrap_or_default(),
            expected,
            "for {typed:?} in\n{yaml}"
        );
    }
}

#[test]
fn numbers_are_read_with_any_usual_separators() {
    let cases = json!({
        " 42 ": 42, "1,200": 1200, "1.200,50": 1200.5, "1,200.50": 1200.5, "1 200": 1200, "1'200.5": 1200.5,
        "1.200.000": 1_200_000, "12,34,567": 1_234_567, "12,5": 12.5, "0.125": 0.125, "0,125": 0.125, ".5": 0.5,
        "-3": -3, "−3": -3, "+7": 7, "$20": 20, "19,99 €": 19.99, "12.": 12, "Three": 3, "1\u{202f}200": 1200,
    });
    assert_reads("{type: number}", "null", cases);
}

#[test]
fn a_number_may_bear_the_unit_that_was_asked_for() {
    for (question, cases) in [
        (
            "How many tickets for the 2 shows?",
            json!({
                "2 tickets": 2, "1 Ticket.": 1, "two tickets": 2, "1,200 tickets": 1200, "2 shows": null, "€20": null,
                "2 or 3 tickets": null, "not 5 tickets": null, "2 more tickets": null, "tickets": null, "ticket 2": null,
            }),
        ),
        (
            "How many days, up to 2 weeks?",
            json!({"3 days": 3, "2 weeks": null, "2 dozen": null, "3 pm": null}),
        ),
        ("How many adults, and how many children?", json!({"2 adults": null, "2 children": null})),
        ("For how many people?", json!({"4 people": 4, "1 person": 1})),
        ("Wie viele Personen?", json!({"4 Personen": 4, "1 Person": 1})),
        (
            "Your weight in kg?",
            json!({"70kg": 70, "70,5 kg": 70.5, "150 pounds": null, "70 g": null}),
        ),
        ("The length (m)?", json!({"2 m": 2, "2 ms": null, "2 cm": null})),
    ] {
        assert_stores(&project(question, "{type: number}", "null"), cases);
    }
}

#[test]
fn a_sum_may_bear_a_currency_unless_the_question_names_another() {
    for (question, cases) in [
        (
            "How much?",
            json!({
                "20 euros": 20, "€20": 20, "EUR 20": 20, "20€": 20, "-$5": -5, "$-5": -5, "twenty dollars": 20,
                "20 k": null, "20k": null, "€20k": null, "20 cents": null, "20 euros 50": null, "not 5": null,
                "not €5": null, "under 20 euros": null, "€20 or €30": null, "$20 euros": null, "20%": null, "--5 €": null,
            }),
        ),
        (
            "How much, in euros?",
            json!({"20 euros": 20, "€ 20": 20, "$20": null, "20 dollars": null}),
        ),
        ("The most is $50. How much?", json!({"20 USD": 20, "€20": null})),
        ("How many euros?", json!({"€20": 20, "£20": null})),
        ("How old are you?", json!({"20 euros": null})),
    ] {
        assert_stores(&project(question, "{type: number}", "null"), cases);
    }
}

#[test]
fn digits_of_other_scripts_are_read() {
    assert_reads(
        "{type: number}",
        "null",
        json!({"١٢٣": 123, "۴۲": 42, "४२": 42, "１２": 12, "٣٫٥": 3.5}),
    );
    assert_reads(
        r"{type: string, pattern: '^\d{4}$'}",
        "null",
        json!({"٠٠٤٢": "0042", "0042.": "0042"}),
    );
}

#[test]
fn a_doubtful_number_is_asked_again() {
    let cases = json!({
        "1.200": null, "1,2,3": null, "2 3": null, "3/4": null, "10²": null, "1e3": null, "NaN": null, "-": null,
        "1.2.3": null, "2 or 3": null, "99999999999999999999999": null, "1,200,50": null,
    });
    assert_reads("{type: number}", "null", cases);
    assert_reads(
        "{type: integer, maximum: 10}",
        "null",
        json!({"2.5": null, "11": null, "3.0": 3}),
    );
}

#[test]
fn the_language_settles_what_a_separator_means() {
    assert_reads("{type: number}", "de", json!({"1.200": 1200, "1,200": 1.2, "1.5": 1.5}));
    assert_reads("{type: number}", "en", json!({"1.200": 1.2, "1,200": 1200}));
    assert_reads("{type: number}", "es-MX", json!({"1,200": 1200}));
}

#[test]
fn yes_and_no_are_read_in_any_case() {
    let cases = json!({
        "YES!": true, " yes. ": true, "Yes,  please": true, "y": true, "True": true, "ＹＥＳ": true,
        "No": false, "nope": false, "no, thanks": false, "yes and no": null, "yes?": null, "ja": null,
    });
    assert_reads("{type: boolean}", "null", cases);
    assert_reads("{type: boolean}", "de-AT", json!({"JA": true, "Nein!": false, "yes": true}));
    assert_reads("{type: boolean}", "es", json!({"¡SÍ!": true, "si": true}));
}

#[test]
fn dates_are_read_as_the_next_such_day() {
    let cases = json!({
        "2031-12-24": "2031-12-24", "3 March": "2030-03-03", "March 3rd, 2031": "2031-03-03", "1 mar": "2030-03-01",
        "the 2nd of February": "2031-02-02", "29 Feb": "2032-02-29", "tomorrow": "2030-03-02", "Monday": "2030-03-04",
        "25/12": "2030-12-25", "12/25/2030": "2030-12-25", "4/4": "2030-04-04", "24.12.85": "1985-12-24",
        "3. März": "2030-03-03", "5 de agosto": "2030-08-05", "3月4日": "2030-03-04", "Sunday 3 March": "2030-03-03",
        "3 мая": "2030-05-03", "2030/4/5": "2030-04-05",
    });
    assert_reads("{type: string, format: date}", "null", cases);
}

#[test]
fn a_question_about_the_past_gets_no_date_in_the_future() {
    for (question, cases) in [
        (
            "When did you buy it?",
            json!({"3 March": "2029-03-03", "1 March": "2030-03-01", "Monday": "2030-02-25", "Friday": null}),
        ),
        (
            "What is your date of birth?",
            json!({"3 March": null, "Monday": null, "24.12.45": "1945-12-24", "3 March 1990": "1990-03-03"}),
        ),
        ("When did you want to come?", json!({"3 March": "2030-03-03", "Monday": "2030-03-04"})),
    ] {
        assert_stores(&project(question, "{type: string, format: date}", "null"), cases);
    }
}

#[test]
fn a_doubtful_date_is_asked_again() {
    let cases = json!({
        "3/4": null, "01/02/2031": null, "31 February": null, "Friday": null, "next Monday": null, "March": null,
        "Monday 3 March": null, "not tomorrow": null, "3 or 4 March": null, "March 2031": null, "3-4 March": null,
        "3-14 March": null, "March 3-14": null,
    });
    assert_reads("{type: string, format: date}", "null", cases);
}

#[test]
fn the_language_settles_the_order_of_day_and_month() {
    for (language, date) in [
        ("en-US", json!("2030-03-04")),
        ("en-GB", json!("2030-04-03")),
        ("de", json!("2030-04-03")),
        ("en", json!(null)),
    ] {
        assert_reads("{type: string, format: date}", language, json!({"3/4": date}));
    }
}

#[test]
fn times_of_day_are_read() {
    let cases = json!({"3pm": "15:00:00Z", "12:15 a.m.": "00:15:00Z", "at 14:30": "14:30:00Z", "3": null, "25:00": null});
    assert_reads("{type: string, format: time}", "null", cases);
    let cases = json!({"3 March at 9:30 am": "2030-03-03T09:30:00Z", "2030-03-05 14:00": "2030-03-05T14:00:00Z", "3 March": null});
    assert_reads("{type: string, format: date-time}", "null", cases);
}

#[test]
fn days_and_times_are_those_of_the_zone_of_the_project() {
    // In Auckland it is Saturday already, and the clocks go back on 7 April and forward on 29 September.
    for (format, cases) in [
        (
            "date",
            json!({"today": "2030-03-02", "tomorrow": "2030-03-03", "Friday": "2030-03-08", "1 March": "2031-03-01"}),
        ),
        ("time", json!({"3pm": "15:00:00+13:00"})),
        (
            "date-time",
            json!({
                "tomorrow at 9am": "2030-03-03T09:00:00+13:00", "1 July 9:00": "2030-07-01T09:00:00+12:00",
                "7 April 2:30": null, "29 September 2:30": null,
            }),
        ),
    ] {
        let yaml = project("Well", &format!("{{type: string, format: {format}}}"), "null");
        assert_stores(&format!("timezone: Pacific/Auckland\n{yaml}"), cases);
    }
}

#[test]
fn a_listed_value_is_read_in_any_case() {
    let cases = json!({"LARGE!": "Large", "store credit": "store_credit", "éclair": "Éclair", "huge": null});
    assert_reads("{enum: [Large, store_credit, Éclair]}", "null", cases);
    assert_reads("{enum: [yes, no]}", "null", json!({"Yep": "yes", "NO": "no"}));
    assert_reads("{enum: [1, 2]}", "null", json!({"2": 2, "3": null}));
    assert_reads("{enum: [mb, MB]}", "null", json!({"MB": "MB", "Mb": null}));
}

#[test]
fn a_text_is_only_trimmed() {
    assert_reads(
        "{type: string}",
        "null",
        json!({"  007 ": "007", "\u{200f}YES!": "YES!", "{{ 1 }}": "{{ 1 }}"}),
    );
}
