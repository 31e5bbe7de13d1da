start: visit
timezone: America/Los_Angeles
repair: true
variables:
  day: {type: string, format: date}
flows:
  visit:
    start: when
    nodes:
      when: {ask: {text: "Which day?", into: day}, next: until_morning}
      until_morning: {wait: {for: "{{ day + '8h' }}"}, next: remind}
      remind: {end: {say: "It is {{ now.time }}: see you today."}}
