floor: [5, 4]
settings: {max_linear_speed: 0.15}
robots:
  - {name: ada, colour: red, home: [5, 2]}
  - {name: bo, colour: green, own_computer: true}
