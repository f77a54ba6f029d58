robots:
  - {name: ada, colour: red, home: [2, 2]}
  - {name: bo, colour: green, home: [1, 3]}
