scenarios:
  - name: tomorrow and a timer go by the clocks of the project, while it is the next day in Greenwich
    now: 2027-03-01T20:00
    steps:
      - user: Hello
      - user: tomorrow
        expect: {variables: {day: "2027-03-02"}}
      - advance: 11h 59m
        expect: {says: []}
      - advance: 1m
        expect: {says: ["It is 08:00: see you today."]}

  - name: a model that is to supply a date is told the day
    now: 2027-03-02T04:00:00Z
    steps:
      - user: Hello
      - user: the day after tomorrow would suit me
        model:
          - {sees: ["Today is Monday, 2027-03-01", "-08:00"], set: {day: "2027-03-03"}}
        expect: {node: until_morning}
