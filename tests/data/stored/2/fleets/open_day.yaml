# A fleet file: the robots of one floor. docs/open-day.md explains each field.
settings:  # driver_node's parameters, for every robot
  max_linear_speed: 0.2
robots:
  - {name: ruby, colour: red, namespace: ruby, tag: 10, home: [1, 0]}
  - {name: fern, colour: green, namespace: fern, tag: 11, home: [0, 1]}
  - {name: ivy, colour: green, namespace: ivy, tag: 12, home: [2, 1]}
  - {name: moss, colour: green, namespace: moss, tag: 13, home: [1, 2]}
  - {name: sky, colour: blue, namespace: sky, tag: 30, home: [3, 3]}
