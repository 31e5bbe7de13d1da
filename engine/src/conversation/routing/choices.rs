//! Asking the customer what they meant.

use heck::ToTitleCase;
use smol_str::format_smolstr;

use crate::{
    Button, Cause,
    conversation::{
        Stepper,
        nodes::typed_button,
        state::{Choices, Current, Stimulus},
    },
    project::{Phrase, Rendered},
    routing::Intent,
};

const BUTTON_PREFIX: &str = "meant:";
const MAX_CHOICES: usize = 3;
/// A guess that is less likely than this would only puzzle the customer.
const PLAUSIBLE: f32 = 0.1;

fn buttons(intents: &[Intent]) -> Vec<Button> {
    let button = |intent: &Intent| Button {
        id: format_smolstr!("{BUTTON_PREFIX}{}", intent.name()),
        label: intent.name().to_title_case().into(),
    };
    intents.iter().map(button).collect()
}

impl Stepper<'_> {
    pub(in crate::conversation) fn is_choice_button(id: &str) -> bool {
        id.starts_with(BUTTON_PREFIX)
    }

    /// With no model to decide, offers the router's best guesses. False when it has none worth offering.
    pub(in crate::conversation) fn offer_guesses(&mut self) -> bool {
        let input = self.state.session.input.as_ref();
        let answers_question = self.waiting_ask().zip(input.and_then(Current::fresh_text));
        if answers_question
            .is_some_and(|((place, ask), text)| self.read(place, ask, text).is_some())
        {
            return false;
        }
        let guesses = input.and_then(|input| input.guesses.as_deref()).unwrap_or_default();
        let is_topic =
            |intent: &Intent| !matches!(intent, Intent::Repeat | Intent::Cancel | Intent::Human);
        let plausible = guesses
            .iter()
            .filter(|(intent, likelihood)| *likelihood >= PLAUSIBLE && is_topic(intent));
        let intents: Vec<Intent> = plausible.map(|(intent, _)| intent.clone()).collect();
        let any = !intents.is_empty();
        if any {
            self.offer_choices(intents);
        }
        any
    }

    pub(super) fn offer_choices(&mut self, mut intents: Vec<Intent>) {
        intents.truncate(MAX_CHOICES);
        let Some(message) = self.state.session.input.clone() else { return };
        let lines = &self.project().lines;
        let line = if intents.len() == 1 { &lines.did_you_mean } else { &lines.which_one };
        let question = self.names().message(line).unwrap_or_default();
        self.send(Rendered { buttons: buttons(&intents), ..question });
        self.consume_input();
        self.state.session.choices = Some(Box::new(Choices { message, intents }));
    }

    /// Acts on the earlier message, if this one says what it meant. Any other message lets the offer lapse.
    pub(in crate::conversation) fn choose(&mut self, what: &Stimulus) -> bool {
        let Some(choices) = self.state.session.choices.take() else { return false };
        let (Choices { message, intents }, buttons) = (&*choices, buttons(&choices.intents));
        let phrase = match what {
            Stimulus::Text(text) => self.project().lines.phrase(text, self.language()),
            _ => None,
        };
        let pressed = match what {
            Stimulus::Button { id, .. } => Some(id),
            _ if let (Some(Phrase::Yes), [only]) = (phrase, &buttons[..]) => Some(&only.id),
            // It speaks of the offer, so it is neither the waiting question's answer nor a failed attempt.
            _ if matches!(phrase, Some(Phrase::Yes | Phrase::No))
                && self.waiting_ask().is_some() =>
            {
                self.repeat_question();
                return true;
            }
            // Under a question, a bare number is more likely its answer, unless the choices were shown as numbers.
            Stimulus::Text(text)
                if self.waiting_ask().is_some() && !self.state.channel().numbered_buttons =>
            {
                typed_button(&buttons, text)
                    .filter(|_| text.contains(char::is_alphabetic))
                    .map(|button| &button.id)
            }
            what => {
                what.text().and_then(|text| typed_button(&buttons, text)).map(|button| &button.id)
            }
        };
        let Some(index) = buttons.iter().position(|button| Some(&button.id) == pressed) else {
            return false;
        };
        let press = self.state.session.input.replace(message.clone());
        let followed = self.follow_intent(&intents[index], Cause::Customer);
        if !followed {
            self.state.session.input = press;
        }
        followed
    }
}
