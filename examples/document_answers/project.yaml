# Answers from a folder of documents. The search is a native tool in main.rs:
#
#     cargo run --example document_answers
#
# The flow names the source, so a model cannot leave it out or invent one. With no model, it quotes the passage.
name: document_answers
start: answer

variables:
  passage: {type: object, description: the paragraph that fits the question best}

tools:
  search_documents:
    description: Finds the paragraph that fits a question best.
    parameters:
      question: {type: string}
    native: true
    idempotent: true

flows:
  answer:
    start: search
    nodes:
      search:
        call: {tool: search_documents, args: {question: "{{ input.text }}"}, into: passage}
        next: anything_found
      anything_found:
        branch:
          - if: passage
            to: explain
        else: unknown
      explain:
        agent:
          goal: Answer the reader's last question in one or two sentences.
          instructions: "Use only this passage, and say so if it has no answer: {{ passage.text }}"
        exits:
          - {response: true, to: name_source}
        on_error: quote
      quote:
        say: "{{ passage.text }}"
        next: name_source
      name_source:
        end: {outcome: answered, say: "Source: {{ passage.source }}"}
      unknown:
        end: {outcome: unknown, say: Our documents do not say. Please ask at the desk.}
